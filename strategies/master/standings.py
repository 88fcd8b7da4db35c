"""Each seat's position between two visits, as the judge reads it."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.order import starting_seat
from tajsim.simcore.engine.pointers import clear_record, copy_record, on_stack
from tajsim.simcore.engine.sampling import unknown_count
from tajsim.simcore.engine.scoring import hand_points, province_tile_points
from tajsim.simcore.engine.state import (
    COLOUR_COUNT,
    COURTIER_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    GAME_ENDS,
    GOOD_COUNT,
    GOOD_TILE,
    NOBODY,
    POINTS_TILE,
    SPECIAL_GROUP,
    WHITE_GROUP,
    Cards,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.master.clock import read_clock, turns_after
from tajsim.strategies.master.hands import Suits, by_length, cards_in, force_of, sum_up
from tajsim.strategies.master.inputs import FEW_CARDS, Standing
from tajsim.strategies.master.lanes import (
    EACH,
    as_input,
    exceeds,
    lane,
    larger,
    minus,
    plus,
    smaller,
    total,
)
from tajsim.strategies.master.payoffs import NOTHING, Endings, find_endings, payoff_input
from tajsim.strategies.master.prospects import prospect_of
from tajsim.strategies.master.scale import Scale, banked, scaled
from tajsim.strategies.master.stakes import (
    Survey,
    cramped,
    later_tile_points,
    lead_input,
    palaces_short,
    short_of_tokens,
    specials_with,
    tile_points,
)


class Standings(Record):
    seats: Array = array(Standing, MAX_SEATS)


_new_suits, _new_endings = on_stack(Suits), on_stack(Endings)


@kernel
def _note_hand(
    rules: Rules, table: Table, survey: Survey, hand: Cards, seat: int, mine: Standing
) -> None:
    suits = _new_suits()
    sum_up(rules, survey.faces, hand, seat, suits)
    a, b, c, d = by_length(suits)
    mine.symbols, mine.longest, mine.second = plus(plus(a, b), plus(c, d)), a, b
    mine.colours[0], mine.colours[1] = min(cards_in(a), 4), min(cards_in(b), 2)
    mine.colours[2], mine.colours[COLOUR_COUNT - 1] = cards_in(c), cards_in(d)
    mine.force, mine.whites = force_of(suits), suits.symbols[WHITE_GROUP]
    mine.opening = plus(suits.best_coloured, suits.best_extra)
    mine.cards = as_input(table.hand_size[seat])
    mine.few_cards = max(FEW_CARDS - table.hand_size[seat], 0)
    mine.unknown = as_input(unknown_count(table, seat))
    mine.end_points = as_input(scaled(hand_points(rules, hand), survey.scale.hand))
    mine.specials = cards_in(suits.symbols[SPECIAL_GROUP])
    mine.short, mine.holds = short_of_tokens(rules, table, seat, 1), specials_with(table, seat)
    mine.two_short = short_of_tokens(rules, table, seat, 2)
    points = 0
    for courtier in range(COURTIER_COUNT):
        points += lane(mine.holds, courtier) * rules.card_points[FIRST_SPECIAL + courtier]
    points = scaled(points, survey.scale.special)
    mine.points_card = as_input(points * min(rules.visits - 1 - table.visit, 4) >> 1)


@kernel
def _for_goods(scale: Scale, count: int) -> int:
    return as_input(scaled(count, scale.goods))


@kernel
def _note_goods(
    rules: Rules, scale: Scale, table: Table, seat: int, on_tiles: int, mine: Standing
) -> None:
    near = min(table.visit + 3, rules.visits - 1)
    goods = promise = best = soon = bonus = kinds = 0
    for good in range(GOOD_COUNT):
        count, to_come = table.goods[seat, good], rules.goods_to_come[table.visit, good]
        goods, promise, best = goods + count, promise + count * to_come, max(best, count * to_come)
        soon += count * (to_come - rules.goods_to_come[near, good])
        bonus += count * lane(on_tiles, good)
        kinds += min(count, 1) * to_come
    mine.goods, mine.kinds_to_come = _for_goods(scale, goods), _for_goods(scale, kinds)
    mine.promise, mine.best_promise = _for_goods(scale, promise), _for_goods(scale, best)
    mine.near_promise, mine.bonus_promise = _for_goods(scale, soon), _for_goods(scale, bonus)
    for ahead in range(3):
        mine.tiles[ahead] = later_tile_points(rules, scale, table, seat, ahead + 1)
    mine.tiles[3] = _for_goods(scale, province_tile_points(rules, table, seat, rules.visits - 1))
    for ahead in range(min(len(mine.bonus_tiles), rules.visits - 1 - table.visit)):
        cities, best = rules.cities_of[table.order[table.visit + 1 + ahead]], 0
        while cities:
            best = max(best, tile_points(scale, table, seat, table.tiles[bits.first(cities)]))
            cities = bits.without_first(cities)
        mine.bonus_tiles[ahead] = as_input(best)


@kernel
def _note_rivals(rules: Rules, scale: Scale, table: Table, standings: Standings, seat: int) -> None:
    mine = standings.seats[seat]
    force = short = cards = hoped = promise = 0
    best, mine.poorest_rival = -(2**30), 127
    for step in range(1, rules.players):
        rival = seat + step - rules.players * (seat + step >= rules.players)
        theirs = standings.seats[rival]
        force, short = larger(force, theirs.force), plus(short, theirs.short)
        best, cards = max(best, banked(scale, table, rival)), cards + theirs.cards
        mine.matched += EACH & ~exceeds(mine.force, theirs.force)
        mine.best_ending = max(mine.best_ending, theirs.ending)
        mine.rank += table.score[rival] > table.score[seat]
        hoped, promise = hoped + theirs.prospect.hoped, promise + theirs.promise
        mine.richest_rival = max(mine.richest_rival, theirs.cards)
        mine.poorest_rival = min(mine.poorest_rival, theirs.cards)
        mine.left_cards, mine.right_cards = (
            mine.left_cards + (step == 1) * theirs.cards,
            theirs.cards,
        )
        mine.rivals_promise = max(mine.rivals_promise, theirs.promise)
        mine.rivals_reach = max(mine.rivals_reach, theirs.prospect.soon[0])
        mine.rivals_hoped = max(mine.rivals_hoped, theirs.prospect.hoped)
        for ahead in range(len(mine.rivals_tiles)):
            mine.rivals_tiles[ahead] = max(mine.rivals_tiles[ahead], theirs.tiles[ahead])
    mine.lead = lead_input(scaled(banked(scale, table, seat) - best, scale.point))
    mine.rivals_cards = as_input(cards >> 1)
    mine.all_hoped, mine.all_promise = as_input(hoped >> 2), as_input(promise >> 2)
    mine.rivals_force, mine.rivals_short = force, short
    mine.edge = smaller(minus(plus(mine.force, 3 * EACH), force), 6 * EACH)
    mine.leads = exceeds(mine.force, force) & EACH
    mine.at_risk, mine.within_reach = smaller(mine.holds, short), mine.short & mine.leads
    mine.prizes_led = total(mine.leads)
    mine.tile_if_leading = lane(mine.leads, ELEPHANT) * mine.tiles[0]


@subroutine
def describe_standings(
    rules: Rules, table: Table, secrets: Secrets, survey: Survey, standings: Standings
) -> None:
    """At least one visit is still to come."""
    on_tiles, scale = 0, survey.scale
    for fortress in range(rules.fortress_count):
        city = rules.fortresses[fortress]
        tile = table.tiles[city]
        is_good = (tile >= GOOD_TILE) & (tile < POINTS_TILE) & (survey.prospects.ahead >> city)
        on_tiles += is_good << 8 * ((tile - GOOD_TILE) & (GOOD_COUNT - 1))
    next_starter = starting_seat(rules, table, table.visit + 1)
    last_starter = starting_seat(rules, table, rules.visits - 1)
    for seat in range(rules.players):
        mine = standings.seats[seat]
        clear_record(mine)
        read_clock(rules, table, mine.clock)
        mine.next_turn[turns_after(rules, scale, table, next_starter, seat)] = 1
        mine.last_turn, mine.unheld = (
            turns_after(rules, scale, table, last_starter, seat),
            specials_with(table, NOBODY),
        )
        _note_hand(rules, table, survey, secrets.hands[seat], seat, mine)
        _note_goods(rules, scale, table, seat, on_tiles, mine)
        copy_record(prospect_of(rules, table, survey.prospects, table.palaces[seat]), mine.prospect)
        mine.prospect.now = 0
        mine.palaces_short = palaces_short(rules, table, seat)
        mine.cramped, mine.ending = cramped(rules, table, seat), NOTHING
    if bits.rarely(rules.house_requests >> GAME_ENDS & scale.reads_rules):
        endings = _new_endings()
        find_endings(rules, table, secrets, scale, endings)
        for seat in range(rules.players):
            standings.seats[seat].ending = payoff_input(endings.points[seat])
    for seat in range(rules.players):
        _note_rivals(rules, scale, table, standings, seat)
