"""Play or withdraw: what each move is expected to win, less the cards that it costs."""

from numpy import float32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import (
    EXTRAS,
    coloured_slots,
    group_of,
    group_size,
    longest_colour,
    symbols_in,
)
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import (
    MAX_MOVES,
    WITHDRAW,
    Moves,
    add_move,
    legal_extras,
    may_withdraw,
    play_of,
    prizes_in_hand,
    prizes_open_to,
    required_colour,
)
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COLOUR_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    MOGUL,
    NO_EXTRA,
    WHITE_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.rivals import Rivals, size_up
from tajsim.strategies.expert.sites import Sites, survey
from tajsim.strategies.expert.six import (
    LANES,
    Six,
    at,
    counted,
    flagged,
    larger,
    product_for_courtiers,
    read,
    smaller,
    total,
    write,
)
from tajsim.strategies.expert.worth import (
    by_kind,
    card_worth,
    end_share,
    next_tile_points,
    one_token_short,
    province_tile_worth,
    token_worth,
)


class Ratings(Record):
    worth: Array = array(float, MAX_MOVES)


class Outlook(Record):
    """What is the same for every move of one turn."""

    sites: Sites
    rivals: Rivals
    card: float
    staying: float  # the worth of any play, before its prizes and its cards
    last_out: float  # the cost of being left alone, and so drafting last
    prizes: Array = array(float32, LANES)  # each one's worth, as if it were not the first palace
    open: Array = array(float32, LANES)
    net: Array = array(float32, LANES)  # the share of each prize left after fighting for it
    keep: Array = array(float32, LANES)  # the cost of playing each symbol
    colour_cost: Array = array(float, COLOUR_COUNT)
    colour_symbols: Array = array(int, COLOUR_COUNT)
    extra_symbols: int
    white_cost: float


_new_outlook = on_stack(Outlook)


@kernel
def _prize_worth(outlook: Outlook, chances: Six, site_share: float) -> float:
    """Only the first palace scores for the province and takes the best city."""
    sites = outlook.sites
    no_courtier = product_for_courtiers(1 - chances)
    first = (1 - no_courtier) * (sites.first - sites.further)
    crown = no_courtier * at(chances, MOGUL) * (sites.crown - sites.further)
    return total(chances * read(outlook.prizes)) + site_share * (first + crown)


@kernel
def _price_cards(rules: Rules, table: Table, hand: Cards, w: Weights, outlook: Outlook) -> None:
    card, ending = outlook.card, w.keep_end * end_share(rules, table, w)
    elephant = w.keep_elephant + w.keep_for_tile * next_tile_points(rules, table)
    tokens = flagged(one_token_short(rules, table, table.seat)) * w.keep_for_token
    write(outlook.keep, (by_kind(0.0, w.keep_mogul, elephant) + tokens) * card)
    longest, tied = longest_colour(hand), 0
    for colour in range(COLOUR_COUNT):
        tied += group_size(hand, colour) == longest
    for colour in range(COLOUR_COUNT):
        size = group_size(hand, colour)
        cost = card * (1 + w.keep_long * size + w.keep_single * (size == 1))
        counts_at_end = (size == longest) & (tied == 1)
        outlook.colour_cost[colour] = cost + counts_at_end * ending * rules.end_colour_points
        outlook.colour_symbols[colour] = 0
    for word in range(EXTRAS):
        slots = hand.words[word]
        while slots:
            slot = 64 * word + bits.first(slots)
            slots = bits.without_first(slots)
            outlook.colour_symbols[group_of(slot)] += rules.symbols[slot]
    outlook.extra_symbols = symbols_in(rules, legal_extras(rules, table, hand), FIRST_WHITE)
    outlook.white_cost = card * (1 + w.keep_white) + ending * rules.end_white_points


@kernel
def _price_staying(rules: Rules, table: Table, w: Weights, outlook: Outlook) -> None:
    rivals, plays = outlook.rivals, table.plays[table.seat]
    whites = 0
    for position in range(table.display_count):
        whites += group_of(table.display[position]) == WHITE_GROUP
    # At the end a drafted card may still be a point, though it can no longer be played.
    card = max(outlook.card, 0.5)
    last_is_short = table.display_count < rules.cards_drafted * (rivals.count + 1)
    risk = (rivals.count == 1) * w.last_of_two + (rivals.count == 2) * w.last_of_three
    worth = -card * (last_is_short * risk + w.white_on_display * min(whites, 2))
    if plays == 0:
        worth += w.opening + w.opening_crowd * rivals.fresh
    else:
        worth += w.staying + w.staying_long * plays + w.stay_bonus
    outlook.staying = (rivals.count > 0) * worth
    outlook.last_out = (rivals.count > 0) * last_is_short * card * w.last_if_content


@kernel
def _look(rules: Rules, table: Table, hand: Cards, w: Weights, outlook: Outlook) -> None:
    outlook.card = card_worth(rules, table, w)
    survey(rules, table, w, outlook.card, outlook.sites)
    size_up(rules, table, w, outlook.rivals)
    _price_cards(rules, table, hand, w, outlook)
    _price_staying(rules, table, w, outlook)
    sites = outlook.sites
    tile = province_tile_worth(rules, table, w) + outlook.rivals.denial
    prizes = token_worth(rules, table, w) + by_kind(sites.further, sites.further, tile)
    write(outlook.prizes, prizes)
    write(outlook.open, flagged(prizes_open_to(rules, table, table.seat)))
    alone = prizes + by_kind(sites.first - sites.further, sites.crown - sites.further, 0.0)
    write(outlook.net, larger(1 - w.fight_cost * outlook.card / larger(alone, 0.01), 0))


@kernel
def _extra_cost(rules: Rules, table: Table, w: Weights, outlook: Outlook, extra: int) -> float:
    if extra < FIRST_SPECIAL:
        return outlook.white_cost + total(counted(rules.symbols[extra]) * read(outlook.keep))
    if extra == NO_EXTRA:
        return 0.0
    gain = w.play_points * rules.card_points[extra] + outlook.card * rules.card_draws[extra]
    is_spent = not rules.special_returns[extra - FIRST_SPECIAL]
    return w.keep_special * (gain == 0) + is_spent * outlook.white_cost - gain


@kernel
def _play_worth(
    table: Table, hand: Cards, w: Weights, outlook: Outlook, shown: int, reserve: Six, depth: int
) -> float:
    """What is expected to be won with `shown` on the table, and `depth` cards left to follow."""
    rivals, mine = outlook.rivals, counted(shown)
    holds = mine > 0
    behind = mine < 0
    worth, all_leave = 0.0, 1.0
    for number in range(rivals.count):
        rival = rivals.each[number]
        leads = ahead_in(rival.shown, shown) & rival.leads
        stays = rival.stays[min(bits.count(leads), 2), leads >> ELEPHANT]
        lead, adds_one, adds_two = (
            mine - read(rival.played),
            read(rival.adds_one),
            read(rival.adds_two),
        )
        levels = (lead < 0.5) * (1 + adds_one * w.tie_holds)
        levels += (lead > 0.5) * (lead < 1.5) * adds_one
        levels += (lead > 1.5) * adds_two * (1 + (lead > 2.5) * (w.triple - 1))
        holds *= (lead > -0.5) * smaller(larger(1 - levels * stays, 0), 1)
        behind = larger(behind, lead < -0.5)
        was_leading = ahead_in(rival.shown, table.shown[table.seat]) & rival.leads
        worth += total(flagged(was_leading & ~leads) * read(rival.spoiling))
        all_leave *= 1 - stays

    edge = mine + reserve - read(rivals.force)
    fight = by_kind(w.fight_symbol, w.fight_symbol, w.fight_elephant) + w.fight_depth * depth
    fight = smaller(larger(fight + edge * w.fight_edge, 0), w.fight_most)
    fight *= (1 + behind * (w.fight_behind - 1)) * (1 + (mine < 0.5) * (w.fight_untouched - 1))
    able = (depth > 0) * (1.0 if rivals.count else w.fight_alone)
    chances = holds + (1 - holds) * fight * (reserve > 0) * read(outlook.net) * able
    site_share = 1 - (1 - w.site_kept) * rivals.count
    worth += _prize_worth(outlook, chances * read(outlook.open), site_share)
    return worth + outlook.staying - outlook.last_out * all_leave


@subroutine
def rate_turns(
    rules: Rules, table: Table, hand: Cards, w: Weights, found: Moves, ratings: Ratings
) -> None:
    """List the legal moves, each with its worth."""
    seat, extras = table.seat, legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    found.count = 0
    if may_withdraw(rules, table, hand):
        ratings.worth[0] = 0.0
        add_move(found, WITHDRAW)
    colour = table.colour[seat] + 0
    for courtier in range(4):
        extra = FIRST_SPECIAL + courtier
        frees = (extras >> (extra - FIRST_WHITE)) & rules.frees_colour[extra] != 0
        colour = bits.either(frees, ANY_COLOUR, colour)
    if coloured_slots(hand, 0, colour) | coloured_slots(hand, 1, colour) == 0:
        return

    outlook = _new_outlook()
    _look(rules, table, hand, w, outlook)
    if found.count:
        now = _prize_worth(outlook, flagged(prizes_in_hand(rules, table, seat)), 1.0)
        passing = w.pass_card * outlook.card * rules.pass_cards + w.pass_bonus
        ratings.worth[0] = now + (table.plays[seat] == 0) * passing

    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        extras = bits.without_first(extras)
        extra_cost = _extra_cost(rules, table, w, outlook, extra)
        spare = counted(outlook.extra_symbols - rules.symbols[extra]) * w.fight_extras
        required = required_colour(rules, table, extra)
        for word in range(EXTRAS):
            cards = coloured_slots(hand, word, required) & rules.faces.words[word]
            while cards:
                card = 64 * word + bits.first(cards)
                cards = bits.without_first(cards)
                group, symbols = group_of(card), rules.symbols[card]
                bound = bits.either(table.colour[seat] == ANY_COLOUR, group, table.colour[seat])
                used = bits.either(bound == group, symbols, 0)
                reserve = counted(outlook.colour_symbols[bound] - used) + spare
                depth = group_size(hand, bound) - (bound == group)
                shown = table.shown[seat] + symbols + rules.symbols[extra]
                cost = outlook.colour_cost[group] + total(counted(symbols) * read(outlook.keep))
                worth = _play_worth(table, hand, w, outlook, shown, reserve, depth)
                ratings.worth[found.count] = worth - cost - extra_cost
                add_move(found, play_of(card, extra))
