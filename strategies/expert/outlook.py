"""What is the same for every move of one turn: the prizes' worth, and the cards' cost."""

from numpy import float32, int32

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import (
    copies_held,
    group_of,
    group_size,
    longest_colour,
    symbols_in,
)
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.legal import legal_extras, prizes_open_to
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COLOUR_COUNT,
    FIRST_WHITE,
    WHITE_GROUP,
    Cards,
    Rules,
    Table,
)
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.notes import Notes
from tajsim.strategies.expert.rivals import Rivals, size_up
from tajsim.strategies.expert.sites import Sites, price_sites
from tajsim.strategies.expert.six import LANES, counted, flagged, larger, read, total, write
from tajsim.strategies.expert.worth import best_rival_score, by_kind, card_worth


class Options(Record):
    """The coloured cards that could be played, in order of colour, and what could follow each."""

    count: int
    own_start: int  # those of the colour that the seat has to follow
    own_stop: int
    cards: Array = array(int32, FIRST_WHITE + LANES)
    symbols: Array = array(int, FIRST_WHITE + LANES)
    reserve: Array = array(int, FIRST_WHITE + LANES)  # the symbols on the cards that could follow
    depth: Array = array(int, FIRST_WHITE + LANES)  # how many those are
    cost: Array = array(float, FIRST_WHITE + LANES)


class Outlook(Record):
    sites: Sites
    rivals: Rivals
    card: float
    staying: float  # the worth of any play, before its prizes and its cards
    last_out: float  # the cost of being left alone, and so drafting last
    able: float  # the share of later plays that counts
    extra_symbols: int
    prizes: Array = array(float32, LANES)  # each one's worth, as if it were not the first palace
    open: Array = array(float32, LANES)
    net: Array = array(float32, LANES)  # the share of each prize left after fighting for it
    keep: Array = array(float32, LANES)  # the cost of playing each symbol
    colour_symbols: Array = array(int, COLOUR_COUNT)
    options: Options


@kernel
def room_after_draft(rules: Rules, table: Table) -> int:
    return rules.hand_limit - table.hand_size[table.seat] - rules.cards_drafted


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
    later_play = w.staying + w.staying_long * plays + w.staying_late * table.visit + w.stay_bonus
    opening = w.opening + w.opening_crowd * rivals.fresh + w.opening_late * table.visit
    worth += bits.either(plays == 0, opening, later_play)
    outlook.staying = (rivals.count > 0) * worth
    outlook.last_out = (rivals.count > 0) * last_is_short * card * w.last_if_content


@kernel
def look(rules: Rules, table: Table, w: Weights, notes: Notes, outlook: Outlook) -> None:
    sites, rivals = outlook.sites, outlook.rivals
    outlook.card = card_worth(rules, table, w)
    if rules.hand_limit:
        # A card is cheap when the hand is about to be full. Otherwise it would hoard for ever.
        outlook.card *= min(max(0.3 + 0.1 * room_after_draft(rules, table), 0.1), 1.0)
    price_sites(rules, table, w, notes.cities, sites)
    size_up(rules, table, w, notes, best_rival_score(rules, table), rivals)
    _price_staying(rules, table, w, outlook)
    outlook.able = bits.either(rivals.count > 0, 1.0, w.fight_alone)
    prizes = read(notes.prizes) + flagged(rivals.contested) * read(notes.contest)
    prizes += by_kind(sites.further, sites.further, rivals.denial)
    write(outlook.prizes, prizes)
    write(outlook.open, flagged(prizes_open_to(rules, table, table.seat)))
    alone = prizes + by_kind(sites.first - sites.further, sites.crown - sites.further, 0.0)
    write(outlook.net, larger(1 - w.fight_cost * outlook.card / larger(alone, 0.01), 0))
    write(outlook.keep, read(notes.keep) * outlook.card)


@kernel
def list_options(
    rules: Rules,
    table: Table,
    hand: Cards,
    w: Weights,
    notes: Notes,
    low: int,
    high: int,
    outlook: Outlook,
) -> None:
    """Price each face among these coloured slots."""
    outlook.extra_symbols = symbols_in(rules, legal_extras(rules, table, hand), FIRST_WHITE)
    longest, tied = longest_colour(hand), 0
    for colour in range(COLOUR_COUNT):
        tied += group_size(hand, colour) == longest
        outlook.colour_symbols[colour] = 0
    ending = (tied == 1) * notes.ending * rules.end_colour_points
    options, mine = outlook.options, table.colour[table.seat]
    low, high = low & rules.faces.words[0], high & rules.faces.words[1]
    options.count = bits.count(low) + bits.count(high)
    options.own_start = options.own_stop = 0
    for number in range(options.count):
        card = bits.first_of_pair(low, high)
        low, high = bits.pair_without_first(low, high)
        group, symbols = group_of(card), rules.symbols[card]
        outlook.colour_symbols[group] += symbols * copies_held(rules, hand, card)
        options.own_start += group < mine
        options.own_stop += group <= mine
        options.cards[number], options.symbols[number] = card, symbols
        size = group_size(hand, group)
        options.cost[number] = (
            outlook.card * (1 + w.keep_long * size + w.keep_single * (size == 1))
            + total(counted(symbols) * read(outlook.keep))
            + ending * (size == longest)
        )
    for number in range(options.count):
        group = group_of(options.cards[number])
        bound = bits.either(mine == ANY_COLOUR, group, mine)
        played = bits.either(bound == group, options.symbols[number], 0)
        options.reserve[number] = outlook.colour_symbols[bound] - played
        options.depth[number] = group_size(hand, bound) - (bound == group)
