"""What a palace is worth on each city of the visited province."""

from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import legal_cities, prize_to_build
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.scoring import bonus_tile_points
from tajsim.simcore.engine.state import CARD_TILE, GOOD_TILE, MOGUL, POINTS_TILE, Rules, Table
from tajsim.simcore.words import MAX_CITIES
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.expert.worth import card_worth, good_promise


class Route(Record):
    """The cities of the provinces still to come, and of the next two of them."""

    ahead: int
    soon: int


class Chain(Record):
    """The palaces joined to a city: their provinces, and the cities next to them."""

    provinces: int
    next_to: int


class Cities(Record):
    """The worth of a first palace on each city, with its bonus tile; and of the crown's."""

    worth: Array = array(float32, MAX_CITIES)
    crown: float


class Sites(Record):
    first: float  # a courtier's palace on the best free city
    crown: float  # the crown palace alone
    further: float  # each palace after the first
    gap: float  # between the best free city and the next


_new_route, _new_chain = on_stack(Route), on_stack(Chain)
_TIE_BREAK = 0.01


@kernel
def _look_ahead(rules: Rules, table: Table, route: Route) -> None:
    route.ahead = route.soon = 0
    for visit in range(table.visit + 1, rules.visits):
        route.ahead |= rules.cities_of[table.order[visit]]
        route.soon = bits.either(visit <= table.visit + 2, route.ahead, route.soon)


@kernel
def _follow(rules: Rules, palaces: int, start: int, chain: Chain) -> None:
    provinces = next_to = 0
    reached = waiting = start
    while waiting:
        city = bits.first(waiting)
        provinces |= 1 << rules.province_of[city]
        next_to |= rules.roads[city]
        waiting = bits.without_first(waiting) | (rules.roads[city] & palaces & ~reached)
        reached |= waiting
    chain.provinces, chain.next_to = provinces, next_to


@kernel
def _road_worth(
    rules: Rules, w: Weights, route: Route, city: int, chain: Chain, scored: int, open_roads: int
) -> float:
    """Connections now and later, beyond the provinces `scored` and the `open_roads` already had."""
    size = bits.count(chain.provinces) - 1
    roads = rules.roads[city]
    worth = (
        w.connection_now * bits.count(chain.provinces & ~scored)
        + w.roads_ahead * bits.count(roads & route.ahead & ~open_roads)
        + w.roads_soon * bits.count(roads & route.soon & ~open_roads)
        + w.roads_chain * bits.count(roads & route.ahead) * size
        + (w.chain_ahead + w.chain_squared * size)
        * bits.count(chain.next_to & route.ahead & ~roads)
    )
    return w.connection_taste * rules.connection_points * worth


@kernel
def _tile_worth(rules: Rules, table: Table, w: Weights, tile: int) -> float:
    if tile == CARD_TILE:
        return w.card_tile * card_worth(rules, table, w)
    worth = float(bonus_tile_points(table, table.seat, tile))
    if GOOD_TILE <= tile < POINTS_TILE:
        worth = w.goods_taste * (worth + good_promise(rules, table, w, tile - GOOD_TILE))
    return w.bonus_tile * worth


@kernel
def survey(rules: Rules, table: Table, w: Weights, surveyed: Cities) -> None:
    route, chain = _new_route(), _new_chain()
    _look_ahead(rules, table, route)
    crown = 0.0
    cities = rules.cities_of[table.province]
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        _follow(rules, table.palaces[table.seat], 1 << city, chain)
        worth = _road_worth(rules, w, route, city, chain, 1 << table.province, 0)
        crown = max(crown, worth)
        if table.tiles[city]:
            worth += _tile_worth(rules, table, w, table.tiles[city])
        surveyed.worth[city] = worth
    surveyed.crown = crown


@kernel
def price_sites(rules: Rules, table: Table, w: Weights, surveyed: Cities, sites: Sites) -> None:
    """Fill in what palaces would be worth if they were built now."""
    best = second = 0.0
    cities = rules.cities_of[table.province]
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        worth = surveyed.worth[city] * (~table.occupied >> city & 1)
        second = max(second, min(best, worth))
        best = max(best, worth)
    may_build = not 0 < rules.palace_limit <= table.palace_count[table.seat]
    sites.first = may_build * (w.palace + rules.palace_points + best)
    sites.crown = may_build * (w.crown + rules.palace_points + surveyed.crown)
    sites.further = may_build * (w.second_palace + w.second_site * second)
    sites.gap = may_build * (best - second)


@subroutine
def rate_cities(rules: Rules, table: Table, w: Weights, ratings: Ratings) -> None:
    palaces = table.palaces[table.seat]
    route, chain, built = _new_route(), _new_chain(), _new_chain()
    _look_ahead(rules, table, route)
    _follow(rules, palaces, palaces & rules.cities_of[table.province], built)
    scored = built.provinces | 1 << table.province
    rivals = 0
    for rival in range(rules.players):
        rivals |= bits.either(table.staying >> rival & 1 != 0, table.palaces[rival], 0)
    is_crown = prize_to_build(rules, table) == MOGUL
    tile_share = w.build_tile + w.build_tile_first * (bits.count(table.to_build) > 1)
    # For the seat's last palace of the game, only what it scores now counts.
    is_last = table.visit + 1 == rules.visits and bits.count(table.to_build) == 1

    cities = legal_cities(rules, table)
    ratings.count = bits.count(cities)
    for number in range(ratings.count):
        city = bits.first(cities)
        cities = bits.without_first(cities)
        _follow(rules, palaces, 1 << city, chain)
        worth = _road_worth(rules, w, route, city, chain, scored, built.next_to)
        if is_crown:
            worth *= ~palaces >> city & 1
            worth += w.build_crown_free * (~table.occupied >> city & 1)
        else:
            if table.tiles[city]:
                worth += tile_share * _tile_worth(rules, table, w, table.tiles[city])
            worth += w.build_block * (rules.roads[city] & rivals != 0)
        if is_last:
            points = rules.connection_points * bits.count(chain.provinces & ~scored)
            points += (not is_crown) * bonus_tile_points(table, table.seat, table.tiles[city])
            worth = points + _TIE_BREAK * worth
        ratings.moves[number], ratings.worth[number] = city, worth
