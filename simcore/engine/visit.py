"""How a visit opens and closes."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import holds
from tajsim.simcore.engine.deck import (
    discard,
    pull_from_deck,
    room_for,
    take_openly,
    top_card,
    turn_up,
)
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.log import FIRST_GIFT, GIFT_GIVEN, HANDED_IN, note, note_card, stack_deck
from tajsim.simcore.engine.order import fix_order
from tajsim.simcore.engine.scoring import award, gain_goods
from tajsim.simcore.engine.state import (
    ALL_PRIZES,
    ANY_COLOUR,
    BETWEEN_VISITS,
    COURTIER_COUNT,
    GIFT_CARD,
    GIFT_GOOD,
    GIFT_SPECIAL,
    GIFT_TOKEN,
    NO_CARD,
    NOBODY,
    START,
    TURN,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.engine.turn import lose_special, take_special
from tajsim.simcore.words import MAX_SEATS


@subroutine
def win_special(rules: Rules, table: Table, secrets: Secrets, seat: int, courtier: int) -> None:
    """Take a special card from beside the board, or from whoever holds it."""
    if table.holder[courtier] != NOBODY:
        lose_special(rules, table, secrets, table.holder[courtier], courtier)
    table.holder[courtier] = seat
    take_special(rules, table, secrets, seat, courtier)


@kernel
def _give_card(rules: Rules, table: Table, secrets: Secrets, number: int) -> None:
    gift = rules.gifts[number]
    if not room_for(rules, table, gift.seat, 1):
        return
    if rules.log:
        stack_deck(rules, table, secrets, 0, FIRST_GIFT - number)
    for position in range(table.deck_count):
        if holds(gift.faces, rules.card_at[secrets.deck[position]]):
            card = pull_from_deck(rules, table, secrets, position)
            turn_up(rules, table, card)
            take_openly(rules, table, secrets, gift.seat, card)
            note_card(rules, card)
            return


@subroutine
def give_gifts(rules: Rules, table: Table, secrets: Secrets) -> None:
    for number in range(rules.gift_count):
        gift = rules.gifts[number]
        if gift.visit != table.visit:
            continue
        if gift.kind == GIFT_SPECIAL:
            win_special(rules, table, secrets, gift.seat, gift.value)
        elif gift.kind == GIFT_CARD:
            _give_card(rules, table, secrets, number)
        elif gift.kind == GIFT_GOOD:
            gain_goods(table, gift.seat, gift.value, 1)
        elif gift.kind == GIFT_TOKEN:
            table.tokens[gift.seat, gift.value] += 1
        else:
            award(table, gift.seat, START, gift.value)
        note(rules, table, secrets, GIFT_GIVEN, gift.seat, number)


@kernel
def open_visit(rules: Rules, table: Table, secrets: Secrets) -> None:
    table.visit += 1
    table.province = table.order[table.visit]
    table.open_prizes = ALL_PRIZES
    table.staying = (1 << rules.players) - 1
    table.withdrawn_count = 0
    for seat in range(MAX_SEATS):
        table.colour[seat] = ANY_COLOUR
        table.plays[seat] = table.played_count[seat] = 0
        table.specials_played[seat] = table.won[seat] = table.place[seat] = 0
        table.earlier_colours[seat] = 0
    if rules.gift_count:
        give_gifts(rules, table, secrets)
    fix_order(rules, table)
    table.blind_cards = rules.blind_draft * rules.display_size
    for _ in range(rules.display_size - table.blind_cards):
        card = top_card(rules, table, secrets)
        if card == NO_CARD:
            break
        turn_up(rules, table, card)
        table.display[table.display_count] = card
        table.display_count += 1
    table.phase = TURN


@kernel
def _buyers(rules: Rules, table: Table, courtier: int) -> int:
    """The seats that hand in this courtier's tokens, as a set of pairs of seat and courtier."""
    price, buyers = rules.special_tokens[courtier], 0
    exempt = NOBODY if rules.holder_hands_in else table.holder[courtier]
    for seat in range(MAX_SEATS):
        buys = (table.tokens[seat, courtier] >= price) & (seat != exempt)
        buyers |= buys << (COURTIER_COUNT * seat + courtier)
    return buyers


@subroutine
def _buy_specials(rules: Rules, table: Table, secrets: Secrets) -> None:
    """Where several players can buy one card, they do so in order of seat."""
    for_sale = buyers = 0
    for courtier in range(COURTIER_COUNT):
        price, most = rules.special_tokens[courtier], 0  # or more, which does no harm
        for seat in range(MAX_SEATS):
            most |= table.tokens[seat, courtier]
        for_sale |= ((price > 0) & (price <= most)) << courtier
    while for_sale:
        buyers |= _buyers(rules, table, bits.first(for_sale))
        for_sale = bits.without_first(for_sale)
    while buyers:
        seat, courtier = bits.first(buyers) >> 2, bits.first(buyers) & 3
        buyers = bits.without_first(buyers)
        while table.tokens[seat, courtier] >= rules.special_tokens[courtier]:
            table.tokens[seat, courtier] -= rules.special_tokens[courtier]
            win_special(rules, table, secrets, seat, courtier)
            note(rules, table, secrets, HANDED_IN, seat, courtier)
            if not (rules.holder_hands_in or rules.buyer_hands_in_all):
                break


@kernel
def close_visit(rules: Rules, table: Table, secrets: Secrets) -> None:
    """Prizes lapse, tokens buy special cards, and what is left of the display is discarded."""
    table.open_prizes = 0
    _buy_specials(rules, table, secrets)
    for position in range(table.display_count):
        discard(table, table.display[position])
    table.display_count = 0
    table.phase = BETWEEN_VISITS
