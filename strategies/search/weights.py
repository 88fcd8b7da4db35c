"""The settings of `search`. None is tuned unless it is named."""

from tajsim.strategies.weights import Weight, always

MOST_CANDIDATES = 24

WEIGHTS = (
    Weight("playouts", "The most playouts for one decision.", always(1000), 0, 1, 200_000, True),
    Weight("candidates", "The most moves that it tries.", always(12), 0, 1, MOST_CANDIDATES, True),
    Weight("horizon", "Visits played out after the present one.", always(0), 0, 0, 16, True),
    Weight("endgame", "With so few visits to come, it plays them all.", always(1), 0, 0, 16, True),
    Weight("whim", "Points by which a rival may like to pass or stay.", always(1.5), 0, 0, 99),
    Weight(
        "trust", "Wins credited to a move for each point of its rating.", always(0.02), 0, 0, 99
    ),
    Weight("caution", "Standard errors by which a dropped move trails.", always(2.5), 0, 0, 99),
)
