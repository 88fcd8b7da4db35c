"""The records that hold a game. Seats, visits, provinces and cities count from 0 here.

A strategy is handed `Rules`, `Table`, its own hand and its own `Mind`. It never gets `Secrets`.
"""

from typing import Annotated

from numpy import int8, int16, int32

from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.simcore.words import (
    MAX_CITIES,
    MAX_COUNTERS,
    MAX_DEALT,
    MAX_DISPLAY,
    MAX_GIFTS,
    MAX_GROUP_CARDS,
    MAX_HOUSE_RULES,
    MAX_PROVINCES,
    MAX_SEATS,
)

# Rises whenever the same seed and arm could give another game.
RULES_VERSION = 2

# Phases. The first four are the decisions. Only a house rule offers a choice.
TURN, BUILD, DRAFT, CHOOSE, BETWEEN_VISITS, GAME_OVER = range(6)

# These follow the orders in `words`.
VIZIER, GENERAL, MONK, PRINCESS, MOGUL, ELEPHANT = range(6)
GOODS, PALACES, CONNECTIONS, BONUS, SPECIAL, HAND, START, HOUSE = range(8)
ROTATE, TRAILING, LEADING = range(3)
CLOCKWISE = ROTATE
GAME_STARTS, VISIT_OPENS, ON_PLAY, ON_BUILD, ON_WITHDRAW, ON_DRAFT, VISIT_ENDS, GAME_ENDS = range(8)
COURTIER_COUNT, SYMBOL_COUNT, COLOUR_COUNT, GOOD_COUNT, SOURCE_COUNT = 4, 6, 4, 4, 8
COURTIER_PRIZES, PALACE_PRIZES, ALL_PRIZES = 0b1111, 0b11111, 0b111111

# A card's number is 32 times its group plus a slot. See `cards`.
WHITE_GROUP, SPECIAL_GROUP = 4, 5
FIRST_WHITE = WHITE_GROUP * MAX_GROUP_CARDS
FIRST_SPECIAL = SPECIAL_GROUP * MAX_GROUP_CARDS
NO_EXTRA = FIRST_SPECIAL + COURTIER_COUNT
CARD_SLOTS = NO_EXTRA + 1
MAX_DECK = FIRST_SPECIAL

# A bonus tile is one of these, plus the good's number or the points.
NO_TILE, CARD_TILE, GOOD_TILE, POINTS_TILE = 0, 1, 2, 2 + GOOD_COUNT
GIFT_SPECIAL, GIFT_CARD, GIFT_GOOD, GIFT_TOKEN, GIFT_POINTS = range(5)

NOBODY = NO_CARD = ANY_COLOUR = -1
THE_TABLE = MAX_SEATS  # the row of the counters that are no seat's
WHOLE_WIN = 60  # any tie of up to five splits it evenly

MAX_WEIGHTS, MAX_PARAMETERS, MAX_SCRIPT_RULES = 192, 256, 128
MEMORY_CELLS = NOTE_CELLS = 128


Short = Annotated[int, int16]


class Cards(Record):
    words: Array = array(int, 3)
    face_down: Array = array(int8, MAX_COUNTERS)  # in a hand, the counters dealt in secret


class Stream(Record):
    state: int


class Gift(Record):
    seat: int
    visit: int
    kind: int
    value: int
    faces: Cards


class Counter(Record):
    of_table: int
    secret: int
    start: int
    deal_count: int
    deal: Array = array(int8, MAX_DEALT)


class Rules(Record):
    """An edition for one number of players, with any pinned setup. Constant during a game.

    Each key of the edition's `rules` arrives in the field of its name. See `box`.
    """

    players: int
    visits: int  # those that are played, which may be fewer than `province_count`
    starting_hand: int
    cards_drafted: int
    display_shortfall: int
    display_size: int  # in a blind draft, how many cards are drawn in its place
    pass_cards: int
    palace_points: int
    connection_points: int
    taj_mahal_points: int
    end_white_points: int
    end_special_points: int
    end_colour_points: int
    end_tied_colours: int
    start_player: int
    start_player_step: int
    palace_limit: int
    crown_first: int
    holder_hands_in: int
    buyer_hands_in_all: int
    house_rules_in_turn: int
    house_points_as_start: int
    remember_drafts: int
    hand_limit: int  # 0 for none
    blind_draft: int
    turn_order: int
    altered_turns: int  # any of those three: the usual game asks only this
    in_stages: int  # there are house rules or a log. See `stages`.
    tie_break: Array = array(int, MAX_SEATS)  # higher wins a tie; 0 if not listed
    starting_points: Array = array(int, MAX_SEATS)
    extra_cards: Array = array(int, MAX_SEATS)

    allowed_prizes: Array = array(int, MAX_SEATS)
    allowed_extras: Array = array(int, MAX_SEATS)
    may_pass: Array = array(int, MAX_SEATS)  # at any time; 0 for all if `restricts_turns`
    pass_bans: int  # the set of seats
    gift_count: int
    gifts: Array = array(Gift, MAX_GIFTS)

    house_requests: int  # the set of those that the interpreter has rules for. See `house`.
    restricts_turns: int  # house rules forbid or allow some plays, or forbid withdrawing
    house_interpreter: int  # addresses, which mean nothing in another process
    house_program: int
    log: int
    counter_count: int

    deck_size: int
    deck: Array = array(int16, MAX_DECK)  # every slot in use, bar the special cards'
    deck_symbols: int
    faces: Cards  # the first slot of each face
    card_at: Array = array(int16, CARD_SLOTS)
    slots_of: Array = array(int, CARD_SLOTS)
    copies: Array = array(int8, CARD_SLOTS)
    symbols: Array = array(int, CARD_SLOTS)
    card_points: Array = array(int16, CARD_SLOTS)
    card_draws: Array = array(int8, CARD_SLOTS)
    frees_colour: Array = array(int8, CARD_SLOTS)
    special_tokens: Array = array(int, COURTIER_COUNT)  # 0 if the courtier has no card
    special_returns: Array = array(int, COURTIER_COUNT)

    capital: int
    province_count: int
    cities_of: Array = array(int, MAX_PROVINCES)
    province_of: Array = array(int8, MAX_CITIES)
    roads: Array = array(int, MAX_CITIES)
    neighbours: Array = array(int, MAX_PROVINCES)
    tile_goods: Array = array(int8, MAX_PROVINCES, GOOD_COUNT)  # by visit
    goods_to_come: Array = array(int8, MAX_PROVINCES, GOOD_COUNT)  # on the tiles after each
    order: Array = array(int8, MAX_PROVINCES)  # the capital's province is last
    order_pinned: int
    fortress_count: int  # without the capital
    fortresses: Array = array(int8, MAX_CITIES)
    bonus_tiles: Array = array(int16, MAX_CITIES)  # one for each of `fortresses`
    tiles_pinned: int
    counters: Array = array(Counter, MAX_COUNTERS)


class Table(Record):
    """Everything that is public."""

    phase: int
    seat: int  # who decides now
    visit: int
    province: int
    starter: int
    next_starter: int  # from 1: the seat that a house rule made the starter of the visit below
    next_starter_visit: int
    turns: Array = array(int8, MAX_SEATS)  # the seats in order, unless that is clockwise
    order: Array = array(int8, MAX_PROVINCES)  # by visit; then the provinces that are not visited
    tiles: Array = array(int16, MAX_CITIES)  # those still on the board

    score: Array = array(int, MAX_SEATS)
    points: Array = array(int32, MAX_SEATS, SOURCE_COUNT)
    win: Array = array(int8, MAX_SEATS)
    goods: Array = array(int16, MAX_SEATS, GOOD_COUNT)
    tokens: Array = array(int8, MAX_SEATS, COURTIER_COUNT)
    holder: Array = array(int8, COURTIER_COUNT)  # of each special card
    palaces: Array = array(int, MAX_SEATS)
    palace_count: Array = array(int, MAX_SEATS)
    occupied: int  # cities with a palace other than the crown's

    open_prizes: int
    staying: int
    withdrawn_count: int
    to_build: int
    to_draft: int
    colour: Array = array(int8, MAX_SEATS)
    shown: Array = array(int, MAX_SEATS)  # symbols played; 0 once withdrawn
    won: Array = array(int8, MAX_SEATS)
    place: Array = array(int8, MAX_SEATS)  # in the order of withdrawal
    plays: Array = array(int, MAX_SEATS)
    specials_played: Array = array(int8, MAX_SEATS)
    played_count: Array = array(int, MAX_SEATS)  # coloured and white cards, this visit
    played: Array = array(int16, MAX_SEATS, 2 * MAX_GROUP_CARDS + COURTIER_COUNT + 1)
    blind_cards: int  # what is left to draw in a blind draft, where the display is empty
    display_count: int
    display: Array = array(int16, MAX_DISPLAY)

    hand_size: Array = array(int, MAX_SEATS)  # without special cards
    known: Array = array(Cards, MAX_SEATS)  # what everyone knows that a seat holds
    deck_count: int
    discard_count: int
    discards: Array = array(int8, CARD_SLOTS)
    hidden: Array = array(int8, CARD_SLOTS)  # in the deck, or in a hand and not known
    hidden_symbols: int
    maybe_in_deck: Array = array(int8, CARD_SLOTS)  # shuffled in and not turned up since

    # What house rules change in this decision alone. All are 0 without them.
    exceptions: int  # the cities or positions whose usual legality is reversed
    prize_exceptions: Array = array(int8, MAX_SEATS)  # likewise, the prizes that withdrawing wins
    open_colours: int  # if several colours may be played
    must_play: int
    allowed_play: int  # the last that house rules were asked about and did not forbid
    choosing: int  # the house rule that offers a choice, from 1
    options: int  # the set of those on offer
    usual_option: int
    invoked: int  # the set of house rules that have forbidden or allowed something

    stage: int
    mover: int
    choosers: int  # the seats that have any of `choices_due`, which are sets of house rules
    choices_due: Array = array(int32, MAX_SEATS)
    drafters: int
    drafts_due: Array = array(int32, MAX_SEATS)
    taken_back: int  # of the mover's played cards
    last_card: Short
    last_extra: Short
    last_city: Short
    last_prize: Short
    earlier_colours: Array = array(int8, MAX_SEATS)  # a set, for a seat that has changed colour
    counters: Array = array(int16, MAX_SEATS + 1, MAX_COUNTERS)
    applied: Array = array(int16, MAX_HOUSE_RULES)  # how often each house rule has


class Secrets(Record):
    hands: Array = array(Cards, MAX_SEATS)
    deck: Array = array(int16, MAX_DECK)  # slots; the top card is the last
    shuffles: Stream
    face_down: Array = array(int8, MAX_COUNTERS)  # the table's secret counters


class Memory(Record):
    cells: Array = array(float, MEMORY_CELLS)


class Mind(Record):
    """One strategy in one seat."""

    decisions: Array = array(int, 4)  # addresses, by phase
    fallbacks: Array = array(int, 4)  # those of the built-in that a user's strategy extends
    program: int  # the address of a script's rules
    model: int  # the address of a built-in's constant arrays
    salt: int  # not 0 for a decision stream of its own
    stream: Stream
    memory: Memory  # a plug-in's; cleared for each game
    # What a built-in has worked out in this game, and the visit when it last did.
    notes_visit: int  # from 1; 0 if there are none
    notes: Array = array(int, NOTE_CELLS)
    weights: Array = array(float, MAX_WEIGHTS)  # the built-in's
    parameters: Array = array(float, MAX_PARAMETERS)  # a plug-in's
    fired: Array = array(int, MAX_SCRIPT_RULES)  # how often each rule of a script has decided
