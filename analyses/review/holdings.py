"""What the seats of a typed position may have won so far, where the file does not say.

Experts play its earlier visits a few times. Each seat takes the pieces of the expert whose score
is most like its own, as far as the file leaves room for them.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from tajsim.analyses.review.pieces import TypedBoard
from tajsim.analyses.review.sample_games import after_each_visit
from tajsim.analyses.review.typed import TypedPosition
from tajsim.simcore.edition import is_special
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position, view_of
from tajsim.simcore.words import COURTIERS

_TRIES = 8


class Holdings(NamedTuple):
    goods: list[str]
    tokens: list[str]
    palaces: list[str]
    specials: list[str]


KEYS = Holdings._fields


def likely_holdings(
    typed: TypedPosition,
    board: TypedBoard,
    dealt: Position,
    scores: Sequence[int] | None,
    random: Random,
) -> dict[int, Holdings]:
    """For each seat, beyond what is typed. `dealt` has the order of visits."""
    held = {seat: Holdings([], [], [], []) for seat in range(1, typed.players + 1)}
    if typed.visit == 1 or not any(typed.leaves_out(seat, key) for seat in held for key in KEYS):
        return held
    tries = (_experts(typed, dealt, scores, random) for _ in range(_TRIES if scores else 1))
    _, experts = min(tries, key=lambda each: each[0])
    left = _left_over(typed, board)
    for seat, expert in zip(held, experts, strict=True):
        # A seat that is behind its expert has won less.
        share = 1.0 if scores is None else scores[seat - 1] / max(expert["score"], 1)
        found = Holdings(
            list(Counter(expert["goods"]).elements()),
            list(Counter(expert["tokens"]).elements()),
            expert["palaces"],
            [card.removeprefix("special:") for card in expert["special_cards"]],
        )
        for key, pieces, kept, spare in zip(KEYS, found, held[seat], left, strict=True):
            for piece in pieces if typed.leaves_out(seat, key) else ():
                if piece in spare and random.random() < share:
                    kept.append(piece)
                    spare.remove(piece)
    return held


def _experts(
    typed: TypedPosition, dealt: Position, scores: Sequence[int] | None, random: Random
) -> tuple[float, list[dict[str, Any]]]:
    """How badly one game fits the scores and the goods, and its experts in the seats' order."""
    game = Position(dealt.box, random.getrandbits(63), [1] * len(STREAMS))
    game.table.order[:] = dealt.table.order
    next(islice(after_each_visit(game), typed.visit - 2, None))
    experts, misfit = view_of(game, 0)["seats"], np.zeros((typed.players, typed.players))
    for seat, other in np.ndindex(misfit.shape):
        if scores:
            misfit[seat, other] += (scores[seat] - experts[other]["score"]) ** 2
        if not typed.leaves_out(seat + 1, "goods"):
            goods = len(typed.of(seat + 1).goods) - sum(experts[other]["goods"].values())
            misfit[seat, other] += (3 * goods) ** 2  # a good has scored about 3
    seats, order = linear_sum_assignment(misfit)
    return misfit[seats, order].sum(), [experts[other] for other in order]


def _left_over(typed: TypedPosition, board: TypedBoard) -> Holdings:
    """The pieces that the file does not place."""
    edition, seats = board.box.edition, typed.seats.values()
    tiles = edition.province_tiles(typed.players)[: typed.visit - 1]
    goods = Counter(good for tile in tiles for good in tile) + Counter(board.spare_tiles)
    goods -= Counter(good for seat in seats for good in seat.goods)
    cards = (card for seat in seats for card in (*(seat.hand or ()), *seat.known, *seat.played))
    placed = {card.removeprefix("special:") for card in cards if is_special(card)}
    placed |= {name for seat in seats for name in seat.specials}
    taken = {*board.occupied, *(city for city, tile in board.tiles.items() if tile != "none")}
    return Holdings(
        list(goods.elements()),
        [courtier for courtier in COURTIERS for _ in range(typed.visit - 1)],
        [city for city in board.box.cities if city not in taken],
        [name for name in edition.specials if name not in placed],
    )
