"""Rating the cities for a palace."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import legal_cities, prize_to_build
from tajsim.simcore.engine.pointers import address_of, at_address, copy_record, on_stack
from tajsim.simcore.engine.state import CARD_TILE, COURTIER_PRIZES, MOGUL, NO_TILE, Rules, Table
from tajsim.strategies.master.clock import read_clock
from tajsim.strategies.master.inputs import BuildOption
from tajsim.strategies.master.lanes import as_input, minus
from tajsim.strategies.master.network import (
    OWN_BIASES,
    Network,
    Sheet,
    enter_move,
    rate_build_options,
)
from tajsim.strategies.master.prospects import Prospect, prospect_of
from tajsim.strategies.master.stakes import Sites, Survey, price_sites, tile_points, tile_promise


class Words(Record):
    words: Array = array(int, Prospect.dtype.itemsize // 8)


_words_at, _new_prospect, _new_sites = at_address(Words), on_stack(Prospect), on_stack(Sites)


@kernel
def worth_of_palaces(rules: Rules, table: Table, survey: Survey, palaces: int, tile: int) -> int:
    """In half points: these palaces, now and later, and a bonus tile."""
    prospect = prospect_of(rules, table, survey.prospects, palaces)
    scale = survey.scale
    roads = scale.road_points * (2 * prospect.now + (prospect.hoped >> 1))
    promise = tile_promise(rules, scale, table, tile) >> 1
    return roads + 2 * tile_points(scale, table, table.seat, tile) + promise


@kernel
def _subtract(after: Prospect, before: Prospect, gain: Prospect) -> None:
    old, new = _words_at(address_of(before)), _words_at(address_of(after))
    for word in range(len(old.words)):
        _words_at(address_of(gain)).words[word] = minus(new.words[word], old.words[word])


@kernel
def note_gain(
    rules: Rules, table: Table, survey: Survey, palaces: int, city: int, gain: Prospect
) -> None:
    """What a palace on this city adds to those."""
    copy_record(prospect_of(rules, table, survey.prospects, palaces | 1 << city), gain)
    _subtract(gain, prospect_of(rules, table, survey.prospects, palaces), gain)


@kernel
def _best_pair(rules: Rules, table: Table, survey: Survey, city: int, is_crown: bool) -> int:
    """The worth of a palace on this city and the next one on its best, without this one's tile."""
    palaces, best = table.palaces[table.seat] | 1 << city, 0
    takes_tile = bits.count(table.to_build & COURTIER_PRIZES) > (not is_crown)
    taken = table.occupied | (not is_crown) << city
    cities = rules.cities_of[table.province] & ~bits.either(takes_tile, taken, 0)
    while cities:
        other = bits.first(cities)
        cities = bits.without_first(cities)
        tile = bits.either(takes_tile, table.tiles[other], NO_TILE)
        best = max(best, worth_of_palaces(rules, table, survey, palaces | 1 << other, tile))
    return best


@kernel
def _note_denial(rules: Rules, table: Table, survey: Survey, cities: int, sheet: Sheet) -> None:
    sites, rivals = _new_sites(), table.staying
    while rivals:
        rival = bits.first(rivals)
        rivals = bits.without_first(rivals)
        price_sites(rules, table, survey, rival, sites)
        rest, leads = cities, survey.stakes[rival].lead >= survey.stakes[table.seat].lead
        for number in range(bits.count(cities)):
            option = sheet.builds[number]
            lost = max(survey.worth[rival, bits.first(rest)] - sites.second, 0)
            rest = bits.without_first(rest)
            option.denied = max(option.denied, lost)
            option.denied_in_all = as_input(option.denied_in_all + lost)
            option.denied_to_leader = max(option.denied_to_leader, lost * leads)


@kernel
def _describe(
    rules: Rules, table: Table, survey: Survey, before: Prospect, city: int, option: BuildOption
) -> None:
    seat, is_crown = table.seat, prize_to_build(rules, table) == MOGUL
    palaces, stake, scale = table.palaces[seat], survey.stakes[seat], survey.scale
    tile = bits.either(is_crown, NO_TILE, table.tiles[city])
    copy_record(prospect_of(rules, table, survey.prospects, palaces | 1 << city), option.after)
    _subtract(option.after, before, option.gain)
    read_clock(rules, table, option.clock)
    option.points = as_input(scale.road_points * option.gain.now)
    option.tile_points = as_input(tile_points(scale, table, seat, tile))
    option.tile_promise, option.draws = (
        as_input(tile_promise(rules, scale, table, tile)),
        tile == CARD_TILE,
    )
    option.is_crown, option.is_mine = is_crown, palaces >> city & 1
    option.is_taken = table.occupied >> city & 1
    option.palaces_left = bits.count(table.to_build) - 1
    option.courtiers_left = bits.count(table.to_build & COURTIER_PRIZES) - (not is_crown)
    base = worth_of_palaces(rules, table, survey, palaces, NO_TILE)
    alone = pair = worth_of_palaces(rules, table, survey, palaces | 1 << city, tile)
    if option.palaces_left:
        pair += _best_pair(rules, table, survey, city, is_crown)
        pair -= worth_of_palaces(rules, table, survey, palaces | 1 << city, NO_TILE)
    option.alone, option.pair = as_input(alone - base), as_input(pair - base)
    option.denied = option.denied_in_all = option.denied_to_leader = 0
    option.rivals, option.promise = bits.count(table.staying), stake.promise
    option.cards, option.lead = as_input(table.hand_size[seat]), stake.lead
    option.next_tile = stake.next_tile
    option.roads_ahead = bits.count(rules.roads[city] & survey.prospects.ahead)


@subroutine
def rate_builds(rules: Rules, table: Table, network: Network, survey: Survey, sheet: Sheet) -> None:
    cities, before = legal_cities(rules, table), _new_prospect()
    copy_record(prospect_of(rules, table, survey.prospects, table.palaces[table.seat]), before)
    ratings, rest = sheet.ratings, cities
    ratings.count = 0
    while rest:
        _describe(rules, table, survey, before, bits.first(rest), sheet.builds[ratings.count])
        enter_move(ratings, bits.first(rest))
        rest = bits.without_first(rest)
    if prize_to_build(rules, table) != MOGUL:
        _note_denial(rules, table, survey, cities, sheet)
    rows, worth = sheet.builds.ctypes.data, ratings.worth.ctypes.data
    rate_build_options(network.build, rows, ratings.count, OWN_BIASES, worth)
