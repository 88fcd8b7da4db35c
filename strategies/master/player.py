"""The decision: take the best-rated move, unless playouts show that a close one is better."""

import numpy as np

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import random_bits, uniform
from tajsim.simcore.engine.jit import Array, Record, array, entry, kernel
from tajsim.simcore.engine.pointers import at_address, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import TURN, Cards, Mind, Rules, Secrets, Table
from tajsim.strategies.expert.ratings import highest
from tajsim.strategies.master.playouts import (
    Desk,
    guess_rivals,
    play_out,
    playout_worth,
    rate_moves,
    whim,
)
from tajsim.strategies.master.settings import MasterWeights, settings_of
from tajsim.strategies.master.stakes import take_stock
from tajsim.strategies.master.tastes import has_tastes, tilt

_MOST_CANDIDATES = 12
_TAKEN = -1e30
# By phase: the points within which a move is close enough to the best to be played out.
_CLOSE = (0.55, 0.3, 0.03)
_GAP = 3.0


class Shortlist(Record):
    count: int
    moves: Array = array(int, _MOST_CANDIDATES)
    tilts: Array = array(float, _MOST_CANDIDATES)
    sums: Array = array(float, _MOST_CANDIDATES)  # of the rating, `trust` times, and the playouts


_desk_at = at_address(Desk)
_new_shortlist, _new_secrets = on_stack(Shortlist), on_stack(Secrets)


@kernel
def _draw_up(
    rules: Rules,
    table: Table,
    desk: Desk,
    w: MasterWeights,
    trust: float,
    mood: int,
    shortlist: Shortlist,
) -> None:
    """The best `shortlist.count` moves, after whims and tastes."""
    ratings, whims, is_tilted = desk.sheet.ratings, w.whim * (table.phase == TURN), has_tastes(w)
    for number in range(ratings.count):
        ratings.worth[number] += whims * whim(mood, ratings.moves[number])
        if is_tilted:
            ratings.worth[number] += tilt(rules, table, desk.survey, w, ratings.moves[number])
    for number in range(shortlist.count):
        place = highest(ratings)
        move = shortlist.moves[number] = ratings.moves[place]
        shortlist.sums[number], ratings.worth[place] = trust * ratings.worth[place], _TAKEN
        shortlist.tilts[number] = tilt(rules, table, desk.survey, w, move) if is_tilted else 0.0


@kernel
def _drop_laggards(shortlist: Shortlist, gap: float) -> None:
    best, count = _TAKEN, 0
    for number in range(shortlist.count):
        best = max(best, shortlist.sums[number])
    for number in range(shortlist.count):
        shortlist.moves[count], shortlist.sums[count] = (
            shortlist.moves[number],
            shortlist.sums[number],
        )
        shortlist.tilts[count] = shortlist.tilts[number]
        count += shortlist.sums[number] >= best - gap
    shortlist.count = count


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    desk, w, stream = _desk_at(mind.model), settings_of(mind), mind.stream
    take_stock(rules, table, desk.survey)
    rate_moves(rules, table, hand, desk)
    if desk.sheet.ratings.count == 1:
        return desk.sheet.ratings.moves[0]

    # Playouts are noisier the more rivals are in, so it takes more of them to overrule a rating.
    rivals = (bits.count(table.staying) - 1) * (table.phase == TURN)
    trust, rounds = w.trust * (1 + rivals) / 4, int(w.effort * (1 + rivals / 2) + uniform(stream))
    closeness = _CLOSE[table.phase] * (1 + rivals / 2) * np.sqrt(np.sqrt(w.effort))
    if table.visit + 1 == rules.visits:
        # Nothing is left to forecast, so a playout without rivals is all but exact.
        trust, closeness = trust / (2 if rivals else 12), 2 * closeness + 2
    shortlist, secrets = _new_shortlist(), _new_secrets()
    shortlist.count = min(desk.sheet.ratings.count, int(3 + np.sqrt(w.effort)), _MOST_CANDIDATES)
    _draw_up(rules, table, desk, w, trust, random_bits(stream), shortlist)
    for done in range(rounds + 1):
        gap = _GAP * np.sqrt(trust * w.effort) * (rounds - done) / max(rounds, 1)
        _drop_laggards(shortlist, trust * closeness if done == 0 < rounds else gap)
        if shortlist.count == 1 or done == rounds:
            break
        imagine(rules, table, hand, table.seat, stream, secrets)
        guess_rivals(rules, table, desk, w.rival_whim, w.rival_plain, stream)
        for number in range(shortlist.count):
            play_out(rules, table, secrets, desk, shortlist.moves[number])
            shortlist.sums[number] += (
                playout_worth(rules, desk, table.seat) + shortlist.tilts[number]
            )
    return shortlist.moves[0]


turn = build = draft = decide
