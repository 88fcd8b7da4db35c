"""The settings of `search`. None is tuned unless it is named."""

from tajsim.strategies.weights import Weight

MOST_CANDIDATES = 24

WEIGHTS = (
    Weight("playouts", "The most playouts for one decision.", (1000,) * 3, 0, 1, 200_000, True),
    Weight("candidates", "The most moves that it tries.", (12,) * 3, 0, 1, MOST_CANDIDATES, True),
    Weight("horizon", "Visits played out after the present one.", (0,) * 3, 0, 0, 16, True),
    Weight("endgame", "With so few visits to come, it plays them all.", (1,) * 3, 0, 0, 16, True),
    Weight("whim", "Points by which a rival may like to pass or stay.", (1.5,) * 3, 0, 0, 99),
    Weight("trust", "Wins credited to a move for each point of its rating.", (0.02,) * 3, 0, 0, 99),
    Weight("caution", "Standard errors by which a dropped move trails.", (2.5,) * 3, 0, 0, 99),
)
