"""A view's accessors for the board, and for the edition's numbers."""

from tajsim.simcore.engine import scoring
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.order import place_in_turn
from tajsim.simcore.engine.state import CARD_TILE, GOOD_TILE, POINTS_TILE, Rules, Table
from tajsim.simcore.facts.kinds import City, Good, Province, Seat, Visit
from tajsim.strategies.plugins.sequences import Cities, Provinces


@kernel
def province_at(table: Table, visit: Visit) -> Province:
    """The province of a visit."""
    return table.order[visit]


@kernel
def visit_to(rules: Rules, table: Table, province: Province) -> Visit:
    """The visit to a province; NOTHING if a shorter game leaves it out."""
    for visit in range(rules.visits):
        if table.order[visit] == province:
            return visit
    return -1


@kernel
def goods_at(rules: Rules, visit: Visit, good: Good) -> int:
    """How many of a good that visit's province tile shows."""
    return rules.tile_goods[visit, good]


@kernel
def province_of(rules: Rules, city: City) -> Province:
    """The province that a city lies in."""
    return rules.province_of[city]


@kernel
def cities_of(rules: Rules, province: Province) -> Cities:
    """A province's cities."""
    return rules.cities_of[province]


@kernel
def neighbours_of(rules: Rules, province: Province) -> Provinces:
    """The provinces with a road to this one."""
    return rules.neighbours[province]


@kernel
def roads_from(rules: Rules, city: City) -> Cities:
    """The cities one road away."""
    return rules.roads[city]


@kernel
def palaces_of(table: Table, seat: Seat) -> Cities:
    """The cities where a seat has a palace."""
    return table.palaces[seat]


@kernel
def is_occupied(table: Table, city: City) -> bool:
    """The city has a palace other than a crown palace."""
    return table.occupied >> city & 1 != 0


@kernel
def connections_with(rules: Rules, table: Table, city: City) -> int:
    """How many other provinces my palaces here would be joined to, with one more on this city."""
    return scoring.connections(rules, table, table.palaces[table.seat] | 1 << city)


@kernel
def bonus_points(table: Table, city: City) -> int:
    """What the city's bonus tile would score for me; 0 if it has none."""
    return scoring.bonus_tile_points(table, table.seat, table.tiles[city])


@kernel
def bonus_good(table: Table, city: City) -> Good:
    """The good on the city's bonus tile, or NOTHING."""
    return table.tiles[city] - GOOD_TILE if table.tiles[city] < POINTS_TILE else -1


@kernel
def bonus_is_card(table: Table, city: City) -> bool:
    """The city's bonus tile draws a card."""
    return table.tiles[city] == CARD_TILE


@kernel
def palace_points(rules: Rules) -> int:
    """What building in a province scores."""
    return rules.palace_points


@kernel
def connection_points(rules: Rules) -> int:
    """What each other province that is joined scores."""
    return rules.connection_points


@kernel
def pass_cards(rules: Rules) -> int:
    """How many cards passing draws."""
    return rules.pass_cards


@kernel
def hand_limit(rules: Rules) -> int:
    """The most coloured and white cards that a hand may hold; 0 if there is no limit."""
    return rules.hand_limit


@kernel
def blind_draft(rules: Rules) -> bool:
    """There is no display: a player who withdraws draws from the deck instead."""
    return rules.blind_draft != 0


@kernel
def turn_order_of(rules: Rules, table: Table, seat: Seat) -> int:
    """1 if the seat starts this visit, 2 if it comes next, and so on."""
    return place_in_turn(rules, table, seat) + 1
