"""Drafts and palaces that are rated once for a decision, and not again in each of its playouts.

A seat's liking for a card or a city hardly depends on how the fight went.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import scramble
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import legal_cities, prize_to_build
from tajsim.simcore.engine.pointers import copy_record, on_stack
from tajsim.simcore.engine.state import CARD_SLOTS, MOGUL, Rules, Secrets, Table
from tajsim.simcore.words import MAX_CITIES, MAX_SEATS
from tajsim.strategies.master.builds import rate_builds
from tajsim.strategies.master.drafts import rate_drafts
from tajsim.strategies.master.network import Network, Sheet
from tajsim.strategies.master.stakes import Survey

_KEPT = 64
_new_table = on_stack(Table)


class Habits(Record):
    seats: int  # those whose likings for cards are rated
    cards: Array = array(float, MAX_SEATS, CARD_SLOTS)  # the rating of each card on display
    # For each occasion to build that has come up: the cities that were rated, and their ratings.
    occasions: Array = array(int, _KEPT)
    rated: Array = array(int, _KEPT)
    cities: Array = array(float, _KEPT, MAX_CITIES)


@subroutine
def form_habits(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    network: Network,
    survey: Survey,
    sheet: Sheet,
    habits: Habits,
) -> None:
    """At a turn: forget the cities, and rate the display as if each seat drafted now."""
    for place in range(_KEPT):
        habits.rated[place] = 0
    drafting, seats, ratings = _new_table(), table.staying, sheet.ratings
    copy_record(table, drafting)
    drafting.to_draft, habits.seats = 1, seats
    while seats:
        seat = bits.first(seats)
        seats = bits.without_first(seats)
        drafting.seat, drafting.staying = seat, table.staying & ~(1 << seat)
        rate_drafts(rules, drafting, secrets.hands[seat], network, survey, sheet)
        for number in range(min(ratings.count, table.display_count)):
            habits.cards[seat, table.display[ratings.moves[number]]] = ratings.worth[number]


@kernel
def usual_draft(table: Table, habits: Habits) -> int:
    best, highest = 0, -1e30
    for position in range(table.display_count):
        worth = habits.cards[table.seat, table.display[position]]
        best, highest = bits.either(worth > highest, position, best), max(worth, highest)
    return best


@kernel
def usual_city(
    rules: Rules, table: Table, network: Network, survey: Survey, sheet: Sheet, habits: Habits
) -> int:
    cities, ratings = legal_cities(rules, table), sheet.ratings
    if not bits.without_first(cities):
        return bits.first(cities)
    is_crown, is_last = prize_to_build(rules, table) == MOGUL, bits.count(table.to_build) == 1
    occasion = scramble(table.palaces[table.seat]) ^ (4 * table.seat + 2 * is_crown + is_last)
    place = occasion & (_KEPT - 1)
    if habits.occasions[place] != occasion or cities & ~habits.rated[place]:
        rate_builds(rules, table, network, survey, sheet)
        habits.occasions[place], habits.rated[place] = occasion, cities
        for number in range(ratings.count):
            habits.cities[place, ratings.moves[number]] = ratings.worth[number]
    best, highest = 0, -1e30
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        worth = habits.cities[place, city]
        best, highest = bits.either(worth > highest, city, best), max(worth, highest)
    return best
