"""Facts about the stage of the game, the scores and the board. "I" am the seat that decides."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import uniform
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.legal import prize_to_build
from tajsim.simcore.engine.log import logged_roll
from tajsim.simcore.engine.order import place_in_turn
from tajsim.simcore.engine.scoring import (
    bonus_tile_points,
    connections,
    province_tile_points,
    provinces_of,
)
from tajsim.simcore.engine.state import BUILD, Mind, Rules, Table
from tajsim.simcore.facts.kinds import Courtier, Good, Symbol


@kernel
def visit(table: Table) -> int:
    """The number of this visit, from 1."""
    return table.visit + 1


@kernel
def visits(rules: Rules) -> int:
    """How many visits the game has."""
    return rules.visits


@kernel
def visits_left(rules: Rules, table: Table) -> int:
    """How many visits come after this one."""
    return rules.visits - table.visit - 1


@kernel
def players(rules: Rules) -> int:
    """The number of players."""
    return rules.players


@kernel
def seat(table: Table) -> int:
    """My seat, from 1."""
    return table.seat + 1


@kernel
def turn_order(rules: Rules, table: Table) -> int:
    """1 if I start this visit, 2 if I come next, and so on."""
    return place_in_turn(rules, table, table.seat) + 1


@kernel
def chance(rules: Rules, mind: Mind) -> float:
    """A fresh random number from 0 to 1: `chance < 0.3` holds three times in ten."""
    return logged_roll(rules, uniform(mind.stream))


@kernel
def score(table: Table) -> int:
    """My points so far."""
    return table.score[table.seat]


@kernel
def rank(rules: Rules, table: Table) -> int:
    """1 if nobody has more points than I do, 2 if one player has, and so on."""
    ahead = 0
    for rival in range(rules.players):
        ahead += table.score[rival] > table.score[table.seat]
    return ahead + 1


@kernel
def points_behind(rules: Rules, table: Table) -> int:
    """The best rival's points less mine; below 0 when I lead."""
    best = -(2**40)
    for rival in range(rules.players):
        if rival != table.seat:
            best = max(best, table.score[rival])
    return best - table.score[table.seat]


@kernel
def leader_is_in(rules: Rules, table: Table) -> bool:
    """A rival who has the most points, or shares the most, is still in this visit."""
    behind = points_behind(rules, table)
    for rival in range(rules.players):
        leads = table.score[rival] - table.score[table.seat] == behind >= 0
        if leads and rival != table.seat and table.staying >> rival & 1:
            return True
    return False


@kernel
def goods(table: Table, good: Good) -> int:
    """How many of this good I hold."""
    return table.goods[table.seat, good]


@kernel
def tile_goods(rules: Rules, table: Table, good: Good) -> int:
    """How many of this good the visit's province tile shows."""
    return rules.tile_goods[table.visit, good]


@kernel
def tile_points(rules: Rules, table: Table) -> int:
    """What the province tile, the elephant's prize, would score for me."""
    return province_tile_points(rules, table, table.seat, table.visit)


@kernel
def next_tile_points(rules: Rules, table: Table) -> int:
    """What the next visit's province tile would score with the goods that I hold now."""
    if table.visit + 1 == rules.visits:
        return 0
    return province_tile_points(rules, table, table.seat, table.visit + 1)


@kernel
def rival_tile_points(rules: Rules, table: Table) -> int:
    """The most that the province tile would score for a rival who is still in."""
    most = 0
    for rival in range(rules.players):
        if rival != table.seat and table.staying >> rival & 1:
            most = max(most, province_tile_points(rules, table, rival, table.visit))
    return most


@kernel
def tokens(table: Table, courtier: Courtier) -> int:
    """How many of this courtier's tokens I hold."""
    return table.tokens[table.seat, courtier]


@kernel
def wins_special(rules: Rules, table: Table, courtier: Courtier) -> bool:
    """One more of this courtier's tokens would bring me a special card that I lack."""
    price = rules.special_tokens[courtier]
    enough = 0 < price <= table.tokens[table.seat, courtier] + 1
    return enough and table.holder[courtier] != table.seat


@kernel
def palaces(table: Table) -> int:
    """How many palaces I have built."""
    return table.palace_count[table.seat]


@kernel
def palaces_here(rules: Rules, table: Table) -> int:
    """How many cities of the visited province have a palace of mine."""
    return bits.count(table.palaces[table.seat] & rules.cities_of[table.province])


@kernel
def provinces_built(rules: Rules, table: Table) -> int:
    """How many provinces have a palace of mine."""
    return bits.count(provinces_of(rules, table.palaces[table.seat]))


@kernel
def largest_network(rules: Rules, table: Table) -> int:
    """The most provinces that my palaces join, by roads through cities that all have one."""
    left, most = table.palaces[table.seat] + 0, 0
    while left:
        network = waiting = bits.only_first(left)
        while waiting:
            waiting = (
                bits.without_first(waiting) | rules.roads[bits.first(waiting)] & left & ~network
            )
            network |= waiting
        left, most = left & ~network, max(most, bits.count(provinces_of(rules, network)))
    return most


@kernel
def best_connections(rules: Rules, table: Table) -> int:
    """The most provinces that I would be joined to with one more palace on a free city here."""
    cities, most = rules.cities_of[table.province] & ~table.occupied, 0
    while cities:
        mine = table.palaces[table.seat] | bits.only_first(cities)
        most = max(most, connections(rules, table, mine))
        cities = bits.without_first(cities)
    return most


@kernel
def best_bonus(rules: Rules, table: Table) -> int:
    """The most that a bonus tile left in this province would score for me."""
    cities, most = rules.cities_of[table.province], 0
    while cities:
        most = max(most, bonus_tile_points(table, table.seat, table.tiles[bits.first(cities)]))
        cities = bits.without_first(cities)
    return most


@kernel
def building(rules: Rules, table: Table, symbol: Symbol) -> bool:
    """The palace that I am placing was won with this symbol. The mogul's is the crown palace."""
    return table.phase == BUILD and prize_to_build(rules, table) == symbol


@kernel
def choosing(table: Table) -> int:
    """The number of the house rule whose choice I am making, from 1; otherwise 0."""
    return table.choosing
