"""The deck and the discards, and the count of what everyone knows about where cards are."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import add_card, holds, remove_card
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.log import log_at, note_card, stack_deck
from tajsim.simcore.engine.state import (
    FIRST_SPECIAL,
    MAX_DECK,
    NO_CARD,
    Rules,
    Secrets,
    Stream,
    Table,
)

_USUALLY_PLAYED = 5  # or fewer, by one seat in a visit


@kernel
def swap_in_deck(secrets: Secrets, here: int, there: int) -> None:
    slot = secrets.deck[here]
    secrets.deck[here] = secrets.deck[there]
    secrets.deck[there] = slot


@subroutine
def shuffle(secrets: Secrets, count: int, stream: Stream) -> None:
    for position in range(count - 1, 0, -1):
        swap_in_deck(secrets, position, below(stream, position + 1))


@kernel
def note_hidden(rules: Rules, table: Table, card: int, change: int) -> None:
    table.hidden[card] += change
    table.hidden_symbols += change * rules.symbols[card]


@subroutine
def reshuffle(rules: Rules, table: Table, secrets: Secrets) -> None:
    """The discards become the new deck."""
    count = symbols = 0
    for position in range(rules.deck_size):
        slot = rules.deck[position]
        card = rules.card_at[slot]
        discarded = slot - card < table.discards[card]
        secrets.deck[count] = slot
        count += discarded
        symbols += bits.either(discarded, rules.symbols[slot], 0)
    for card in range(MAX_DECK):
        table.hidden[card] += table.discards[card]
        table.maybe_in_deck[card] = table.discards[card]
        table.discards[card] = 0
    table.hidden_symbols += symbols
    table.deck_count = count
    table.discard_count = 0
    shuffle(secrets, count, secrets.shuffles)


@kernel
def top_card(rules: Rules, table: Table, secrets: Secrets) -> int:
    """Take the deck's top card. With no deck and no discards there is none."""
    if table.deck_count == 0:
        if table.discard_count == 0:
            return NO_CARD
        reshuffle(rules, table, secrets)
    if bits.rarely(rules.log):
        stack_deck(rules, table, secrets, table.deck_count - 1, log_at(rules.log).owner)
    table.deck_count -= 1
    return rules.card_at[secrets.deck[table.deck_count]]


@subroutine
def pull_from_deck(rules: Rules, table: Table, secrets: Secrets, position: int) -> int:
    """Take one card out. The bottom card fills its place, so other draws stay as they were."""
    card = rules.card_at[secrets.deck[position]]
    secrets.deck[position] = secrets.deck[0]
    table.deck_count -= 1
    for lower in range(table.deck_count):
        secrets.deck[lower] = secrets.deck[lower + 1]
    return card


@kernel
def take_hidden(rules: Rules, table: Table, secrets: Secrets, seat: int, card: int) -> None:
    add_card(rules, secrets.hands[seat], card)
    table.hand_size[seat] += 1


@kernel
def take_openly(rules: Rules, table: Table, secrets: Secrets, seat: int, card: int) -> None:
    take_hidden(rules, table, secrets, seat, card)
    if rules.remember_drafts:
        add_card(rules, table.known[seat], card)
    else:
        note_hidden(rules, table, card, 1)


@kernel
def room_for(rules: Rules, table: Table, seat: int, count: int) -> int:
    """How many of these cards the hand limit lets a seat take."""
    if rules.hand_limit:
        return max(min(count, rules.hand_limit - table.hand_size[seat]), 0)
    return count


@subroutine
def draw(rules: Rules, table: Table, secrets: Secrets, seat: int, count: int) -> None:
    for _ in range(room_for(rules, table, seat, count)):
        card = top_card(rules, table, secrets)
        if card != NO_CARD:
            take_hidden(rules, table, secrets, seat, card)
            note_card(rules, card)


@kernel
def turn_up(rules: Rules, table: Table, card: int) -> None:
    """A card from the deck is shown to all."""
    note_hidden(rules, table, card, -1)
    table.maybe_in_deck[card] -= 1


@kernel
def show_from_hand(rules: Rules, table: Table, secrets: Secrets, seat: int, card: int) -> None:
    """A card leaves a hand, face up."""
    from_deck = card < FIRST_SPECIAL
    comes_to_light = from_deck & (not holds(table.known[seat], card))
    table.hidden[card] -= comes_to_light
    table.hidden_symbols -= bits.either(comes_to_light, rules.symbols[card], 0)
    remove_card(rules, table.known[seat], card)
    remove_card(rules, secrets.hands[seat], card)
    table.hand_size[seat] -= from_deck


@kernel
def lay_down(rules: Rules, table: Table, secrets: Secrets, seat: int, card: int) -> None:
    """A card goes from a hand to the table. NO_EXTRA changes nothing."""
    show_from_hand(rules, table, secrets, seat, card)
    table.played[seat, table.played_count[seat]] = card
    table.played_count[seat] += card < FIRST_SPECIAL


@kernel
def discard(table: Table, card: int) -> None:
    table.discards[card] += 1
    table.discard_count += 1


@kernel
def discard_played(table: Table, seat: int, count: int) -> None:
    """The first `count` of the seat's played cards. A loop of one usual length is predictable."""
    for position in range(_USUALLY_PLAYED):
        table.discards[table.played[seat, position]] += position < count
    for position in range(_USUALLY_PLAYED, count):
        table.discards[table.played[seat, position]] += 1
    table.discard_count += count
