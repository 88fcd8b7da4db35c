"""The sequences that a view gives. Each is a few integers, and kernels that read them."""

from typing import Annotated, Any, NamedTuple

from numba import types

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.legal import play_of, playable_slots
from tajsim.simcore.engine.state import FIRST_WHITE, NO_EXTRA, Cards, Rules, Table
from tajsim.simcore.facts import kinds
from tajsim.simcore.facts.getters import Getter
from tajsim.simcore.facts.kinds import POSITION_SHIFT

Words = tuple[int, int, int]  # as in `Cards`


class Walk(NamedTuple):
    name: str
    item: kinds.Kind
    length: Getter
    nth: Getter
    # Where `nth` is slow, a loop takes the first item and then the state of the others.
    steps: tuple[Getter, ...] = ()
    is_set: bool = False  # its state has a bit for each item


@kernel
def _member_count(members: int) -> int:
    return bits.count(members)


@kernel
def _nth_member(members: int, n: int) -> int:
    return bits.nth(members, n)


@kernel
def _card_count(words: Words) -> int:
    return bits.count(words[0]) + bits.count(words[1]) + bits.count(words[2])


@kernel
def _nth_card(rules: Rules, words: Words, n: int) -> int:
    low = bits.count(words[0])
    both = low + bits.count(words[1])
    word = bits.either(n < low, words[0], bits.either(n < both, words[1], words[2]))
    before = bits.either(n < low, 0, bits.either(n < both, low, both))
    return rules.card_at[64 * (n >= low) + 64 * (n >= both) + bits.nth(word, n - before)]


@kernel
def _first_card(rules: Rules, words: Words) -> int:
    slot = bits.first_of_pair(words[0], words[1])
    return rules.card_at[slot + bits.either(words[0] | words[1] == 0, bits.first(words[2]), 0)]


@kernel
def _other_cards(words: Words) -> Words:
    low, high = bits.pair_without_first(words[0], words[1])
    return low, high, bits.either(words[0] | words[1] == 0, bits.without_first(words[2]), words[2])


@kernel
def _nth_extra(rules: Rules, extras: int, n: int) -> int:
    return rules.card_at[FIRST_WHITE + bits.nth(extras, n)]


@kernel
def _faces_with(rules: Rules, table: Table, hand: Cards, extra: int) -> Words:
    low = playable_slots(rules, table, hand, extra, 0) & rules.faces.words[0]
    return low, playable_slots(rules, table, hand, extra, 1) & rules.faces.words[1], 0


@kernel
def plays_with(rules: Rules, table: Table, hand: Cards, extras: int) -> Words:
    """The coloured cards for the first extra that has any, and the extras from that one on."""
    while extras:
        low, high, _ = _faces_with(rules, table, hand, FIRST_WHITE + bits.first(extras))
        if low | high:
            return low, high, extras
        extras = bits.without_first(extras)
    return 0, 0, 0


@kernel
def _play_count(rules: Rules, table: Table, hand: Cards, plays: Words) -> int:
    count, extras = _card_count((plays[0], plays[1], 0)), bits.without_first(plays[2])
    while extras:
        count += _card_count(_faces_with(rules, table, hand, FIRST_WHITE + bits.first(extras)))
        extras = bits.without_first(extras)
    return count


@kernel
def _first_play(plays: Words) -> int:
    return play_of(bits.first_of_pair(plays[0], plays[1]), FIRST_WHITE + bits.first(plays[2]))


@kernel
def _other_plays(rules: Rules, table: Table, hand: Cards, plays: Words) -> Words:
    low, high = bits.pair_without_first(plays[0], plays[1])
    if low | high:
        return low, high, plays[2]
    return plays_with(rules, table, hand, bits.without_first(plays[2]))


@kernel
def _nth_play(rules: Rules, table: Table, hand: Cards, plays: Words, n: int) -> int:
    for _ in range(n):
        plays = _other_plays(rules, table, hand, plays)
    return _first_play(plays)


@kernel
def _itself(count: int) -> int:
    return count


@kernel
def _nth_on_display(table: Table, count: int, n: int) -> int:
    return table.display[n]


@kernel
def draft_at(table: Table, position: int) -> int:
    return play_of(table.display[position], NO_EXTRA) | (position + 1) << POSITION_SHIFT


@kernel
def _nth_draft(table: Table, positions: int, n: int) -> int:
    return draft_at(table, bits.nth(positions, n))


@kernel
def words_of(cards: Cards) -> Words:
    return cards.words[0], cards.words[1], cards.words[EXTRAS]


def _walk(name: str, item: kinds.Kind, length: Any, nth: Any, *steps: Any) -> Walk:
    return Walk(name, item, Getter(length), Getter(nth), tuple(map(Getter, steps)))


def _members(name: str, item: kinds.Kind) -> Walk:
    return _walk(name, item, _member_count, _nth_member)._replace(is_set=True)


_WORD, _WORDS = types.int64, types.UniTuple(types.int64, 3)
Seats = Annotated[int, _WORD, _members("seats", kinds.SEAT)]
Symbols = Annotated[int, _WORD, _members("symbols", kinds.SYMBOL)]
Cities = Annotated[int, _WORD, _members("cities", kinds.CITY)]
Provinces = Annotated[int, _WORD, _members("provinces", kinds.PROVINCE)]
CardList = Annotated[
    Words, _WORDS, _walk("cards", kinds.CARD, _card_count, _nth_card, _first_card, _other_cards)
]
Extras = Annotated[int, _WORD, _walk("extras", kinds.CARD, _member_count, _nth_extra)]
Plays = Annotated[
    Words, _WORDS, _walk("plays", kinds.MOVE, _play_count, _nth_play, _first_play, _other_plays)
]
Display = Annotated[int, _WORD, _walk("display", kinds.CARD, _itself, _nth_on_display)]
Drafts = Annotated[int, _WORD, _walk("drafts", kinds.MOVE, _member_count, _nth_draft)]
Options = Annotated[int, _WORD, _members("options", kinds.OPTION)]
