"""`greedy`, a yardstick. Its behaviour is fixed: see docs/rules.md.

Values are in half points, so that they are whole numbers and ties are exact.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots, group_of, group_size
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import entry, kernel
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    Moves,
    legal_cities,
    legal_extras,
    may_withdraw,
    most_shown_by_rivals,
    play_of,
    prize_to_build,
    prizes_open_to,
    required_colour,
)
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.scoring import bonus_tile_points, connections, province_tile_points
from tajsim.simcore.engine.state import (
    CARD_TILE,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    MOGUL,
    PALACE_PRIZES,
    WHITE_GROUP,
    Cards,
    Mind,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in

_PALACE, _CARD, _PASS, _POINT = 6, 3, 2, 2
_WORST, _WHITE = -(2**30), 2**10
_new_moves = on_stack(Moves)


@kernel
def _consider(tied: Moves, best: int, move: int, value: int) -> int:
    """Keep the moves of the best value so far in `tied`, and return that value."""
    count = bits.either(value > best, 0, tied.count)
    tied.moves[count] = move
    tied.count = count + (value >= best)
    return max(best, value)


@kernel
def _any_tied(tied: Moves, mind: Mind) -> int:
    return tied.moves[below(mind.stream, tied.count)]


@kernel
def _worth(won: int, tile: int) -> int:
    return _PALACE * bits.count(won & PALACE_PRIZES) + tile * (won >> ELEPHANT)


@entry
def turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    seat = table.seat
    rivals, prizes = most_shown_by_rivals(table, seat), prizes_open_to(rules, table, seat)
    tile = _POINT * province_tile_points(rules, table, seat, table.visit)

    tied, best = _new_moves(), _WORST
    tied.count = 0
    extras = legal_extras(rules, table, hand)
    while extras:
        extra = rules.card_at[FIRST_WHITE + bits.first(extras)]
        extras = bits.without_first(extras)
        gain = _POINT * rules.card_points[extra] - _CARD - _CARD * (extra < FIRST_SPECIAL)
        shown = table.shown[seat] + rules.symbols[extra]
        colour = required_colour(rules, table, extra)
        for word in range(EXTRAS):
            slots = coloured_slots(hand, word, colour)
            while slots:
                card = rules.card_at[64 * word + bits.first(slots)]
                slots = bits.without_first(slots)
                won = ahead_in(shown + rules.symbols[card], rivals) & prizes
                best = _consider(tied, best, play_of(card, extra), _worth(won, tile) + gain)

    now = _worth(ahead_in(table.shown[seat], rivals) & prizes, tile)
    if now + _PASS * (table.plays[seat] == 0) >= best and may_withdraw(rules, table, hand):
        return WITHDRAW
    return _any_tied(tied, mind)


@entry
def build(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    tied, best = _new_moves(), _WORST
    tied.count = 0
    takes_tile = prize_to_build(rules, table) != MOGUL
    cities = legal_cities(rules, table)
    while cities:
        city = bits.first(cities)
        cities = bits.without_first(cities)
        reached = connections(rules, table, table.palaces[table.seat] | 1 << city)
        tile = table.tiles[city]
        bonus = bonus_tile_points(table, table.seat, tile) + (tile == CARD_TILE)
        best = _consider(tied, best, city, rules.connection_points * reached + takes_tile * bonus)
    return _any_tied(tied, mind)


@entry
def draft(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    tied, best = _new_moves(), _WORST
    tied.count = 0
    for position in range(table.display_count):
        group = group_of(table.display[position])
        value = bits.either(group == WHITE_GROUP, _WHITE, group_size(hand, group))
        best = _consider(tied, best, position, value)
    return _any_tied(tied, mind)
