"""What only the careful network reads of a turn. Playouts have no time for it."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of, holds
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW, card_of, extra_of
from tajsim.simcore.engine.order import next_seat
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.scoring import hand_points
from tajsim.simcore.engine.state import CARD_TILE, NO_TILE, WHITE_GROUP, Cards, Rules, Table
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.master.builds import note_gain, worth_of_palaces
from tajsim.strategies.master.fights import Bid, holds_off
from tajsim.strategies.master.hands import Suits, by_length, cards_in, sum_up
from tajsim.strategies.master.inputs import Detail, Holding
from tajsim.strategies.master.lanes import (
    EACH,
    PALACE_LANES,
    as_input,
    exceeds,
    lane,
    larger,
    minus,
    plus,
    smaller,
    total,
    where,
)
from tajsim.strategies.master.network import ROWS_AT_ONCE, Sheet
from tajsim.strategies.master.payoffs import NOTHING, PASSING, payoff_input
from tajsim.strategies.master.scale import banked, scaled
from tajsim.strategies.master.stakes import (
    Survey,
    cramped,
    lead_input,
    palaces_short,
    short_of_tokens,
)

_CLOSE, _VERY_CLOSE = 12, 5  # leads, in units
_MOST_ON_DISPLAY = 0x3F3F3F3F3F3F3F3F


class Hopes(Record):
    """A rough forecast of each seat's score, and the part of it that is for the hand."""

    scores: Array = array(int, MAX_SEATS)
    hands: Array = array(int, MAX_SEATS)


_new_suits, _new_hopes = on_stack(Suits), on_stack(Hopes)


@kernel
def _raise_hopes(rules: Rules, table: Table, hand: Cards, survey: Survey, hopes: Hopes) -> None:
    scale, is_last = survey.scale, table.visit + 1 == rules.visits
    for seat in range(rules.players):
        stake, is_mine = survey.stakes[seat], seat == table.seat
        in_hand = hand_points(rules, hand if is_mine else table.known[seat])
        unknown = unknown_count(table, seat) * (not is_mine)
        hopes.hands[seat] = scaled(in_hand, scale.hand)
        hopes.scores[seat] = (
            scaled(banked(scale, table, seat), scale.point)
            + hopes.hands[seat]
            + (bits.either(is_last, unknown, table.hand_size[seat]) + stake.promise >> 1)
            + (stake.hoped >> 2)
        )


@subroutine
def _describe_holding(
    rules: Rules, table: Table, suits: Suits, hopes: Hopes, seat: int, holding: Holding
) -> int:
    """It returns the seat's lead."""
    longest, best, fit = by_length(suits)[0], -(2**30), 0
    for rival in range(rules.players):
        best = max(best, bits.either(rival == seat, best, hopes.scores[rival]))
    for position in range(table.display_count):
        group = group_of(table.display[position])
        fit += (group != WHITE_GROUP) & (cards_in(suits.symbols[group]) == cards_in(longest))
    lead = hopes.scores[seat] - best
    holding.longest, holding.extras = longest, suits.extras
    holding.two_short = short_of_tokens(rules, table, seat, 2)
    holding.lead, holding.gap = lead_input(lead), min(abs(lead), _CLOSE)
    holding.end_points, holding.display_fit = as_input(hopes.hands[seat]), fit
    return lead


@kernel
def _describe_sites(rules: Rules, table: Table, survey: Survey, detail: Detail) -> None:
    seat, free = table.seat, rules.cities_of[table.province] & ~table.occupied
    best, rest, palaces = -1, free, table.palaces[seat]
    if not free or 0 < rules.palace_limit <= table.palace_count[seat]:
        return
    while rest:
        city = bits.first(rest)
        rest = bits.without_first(rest)
        if best < 0 or survey.worth[seat, city] > survey.worth[seat, best]:
            best = city
    note_gain(rules, table, survey, palaces, best, detail.site)
    detail.site_draws = table.tiles[best] == CARD_TILE
    palaces, rest, pair = palaces | 1 << best, free & ~(1 << best), 0
    alone = worth_of_palaces(rules, table, survey, palaces, NO_TILE)
    while rest:
        city = bits.first(rest)
        rest = bits.without_first(rest)
        both = worth_of_palaces(rules, table, survey, palaces | 1 << city, table.tiles[city])
        pair = max(pair, both - alone)
    detail.second_palace = as_input(pair)


@subroutine
def describe_detail(
    rules: Rules, table: Table, hand: Cards, survey: Survey, bid: Bid, detail: Detail
) -> None:
    """After `describe_fight`."""
    seat, mine, theirs, hopes = table.seat, bid.suits, _new_suits(), _new_hopes()
    clear_record(detail)
    _raise_hopes(rules, table, hand, survey, hopes)
    lead = _describe_holding(rules, table, mine, hopes, seat, detail.mine)
    detail.near, detail.is_ahead = min(abs(lead), _VERY_CLOSE), lead > 0
    for rival in range(rules.players):
        detail.rank += hopes.scores[rival] > hopes.scores[seat]
    _, detail.second, third, fourth = by_length(mine)
    detail.rest = plus(third, fourth)
    for position in range(table.display_count):
        card = table.display[position]
        symbols, group = survey.faces.symbols[card], group_of(card)
        gain = minus(plus(mine.symbols[group], symbols), mine.coloured)
        detail.display = smaller(plus(detail.display, symbols), _MOST_ON_DISPLAY)
        detail.gain = larger(detail.gain, bits.either(group == WHITE_GROUP, symbols, gain))
    detail.house_points, detail.house_cards = survey.payoffs.points, survey.payoffs.cards
    detail.cramped = cramped(rules, table, seat)
    detail.palaces_short = palaces_short(rules, table, seat)
    _describe_sites(rules, table, survey, detail)
    for number in range(bits.count(table.staying) - 1):
        seat = next_seat(rules, table, seat)
        sum_up(rules, survey.faces, table.known[seat], seat, theirs)
        lead = _describe_holding(rules, table, theirs, hopes, seat, detail.rivals[number])
        detail.leader_is_in |= lead >= 0


@subroutine
def describe_moves_closely(
    rules: Rules, table: Table, survey: Survey, bid: Bid, sheet: Sheet, start: int, stop: int
) -> None:
    """After `describe_moves`."""
    fight, payoffs, known = sheet.fight, survey.payoffs, table.known[table.seat]
    gained = table.hand_size[table.seat] + min(rules.cards_drafted, fight.display)
    passing = lane(payoffs.points, PASSING) + lane(payoffs.cards, PASSING) - 2 * NOTHING
    for number in range(start, stop):
        move, option = sheet.ratings.moves[number], sheet.turns[number % ROWS_AT_ONCE]
        prizes = option.taken | option.winning
        house = total(where(prizes, payoffs.gains)) - total(where(prizes, payoffs.losses))
        option.house = payoff_input(2 * house + option.passes * passing)
        has_two = bits.without_first(prizes & PALACE_LANES) != 0
        option.second_palace = sheet.detail.second_palace * has_two
        cards = gained + rules.pass_cards * option.passes - cards_in(option.spent)
        cards += option.special != 0
        option.overflow = as_input(cards - rules.hand_limit) * (rules.hand_limit > 0)
        if move == WITHDRAW:
            continue
        card, extra = card_of(move), extra_of(move)
        option.rest = minus(bid.suits.symbols[group_of(card)], survey.faces.symbols[card])
        mine = plus(fight.shown, option.spent)
        force = plus(mine, smaller(plus(option.rest, bid.suits.extras), 0x1F * EACH))
        force = minus(force, survey.faces.symbols[extra])
        threats = outlasting = spoilers = 0
        for rival in range(fight.rivals):
            bidder = fight.bidders[rival]
            matched = prizes & ~holds_off(bid, mine, bidder.reach)
            threats, spoilers = threats + matched, spoilers + (matched == prizes)
            outlasting += prizes & ~exceeds(force, bidder.force) == prizes
        option.threats, option.spoilers, option.outlasting = threats, spoilers, outlasting
        option.secrets = (not holds(known, card)) + option.white * (not holds(known, extra))
        lost = option.white * rules.end_white_points + option.from_longest * rules.end_colour_points
        option.end_points = as_input(scaled(lost, survey.scale.hand))
