"""The cities and display cards that a script's actions allow, as sets."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of, group_size, longest_colour
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import legal_cities, prize_to_build
from tajsim.simcore.engine.scoring import bonus_tile_points, connections, provinces_of
from tajsim.simcore.engine.state import (
    BUILD,
    CARD_TILE,
    COLOUR_COUNT,
    MOGUL,
    NO_TILE,
    POINTS_TILE,
    WHITE_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in
from tajsim.strategies.scripts.program import FOR_CONNECTIONS, FOR_LATER, LONGEST_COLOUR, Order


@kernel
def _joined(rules: Rules, table: Table, city: int) -> int:
    mine = table.palaces[table.seat]
    return connections(rules, table, mine | 1 << city) - connections(rules, table, mine)


@kernel
def _roads_ahead(rules: Rules, table: Table, city: int) -> int:
    to_come = 0
    for visit in range(table.visit + 1, rules.visits):
        to_come |= 1 << table.order[visit]
    return bits.count(provinces_of(rules, rules.roads[city]) & to_come)


@kernel
def _tile_worth(rules: Rules, table: Table, city: int, kinds: int) -> int:
    tile = table.tiles[city]
    if tile == NO_TILE or prize_to_build(rules, table) == MOGUL:
        return 0
    worth = bonus_tile_points(table, table.seat, tile) + (tile == CARD_TILE)
    return worth * (kinds >> min(tile, POINTS_TILE) & 1)


@subroutine
def cities_for(rules: Rules, table: Table, order: Order) -> int:
    """The legal cities that serve the order best; none if no city serves it."""
    cities, best, most = legal_cities(rules, table), 0, 1
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        if order.action == FOR_CONNECTIONS:
            gain = _joined(rules, table, city)
        elif order.action == FOR_LATER:
            gain = _roads_ahead(rules, table, city)
        else:
            gain = _tile_worth(rules, table, city, order.targets)
        if gain >= most:
            best, most = (best if gain == most else 0) | 1 << city, gain
    return best


@kernel
def positions_for(rules: Rules, table: Table, hand: Cards, order: Order) -> int:
    """The positions of the display's cards that fit the order."""
    groups, positions = order.targets, 0
    if groups & LONGEST_COLOUR:
        longest = longest_colour(hand)
        for colour in range(COLOUR_COUNT):
            groups |= (group_size(hand, colour) == longest) << colour
    for position in range(table.display_count):
        card = table.display[position]
        shows = order.symbols == 0 or ahead_in(rules.symbols[card], 0) & order.symbols != 0
        positions |= (groups >> group_of(card) & shows) << position
    return positions


@subroutine
def best_of(rules: Rules, table: Table, hand: Cards, options: int) -> int:
    """A sound pick among cities or positions, for when the extended strategy wants none of them."""
    best, most = 0, -1
    while options:
        option = bits.first(options)
        options = bits.without_first(options)
        if table.phase == BUILD:
            points = _joined(rules, table, option) + _tile_worth(rules, table, option, -1)
            merit = 2 * points + _roads_ahead(rules, table, option)
        else:
            group = group_of(table.display[option])
            merit = 64 if group == WHITE_GROUP else group_size(hand, group)
        if merit > most:
            best, most = option, merit
    return best
