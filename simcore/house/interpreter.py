"""The one compiled function that applies every house rule. Nothing that it does is an event."""

from tajsim.simcore.conditions.evaluation import Scratch, value_of
from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, add_card
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.deck import discard, draw, room_for, show_from_hand, take_hidden
from tajsim.simcore.engine.jit import Record, entry, kernel, subroutine
from tajsim.simcore.engine.journal import DISCARDED, RULE_BEGINS, RULE_ENDS, TOOK_BACK, note
from tajsim.simcore.engine.order import seat_in_turn
from tajsim.simcore.engine.pointers import at_address, on_stack
from tajsim.simcore.engine.scoring import award, gain_goods
from tajsim.simcore.engine.state import (
    FIRST_SPECIAL,
    GAME_ENDS,
    ON_PLAY,
    ON_WITHDRAW,
    START,
    Mind,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.house import program as op
from tajsim.simcore.house.program import MOST_HELD, HouseProgram, PackedRule
from tajsim.simcore.words import MAX_POINTS


class Occasion(Record):
    scratch: Scratch
    mind: Mind  # only its stream is used, by the fact `chance`
    taken_back: int


_program_at, _new_occasion = at_address(HouseProgram), on_stack(Occasion)


@kernel
def _take_back(rules: Rules, table: Table, secrets: Secrets, count: int, before: int) -> int:
    """The last cards played, but for those taken back before. All see which they are."""
    seat = table.seat
    left = table.played_count[seat] - before
    count = room_for(rules, table, seat, min(count, left))
    for position in range(left - count, left):
        card = table.played[seat, position]
        take_hidden(rules, table, secrets, seat, card)
        add_card(rules, table.known[seat], card)
        note(rules, TOOK_BACK, seat, card, 0)
    return count


@kernel
def _discard_at_random(rules: Rules, table: Table, secrets: Secrets, count: int) -> None:
    """Special cards are safe: they come last in a hand, and `hand_size` leaves them out."""
    seat = table.seat
    hand = secrets.hands[seat]
    for _ in range(min(count, table.hand_size[seat])):
        word, place = 0, below(secrets.shuffles, table.hand_size[seat])
        while word < EXTRAS and place >= bits.count(hand.words[word]):
            place -= bits.count(hand.words[word])
            word += 1
        card = rules.card_at[64 * word + bits.nth(hand.words[word], place)]
        show_from_hand(rules, table, secrets, seat, card)
        discard(table, card)
        note(rules, DISCARDED, seat, card, 0)


@subroutine
def _act(
    rules: Rules, table: Table, secrets: Secrets, rule: PackedRule, now: Occasion, amount: int
) -> int:
    """Return the points scored, or how many goods or tokens were gained."""
    seat, count = table.seat, max(amount, 0)
    if rule.action == op.SCORE:
        award(table, seat, START, amount)
    elif rule.action == op.DRAW:
        draw(rules, table, secrets, seat, count)
    elif rule.action == op.TAKE_BACK:
        now.taken_back += _take_back(rules, table, secrets, count, now.taken_back)
    elif rule.action == op.DISCARD:
        _discard_at_random(rules, table, secrets, count)
    elif rule.action == op.GAIN_GOOD:
        amount = int(table.goods[seat, rule.thing] < MOST_HELD)
        gain_goods(table, seat, rule.thing, amount)
    elif rule.action == op.GAIN_TOKEN:
        amount = int(table.tokens[seat, rule.thing] < MOST_HELD)
        table.tokens[seat, rule.thing] += amount
    else:
        table.next_starter, table.next_starter_visit = seat + 1, table.visit + 1
    return amount


@kernel
def _value(rules: Rules, table: Table, secrets: Secrets, now: Occasion, at: int) -> float:
    """Facts are handed what a strategy in this seat would be. Chance is the deck's."""
    now.mind.stream.state = secrets.shuffles.state
    value = value_of(rules, table, secrets.hands[table.seat], now.mind, now.scratch, at)
    secrets.shuffles.state = now.mind.stream.state
    return value


@kernel
def _apply_to_seat(rules: Rules, table: Table, secrets: Secrets, event: int, now: Occasion) -> None:
    program, seat = _program_at(rules.house_program), table.seat
    for place in range(program.starts[event], program.starts[event + 1]):
        rule = program.rules[place]
        if not _value(rules, table, secrets, now, rule.when):
            continue
        value = _value(rules, table, secrets, now, rule.amount)
        amount = int(min(max(value, -MAX_POINTS), MAX_POINTS)) if value == value else 0
        table.applied[rule.number] += 1
        note(rules, RULE_BEGINS, seat, rule.number, table.score[seat])
        amount = _act(rules, table, secrets, rule, now, amount)
        note(rules, RULE_ENDS, seat, amount, table.score[seat])


@kernel
def _symbols_played(rules: Rules, table: Table, seat: int) -> int:
    symbols, specials = 0, table.specials_played[seat] + 0
    for position in range(table.played_count[seat]):
        symbols += rules.symbols[table.played[seat, position]]
    while specials:
        symbols += rules.symbols[FIRST_SPECIAL + bits.first(specials)]
        specials = bits.without_first(specials)
    return symbols


@entry
def apply_rules(rules: Rules, table: Table, secrets: Secrets, event: int) -> int:
    """Apply the event's rules to each seat that it concerns. Return the cards taken back."""
    now, player = _new_occasion(), table.seat
    now.scratch.steps, now.taken_back = _program_at(rules.house_program).steps, 0
    if event == ON_WITHDRAW:
        # The cards are still on the table, though they no longer count against anyone.
        table.shown[player], table.to_build = _symbols_played(rules, table, player), 0
    is_for_all = event != ON_PLAY and event != ON_WITHDRAW
    for place in range(rules.players if is_for_all else 1):
        if is_for_all:
            table.seat = place if event == GAME_ENDS else seat_in_turn(rules, table, place)
        _apply_to_seat(rules, table, secrets, event, now)
    if event == ON_WITHDRAW:
        table.shown[player] = 0
    table.seat = player
    return now.taken_back
