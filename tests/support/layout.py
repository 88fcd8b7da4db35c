"""The tests' only contact with the layout of the engine's records. Seats count from 1."""

from collections import Counter
from typing import NamedTuple

from tajsim.simcore.box import tile_code
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    FIRST_SPECIAL,
    GAME_OVER,
    NO_TILE,
    START,
    Mind,
    Secrets,
    Stream,
)
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import decode
from tajsim.simcore.position import view_of
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS
from tajsim.strategies.loading import load, resolve


def go_on(position):
    steps.go_on(*position.records)


def between_visits(position):
    return position.table.phase == BETWEEN_VISITS


def over(position):
    return position.table.phase == GAME_OVER


def open_visit(position, visit):
    position.table.visit = visit - 2
    go_on(position)


def to_move(position):
    return position.table.seat + 1


def give_turn(position, seat):
    steps.give_turn(*position.records, seat - 1)


def prizes_won(position, seat):
    won = int(position.table.won[seat - 1])
    return [prize for bit, prize in enumerate(SYMBOLS) if won >> bit & 1]


def mind_of(position, strategy, seat=1):
    brain = load(resolve([strategy])[0], position.box)
    mind = new_handle(Mind, brain.mind)
    mind.brain = brain  # which owns the memory that the mind points to
    steps.take_seat(mind, seat - 1, position.deal)
    return mind


def ask(position, mind):
    return decode(position.box, position.table, steps.ask(*position.records, mind))


def redealt(position, seat, seed):
    """The same table, with all that the seat cannot see dealt again."""
    twin, stream = position.copy(), new_handle(Stream)
    twin.secrets, stream.state = new_handle(Secrets), seed
    steps.redeal(*position.records, seat - 1, stream, twin.secrets)
    return twin


def lay_cards(position, hands, display, deck, discards):
    """Put every card where it is listed, unseen in the hands. The deck is listed from its top."""
    box, rules, table, secrets = position.box, *position.records
    slots_used = Counter()

    def slot(name):
        slots_used[name] += 1
        return box.card(name) + slots_used[name] - 1

    table.deck_count, table.display_count = len(deck), len(display)
    secrets.deck[: len(deck)] = [slot(name) for name in reversed(deck)]
    table.display[: len(display)] = [box.card(name) for name in display]
    table.discard_count = len(discards)
    table.discards[:] = table.hidden[:] = 0
    for name in discards:
        table.discards[box.card(name)] += 1
    unseen = list(deck)
    for seat, hand in hands.items():
        slots_used.clear()
        for name in hand:
            _add(secrets.hands[seat - 1], slot(name))
            if name.startswith("special:"):
                _add(table.known[seat - 1], box.card(name))
                table.holder[box.card(name) - FIRST_SPECIAL] = seat - 1
            else:
                table.hand_size[seat - 1] += 1
                unseen.append(name)
    for name in unseen:
        table.hidden[box.card(name)] += 1
    table.maybe_in_deck[:] = table.hidden
    table.hidden_symbols = sum(int(rules.symbols[box.card(name)]) for name in unseen)


def _bit(number):
    return 1 << number if number < 63 else -(1 << 63)


def _add(cards, slot):
    cards.words[slot // 64] |= _bit(slot % 64)


def lay_tiles(position, tiles):
    position.table.tiles[:] = NO_TILE
    for city, tile in tiles.items():
        position.table.tiles[position.box.city(city)] = tile_code(tile)


def give_pieces(position, seat, palaces, goods, tokens, points):
    table = position.table
    for city in palaces:
        table.palaces[seat - 1] |= _bit(position.box.city(city))
        table.occupied |= _bit(position.box.city(city))
    table.palace_count[seat - 1] += len(palaces)
    for good in goods:
        table.goods[seat - 1, GOODS.index(good)] += 1
    for token in tokens:
        table.tokens[seat - 1, COURTIERS.index(token)] += 1
    table.points[seat - 1, START] += points
    table.score[seat - 1] += points


class Whereabouts(NamedTuple):
    """Where the coloured and white cards are, and then what the table says about that."""

    deck: list  # from the top
    hands: list
    face_up: Counter  # in the display, in the discards or played
    known: list
    hidden: Counter
    maybe_in_deck: Counter
    hand_sizes: list
    discard_count: int
    hidden_symbols: Counter


def whereabouts(position):
    box, rules, table, secrets = position.box, *position.records
    seats = range(box.players)

    def counted(counts):
        counts = counts.tolist()
        return Counter({name: counts[card] for card, name in box.cards.items() if counts[card]})

    def plain(cards):
        return Counter(name for name in box.card_names(cards) if not name.startswith("special:"))

    face_up = counted(table.discards) + Counter(position.display())
    for seat in view_of(position, 0)["seats"]:
        face_up.update(card for card in seat["played"] if not card.startswith("special:"))
    symbols = {name: table.hidden_symbols >> 10 * n & 1023 for n, name in enumerate(SYMBOLS)}
    return Whereabouts(
        deck=[box.cards[card] for card in rules.card_at[secrets.deck[: table.deck_count]][::-1]],
        hands=[plain(secrets.hands[seat]) for seat in seats],
        face_up=face_up,
        known=[plain(table.known[seat]) for seat in seats],
        hidden=counted(table.hidden),
        maybe_in_deck=counted(table.maybe_in_deck),
        hand_sizes=table.hand_size[: box.players].tolist(),
        discard_count=table.discard_count,
        hidden_symbols=Counter(symbols),
    )
