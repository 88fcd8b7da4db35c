"""What is counted about each game and seat. The rules know nothing of this."""

from typing import Annotated

from numpy import int32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_size, longest_colour, slots_in_group, symbols_in
from tajsim.simcore.engine.jit import Array, array_type, kernel
from tajsim.simcore.engine.state import (
    COURTIER_PRIZES,
    ELEPHANT,
    SOURCE_COUNT,
    SPECIAL_GROUP,
    WHITE_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import count_of
from tajsim.simcore.words import ALL_SOURCES

Row = Annotated[Array, array_type(int32, 1)]

_POINTS = tuple(f"points_{source}" for source in ALL_SOURCES)
_HAND = ("start_white", "start_longest_colour", "start_elephants")
_PLAY = ("passes", "plays", "cards_played", "tokens", "palaces", "province_tiles", "decisions")

# To count something new, name it here and fill it in below. `win` is in sixtieths.
GAME_TALLIES = ("score", *_POINTS, "win", *_HAND, *_PLAY)
SCORE, POINTS, WIN = 0, 1, 1 + SOURCE_COUNT
START_WHITE, START_LONGEST_COLOUR, START_ELEPHANTS = range(WIN + 1, WIN + 4)
PASSES, PLAYS, CARDS_PLAYED, TOKENS, PALACES, PROVINCE_TILES, DECISIONS = range(WIN + 4, WIN + 11)

# `prizes`, `specials_held` and `specials_played` are sets, with a bit for each symbol or courtier.
VISIT_TALLIES = (
    *_POINTS,
    *("hand_size", "specials_held", "cards_played", "specials_played", "withdrew", "prizes"),
)
HAND_SIZE, SPECIALS_HELD, VISIT_CARDS, SPECIALS_PLAYED, WITHDREW, PRIZES = range(
    SOURCE_COUNT, SOURCE_COUNT + 6
)


@kernel
def note_starting_hand(rules: Rules, hand: Cards, tally: Row) -> None:
    symbols = 0
    for word in range(3):
        symbols += symbols_in(rules, hand.words[word], 64 * word)
    tally[START_WHITE] = group_size(hand, WHITE_GROUP)
    tally[START_LONGEST_COLOUR] = longest_colour(hand)
    tally[START_ELEPHANTS] = count_of(symbols, ELEPHANT)


@kernel
def cards_played(table: Table, seat: int) -> int:
    """In this visit, special cards included."""
    return table.played_count[seat] + bits.count(table.specials_played[seat])


@kernel
def note_visit(table: Table, seat: int, tally: Row) -> None:
    tally[PASSES] += table.plays[seat] == 0
    tally[PLAYS] += table.plays[seat]
    tally[CARDS_PLAYED] += cards_played(table, seat)
    tally[TOKENS] += bits.count(table.won[seat] & COURTIER_PRIZES)
    tally[PROVINCE_TILES] += table.won[seat] >> ELEPHANT


@kernel
def note_result(table: Table, seat: int, tally: Row) -> None:
    tally[SCORE] = table.score[seat]
    tally[WIN] = table.win[seat]
    tally[PALACES] = table.palace_count[seat]
    for source in range(SOURCE_COUNT):
        tally[POINTS + source] = table.points[seat, source]


@kernel
def detail_opening(table: Table, hand: Cards, seat: int, detail: Row) -> None:
    detail[HAND_SIZE] = table.hand_size[seat]
    detail[SPECIALS_HELD] = slots_in_group(hand, SPECIAL_GROUP)


@kernel
def detail_closing(table: Table, seat: int, detail: Row) -> None:
    """Points are running totals here."""
    detail[VISIT_CARDS] = cards_played(table, seat)
    detail[SPECIALS_PLAYED] = table.specials_played[seat]
    detail[WITHDREW] = table.place[seat]
    detail[PRIZES] = table.won[seat]
    for source in range(SOURCE_COUNT):
        detail[source] = table.points[seat, source]
