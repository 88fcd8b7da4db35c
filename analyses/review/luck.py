"""The luck of the cards, to an onlooker who sees every hand but not the deck.

As in GNU Backgammon, the luck of a draw is what the game is worth after it, less what it would be
worth on average over all draws. So luck averages 0 for any player, and whatever the judge's errors.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tajsim.analyses.review.calibration import Estimate
from tajsim.analyses.review.from_record import Decision
from tajsim.analyses.review.rating import Judge, stream
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.moves import encode
from tajsim.simcore.position import Position
from tajsim.strategies.master.advice import Line, playouts

_DEALS = 32  # other deals, with which the real one is compared
_CARE = 0.4  # only the deck is hidden, so fewer guesses do


class Draw(NamedTuple):
    """The deal, a display, or cards drawn. The arrays: chance or lead, by guess and seat."""

    opens: int | None  # the visit, if one opens with it
    before: Array
    after: Array


def draws(decisions: Sequence[Decision], judge: Judge, seed: int) -> Iterator[Draw]:
    def outlook(position: Position, line: Line, count: int, *key: int) -> Array:
        master, key_seed = judge.brain(position.box), stream(seed, *key)
        return np.stack(playouts(position, [line], count, key_seed, master, sees_hands=True))[:, 0]

    samples = judge.guesses(_CARE)
    each = samples // _DEALS
    for first in decisions[:1]:
        deals = [Position(first.position.box, seed, [n] * len(STREAMS)) for n in range(_DEALS)]
        usual = [outlook(deal, (), each, 0, n) for n, deal in enumerate(deals)]
        yield Draw(first.visit, np.hstack(usual), outlook(first.position, (), each * _DEALS, 0))
    for number, (decision, following) in enumerate(pairwise(decisions), 1):
        before, after, opens = decision.position, following.position, following.visit
        if decision.move and (
            opens != decision.visit or before.table.deck_count != after.table.deck_count
        ):
            line = (encode(before.box, before.table, decision.move),)
            yield Draw(
                opens if opens != decision.visit else None,
                outlook(before, line, samples, number),
                outlook(after, (), samples, number),
            )


def raw_luck(drawn: Sequence[Draw]) -> Array:
    """Each seat's, in points of the final lead, if playouts were the truth."""
    return np.asarray(np.sum([(each.after[1] - each.before[1]).mean(axis=0) for each in drawn], 0))


def opening_chances(drawn: Sequence[Draw], judge: Judge) -> dict[int, list[Estimate]]:
    """Each seat's chance of winning as each visit opens."""
    calibration, chances = judge.calibration, {}
    for opens, before, after in drawn:
        if opens:
            seats = (before[0] + calibration.luck * (after[0] - before[0])).T
            found = np.array([calibration.chance(seat, len(seats)) for seat in seats])
            found = np.minimum(found / found[:, 0].sum(), 1)
            chances[opens] = [Estimate(*seat) for seat in found.tolist()]
    return chances
