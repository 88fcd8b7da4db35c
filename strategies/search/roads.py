"""What one seat's palaces promise in the provinces still to come."""

from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Float32, Record, array, kernel
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.scoring import bonus_tile_points
from tajsim.simcore.engine.state import Rules, Table
from tajsim.simcore.words import MAX_CITIES

# The chance, roughly, of building on a given city that lies on the way to a later one.
_ON_THE_WAY = 0.5


class Roads(Record):
    """Points for connections at each province's best city."""

    soon: Array = array(float32, 3)  # in the next three provinces
    last: Float32
    total: Float32
    provinces: Float32  # how many have any
    cities: Float32  # the total over all cities, not just the best
    hoped: Float32  # the total, counting palaces that may be built on the way
    hoped_cities: Float32
    with_tile: Array = array(float32, 2)  # in the next two, with the city's bonus tile


class Reach(Record):
    provinces: Array = array(int, MAX_CITIES)  # those that a palace here would be joined to
    hoped: Array = array(float32, MAX_CITIES)


_new_reach = on_stack(Reach)


@kernel
def _follow_chains(rules: Rules, palaces: int, ahead: int, reach: Reach) -> int:
    """Note what each city ahead would be joined to, and return those that would be at all."""
    touched = 0
    while palaces:
        provinces = next_to = 0
        waiting = bits.only_first(palaces)
        while waiting:
            city = bits.first(waiting)
            palaces &= ~(1 << city)
            provinces |= 1 << rules.province_of[city]
            next_to |= rules.roads[city]
            waiting = next_to & palaces
        next_to &= ahead
        touched |= next_to
        while next_to:
            reach.provinces[bits.first(next_to)] |= provinces
            next_to = bits.without_first(next_to)
    return touched


@kernel
def survey_roads(rules: Rules, table: Table, seat: int, ahead: int, roads: Roads) -> None:
    reach = _new_reach()
    clear_record(reach)
    touched = _follow_chains(rules, table.palaces[seat], ahead, reach)
    for step in range(rules.visits - 1 - table.visit):
        province = rules.cities_of[table.order[table.visit + 1 + step]]
        ahead &= ~province
        cities = province if step < len(roads.with_tile) else province & touched
        best, best_hoped, with_tile = 0, 0.0, 0
        while cities:
            city = bits.first(cities)
            cities = bits.without_first(cities)
            points = rules.connection_points * bits.count(reach.provinces[city])
            hoped = points + reach.hoped[city]
            best, best_hoped = max(best, points), max(best_hoped, hoped)
            with_tile = max(with_tile, points + bonus_tile_points(table, seat, table.tiles[city]))
            roads.cities += points
            roads.hoped_cities += hoped
            onward = bits.either(hoped > 0, rules.roads[city] & ahead, 0)
            touched |= onward
            while onward:
                reach.hoped[bits.first(onward)] += _ON_THE_WAY * hoped
                onward = bits.without_first(onward)
        if step < len(roads.soon):
            roads.soon[step] = best
        if step < len(roads.with_tile):
            roads.with_tile[step] = with_tile
        roads.last = best
        roads.total += best
        roads.provinces += best > 0
        roads.hoped += best_hoped
