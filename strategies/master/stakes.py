"""What each seat stands to win in this visit. It is public, and worked out once for a decision."""

from numpy import int8, int16

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.scoring import province_tile_points
from tajsim.simcore.engine.state import (
    CARD_TILE,
    COURTIER_COUNT,
    GOOD_COUNT,
    GOOD_TILE,
    NOBODY,
    POINTS_TILE,
    Rules,
    Table,
)
from tajsim.simcore.words import MAX_CITIES, MAX_SEATS
from tajsim.strategies.master.hands import ByCourtier, Faces, Input, Suits, force_of, sum_up
from tajsim.strategies.master.lanes import EACH, ELEPHANT_LANE, PALACE_LANES, as_input, larger, plus
from tajsim.strategies.master.payoffs import Payoffs, clear_payoffs
from tajsim.strategies.master.prospects import Prospects, prospect_of, turn_to_visit
from tajsim.strategies.master.scale import Scale, banked, scaled

_MOST_LEAD, _MOST_PRICE = 20, 60
_PALACES_SOON_GONE, _HAND_SOON_FULL = 8, 5


class Stake(Record):
    short: ByCourtier  # of one token for the special card
    holds: ByCourtier  # the special card
    tile: Input  # points for the province tile
    next_tile: Input
    promise: Input  # goods held, times those of their kind to come
    lead: Input
    crown: Input  # the worth of the crown palace on its best city
    next_reach: Input  # provinces that a palace in the next province would reach
    hoped: Input
    cards: Input


class Survey(Record):
    faces: Faces
    scale: Scale
    payoffs: Payoffs  # of the seat whose turn was last rated with care
    prospects: Prospects
    stakes: Array = array(Stake, MAX_SEATS)
    prices: Array = array(int, MAX_SEATS)  # a rough worth of each prize, without its palace
    rivals_force: Array = array(int, MAX_SEATS)  # the most that any rival is known to hold
    rivals_short: Array = array(int, MAX_SEATS)
    # By seat and city, with the bonus tile: a first palace's points, and its worth with later ones.
    points: Array = array(int8, MAX_SEATS, MAX_CITIES)
    worth: Array = array(int8, MAX_SEATS, MAX_CITIES)
    unheld: int  # the special cards beside the board
    tile_promise: int  # what the province tile adds to the tiles to come
    # What the prices were last worked out from. Most decisions change none of it.
    tiles: Array = array(int16, MAX_CITIES)
    palaces: Array = array(int, MAX_SEATS)
    goods: Array = array(int16, MAX_SEATS, GOOD_COUNT)


_new_suits = on_stack(Suits)


@kernel
def tile_points(scale: Scale, table: Table, seat: int, tile: int) -> int:
    """What a bonus tile scores, with a card as 1. It has no jump, since none could be foreseen."""
    good = table.goods[seat, (tile - GOOD_TILE) & (GOOD_COUNT - 1)] + 1
    points = bits.either(
        tile >= POINTS_TILE, scaled(tile - POINTS_TILE, scale.bonus), scaled(good, scale.goods)
    )
    return bits.either(tile <= CARD_TILE, tile, points)


@kernel
def tile_promise(rules: Rules, scale: Scale, table: Table, tile: int) -> int:
    """How many goods of a bonus tile's kind are still to come."""
    to_come = rules.goods_to_come[table.visit, (tile - GOOD_TILE) & (GOOD_COUNT - 1)]
    return scaled(to_come, scale.goods) * ((tile >= GOOD_TILE) & (tile < POINTS_TILE))


@kernel
def later_tile_points(rules: Rules, scale: Scale, table: Table, seat: int, ahead: int) -> int:
    visit = table.visit + ahead
    points = province_tile_points(rules, table, seat, min(visit, rules.visits - 1))
    return as_input(scaled(points, scale.goods) * (visit < rules.visits))


@kernel
def goods_promise(rules: Rules, table: Table, seat: int) -> int:
    promise = 0
    for good in range(GOOD_COUNT):
        promise += table.goods[seat, good] * rules.goods_to_come[table.visit, good]
    return promise


@kernel
def short_of_tokens(rules: Rules, table: Table, seat: int, count: int) -> int:
    lanes = 0
    for courtier in range(COURTIER_COUNT):
        is_short = table.tokens[seat, courtier] + count == rules.special_tokens[courtier]
        lanes |= is_short << 8 * courtier
    return lanes


@kernel
def specials_with(table: Table, holder: int) -> int:
    lanes = 0
    for courtier in range(COURTIER_COUNT):
        lanes |= (table.holder[courtier] == holder) << 8 * courtier
    return lanes


@kernel
def palaces_short(rules: Rules, table: Table, seat: int) -> int:
    left = rules.palace_limit - table.palace_count[seat]
    return max(_PALACES_SOON_GONE - left, 0) * (rules.palace_limit > 0)


@kernel
def cramped(rules: Rules, table: Table, seat: int) -> int:
    room = max(rules.hand_limit - table.hand_size[seat], 0)
    return max(_HAND_SOON_FULL - room, 0) * (rules.hand_limit > 0)


@kernel
def lead_input(lead: int) -> int:
    return min(max(lead, -_MOST_LEAD), _MOST_LEAD) + _MOST_LEAD


@kernel
def _price_cities(rules: Rules, table: Table, seat: int, survey: Survey) -> None:
    stake, cities, scale = survey.stakes[seat], rules.cities_of[table.province], survey.scale
    before = prospect_of(rules, table, survey.prospects, table.palaces[seat])
    stake.next_reach, stake.hoped, crown = before.soon[0], before.hoped, 0
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        after = prospect_of(rules, table, survey.prospects, table.palaces[seat] | 1 << city)
        now = scale.palace_points + scale.road_points * after.now
        later = scale.road_points * (after.hoped - stake.hoped) >> 2
        crown = max(crown, now + later)
        now += tile_points(scale, table, seat, table.tiles[city])
        later += tile_promise(rules, scale, table, table.tiles[city]) >> 2
        survey.points[seat, city] = as_input(now)
        survey.worth[seat, city] = as_input(now + later)
    stake.crown = as_input(crown)


@kernel
def _tiles_changed(rules: Rules, table: Table, survey: Survey) -> bool:
    cities, changed = rules.cities_of[table.province], False
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        changed |= survey.tiles[city] != table.tiles[city]
        survey.tiles[city] = table.tiles[city]
    return changed


@kernel
def _holdings_changed(table: Table, seat: int, survey: Survey) -> bool:
    changed = survey.palaces[seat] != table.palaces[seat]
    survey.palaces[seat] = table.palaces[seat]
    for good in range(GOOD_COUNT):
        changed |= survey.goods[seat, good] != table.goods[seat, good]
        survey.goods[seat, good] = table.goods[seat, good]
    return changed


@subroutine
def take_stock(rules: Rules, table: Table, survey: Survey) -> None:
    scale = survey.scale
    is_stale = turn_to_visit(rules, table, scale.roads, survey.prospects)
    is_stale |= _tiles_changed(rules, table, survey)
    clear_payoffs(survey.payoffs)
    survey.unheld, promise, suits = specials_with(table, NOBODY), 0, _new_suits()
    for good in range(GOOD_COUNT):
        promise += rules.tile_goods[table.visit, good] * rules.goods_to_come[table.visit, good]
    promise = scaled(promise, scale.goods)
    survey.tile_promise = as_input(promise)
    for seat in range(MAX_SEATS):
        survey.rivals_force[seat] = survey.rivals_short[seat] = 0
    for seat in range(rules.players):
        stake, best = survey.stakes[seat], -(2**30)
        stake.short, stake.holds = (
            short_of_tokens(rules, table, seat, 1),
            specials_with(table, seat),
        )
        if _holdings_changed(table, seat, survey) | is_stale:
            stake.tile = later_tile_points(rules, scale, table, seat, 0)
            stake.next_tile = later_tile_points(rules, scale, table, seat, 1)
            stake.promise = as_input(scaled(goods_promise(rules, table, seat), scale.goods) >> 1)
            _price_cities(rules, table, seat, survey)
        stake.cards = as_input(table.hand_size[seat])
        elephant = min(stake.tile + (promise >> 2), _MOST_PRICE)
        survey.prices[seat] = (EACH & PALACE_LANES) + 2 * stake.short + elephant * ELEPHANT_LANE
        sum_up(rules, survey.faces, table.known[seat], seat, suits)
        for rival in range(rules.players):
            if rival != seat:
                best = max(best, banked(scale, table, rival))
                survey.rivals_force[rival] = larger(survey.rivals_force[rival], force_of(suits))
                survey.rivals_short[rival] = plus(survey.rivals_short[rival], stake.short)
        stake.lead = lead_input(scaled(banked(scale, table, seat) - best, scale.point))


class Sites(Record):
    """A seat's best free cities."""

    points: Input
    best: Input
    second: Input


@kernel
def price_sites(rules: Rules, table: Table, survey: Survey, seat: int, sites: Sites) -> None:
    points = best = second = 0
    cities = rules.cities_of[table.province]
    if 0 < rules.palace_limit <= table.palace_count[seat]:
        cities = 0
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        is_free = ~table.occupied >> city & 1
        worth = survey.worth[seat, city] * is_free
        points = max(points, survey.points[seat, city] * is_free)
        second, best = max(second, min(best, worth)), max(best, worth)
    sites.points, sites.best, sites.second = points, best, second
