"""Put the cards of the engine's game where a record or a typed file says that they are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.edition import is_special
from tajsim.simcore.engine.state import FIRST_SPECIAL, NOBODY, Cards
from tajsim.simcore.errors import InputError
from tajsim.simcore.position import Position


class Whereabouts(NamedTuple):
    """Every card that is not listed is in the deck."""

    hands: Sequence[Counter[str]]
    known: Sequence[Counter[str]]  # the part of each hand that all have seen
    display: Sequence[str]
    played: Counter[str]  # and still on the table
    discards: Counter[str]


def cards_left(box: Box, placed: Iterable[str]) -> Counter[str]:
    """The coloured and white cards of the box, less these. A card too many is refused."""
    copies = box.rules.copies.tolist()
    whole = Counter({name: copies[card] for card, name in box.cards.items() if copies[card]})
    used = Counter(placed)
    for name, count in used.items():
        if count > (most := 1 if box.card(name) >= FIRST_SPECIAL else whole[name]):
            raise InputError(f"{name} is in {count} places, but the box holds {most}")
    return whole - used


def place_cards(position: Position, cards: Whereabouts, random: Random) -> None:
    """`random` shuffles the deck. Any card that is not known may be in it."""
    box, rules, table, secrets = position.box, *position.records
    held = sum(cards.hands, Counter[str]())
    face_up = Counter(cards.display) + cards.played + cards.discards
    deck = cards_left(box, (held + face_up).elements())

    for seat, (hand, known) in enumerate(zip(cards.hands, cards.known, strict=True)):
        _fill(box, secrets.hands[seat], hand)
        _fill(box, table.known[seat], known)
        table.hand_size[seat] = sum(count for name, count in hand.items() if not is_special(name))
        for name in filter(is_special, hand):
            table.holder[box.card(name) - FIRST_SPECIAL] = seat
    for courtier in range(len(table.holder)):
        if box.cards.get(FIRST_SPECIAL + courtier) not in held + cards.played:
            table.holder[courtier] = NOBODY

    table.display_count = len(cards.display)
    table.display[: len(cards.display)] = [box.card(name) for name in cards.display]
    table.discards[:], table.discard_count = _by_number(box, cards.discards), cards.discards.total()
    table.hidden[:] = _by_number(box, deck + held - sum(cards.known, Counter[str]()))
    table.hidden_symbols = int(table.hidden.astype(np.int64) @ rules.symbols)
    table.maybe_in_deck[:], table.deck_count = table.hidden, deck.total()
    secrets.deck[: deck.total()] = random.sample(_slots(box, deck.elements()), deck.total())


def _by_number(box: Box, cards: Counter[str]) -> np.ndarray:
    counts = np.zeros_like(box.rules.copies)
    for name, count in cards.items():
        counts[box.card(name)] = count
    return counts


def _slots(box: Box, names: Iterable[str]) -> list[int]:
    """The copies of a face fill its slots from the first."""
    seen: Counter[str] = Counter()
    slots = []
    for name in names:
        slots.append(box.card(name) + seen[name])
        seen[name] += 1
    return slots


def _fill(box: Box, cards: Cards, names: Counter[str]) -> None:
    bits = sum(1 << slot for slot in _slots(box, names.elements()))
    cards.words[:] = np.frombuffer(bits.to_bytes(cards.words.nbytes, "little"), "<i8")
