"""Facts about the move that a house rule applies to. "I" am the seat that made it."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import NO_EXTRA, Rules, Table
from tajsim.simcore.engine.symbols import count_of
from tajsim.simcore.facts.kinds import Group, Symbol


@kernel
def card_is(table: Table, group: Group) -> bool:
    """A card of this play or draft has this colour, or is `white` or `special`."""
    is_extra = table.last_extra != NO_EXTRA and group_of(table.last_extra) == group
    return is_extra or group_of(table.last_card) == group


@kernel
def card_shows(rules: Rules, table: Table, symbol: Symbol) -> int:
    """How many of this symbol the cards of this play or draft show."""
    return count_of(rules.symbols[table.last_card] + rules.symbols[table.last_extra], symbol)


@kernel
def built_for(table: Table, symbol: Symbol) -> bool:
    """This palace was won with this symbol."""
    return table.last_prize == symbol


@kernel
def on_fortress(rules: Rules, table: Table) -> bool:
    """This palace is on a fortress."""
    for fortress in range(rules.fortress_count):
        if rules.fortresses[fortress] == table.last_city:
            return True
    return table.last_city == rules.capital


@kernel
def own_neighbours(rules: Rules, table: Table) -> int:
    """How many cities with a road to this palace have one of mine."""
    return bits.count(rules.roads[table.last_city] & table.palaces[table.seat])


@kernel
def rival_neighbours(rules: Rules, table: Table) -> int:
    """How many cities with a road to this palace have a rival's."""
    cities = 0
    for rival in range(rules.players):
        cities |= table.palaces[rival] * (rival != table.seat)
    return bits.count(rules.roads[table.last_city] & cities)
