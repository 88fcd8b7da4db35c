"""What a set of palaces scores in this visit, and promises in those to come.

Playouts end in the same few sets again and again, so the answers are kept until the visit changes.
"""

from numpy import int8, int16

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import scramble
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import address_of, at_address, clear_record, on_stack
from tajsim.simcore.engine.scoring import connections
from tajsim.simcore.engine.state import Rules, Table
from tajsim.simcore.words import MAX_CITIES, MAX_PROVINCES
from tajsim.strategies.master.hands import Input
from tajsim.strategies.master.lanes import as_input
from tajsim.strategies.master.scale import ONE, scaled

_KEPT = 256
_WHOLE = 8  # hopes are counted in eighths of a province


class Prospect(Record):
    """Provinces reached, times what each pays, from the best city of each still to come."""

    now: Input  # from the palaces in the visited province
    soon: Array = array(int8, 3)  # in each of the next three provinces
    second: Input  # from the next province's second best city
    last: Input
    total: Input
    provinces: Input  # how many reach any
    cities: Input  # the total over all cities, not just the best
    squares: Input  # long chains, which are worth fighting for
    hoped: Input  # in halves, counting palaces that may be built on the way
    hoped_cities: Input
    hoped_soon: Input
    hoped_last: Input
    hoped_best: Input
    longest: Input


class Prospects(Record):
    visit: int
    order: Array = array(int8, MAX_PROVINCES)
    ahead: int  # the cities of the provinces still to come
    roads: int  # see `Scale`
    palaces: Array = array(int, _KEPT)
    kept: Array = array(Prospect, _KEPT)


class Ties(Record):
    provinces: Array = array(int16, MAX_CITIES)  # those that a palace here would be joined to
    hoped: Array = array(int, MAX_CITIES)


class Counts(Record):
    values: Array = array(int8, Prospect.dtype.itemsize)


_new_ties, _counts_at = on_stack(Ties), at_address(Counts)


@kernel
def turn_to_visit(rules: Rules, table: Table, roads: int, prospects: Prospects) -> bool:
    """Forget what was kept, and say so, unless it is for this visit and order of provinces."""
    is_stale = (prospects.visit != table.visit + 1) | (prospects.roads != roads)
    for visit in range(MAX_PROVINCES):
        is_stale |= prospects.order[visit] != table.order[visit]
    if not is_stale:
        return False
    # No palaces promise nothing, so zeros are a right answer.
    clear_record(prospects)
    prospects.visit, prospects.roads = table.visit + 1, roads
    for visit in range(MAX_PROVINCES):
        prospects.order[visit] = table.order[visit]
    for visit in range(table.visit + 1, rules.visits):
        prospects.ahead |= rules.cities_of[table.order[visit]]
    return True


@kernel
def _tie_up(rules: Rules, palaces: int, ahead: int, ties: Ties) -> int:
    """Join each city ahead to the chains next to it, and return the cities that have any."""
    tied = 0
    while palaces:
        chain = bits.only_first(palaces)
        provinces = next_to = 0
        while chain:
            palaces ^= bits.only_first(chain)
            provinces |= 1 << rules.province_of[bits.first(chain)]
            next_to |= rules.roads[bits.first(chain)]
            chain = next_to & palaces
        ends = next_to & ahead
        tied |= ends
        while ends:
            ties.provinces[bits.first(ends)] |= provinces
            ends = bits.without_first(ends)
    return tied


@subroutine
def _work_out(rules: Rules, table: Table, palaces: int, ahead: int, prospect: Prospect) -> None:
    ties = _new_ties()
    clear_record(ties)
    clear_record(prospect)
    tied = _tie_up(rules, palaces, ahead, ties)
    total = cities = squares = hoped = hoped_cities = hoped_soon = hoped_best = 0
    for step in range(rules.visits - 1 - table.visit):
        province = rules.cities_of[table.order[table.visit + 1 + step]]
        ahead &= ~province
        best = second = best_hope = 0
        rest = province & tied
        while rest:
            city = bits.first(rest)
            rest = bits.without_first(rest)
            reached = bits.count(ties.provinces[city] & 0xFFFF)
            hope = min(_WHOLE * reached + ties.hoped[city], 1000)
            second, best = max(second, min(best, reached)), max(best, reached)
            best_hope = max(best_hope, hope)
            cities += reached
            hoped_cities += hope
            # A palace on the way is built about half the time.
            onward = rules.roads[city] & ahead
            tied |= onward
            while onward:
                ties.hoped[bits.first(onward)] += hope >> 1
                onward = bits.without_first(onward)
        if step < len(prospect.soon):
            prospect.soon[step] = best
            hoped_soon += best_hope
        if step == 0:
            prospect.second = second
        prospect.last, prospect.hoped_last = best, as_input(2 * best_hope // _WHOLE)
        prospect.provinces += best > 0
        prospect.longest = max(prospect.longest, best)
        total, squares = total + best, squares + best * best
        hoped, hoped_best = hoped + best_hope, max(hoped_best, best_hope)
    prospect.now = connections(rules, table, palaces)
    prospect.total, prospect.cities = as_input(total), as_input(cities)
    prospect.squares, prospect.hoped = as_input(squares >> 1), as_input(2 * hoped // _WHOLE)
    prospect.hoped_cities = as_input(hoped_cities // _WHOLE)
    prospect.hoped_soon = as_input(2 * hoped_soon // _WHOLE)
    prospect.hoped_best = as_input(2 * hoped_best // _WHOLE)


@subroutine
def _multiply(prospect: Prospect, worth: int) -> None:
    counts = _counts_at(address_of(prospect)).values
    for place in range(len(counts)):
        counts[place] = as_input(scaled(counts[place], worth))


@kernel
def prospect_of(rules: Rules, table: Table, prospects: Prospects, palaces: int) -> Prospect:
    """It holds only until the next call."""
    place = scramble(palaces) & (_KEPT - 1)
    if prospects.palaces[place] != palaces:
        prospects.palaces[place] = palaces
        _work_out(rules, table, palaces, prospects.ahead, prospects.kept[place])
        if prospects.roads != ONE:
            _multiply(prospects.kept[place], prospects.roads)
    return prospects.kept[place]
