"""Imagining the hidden cards, from one seat's knowledge alone."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, WHOLE_GROUP, add_card, copies_held
from tajsim.simcore.engine.chance import below, random_bits
from tajsim.simcore.engine.counters import imagine_counters
from tajsim.simcore.engine.deck import shuffle, swap_in_deck
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.pointers import copy_record, on_stack
from tajsim.simcore.engine.state import Cards, Rules, Secrets, Stream, Table

_new_secrets = on_stack(Secrets)


@kernel
def unseen_copies(rules: Rules, table: Table, hand: Cards, seat: int, card: int) -> int:
    """How many copies this seat cannot place: they are in the deck or unknown in a rival's hand."""
    mine_alone = copies_held(rules, hand, card) - copies_held(rules, table.known[seat], card)
    return table.hidden[card] - mine_alone


@kernel
def unknown_count(table: Table, seat: int) -> int:
    """How many of a seat's cards its rivals do not know."""
    known = table.known[seat].words
    coloured = bits.count(known[0]) + bits.count(known[1])
    return table.hand_size[seat] - coloured - bits.count(known[EXTRAS] & WHOLE_GROUP)


@subroutine
def imagine(
    rules: Rules, table: Table, hand: Cards, seat: int, stream: Stream, secrets: Secrets
) -> None:
    """Fill `secrets` at random, in agreement with the table and with this seat's hand."""
    # A card that missed the last reshuffle must be in a hand. The others may be anywhere.
    in_hands = _new_secrets()
    anywhere = held = 0
    for position in range(rules.deck_size):
        slot = rules.deck[position]
        card = rules.card_at[slot]
        is_unseen = slot - card < unseen_copies(rules, table, hand, seat, card)
        may_be_in_deck = slot - card < table.maybe_in_deck[card]
        secrets.deck[anywhere] = in_hands.deck[held] = slot
        anywhere += is_unseen & may_be_in_deck
        held += is_unseen & (not may_be_in_deck)
    shuffle(secrets, anywhere, stream)
    for position in range(table.deck_count, anywhere):
        in_hands.deck[held] = secrets.deck[position]
        held += 1

    for rival in range(rules.players):
        if rival == seat:
            copy_record(hand, secrets.hands[seat])
            continue
        copy_record(table.known[rival], secrets.hands[rival])
        for _ in range(unknown_count(table, rival)):
            swap_in_deck(in_hands, held - 1, below(stream, held))
            held -= 1
            add_card(rules, secrets.hands[rival], rules.card_at[in_hands.deck[held]])
    secrets.shuffles.state = random_bits(stream)
    if rules.counter_count:
        imagine_counters(rules, seat, stream, secrets)
