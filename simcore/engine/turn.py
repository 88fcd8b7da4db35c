"""What a player does on a turn: play, or withdraw in five steps."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import add_card, group_of, remove_card
from tajsim.simcore.engine.deck import discard_played, draw, lay_down, room_for, take_openly
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.legal import prize_to_build, prizes_in_hand
from tajsim.simcore.engine.scoring import award, connections, gain_goods, good_on, shows_good
from tajsim.simcore.engine.state import (
    BONUS,
    BUILD,
    CARD_TILE,
    CONNECTIONS,
    COURTIER_COUNT,
    DRAFT,
    ELEPHANT,
    FIRST_SPECIAL,
    GOOD_COUNT,
    MOGUL,
    NO_EXTRA,
    NO_TILE,
    NOBODY,
    PALACE_PRIZES,
    PALACES,
    POINTS_TILE,
    SPECIAL,
    Rules,
    Secrets,
    Table,
)


@kernel
def take_special(rules: Rules, table: Table, secrets: Secrets, seat: int, courtier: int) -> None:
    add_card(rules, secrets.hands[seat], FIRST_SPECIAL + courtier)
    add_card(rules, table.known[seat], FIRST_SPECIAL + courtier)


@kernel
def lose_special(rules: Rules, table: Table, secrets: Secrets, seat: int, courtier: int) -> None:
    remove_card(rules, secrets.hands[seat], FIRST_SPECIAL + courtier)
    remove_card(rules, table.known[seat], FIRST_SPECIAL + courtier)


@kernel
def play(rules: Rules, table: Table, secrets: Secrets, card: int, extra: int) -> None:
    """Play a coloured card, and with it at most one white or special card."""
    seat = table.seat
    table.plays[seat] += 1
    table.shown[seat] += rules.symbols[card] + rules.symbols[extra]
    keeps_colour = rules.frees_colour[extra] != 0
    table.colour[seat] = bits.either(keeps_colour, table.colour[seat], group_of(card))
    lay_down(rules, table, secrets, seat, card)
    lay_down(rules, table, secrets, seat, extra)
    is_special = (extra >= FIRST_SPECIAL) & (extra != NO_EXTRA)
    table.specials_played[seat] |= is_special << (extra % COURTIER_COUNT)
    award(table, seat, SPECIAL, rules.card_points[extra])
    if rules.card_draws[extra]:
        draw(rules, table, secrets, seat, rules.card_draws[extra])


@kernel
def symbols_played(rules: Rules, table: Table, seat: int) -> int:
    """In this visit. Unlike `table.shown`, they outlast a withdrawal."""
    symbols, specials = 0, table.specials_played[seat] + 0
    for position in range(table.played_count[seat]):
        symbols += rules.symbols[table.played[seat, position]]
    while specials:
        symbols += rules.symbols[FIRST_SPECIAL + bits.first(specials)]
        specials = bits.without_first(specials)
    return symbols


@kernel
def colours_of(table: Table, seat: int) -> int:
    """The set of colours that a seat has had in this visit."""
    return table.earlier_colours[seat] | (1 << table.colour[seat] + 1) >> 1


@kernel
def claim_prizes(rules: Rules, table: Table) -> None:
    """Step 1 of withdrawing. A courtier's token is taken at once, palace or none."""
    seat = table.seat
    won = prizes_in_hand(rules, table, seat)
    table.won[seat] = won
    table.open_prizes &= ~won
    for courtier in range(COURTIER_COUNT):
        table.tokens[seat, courtier] += won >> courtier & 1
    table.shown[seat] = 0
    table.staying &= ~(1 << seat)
    table.withdrawn_count += 1
    table.place[seat] = table.withdrawn_count
    table.to_build = won & PALACE_PRIZES
    table.phase = BUILD


@kernel
def palace_is_due(rules: Rules, table: Table) -> bool:
    if rules.palace_limit and table.palace_count[table.seat] >= rules.palace_limit:
        return False
    return table.to_build != 0


@kernel
def build(rules: Rules, table: Table, secrets: Secrets, city: int) -> None:
    """Step 2, for one palace. The crown's takes no bonus tile and leaves its city open."""
    seat, prize = table.seat, prize_to_build(rules, table)
    table.to_build &= ~(1 << prize)
    table.palaces[seat] |= 1 << city
    table.palace_count[seat] += 1
    table.occupied |= bits.either(prize == MOGUL, 0, 1 << city)
    tile = bits.either(prize == MOGUL, NO_TILE, table.tiles[city])
    # No processor can predict the tile, so every kind is scored, the others for nothing.
    table.tiles[city] -= tile
    award(table, seat, BONUS, max(tile - POINTS_TILE, 0))
    gain_goods(table, seat, good_on(tile), int(shows_good(tile)))
    if tile == CARD_TILE:
        draw(rules, table, secrets, seat, 1)


@kernel
def score_withdrawal(rules: Rules, table: Table) -> None:
    """Steps 3 and 4: connections for a player who built, goods for the elephant."""
    seat = table.seat
    if table.palaces[seat] & rules.cities_of[table.province]:
        award(table, seat, PALACES, rules.palace_points)
        reached = connections(rules, table, table.palaces[seat])
        award(table, seat, CONNECTIONS, rules.connection_points * reached)
    if table.won[seat] >> ELEPHANT:
        for good in range(GOOD_COUNT):
            gain_goods(table, seat, good, rules.tile_goods[table.visit, good])


@kernel
def alter_draft(rules: Rules, table: Table, secrets: Secrets) -> None:
    """A hand limit shortens the draft, and a blind one is drawn from the deck at once."""
    table.to_draft = room_for(rules, table, table.seat, table.to_draft)
    blind = room_for(rules, table, table.seat, min(rules.cards_drafted, table.blind_cards))
    table.blind_cards -= blind
    draw(rules, table, secrets, table.seat, blind)


@kernel
def clear_cards(rules: Rules, table: Table, secrets: Secrets, taken_back: int) -> None:
    """Step 5, up to the draft. A house rule may have taken back the last of the played cards."""
    seat = table.seat
    discard_played(table, seat, table.played_count[seat] - taken_back)
    specials = table.specials_played[seat] + 0
    while specials:
        courtier = bits.first(specials)
        specials = bits.without_first(specials)
        if rules.special_returns[courtier]:
            take_special(rules, table, secrets, seat, courtier)
        else:
            table.holder[courtier] = NOBODY
    if table.plays[seat] == 0:
        draw(rules, table, secrets, seat, rules.pass_cards)
    table.to_build = 0
    table.to_draft = min(rules.cards_drafted, table.display_count)
    table.phase = DRAFT


@kernel
def draft(rules: Rules, table: Table, secrets: Secrets, position: int) -> None:
    take_openly(rules, table, secrets, table.seat, table.display[position])
    table.display_count -= 1
    table.display[position] = table.display[table.display_count]
    table.to_draft -= 1
