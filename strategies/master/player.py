"""The decision: take the best-rated move, unless playouts show that a close one is better."""

import numpy as np

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import random_bits, uniform
from tajsim.simcore.engine.jit import Array, Record, array, entry, kernel
from tajsim.simcore.engine.legal import legal_drafts
from tajsim.simcore.engine.pointers import at_address, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import (
    BUILD,
    CHOOSE,
    DRAFT,
    TURN,
    Cards,
    Mind,
    Rules,
    Secrets,
    Table,
)
from tajsim.strategies.expert.ratings import highest
from tajsim.strategies.master.habits import form_habits
from tajsim.strategies.master.playouts import (
    Desk,
    guess_rivals,
    play_out,
    playout_worth,
    rate_moves,
    whim,
)
from tajsim.strategies.master.reading import chance_of_plain, read_rivals
from tajsim.strategies.master.settings import MasterWeights, settings_of
from tajsim.strategies.master.stakes import take_stock
from tajsim.strategies.master.tastes import has_tastes, tilt

_MOST_CANDIDATES = 12
_TAKEN = -1e30
# These and `_closeness` were fitted to gain the most points for the time, at version 1's effort.
_ROUNDS, _GAP = 1.75, 0.5
_WITH_FIVE = 2.0  # times the effort: ratings alone do worst at the largest table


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


@kernel
def _may_overflow(rules: Rules, table: Table) -> bool:
    """Ratings count on the cards that withdrawing brings, and a hand limit may deny them."""
    gained = rules.cards_drafted + rules.pass_cards
    return table.phase == TURN and 0 < rules.hand_limit < table.hand_size[table.seat] + gained


@kernel
def _closeness(rules: Rules, table: Table, rivals: int) -> float:
    """The points within which a move is close enough to the best to be played out."""
    is_last = table.visit + 1 == rules.visits
    if _may_overflow(rules, table) or table.phase == CHOOSE:
        return 8.0
    if table.phase != TURN:
        return 1.0 if is_last else 0.1 * (table.phase == BUILD)
    # Ratings err more as the stakes grow: later in the game, and once cards are on the table.
    progress = table.visit / max(rules.visits - 1, 1)
    stakes = (0.68 + 2.35 * progress * progress) * (1 + is_last)
    stakes *= 2.0 if table.prize_exceptions[table.seat] else 1.0  # ratings cannot see house rules
    return stakes * (1.5 if table.plays[table.seat] else 1.0) / (1 + min(max(rivals, 1), 3))


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    if table.phase == DRAFT and table.display_count <= table.to_draft:
        return bits.first(legal_drafts(table))
    desk, w, stream = _desk_at(mind.model), settings_of(mind), mind.stream
    take_stock(rules, table, desk.survey)
    if w.effort:
        read_rivals(rules, table, desk, mind)
    rate_moves(rules, table, hand, desk)
    if desk.sheet.ratings.count == 1:
        return desk.sheet.ratings.moves[0]

    # Playouts are noisier the more rivals are in, so it takes more of them to overrule a rating.
    rivals = (bits.count(table.staying) - 1) * (table.phase == TURN)
    trust, thrift = w.trust * (1 + rivals) / 4, desk.thrift
    if table.visit + 1 == rules.visits and not rivals:
        trust, thrift = trust / 12, 1.0  # nothing is left to forecast: a playout is all but exact
    breadth = np.sqrt(thrift * w.effort * (_WITH_FIVE if rules.players == 5 else 1.0))
    if _may_overflow(rules, table) or table.phase == CHOOSE:
        trust /= 4
    elif table.prize_exceptions[table.seat]:
        trust /= 2
    depth = breadth * np.sqrt(breadth)
    rounds = int(depth * (_ROUNDS if rivals or table.phase == CHOOSE else 1.0) + uniform(stream))
    shortlist, secrets = _new_shortlist(), _new_secrets()
    wanted = _MOST_CANDIDATES if table.phase == CHOOSE else int(3 + breadth)
    shortlist.count = min(desk.sheet.ratings.count, wanted, _MOST_CANDIDATES)
    _draw_up(rules, table, desk, w, trust, random_bits(stream), shortlist)
    _drop_laggards(shortlist, trust * _closeness(rules, table, rivals) * breadth * (rounds > 0))
    for done in range(1, rounds + 1):
        if shortlist.count == 1:
            break
        imagine(rules, table, hand, table.seat, stream, secrets)
        if rivals and done == 1:
            form_habits(rules, table, secrets, desk.network, desk.survey, desk.sheet, desk.habits)
        whims = w.rival_whim * (done > desk.steady_guesses)
        guess_rivals(rules, table, desk, whims, chance_of_plain(mind, w.rival_plain), stream)
        for number in range(shortlist.count):
            play_out(rules, table, secrets, desk, shortlist.moves[number], rivals > 0)
            shortlist.sums[number] += (
                playout_worth(rules, desk, table.seat) + shortlist.tilts[number]
            )
        _drop_laggards(shortlist, _GAP * np.sqrt(trust) * depth * (rounds - done) / rounds)
    return shortlist.moves[0]


turn = build = draft = choose = decide
