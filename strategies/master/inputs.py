"""What the networks read. Every field is a byte, or a byte for each courtier or symbol.

Stored networks must keep their games. So a new input needs a new format in `storing`, where older
networks give it no weight, and an old one may change only for those that have `Scale.reads_rules`.
"""

from numpy import int8

from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.simcore.engine.state import COLOUR_COUNT
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.master.hands import ByCourtier, BySymbol, Input
from tajsim.strategies.master.prospects import Prospect
from tajsim.strategies.master.stakes import Sites, Stake

FEW_CARDS = 6  # `few_cards` is how far a hand falls short of this


class Clock(Record):
    visits_left: Input
    is_last: Input
    nearly_last: Input  # from 1 to 4 over the last four visits
    players: Input


class Bidder(Record):
    """A rival who is still in, from the cards that the rival is known to hold."""

    stake: Stake
    shown: BySymbol
    reach: BySymbol  # the most that may be showing after one more play
    force: BySymbol  # and after all
    leads: BySymbol  # the prizes in which this rival beats the other rivals
    sites: Sites
    plays: Input
    is_fresh: Input
    is_bound: Input  # to a colour
    unknown: Input
    playable: Input


class Fight(Record):
    """A turn's position. Only the rivals who are still in are read, in the order of their turns."""

    stake: Stake
    open: BySymbol
    shown: BySymbol
    most: BySymbol  # that any rival shows
    reach: BySymbol  # of any rival
    force: BySymbol  # of any rival
    my_force: BySymbol
    later_force: BySymbol  # of any rival, in or out, in a fresh visit
    unheld: ByCourtier
    rivals_short: ByCourtier
    clock: Clock
    sites: Sites
    plays: Input
    is_fresh: Input
    cards: Input
    few_cards: Input
    whites: Input
    rivals: Input
    fresh_rivals: Input
    is_alone: Input
    display: Input
    display_whites: Input
    display_fit: Input  # how many cards it holds of the colours on display
    last_is_short: Input  # of a full draft
    tile_promise: Input
    rivals_cards: Input
    next_turn: Input
    unknown: Input
    free_cities: Input
    bidders: Array = array(Bidder, MAX_SEATS - 1)


class Holding(Record):
    longest: BySymbol  # in the longest colour
    extras: BySymbol
    two_short: ByCourtier  # of two tokens for the special card
    lead: Input  # counting the hand, and what goods and roads promise
    gap: Input  # that lead, either way
    end_points: Input
    display_fit: Input  # the cards on display that would lengthen the longest colour


class Detail(Record):
    """More of a turn's position, which the careful network reads before the `Fight`."""

    mine: Holding
    second: BySymbol  # in the second longest colour
    rest: BySymbol  # and in the other two
    display: BySymbol
    gain: BySymbol  # the most force that one card of it would add
    house_points: BySymbol  # see `Payoffs`
    house_cards: BySymbol
    site: Prospect  # what its best city would add
    second_palace: Input  # what the next best would add to that, in halves
    near: Input  # the gap, when it is small
    is_ahead: Input
    cramped: Input  # how near the hand limit is
    palaces_short: Input
    rank: Input  # by that lead
    leader_is_in: Input
    site_draws: Input
    rivals: Array = array(Holding, MAX_SEATS - 1)  # as `Fight.bidders`


class TurnOption(Record):
    """A play, or withdrawing, by what it leaves on the table and in the hand."""

    taken: BySymbol  # by withdrawing
    spent: BySymbol
    winning: BySymbol
    lead: BySymbol
    behind: BySymbol
    safe: BySymbol  # from every rival's next play
    safe_from_needy: BySymbol  # from the rivals who are left nothing to withdraw with
    answer: BySymbol  # the lead after the rivals' next play and its own
    edge: BySymbol  # with every card played
    kept: BySymbol  # its force in a fresh visit
    special: ByCourtier
    hauls: Array = array(int8, MAX_SEATS - 1)  # what each rival could withdraw with
    withdraws: Input
    passes: Input
    white: Input
    suit_left: Input
    can_follow: Input
    from_longest: Input
    taken_worth: Input
    winning_worth: Input
    safe_worth: Input
    likely_worth: Input
    edge_worth: Input
    needy: Input  # rivals who are left nothing
    takes_palace: Input
    wins_palace: Input
    safe_palace: Input
    points: Input
    # Only the careful network reads the rest.
    rest: BySymbol  # left in the card's colour
    threats: BySymbol  # how many rivals could match each lead with one play
    spoilers: Input  # rivals who could match every lead so
    outlasting: Input  # and with all their cards
    second_palace: Input
    house: Input  # what house rules add to the prizes, or to passing
    overflow: Input  # cards that the hand limit would deny
    secrets: Input  # cards played that the rivals did not know of
    end_points: Input  # that the hand loses


class BuildOption(Record):
    after: Prospect
    gain: Prospect  # how much of `after` is new
    clock: Clock
    points: Input
    tile_points: Input
    tile_promise: Input
    draws: Input
    is_crown: Input
    is_mine: Input
    is_taken: Input
    palaces_left: Input
    courtiers_left: Input
    pair: Input  # the worth of this and the best palace after it
    alone: Input  # the worth of this
    denied: Input  # what the keenest rival loses with this city
    denied_in_all: Input
    denied_to_leader: Input
    rivals: Input
    promise: Input
    cards: Input
    lead: Input
    next_tile: Input
    roads_ahead: Input


class DraftOption(Record):
    symbols: BySymbol
    suit: BySymbol  # those held in the card's colour, or on the white cards
    force: BySymbol
    gain: BySymbol  # in force
    rivals_force: BySymbol
    stake: Stake
    clock: Clock
    is_white: Input
    end_points: Input
    below_longest: Input
    whites: Input
    cards: Input
    to_draft: Input
    same_colour: Input  # other cards on display
    same_face: Input
    rivals: Input
    others_want: Input  # the most that a rival who is still in holds of the colour
    next_turn: Input
    is_new_colour: Input


class Standing(Record):
    """One seat between two visits."""

    force: BySymbol
    symbols: BySymbol
    whites: BySymbol
    longest: BySymbol  # in the longest colour
    second: BySymbol
    opening: BySymbol  # the most in one play
    rivals_force: BySymbol
    edge: BySymbol
    leads: BySymbol
    short: ByCourtier
    holds: ByCourtier
    rivals_short: ByCourtier
    unheld: ByCourtier
    at_risk: ByCourtier
    within_reach: ByCourtier  # short of a token, and leading in its symbol
    prospect: Prospect
    clock: Clock
    next_turn: Array = array(int8, MAX_SEATS)
    last_turn: Input
    colours: Array = array(int8, COLOUR_COUNT)  # longest first
    tiles: Array = array(int8, 4)  # points: the next three, and the last
    rivals_tiles: Array = array(int8, 2)
    bonus_tiles: Array = array(int8, 2)  # the best in each of the next two provinces
    lead: Input
    cards: Input
    few_cards: Input
    unknown: Input
    rivals_cards: Input
    richest_rival: Input
    poorest_rival: Input
    left_cards: Input
    right_cards: Input
    end_points: Input
    prizes_led: Input
    tile_if_leading: Input
    goods: Input
    promise: Input
    best_promise: Input
    near_promise: Input
    bonus_promise: Input
    kinds_to_come: Input
    rivals_promise: Input
    rivals_reach: Input
    rivals_hoped: Input
    all_hoped: Input
    all_promise: Input
    palaces_short: Input  # how near a limit on palaces is
    points_card: Input  # what the special cards held may still score
    specials: Input
    matched: BySymbol  # by how many rivals' force
    two_short: ByCourtier
    ending: Input  # what house rules would pay if the game ended now
    best_ending: Input  # of any rival
    cramped: Input
    rank: Input
