"""Play or withdraw: what each move is expected to win, less the cards that it costs."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots, group_of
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
from tajsim.strategies.expert.meanings import Weights, weights_of
from tajsim.strategies.expert.notes import Notes, notes_of
from tajsim.strategies.expert.outlook import Option, Outlook, list_options, look, room_after_draft
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.expert.rivals import stays
from tajsim.strategies.expert.six import (
    Six,
    at,
    counted,
    larger,
    product_for_courtiers,
    read,
    set_of,
    smaller,
    total,
    where,
)

_new_outlook = on_stack(Outlook)


@kernel
def _site_worth(outlook: Outlook, chances: Six) -> float:
    """Only the first palace scores for the province and takes the best city."""
    sites = outlook.sites
    no_courtier = product_for_courtiers(1 - chances)
    first = (1 - no_courtier) * (sites.first - sites.further)
    return first + no_courtier * at(chances, MOGUL) * (sites.crown - sites.further)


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
def _play_worth(w: Weights, outlook: Outlook, option: Option, before: Six, spare: Six) -> float:
    """What is expected to be won, with `before` on the table and `spare` on the other extras."""
    rivals, mine = outlook.rivals, before + read(option.symbols)
    behind = mine < read(rivals.most)
    holds = where(behind, 0, mine > 0)
    all_leave, leavers = 1.0, 0.0
    for number in range(rivals.count):
        rival = rivals.each[number]
        lead = mine - read(rival.played)
        # A rival who is left something to win is likelier to take it and go.
        plays_on = stays(rival, set_of(lead < 0) & rival.leads)
        spoils = where(lead > 0, read(rival.spoils[1]), read(rival.spoils[0]))
        spoils = where(lead > 1, read(rival.spoils[2]), spoils)
        spoils = where(lead > 2, read(rival.spoils[3]), spoils)
        holds *= larger(1 - spoils * plays_on, 0)
        all_leave *= 1 - plays_on
        leavers += 1 - plays_on

    reserve = read(option.reserve) + spare
    fight = read(option.fight) + (mine + reserve - read(rivals.force)) * w.fight_edge
    fight = smaller(larger(fight, 0), w.fight_most)
    fight *= where(behind, w.fight_behind, 1) * where(mine > 0, 1, w.fight_untouched)
    fight *= where(reserve > 0, read(outlook.net), 0) * option.can_follow
    chances = (holds + (1 - holds) * fight) * read(outlook.open)

    worth = total(chances * read(outlook.prizes) + where(behind, 0, read(rivals.spoiling)))
    worth += _site_worth(outlook, chances) * (1 - (1 - w.site_kept) * rivals.count)
    return worth - outlook.last_out * all_leave - w.site_taken * outlook.sites.gap * leavers


@kernel
def _widest_colour(rules: Rules, table: Table, extras: int) -> int:
    """The colour that may be played with the most generous of these extras."""
    colour = table.colour[table.seat] + 0
    for extra in range(FIRST_SPECIAL, NO_EXTRA):
        frees = (extras >> (extra - FIRST_WHITE)) & rules.frees_colour[extra] != 0
        colour = bits.either(frees, ANY_COLOUR, colour)
    return colour


@subroutine
def rate_turns(rules: Rules, table: Table, hand: Cards, mind: Mind, ratings: Ratings) -> None:
    """List the legal moves, each with its worth."""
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
    count = int(may_withdraw(rules, table, hand))
    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        extras = bits.without_first(extras)
        base = outlook.staying - _extra_cost(rules, w, notes, outlook, extra)
        before = counted(table.shown[table.seat] + rules.symbols[extra])
        spare = counted(outlook.extra_symbols - rules.symbols[extra]) * w.fight_extras
        colour = required_colour(rules, table, extra)
        for number in range(outlook.option_count):
            option = outlook.options[number]
            if colour != widest and colour != group_of(option.card):
                continue
            ratings.worth[count] = (
                base - option.cost + _play_worth(w, outlook, option, before, spare)
            )
            ratings.moves[count] = play_of(option.card, extra)
            count += 1
    ratings.count = count
