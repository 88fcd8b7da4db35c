"""`greedy`, a yardstick. Its behaviour is fixed: see docs/rules.md.

Values are in half points, so that they are whole numbers and ties are exact.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import coloured_slots, group_of, group_size
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import Array, Record, array, entry, kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    Moves,
    legal_cities,
    legal_extras,
    may_withdraw,
    most_shown_by_rivals,
    play_of,
    playable_slots,
    prize_to_build,
    prizes_open_to,
    required_colour,
)
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.scoring import bonus_tile_points, connections, province_tile_points
from tajsim.simcore.engine.state import (
    CARD_TILE,
    COLOUR_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    MOGUL,
    WHITE_GROUP,
    Cards,
    Mind,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import marks_on, marks_where_ahead

_PALACE, _CARD, _PASS, _POINT = 6, 3, 2, 2
_WORST, _WHITE = -(2**30), 2**10
_new_moves = on_stack(Moves)


class _Playable(Record):
    """Coloured cards, one entry for each copy."""

    count: int
    cards: Array = array(int, FIRST_WHITE)
    symbols: Array = array(int, FIRST_WHITE)


_new_playable = on_stack(_Playable)


@kernel
def _consider(tied: Moves, count: int, best: int, move: int, value: int) -> tuple[int, int]:
    """Keep the moves of the best value so far in `tied`. Return how many, and that value."""
    count = bits.either(value > best, 0, count)
    tied.moves[count] = move
    return count + (value >= best), max(best, value)


@kernel
def _worth(won: int, tile: int) -> int:
    """Of the prizes that have a mark in `won`."""
    return _PALACE * bits.count(won) + bits.either(
        won >= marks_on(1 << ELEPHANT), tile - _PALACE, 0
    )


@kernel
def _gather(rules: Rules, low: int, high: int, playable: _Playable) -> None:
    playable.count = bits.count(low) + bits.count(high)
    for number in range(playable.count):
        slot = bits.first_of_pair(low, high)
        low, high = bits.pair_without_first(low, high)
        playable.cards[number] = rules.card_at[slot]
        playable.symbols[number] = rules.symbols[slot]


@kernel
def _best_turn(rules: Rules, table: Table, hand: Cards, mind: Mind, is_restricted: bool) -> int:
    seat = table.seat
    rivals, prizes = most_shown_by_rivals(table, seat), marks_on(prizes_open_to(rules, table, seat))
    tile = _POINT * province_tile_points(rules, table, seat, table.visit)

    tied, count, best = _new_moves(), 0, _WORST
    playable, gathered = _new_playable(), COLOUR_COUNT
    extras = legal_extras(rules, table, hand)
    while extras:
        extra = rules.card_at[FIRST_WHITE + bits.first(extras)]
        extras = bits.without_first(extras)
        gain = _POINT * rules.card_points[extra] - _CARD - _CARD * (extra < FIRST_SPECIAL)
        shown = table.shown[seat] + rules.symbols[extra]
        if is_restricted:
            low = playable_slots(rules, table, hand, extra, 0)
            _gather(rules, low, playable_slots(rules, table, hand, extra, 1), playable)
        elif required_colour(rules, table, extra) != gathered:
            gathered = required_colour(rules, table, extra)
            low, high = coloured_slots(hand, 0, gathered), coloured_slots(hand, 1, gathered)
            _gather(rules, low, high, playable)
        for number in range(playable.count):
            won = marks_where_ahead(shown + playable.symbols[number], rivals) & prizes
            value = _worth(won, tile) + gain
            count, best = _consider(
                tied, count, best, play_of(playable.cards[number], extra), value
            )

    now = _worth(marks_where_ahead(table.shown[seat], rivals) & prizes, tile)
    if now + _PASS * (table.plays[seat] == 0) >= best and may_withdraw(rules, table, hand):
        return WITHDRAW
    return tied.moves[below(mind.stream, count)]


@subroutine
def _best_allowed_turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    return _best_turn(rules, table, hand, mind, True)


@entry
def turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """It is compiled twice, so that house rules cost the standard game nothing."""
    if bits.rarely(rules.restricts_turns):
        return _best_allowed_turn(rules, table, hand, mind)
    return _best_turn(rules, table, hand, mind, False)


@entry
def build(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    tied, count, best = _new_moves(), 0, _WORST
    takes_tile = prize_to_build(rules, table) != MOGUL
    cities = legal_cities(rules, table)
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        reached = connections(rules, table, table.palaces[table.seat] | 1 << city)
        tile = table.tiles[city]
        bonus = bonus_tile_points(table, table.seat, tile) + (tile == CARD_TILE)
        value = rules.connection_points * reached + takes_tile * bonus
        count, best = _consider(tied, count, best, city, value)
    return tied.moves[below(mind.stream, count)]


@entry
def draft(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    tied, count, best = _new_moves(), 0, _WORST
    for position in range(table.display_count):
        group = group_of(table.display[position])
        value = bits.either(group == WHITE_GROUP, _WHITE, group_size(hand, group))
        if bits.rarely(table.exceptions >> position & 1):
            continue
        count, best = _consider(tied, count, best, position, value)
    return tied.moves[below(mind.stream, count)]
