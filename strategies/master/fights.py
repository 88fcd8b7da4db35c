"""A turn as the networks read it: the fight, and what each move leaves of it and of the hand."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    card_of,
    extra_of,
    prizes_open_to,
)
from tajsim.simcore.engine.order import next_seat
from tajsim.simcore.engine.pointers import clear_record, copy_record, on_stack
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COLOUR_COUNT,
    COURTIER_COUNT,
    FIRST_SPECIAL,
    NO_EXTRA,
    WHITE_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.master.clock import next_turn, read_clock
from tajsim.strategies.master.hands import (
    Suits,
    best_of_colour,
    cards_in,
    force_of,
    sum_up,
    symbols_of_colour,
)
from tajsim.strategies.master.inputs import FEW_CARDS, Bidder, Fight, TurnOption
from tajsim.strategies.master.lanes import (
    EACH,
    PALACE_LANES,
    as_input,
    counted,
    exceeds,
    flagged,
    larger,
    minus,
    plus,
    smaller,
    total,
    where,
)
from tajsim.strategies.master.network import (
    ROWS_AT_ONCE,
    Sheet,
)
from tajsim.strategies.master.scale import scaled
from tajsim.strategies.master.stakes import Survey, price_sites

_MOST_RESERVE = 0x3F3F3F3F3F3F3F3F  # in each byte, so that what is shown can still be added


class Bid(Record):
    """What all the options of a turn share, besides the `Fight`."""

    suits: Suits
    others: Array = array(int, COLOUR_COUNT)  # the most symbols in any colour but this
    prices: int
    ties: int  # the prizes that a tie wins
    exceptions: int  # the prizes that house rules give or deny to one who withdraws now
    rivals_prices: Array = array(int, MAX_SEATS - 1)


_new_suits = on_stack(Suits)


@kernel
def _prices(survey: Survey, seat: int) -> int:
    """House rules are taken to pay every seat alike."""
    return minus(plus(survey.prices[seat], survey.payoffs.gains), survey.payoffs.losses)


@kernel
def holds_off(bid: Bid, shown: int, rivals: int) -> int:
    """The symbols in which `shown` would win against `rivals`, for the first to withdraw."""
    return exceeds(plus(shown, bid.ties), larger(rivals, bid.ties))


@kernel
def _size_up(rules: Rules, table: Table, survey: Survey, seat: int, bidder: Bidder) -> None:
    suits, colour = _new_suits(), table.colour[seat]
    sum_up(rules, survey.faces, table.known[seat], seat, suits)
    copy_record(survey.stakes[seat], bidder.stake)
    price_sites(rules, table, survey, seat, bidder.sites)
    shown, suit = counted(table.shown[seat]), symbols_of_colour(suits, colour)
    stray = bits.either(suits.frees != 0, suits.best_coloured, 0)
    can_play = cards_in(suit) > 0
    play = bits.either(can_play, plus(best_of_colour(suits, colour), suits.best_extra), 0)
    force = plus(bits.either(can_play, plus(suit, suits.extras), 0), stray)
    bidder.shown, bidder.reach = shown, plus(shown, larger(play, stray))
    bidder.force = plus(shown, smaller(force, _MOST_RESERVE))
    bidder.plays, bidder.is_fresh = as_input(table.plays[seat]), table.plays[seat] == 0
    bidder.is_bound, bidder.unknown = colour != ANY_COLOUR, as_input(unknown_count(table, seat))
    bidder.playable = min(cards_in(suit) + suits.frees, 3)


@kernel
def _size_up_rivals(rules: Rules, table: Table, survey: Survey, bid: Bid, fight: Fight) -> None:
    seat = table.seat
    most = second = reach = force = fresh = 0
    fight.rivals = bits.count(table.staying) - 1
    for number in range(fight.rivals):
        seat = next_seat(rules, table, seat)
        bidder = fight.bidders[number]
        _size_up(rules, table, survey, seat, bidder)
        bidder.leads = flagged(prizes_open_to(rules, table, seat))
        bid.rivals_prices[number] = _prices(survey, seat)
        second, most = larger(second, smaller(most, bidder.shown)), larger(most, bidder.shown)
        reach, force = larger(reach, bidder.reach), larger(force, bidder.force)
        fresh += bidder.is_fresh
    for number in range(fight.rivals):
        fight.bidders[number].leads &= holds_off(bid, fight.bidders[number].shown, second)
    fight.most, fight.reach, fight.force = most, reach, force
    fight.fresh_rivals, fight.is_alone = fresh, fight.rivals == 0


@subroutine
def describe_fight(
    rules: Rules, table: Table, hand: Cards, survey: Survey, bid: Bid, fight: Fight
) -> None:
    seat, suits = table.seat, bid.suits
    sum_up(rules, survey.faces, hand, seat, suits)
    bid.prices, bid.ties = _prices(survey, seat), flagged(survey.scale.ties)
    bid.exceptions = flagged(table.prize_exceptions[seat] * survey.scale.reads_rules)
    for colour in range(COLOUR_COUNT):
        across = larger(suits.symbols[colour ^ 2], suits.symbols[colour ^ 3])
        bid.others[colour] = larger(suits.symbols[colour ^ 1], across)
    _size_up_rivals(rules, table, survey, bid, fight)
    copy_record(survey.stakes[seat], fight.stake)
    price_sites(rules, table, survey, seat, fight.sites)
    read_clock(rules, table, fight.clock)
    fight.open = flagged(prizes_open_to(rules, table, seat))
    fight.shown, fight.my_force = counted(table.shown[seat]), force_of(suits)
    fight.later_force = survey.rivals_force[seat]
    fight.unheld, fight.rivals_short = survey.unheld, survey.rivals_short[seat]
    fight.plays, fight.is_fresh = as_input(table.plays[seat]), table.plays[seat] == 0
    fight.cards = as_input(table.hand_size[seat])
    fight.few_cards = max(FEW_CARDS - table.hand_size[seat], 0)
    fight.whites = cards_in(suits.symbols[WHITE_GROUP])
    whites = fit = cards = 0
    for position in range(table.display_count):
        group = group_of(table.display[position])
        whites += group == WHITE_GROUP
        fit = max(fit, cards_in(suits.symbols[group]) * (group != WHITE_GROUP))
    display = as_input(table.display_count + table.blind_cards * survey.scale.reads_rules)
    fight.display, fight.display_whites, fight.display_fit = display, whites, fit
    fight.last_is_short = display < rules.cards_drafted * (fight.rivals + 1)
    for rival in range(MAX_SEATS):
        cards += table.hand_size[rival]
    fight.rivals_cards = as_input((cards - table.hand_size[seat]) // (rules.players - 1))
    fight.tile_promise = survey.tile_promise
    fight.next_turn = next_turn(rules, survey.scale, table, seat)
    fight.unknown = as_input(unknown_count(table, seat))
    fight.free_cities = bits.count(rules.cities_of[table.province] & ~table.occupied)


@kernel
def _haul(prizes: int, prices: int, site: int) -> int:
    """The rough worth of these prizes."""
    return as_input(total(where(prizes, prices)) + site * (prizes & PALACE_LANES != 0))


@kernel
def _describe_withdrawal(bid: Bid, fight: Fight, option: TurnOption) -> None:
    clear_record(option)
    option.taken = exceeds(fight.shown, fight.most) & fight.open ^ bid.exceptions
    option.taken_worth = _haul(option.taken, bid.prices, fight.sites.best)
    option.takes_palace = option.taken & PALACE_LANES != 0
    option.kept, option.withdraws, option.passes = fight.my_force, 1, fight.is_fresh
    for number in range(fight.rivals):
        bidder = fight.bidders[number]
        left = bidder.leads & ~option.taken
        option.hauls[number] = _haul(left, bid.rivals_prices[number], bidder.sites.best)


@kernel
def _describe_contest(
    bid: Bid, fight: Fight, mine: int, answer: int, reserve: int, option: TurnOption
) -> None:
    """With `mine` on the table, `answer` as the best next play and `reserve` still to play."""
    is_open, site = fight.open, fight.sites.best
    threat, needy = fight.most, 0
    for number in range(fight.rivals):
        bidder = fight.bidders[number]
        left = bidder.leads & holds_off(bid, bidder.shown, mine)
        option.hauls[number] = _haul(left, bid.rivals_prices[number], bidder.sites.best)
        threat = larger(threat, bits.either(left == 0, bidder.reach, 0))
        needy += left == 0
    # A tie on the table is not winning, since the rival may withdraw first.
    winning, safe = exceeds(mine, fight.most) & is_open, holds_off(bid, mine, fight.reach) & is_open
    likely, force = holds_off(bid, mine, threat) & is_open, plus(mine, reserve)
    option.winning, option.safe, option.safe_from_needy, option.needy = winning, safe, likely, needy
    option.lead = where(is_open, smaller(minus(mine, fight.most), 3 * EACH))
    option.behind = where(is_open, smaller(minus(plus(fight.most, EACH), mine), 3 * EACH))
    answered = minus(plus(plus(mine, answer), EACH), fight.reach)
    option.answer = where(is_open, smaller(answered, 3 * EACH))
    option.edge = where(is_open, smaller(minus(plus(force, 3 * EACH), fight.force), 6 * EACH))
    option.winning_worth = _haul(winning, bid.prices, site)
    option.safe_worth = _haul(safe, bid.prices, site)
    option.likely_worth = _haul(likely, bid.prices, site)
    option.edge_worth = _haul(exceeds(force, fight.force) & is_open, bid.prices, site)
    option.wins_palace, option.safe_palace = winning & PALACE_LANES != 0, likely & PALACE_LANES != 0


@kernel
def _describe_play(
    rules: Rules,
    table: Table,
    survey: Survey,
    bid: Bid,
    fight: Fight,
    card: int,
    extra: int,
    option: TurnOption,
) -> None:
    suits, group, frees = bid.suits, group_of(card), rules.frees_colour[extra] != 0
    on_card, on_extra = survey.faces.symbols[card], survey.faces.symbols[extra]
    is_white = extra < FIRST_SPECIAL
    colour = bits.either(frees, table.colour[table.seat], group)
    suit_left = minus(suits.symbols[group], on_card)
    suit = bits.either(colour == group, suit_left, symbols_of_colour(suits, colour))
    extras = minus(suits.extras, on_extra)
    stray = bits.either((suits.frees != 0) & (not frees), bid.others[group], 0)
    stray = smaller(stray, suits.best_coloured)
    can_follow = cards_in(suit) > 0
    answer = plus(smaller(best_of_colour(suits, colour), suit), smaller(suits.best_extra, extras))
    answer = larger(bits.either(can_follow, answer, 0), stray)
    reserve = plus(bits.either(can_follow, plus(suit, extras), 0), stray)
    reserve = smaller(reserve, _MOST_RESERVE)

    clear_record(option)
    option.spent = plus(on_card, on_extra)
    _describe_contest(bid, fight, plus(fight.shown, option.spent), answer, reserve, option)
    coloured = larger(bid.others[group], suit_left)
    option.kept = plus(coloured, bits.either(is_white, extras, suits.extras))
    option.special = ((not is_white) & (extra != NO_EXTRA)) << 8 * (extra % COURTIER_COUNT)
    option.white, option.suit_left = is_white, cards_in(suit)
    option.can_follow = can_follow | (stray != 0)
    option.from_longest = cards_in(suits.coloured) - cards_in(coloured)
    points = scaled(rules.card_points[extra], survey.scale.special)
    option.points = as_input(points + rules.card_draws[extra])


@subroutine
def describe_moves(
    rules: Rules, table: Table, survey: Survey, bid: Bid, sheet: Sheet, start: int, stop: int
) -> None:
    """Write the inputs of these of the sheet's moves."""
    for number in range(start, stop):
        move, option = sheet.ratings.moves[number], sheet.turns[number % ROWS_AT_ONCE]
        if move == WITHDRAW:
            _describe_withdrawal(bid, sheet.fight, option)
        else:
            card, extra = card_of(move), extra_of(move)
            _describe_play(rules, table, survey, bid, sheet.fight, card, extra, option)
