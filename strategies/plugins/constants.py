"""The things that a plug-in names."""

from tajsim.simcore.engine import state
from tajsim.simcore.engine.legal import EXTRA_SHIFT
from tajsim.simcore.facts import kinds


def _all(kind: kinds.Kind) -> tuple[int, ...]:
    return tuple(range(kind.first, kind.first + len(kind.words)))


NOTHING = kinds.NOTHING
VIZIER, GENERAL, MONK, PRINCESS, MOGUL, ELEPHANT = SYMBOLS = _all(kinds.SYMBOL)
RED, YELLOW, GREEN, VIOLET, WHITE, SPECIAL = _all(kinds.GROUP)
RICE, TEA, SPICE, JEWEL = GOODS = _all(kinds.GOOD)
FROM_GOODS, FROM_PALACES, FROM_CONNECTIONS, FROM_BONUS = _all(kinds.SOURCE)[:4]
FROM_SPECIAL, _, FROM_START, FROM_HOUSE = _all(kinds.SOURCE)[4:]
COURTIERS, COLOURS = _all(kinds.COURTIER), (RED, YELLOW, GREEN, VIOLET)
NO_EXTRA = kinds.CARD.first + state.NO_EXTRA
# A play of no cards, so that whatever takes a play takes this too.
WITHDRAW = kinds.MOVE.first + (state.NO_EXTRA | state.NO_EXTRA << EXTRA_SHIFT)
