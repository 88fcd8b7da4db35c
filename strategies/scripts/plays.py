"""The plays that a script's actions choose on a turn."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import (
    EXTRAS,
    group_of,
    group_size,
    slots_in_group,
    symbols_in,
)
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    legal_extras,
    most_shown_by_rivals,
    play_of,
    playable_slots,
    prizes_in_hand,
    prizes_open_to,
)
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COURTIER_COUNT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    NO_EXTRA,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in, count_of
from tajsim.simcore.facts.reach import most_in_colour
from tajsim.simcore.facts.standing import wins_special
from tajsim.strategies.scripts.program import WINS_SPECIAL

UNDECIDED = -2
_HOPELESS = 2**20
# What ranks plays that come equally close. A special card comes back, so it costs little.
_WHITE_CARD, _PRIZE, _POINT, _SPECIAL_CARD, _SYMBOL_KEPT = 512, 128, 64, 32, 4


@subroutine
def _shortfall(
    rules: Rules, table: Table, hand: Cards, card: int, extra: int, wanted: int, room: int
) -> int:
    """How many symbols this play leaves me short of a lead that `room` more cards can reach."""
    added, shortest = rules.symbols[card] + rules.symbols[extra], _HOPELESS
    shown, rivals = table.shown[table.seat] + added, most_shown_by_rivals(table, table.seat)
    colour = table.colour[table.seat] + 0
    colour = group_of(card) if colour == ANY_COLOUR else colour
    slots = slots_in_group(hand, colour) & ~((colour == group_of(card)) << (card & 31))
    extras = legal_extras(rules, table, hand) & ~(1 << (extra - FIRST_WHITE))
    helped = ahead_in(added, 0) & wanted
    while helped:
        symbol = bits.first(helped)
        helped = bits.without_first(helped)
        short = count_of(rivals, symbol) - count_of(shown, symbol) + 1
        if short <= most_in_colour(rules, colour, slots, extras, symbol, room):
            shortest = min(shortest, short)
    return shortest


@kernel
def _depth(rules: Rules, hand: Cards, colour: int, wanted: int) -> int:
    """How well a colour would carry on the fight."""
    symbols, most = symbols_in(rules, slots_in_group(hand, colour), 32 * colour), 0
    while wanted:
        most = max(most, count_of(symbols, bits.first(wanted)))
        wanted = bits.without_first(wanted)
    return _SYMBOL_KEPT * most + group_size(hand, colour)


@subroutine
def cheapest_play(
    rules: Rules, table: Table, hand: Cards, extras: int, wanted: int, room: int
) -> int:
    """The best play of at most `room` cards, with one of `extras`, for any prize that is wanted."""
    shown, rivals = table.shown[table.seat], most_shown_by_rivals(table, table.seat)
    prizes = prizes_open_to(rules, table, table.seat)
    best, best_merit, least_short = UNDECIDED, -_HOPELESS, _HOPELESS - 1
    extras &= legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        extras = bits.without_first(extras)
        left = room - 1 - (extra != NO_EXTRA)
        if left < 0:
            continue
        cost = _WHITE_CARD if extra < FIRST_SPECIAL else _SPECIAL_CARD * (extra != NO_EXTRA)
        for word in range(EXTRAS):
            cards = playable_slots(rules, table, hand, extra, word) & rules.faces.words[word]
            while cards:
                card = 64 * word + bits.first(cards)
                cards = bits.without_first(cards)
                added = rules.symbols[card] + rules.symbols[extra]
                led, short = ahead_in(shown + added, rivals) & prizes, 0
                if wanted and not led & wanted:
                    if least_short == 0 or not ahead_in(added, 0) & wanted:
                        continue
                    short = _shortfall(rules, table, hand, card, extra, wanted, left)
                if short > least_short:
                    continue
                merit = _PRIZE * bits.count(led) + _POINT * rules.card_points[extra] - cost
                merit += _depth(rules, hand, group_of(card), wanted)
                if short < least_short or merit > best_merit:
                    best, best_merit, least_short = play_of(card, extra), merit, short
    return best


@kernel
def fight(rules: Rules, table: Table, hand: Cards, targets: int, room: int) -> int:
    if targets & WINS_SPECIAL:
        for courtier in range(COURTIER_COUNT):
            targets |= wins_special(rules, table, courtier) << courtier
    wanted = targets & prizes_open_to(rules, table, table.seat)
    wanted &= ~prizes_in_hand(rules, table, table.seat)
    return cheapest_play(rules, table, hand, -1, wanted, room) if wanted else UNDECIDED
