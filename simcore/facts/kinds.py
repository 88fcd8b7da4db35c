"""The kinds of things that facts take and give.

To a plug-in each thing is one integer. Seats and visits count from 1. Every other kind has a range
of its own, so that a card can never pass for a city, nor a stray number for either.
"""

from typing import Annotated, NamedTuple

from numba import types

from tajsim.simcore.engine import state
from tajsim.simcore.words import (
    ALL_SOURCES,
    COURTIERS,
    GOODS,
    GROUPS,
    MAX_CITIES,
    MAX_COUNTERS,
    MAX_OPTIONS,
    SYMBOLS,
)

NOTHING = 0  # no seat, no colour, no card
POSITION_SHIFT = 16  # a draft is its card, with its position in the display above that


class Kind(NamedTuple):
    name: str
    wanted: str  # how a message asks for one
    first: int
    size: int | str  # or the field of `Rules` that has it
    words: tuple[str, ...] = ()
    default: int | None = None  # where it may be left out


def _start(number: int) -> int:
    return number * 10_000_000


def _named(name: str, number: int, words: tuple[str, ...]) -> Kind:
    return Kind(name, f"one of {', '.join(words).upper()}", _start(number), len(words), words)


SEAT = Kind("seat", "a seat, from 1 to view.players", 1, "players")
VISIT = Kind("visit", "a visit, from 1 to view.visits", 1, "visits")
COUNT = Kind("n", "a whole number from 1 to 32767", 1, 2**15 - 1)
COUNTER = Kind("counter", "a counter's place in the edition, from 1", 1, MAX_COUNTERS)
OPTION = Kind("option", "an option's number, from 1", 1, MAX_OPTIONS)
SYMBOL = _named("symbol", 1, SYMBOLS)
COURTIER = _named("courtier", 1, COURTIERS)
SPECIAL = COURTIER._replace(name="special")  # a special card, by the courtier that wins it
GROUP = _named("colour", 2, GROUPS)
GOOD = _named("good", 3, GOODS)
SOURCE = _named("source", 4, ALL_SOURCES)
CARD = Kind("card", "a card", _start(5), state.CARD_SLOTS)
EXTRA = CARD._replace(name="extra", default=CARD.first + state.NO_EXTRA)
CITY = Kind("city", "a city", _start(6), MAX_CITIES)
PROVINCE = Kind("province", "a province", _start(7), "province_count")
MOVE = Kind("move", "a play, a draft or WITHDRAW", _start(8), 64 << POSITION_SHIFT)
ANSWER = Kind("answer", "a move or a city", 0, _start(9))
SAMPLE = Kind("sample", "the result of view.imagine()", 2**40, 2**40)

Seat = Annotated[int, types.int64, SEAT]
Visit = Annotated[int, types.int64, VISIT]
Count = Annotated[int, types.int64, COUNT]
CounterNumber = Annotated[int, types.int64, COUNTER]
Symbol = Annotated[int, types.int64, SYMBOL]
Courtier = Annotated[int, types.int64, COURTIER]
Special = Annotated[int, types.int64, SPECIAL]
Group = Annotated[int, types.int64, GROUP]
Good = Annotated[int, types.int64, GOOD]
Source = Annotated[int, types.int64, SOURCE]
Card = Annotated[int, types.int64, CARD]
Extra = Annotated[int, types.int64, EXTRA]
City = Annotated[int, types.int64, CITY]
Province = Annotated[int, types.int64, PROVINCE]
Move = Annotated[int, types.int64, MOVE]
Answer = Annotated[int, types.int64, ANSWER]
Sample = Annotated[int, types.int64, SAMPLE]
