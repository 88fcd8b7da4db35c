"""`random`, a yardstick. Its behaviour is fixed: see docs/rules.md."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import coloured_slots
from tajsim.simcore.engine.chance import any_of, below
from tajsim.simcore.engine.jit import entry, kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    Moves,
    is_legal,
    legal_cities,
    legal_drafts,
    legal_extras,
    list_moves,
    may_withdraw,
    play_of,
    required_colour,
)
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import FIRST_WHITE, Cards, Mind, Rules, Table

_new_moves = on_stack(Moves)


@subroutine
def any_move(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    found = _new_moves()
    list_moves(rules, table, hand, found)
    return found.moves[below(mind.stream, found.count)]


@subroutine
def _if_allowed(rules: Rules, table: Table, hand: Cards, mind: Mind, move: int) -> int:
    return move if is_legal(rules, table, hand, move) else any_move(rules, table, hand, mind)


@kernel
def _usual_turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    if below(mind.stream, 4) == 0 and may_withdraw(rules, table, hand):
        return WITHDRAW
    extra = rules.card_at[FIRST_WHITE + any_of(mind.stream, legal_extras(rules, table, hand))]
    colour = required_colour(rules, table, extra)
    low, high = coloured_slots(hand, 0, colour), coloured_slots(hand, 1, colour)
    if low | high == 0:
        return WITHDRAW
    pick = below(mind.stream, bits.count(low) + bits.count(high))
    is_low = pick < bits.count(low)
    slot = bits.nth(bits.either(is_low, low, high), pick - bits.either(is_low, 0, bits.count(low)))
    return play_of(rules.card_at[slot + bits.either(is_low, 0, 64)], extra)


@entry
def turn(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    move = _usual_turn(rules, table, hand, mind)
    if bits.rarely(rules.restricts_turns):
        return _if_allowed(rules, table, hand, mind, move)
    return move


@entry
def build(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    return any_of(mind.stream, legal_cities(rules, table))


@entry
def draft(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    if bits.rarely(table.exceptions):
        return any_of(mind.stream, legal_drafts(table))
    return below(mind.stream, table.display_count)


@entry
def choose(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    return any_of(mind.stream, table.options)
