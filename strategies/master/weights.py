"""The settings of `master`. Its tastes are named as `expert`'s are."""

from tajsim.strategies.weights import Weight, always

WEIGHTS = (
    Weight(
        "effort", "Multiplies its thinking. With 0 it plays no playouts.", always(1), 0, 0, 1024
    ),
    Weight("goods_taste", "Multiplies the worth of goods.", always(1), 0.2, 0, 10),
    Weight("connection_taste", "Multiplies the worth of connections.", always(1), 0.2, 0, 10),
    Weight(
        "token_taste", "Multiplies the worth of tokens and special cards.", always(1), 0.3, 0, 10
    ),
    Weight("card_taste", "Multiplies the worth of cards in hand.", always(1), 0.2, 0, 10),
    Weight("pass_bonus", "Points added to withdrawing without having played.", always(0), 0.4),
    Weight("stay_bonus", "Points added to playing on while a rival is still in.", always(0), 0.4),
    Weight("whim", "Points by which chance may shift a turn's rating.", always(0.1), 0.1, 0, 99),
    Weight("rival_whim", "The same for the rivals in its playouts.", always(0.5), 0.2, 0, 99),
    Weight(
        "rival_plain",
        "The chance that rivals bid as expert does, until their plays tell.",
        always(0.25),
        0.2,
        0,
        1,
    ),
    Weight("trust", "How many playouts a move's rating counts for.", always(2), 0.5, 0.01, 99),
)

_OF_VERSION_1 = {"whim": always(0.2), "rival_plain": always(0.5)}
FIRST_WEIGHTS = tuple(
    each._replace(defaults=_OF_VERSION_1.get(each.name, each.defaults)) for each in WEIGHTS
)
