"""Playing a visit out with the networks' own moves, and judging where it ends."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import random_bits, scramble, uniform
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import is_forbidden, may_withdraw
from tajsim.simcore.engine.machine import apply, go_on
from tajsim.simcore.engine.pointers import call_decision, copy_record
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    DRAFT,
    GAME_OVER,
    TURN,
    WHOLE_WIN,
    Cards,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.ratings import RULED_OUT, Ratings, highest, list_options
from tajsim.strategies.master.builds import rate_builds
from tajsim.strategies.master.drafts import rate_drafts
from tajsim.strategies.master.habits import Habits, usual_city, usual_draft
from tajsim.strategies.master.network import OWN_BIASES, Network, Sheet, rate_standings
from tajsim.strategies.master.scale import banked
from tajsim.strategies.master.stakes import Survey, take_stock
from tajsim.strategies.master.standings import Standings, describe_standings
from tajsim.strategies.master.turns import rate_likely_turns, rate_turns

# A result's worth, in about units: part margin, so that a game won or lost is still played well.
_MARGIN, _WIN = 0.5, 12.0
_SPREAD_AT_THE_END = 1.0
UNCHOSEN = -2
_ODD = 0x9E3779B97F4A7C15 - 2**64


class Desk(Record):
    """A master's networks and its working space. It is `Mind.model`, and serves one thread."""

    network: Network
    survey: Survey
    sheet: Sheet
    standings: Standings
    habits: Habits
    table: Table  # of the playout
    secrets: Secrets
    forecasts: Array = array(float, MAX_SEATS)  # final scores; only their differences count
    experts: Array = array(Mind, MAX_SEATS)
    plain: int  # the seats that bid as `experts` do in this playout
    mood: int
    whims: float
    thrift: float  # multiplies the effort
    # In so many first guesses the rivals have no whims: their likeliest bids foretell the most.
    steady_guesses: int


@subroutine
def rate_moves(rules: Rules, table: Table, hand: Cards, desk: Desk) -> None:
    """Fill in `desk.sheet`, after `take_stock`. Ratings are in units, from no fixed zero."""
    if table.phase == TURN:
        rate_turns(rules, table, hand, desk.network, desk.survey, desk.sheet)
    elif table.phase == BUILD:
        rate_builds(rules, table, desk.network, desk.survey, desk.sheet)
    elif table.phase == DRAFT:
        rate_drafts(rules, table, hand, desk.network, desk.survey, desk.sheet)
    else:
        list_options(table, desk.sheet.ratings)


@kernel
def whim(mood: int, move: int) -> float:
    """From -1 to 1. One mood likes the same moves in every playout, which keeps them alike."""
    return bits.wrapping_multiply(mood ^ bits.wrapping_multiply(move, _ODD), mood | 1) * 2.0**-63


@kernel
def favourite(ratings: Ratings, mood: int, whims: float) -> int:
    """The best move, once each rating has been shifted by up to `whims` points."""
    best, highest = 0, -1e30
    for number in range(ratings.count):
        worth = ratings.worth[number] + whims * whim(mood, ratings.moves[number])
        best, highest = bits.either(worth > highest, number, best), max(worth, highest)
    return ratings.moves[best]


@subroutine
def forecast(rules: Rules, table: Table, secrets: Secrets, desk: Desk) -> None:
    """Fill in `desk.forecasts`, between two visits or at the end."""
    judge, forecasts, scale = desk.network.judge, desk.forecasts, desk.survey.scale
    if table.phase == GAME_OVER:
        for seat in range(rules.players):
            forecasts[seat] = table.score[seat]
        return
    describe_standings(rules, table, secrets, desk.survey, desk.standings)
    rows = desk.standings.seats.ctypes.data
    rate_standings(judge, rows, rules.players, OWN_BIASES, forecasts.ctypes.data)
    for seat in range(rules.players):
        forecasts[seat] = scale.unit * forecasts[seat] + banked(scale, table, seat)


@kernel
def guess_rivals(
    rules: Rules, table: Table, desk: Desk, whims: float, plain: float, stream: Stream
) -> None:
    """Settle how the rivals will bid in the next playouts. No one model fits every rival."""
    desk.mood, desk.whims, desk.plain = random_bits(stream) >> 1, whims, 0
    for seat in range(rules.players):
        desk.plain |= ((uniform(stream) < plain) & (seat != table.seat)) << seat
        desk.experts[seat].notes_visit = 0


@subroutine
def _allowed_favourite(rules: Rules, hand: Cards, desk: Desk, mood: int, whims: float) -> int:
    """As `favourite`, among the likely turns that house rules allow."""
    table, ratings = desk.table, desk.sheet.ratings
    if not may_withdraw(rules, table, hand):  # then every likely play may be forbidden
        rate_moves(rules, table, hand, desk)
    while True:
        move = favourite(ratings, mood, whims)
        if not is_forbidden(rules, table, hand, move):
            return move
        for place in range(ratings.count):
            if ratings.moves[place] == move:
                ratings.worth[place] = RULED_OUT


@kernel
def _playout_move(rules: Rules, desk: Desk, mover: int, by_habit: bool) -> int:
    table, seat, ratings = desk.table, desk.table.seat, desk.sheet.ratings
    hand = desk.secrets.hands[seat]
    if table.phase == BUILD and by_habit:
        return usual_city(rules, table, desk.network, desk.survey, desk.sheet, desk.habits)
    if table.phase != TURN:
        # House rules may forbid the usual card, or give a draft to a seat that had withdrawn.
        if (
            by_habit
            and table.phase == DRAFT
            and desk.habits.seats >> seat & (table.exceptions == 0)
        ):
            return usual_draft(table, desk.habits)
        rate_moves(rules, table, hand, desk)
        return ratings.moves[highest(ratings)]
    if desk.plain >> seat & 1:
        expert = desk.experts[seat]
        return call_decision(expert.decisions[TURN], rules, table, hand, expert)
    rate_likely_turns(rules, table, hand, desk.network, desk.survey, desk.sheet)
    mood = scramble(desk.mood + MAX_SEATS * table.plays[seat] + seat)
    if bits.rarely(rules.restricts_turns):
        return _allowed_favourite(rules, hand, desk, mood, desk.whims * (seat != mover))
    return favourite(ratings, mood, desk.whims * (seat != mover))


@subroutine
def play_out(
    rules: Rules, table: Table, secrets: Secrets, desk: Desk, move: int, by_habit: bool
) -> None:
    """Make a move on the desk's copy of the game, finish the visit, and forecast the scores.

    Each seat sees its own hand alone. The move may be UNCHOSEN, and must be if nobody is to move.
    `by_habit` is quicker and a little rougher, and needs `form_habits` first.
    """
    mover = table.seat
    copy_record(table, desk.table)
    copy_record(secrets, desk.secrets)
    table, secrets = desk.table, desk.secrets
    if table.phase == BETWEEN_VISITS:
        if table.visit < 0:
            go_on(rules, table, secrets)
        take_stock(rules, table, desk.survey)
    while table.phase < BETWEEN_VISITS:
        if move == UNCHOSEN:
            move = _playout_move(rules, desk, mover, by_habit)
        apply(rules, table, secrets, move)
        move = UNCHOSEN
    if table.phase == BETWEEN_VISITS and table.visit + 1 == rules.visits:
        go_on(rules, table, secrets)
    forecast(rules, table, secrets, desk)


@kernel
def _exp(power: float) -> float:
    """Near enough, for a power of 0 or less. A library's would differ between systems."""
    value = max(1 + power / 256, 0.0)
    for _ in range(8):
        value *= value
    return value


@kernel
def _log(value: float) -> float:
    """Near enough, from 1 to 4."""
    ratio = (value - 1) / (value + 1)
    return 2 * ratio * (1 + ratio * ratio * (1 / 3 + ratio * ratio / 4))


@kernel
def chance_and_margin(rules: Rules, table: Table, desk: Desk, seat: int) -> tuple[float, float]:
    """After `forecast`: the seat's chance of winning, and its lead over its rivals together."""
    is_over, best = table.phase == GAME_OVER, -1e30
    spread = _SPREAD_AT_THE_END if is_over else desk.network.spreads[rules.visits - 1 - table.visit]
    spread *= desk.survey.scale.spread
    for rival in range(rules.players):
        best = max(best, bits.either(rival == seat, best, desk.forecasts[rival]))
    odds = 0.0
    for rival in range(rules.players):
        odds += (rival != seat) * _exp(min(desk.forecasts[rival] - best, 0.0) / spread)
    margin = desk.forecasts[seat] - best - spread * _log(odds)
    if is_over:
        return table.win[seat] / WHOLE_WIN, margin
    against = _exp(-abs(margin) / spread)
    return bits.either(margin > 0, 1.0, against) / (1 + against), margin


@kernel
def playout_worth(rules: Rules, desk: Desk, seat: int) -> float:
    chance, margin = chance_and_margin(rules, desk.table, desk, seat)
    return _MARGIN * margin / desk.survey.scale.unit + _WIN * chance
