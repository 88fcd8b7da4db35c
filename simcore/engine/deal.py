"""Setting up a game."""

from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.deck import pull_from_deck, room_for, shuffle, swap_in_deck, take_hidden
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.pointers import clear_record
from tajsim.simcore.engine.scoring import award
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    COURTIER_COUNT,
    MAX_DECK,
    NOBODY,
    POINTS_TILE,
    START,
    Rules,
    Secrets,
    Stream,
    Table,
)


@subroutine
def clear_table(rules: Rules, table: Table, secrets: Secrets) -> None:
    clear_record(table)
    clear_record(secrets)
    table.phase = BETWEEN_VISITS
    table.visit = -1
    for courtier in range(COURTIER_COUNT):
        table.holder[courtier] = NOBODY
    for seat in range(rules.players):
        award(table, seat, START, rules.starting_points[seat])
    for slot in range(MAX_DECK):
        secrets.deck[slot] = rules.deck[slot]
        table.hidden[slot] = table.maybe_in_deck[slot] = rules.copies[slot]
    table.deck_count = rules.deck_size
    table.hidden_symbols = rules.deck_symbols


@kernel
def lay_province_tiles(rules: Rules, table: Table, stream: Stream) -> None:
    """The last tile goes on the capital's province, the others at random."""
    last = rules.province_count - 1
    for visit in range(rules.province_count):
        other = visit
        if not rules.order_pinned and visit < last:
            other = below(stream, visit + 1)
        table.order[visit] = table.order[other]
        table.order[other] = rules.order[visit]
    # A shorter game ends in the capital too.
    table.order[last] = table.order[rules.visits - 1]
    table.order[rules.visits - 1] = rules.order[last]


@kernel
def lay_bonus_tiles(rules: Rules, table: Table, stream: Stream) -> None:
    """The Taj Mahal goes on the capital, the bonus tiles at random on the other fortresses."""
    table.tiles[rules.capital] = POINTS_TILE + rules.taj_mahal_points
    for tile in range(rules.fortress_count):
        other = rules.fortresses[tile if rules.tiles_pinned else below(stream, tile + 1)]
        table.tiles[rules.fortresses[tile]] = table.tiles[other]
        table.tiles[other] = rules.bonus_tiles[tile]


@kernel
def _pick_next(secrets: Secrets, left: int, stream: Stream) -> int:
    swap_in_deck(secrets, left - 1, below(stream, left))
    return secrets.deck[left - 1]


@subroutine
def deal_hands(
    rules: Rules, table: Table, secrets: Secrets, stream: Stream, spare: Secrets
) -> None:
    """Deal from `stream`, and shuffle the rest from the stream of later draws."""
    for _ in range(room_for(rules, table, 0, rules.starting_hand)):
        for seat in range(rules.players):
            slot = _pick_next(secrets, table.deck_count, stream)
            table.deck_count -= 1
            take_hidden(rules, table, secrets, seat, rules.card_at[slot])
    for position in range(MAX_DECK):
        spare.deck[position] = secrets.deck[position]
    shuffle(secrets, table.deck_count, secrets.shuffles)

    # Extra cards are picked from the unshuffled rest, then pulled from the shuffled deck. So they
    # depend on `stream` alone, and a handicap leaves the rest of the deal as it was.
    for seat in range(rules.players):
        for _ in range(room_for(rules, table, seat, rules.extra_cards[seat])):
            slot = _pick_next(spare, table.deck_count, stream)
            position = 0
            while secrets.deck[position] != slot:
                position += 1
            card = pull_from_deck(rules, table, secrets, position)
            take_hidden(rules, table, secrets, seat, card)
