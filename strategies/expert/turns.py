"""Play or withdraw: what each move is expected to win, less the cards that it costs."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    legal_extras,
    may_withdraw,
    play_of,
    required_colour,
)
from tajsim.simcore.engine.pointers import on_stack
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    COURTIER_COUNT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    MOGUL,
    NO_EXTRA,
    Cards,
    Mind,
    Rules,
    Table,
)
from tajsim.strategies.expert.eight import read_from, write_from
from tajsim.strategies.expert.meanings import Weights, weights_of
from tajsim.strategies.expert.notes import Notes, notes_of
from tajsim.strategies.expert.outlook import Outlook, list_options, look, room_after_draft
from tajsim.strategies.expert.plays import MOST_PLAYS, Plays, worth_of_eight
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.expert.six import LANES, Six, at, counted, read, total
from tajsim.strategies.expert.worth import by_kind

_new_outlook, _new_plays = on_stack(Outlook), on_stack(Plays)


@kernel
def _site_worth(outlook: Outlook, won: Six) -> float:
    """Only the first palace scores for the province and takes the best city."""
    sites, has_courtier = outlook.sites, total(won * by_kind(1.0, 0.0, 0.0)) > 0
    crown = at(won, MOGUL) * (sites.crown - sites.further)
    return bits.either(has_courtier, sites.first - sites.further, crown)


@kernel
def _withdrawal_worth(rules: Rules, table: Table, w: Weights, outlook: Outlook) -> float:
    won = (counted(table.shown[table.seat]) > read(outlook.rivals.most)) * read(outlook.open)
    passing = w.pass_card * outlook.card * rules.pass_cards + w.pass_bonus
    if rules.hand_limit and room_after_draft(rules, table) <= 0:
        passing = w.pass_bonus
    prizes = total(won * read(outlook.prizes)) + _site_worth(outlook, won)
    return prizes + (table.plays[table.seat] == 0) * passing


@kernel
def _extra_cost(rules: Rules, w: Weights, notes: Notes, outlook: Outlook, extra: int) -> float:
    white = outlook.card * (1 + w.keep_white) + notes.ending * rules.end_white_points
    gain = w.play_points * rules.card_points[extra] + outlook.card * rules.card_draws[extra]
    is_spent = rules.special_returns[extra % COURTIER_COUNT] == 0
    special = w.keep_special * (gain == 0) + is_spent * white - gain
    white += total(counted(rules.symbols[extra]) * read(outlook.keep))
    return bits.either(extra < FIRST_SPECIAL, white, special * (extra != NO_EXTRA))


@kernel
def _list_plays_with(
    rules: Rules,
    table: Table,
    outlook: Outlook,
    extra: int,
    worth: float,
    plays: Plays,
    ratings: Ratings,
    listed: int,
) -> int:
    """Add this extra's plays after those `listed`, at `worth` less their cards. Return how many."""
    options = outlook.options
    is_free = required_colour(rules, table, extra) == ANY_COLOUR
    start = bits.either(is_free, 0, options.own_start)
    count = bits.either(is_free, options.count, options.own_stop) - start
    shown = table.shown[table.seat] + rules.symbols[extra]
    spare, rated = outlook.extra_symbols - rules.symbols[extra], ratings.count
    # Whole eights are copied, which is quicker than stopping at the last play.
    for first in range(0, count, LANES):
        option, play = start + first, listed + first
        write_from(plays.shown, play, read_from(options.symbols, option) + shown)
        write_from(plays.reserve, play, read_from(options.reserve, option))
        write_from(plays.spare, play, spare)
        write_from(plays.depth, play, read_from(options.depth, option))
        moves = read_from(options.cards, option) + play_of(0, extra)
        write_from(ratings.moves, rated + play, moves)
        write_from(ratings.worth, rated + play, worth - read_from(options.cost, option))
    return count


@kernel
def _widest_colour(rules: Rules, table: Table, extras: int) -> int:
    """The colour that may be played with the most generous of these extras."""
    colour = required_colour(rules, table, NO_EXTRA)
    for extra in range(FIRST_SPECIAL, NO_EXTRA):
        frees = (extras >> (extra - FIRST_WHITE)) & rules.frees_colour[extra] != 0
        colour = bits.either(frees, ANY_COLOUR, colour)
    return colour


@subroutine
def rate_turns(rules: Rules, table: Table, hand: Cards, mind: Mind, ratings: Ratings) -> None:
    """List the moves, each with its worth. House rules may forbid some of the plays."""
    extras = legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    widest = _widest_colour(rules, table, extras)
    low, high = coloured_slots(hand, 0, widest), coloured_slots(hand, 1, widest)
    ratings.moves[0], ratings.worth[0], ratings.count = WITHDRAW, 0.0, 1
    if low | high == 0:
        return

    w, notes, outlook = weights_of(mind), notes_of(rules, table, mind), _new_outlook()
    look(rules, table, w, notes, outlook)
    list_options(rules, table, hand, w, notes, low, high, outlook)
    ratings.worth[0] = _withdrawal_worth(rules, table, w, outlook)
    ratings.count = int(may_withdraw(rules, table, hand))
    plays = _new_plays()
    while extras:
        listed = 0
        while extras and listed + outlook.options.count <= MOST_PLAYS:
            extra = FIRST_WHITE + bits.first(extras)
            extras = bits.without_first(extras)
            worth = outlook.staying - _extra_cost(rules, w, notes, outlook, extra)
            listed += _list_plays_with(rules, table, outlook, extra, worth, plays, ratings, listed)
        for start in range(0, listed, LANES):
            place, wins = ratings.count + start, worth_of_eight(w, outlook, plays, start)
            write_from(ratings.worth, place, read_from(ratings.worth, place) + wins)
        ratings.count += listed
