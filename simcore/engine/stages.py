"""The state machine in stages, for a game that has house rules or a log.

A house rule can interrupt the game with a choice or a draft. So `table.stage` says what the rules
do next, and `table.mover` whose turn it is, while `table.seat` may be anyone.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.deck import room_for
from tajsim.simcore.engine.house import (
    BEFORE_BUILD,
    BEFORE_CHOICE,
    BEFORE_DRAFT,
    BEFORE_OPENING,
    BEFORE_TURN,
    CHOSEN,
    house_rules,
)
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    card_of,
    extra_of,
    legal_cities,
    legal_drafts,
    prize_to_build,
)
from tajsim.simcore.engine.log import DRAFTED, TURN_ENDED, note
from tajsim.simcore.engine.order import next_seat, seat_in_turn
from tajsim.simcore.engine.state import (
    ANY_COLOUR,
    BUILD,
    CHOOSE,
    DRAFT,
    GAME_STARTS,
    NO_EXTRA,
    ON_BUILD,
    ON_DRAFT,
    ON_PLAY,
    ON_WITHDRAW,
    TURN,
    VISIT_ENDS,
    VISIT_OPENS,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.engine.turn import (
    alter_draft,
    build,
    claim_prizes,
    clear_cards,
    draft,
    palace_is_due,
    play,
    score_withdrawal,
)
from tajsim.simcore.engine.visit import close_visit

TURN_BEGINS, TURN_PASSES, OPENING, BUILDING, CLEARING, DRAFTING, CLOSING = range(7)


@kernel
def make_play(rules: Rules, table: Table, secrets: Secrets, move: int) -> None:
    """Like the two below, it also leaves the move on the table, for house rules to read."""
    table.last_card, table.last_extra = card_of(move), extra_of(move)
    if table.colour[table.seat] != ANY_COLOUR:
        table.earlier_colours[table.seat] |= 1 << table.colour[table.seat]
    play(rules, table, secrets, card_of(move), extra_of(move))


@kernel
def make_build(rules: Rules, table: Table, secrets: Secrets, city: int) -> None:
    table.last_city, table.last_prize = city, prize_to_build(rules, table)
    build(rules, table, secrets, city)


@kernel
def make_draft(rules: Rules, table: Table, secrets: Secrets, position: int) -> None:
    table.last_card, table.last_extra = table.display[position], NO_EXTRA
    draft(rules, table, secrets, position)


@kernel
def forget_exceptions(table: Table) -> None:
    """They hold for one decision, and may rest on the secrets of its seat."""
    table.exceptions = table.open_colours = table.must_play = table.usual_option = 0
    table.prize_exceptions[table.seat] = table.allowed_play = 0


@kernel
def _first_in_turn(rules: Rules, table: Table, seats: int) -> int:
    place = 0
    while not seats >> seat_in_turn(rules, table, place) & 1:
        place += 1
    return seat_in_turn(rules, table, place)


@kernel
def _ask_for_choice(rules: Rules, table: Table, secrets: Secrets) -> None:
    table.seat, table.phase = _first_in_turn(rules, table, table.choosers), CHOOSE
    table.choosing = bits.first(table.choices_due[table.seat]) + 1
    house_rules(rules, table, secrets, BEFORE_CHOICE, 0)


@kernel
def _choose(rules: Rules, table: Table, secrets: Secrets, option: int) -> None:
    seat = table.seat
    table.choices_due[seat] = bits.without_first(table.choices_due[seat])
    table.choosers &= ~((table.choices_due[seat] == 0) << seat)
    house_rules(rules, table, secrets, CHOSEN, option)
    table.choosing = table.options = 0


@kernel
def _ask_for_draft(rules: Rules, table: Table, secrets: Secrets) -> bool:
    """False if the next seat that is due a card can take none, and so is due no more."""
    seat = table.mover
    if not (table.stage == DRAFTING and table.drafters >> seat & 1):
        seat = _first_in_turn(rules, table, table.drafters)
    table.seat, table.phase = seat, DRAFT
    table.to_draft = room_for(rules, table, seat, min(table.drafts_due[seat], table.display_count))
    if table.to_draft:
        house_rules(rules, table, secrets, BEFORE_DRAFT, 0)
        if legal_drafts(table):
            return True
    table.drafters &= ~(1 << seat)
    table.drafts_due[seat] = table.to_draft = table.exceptions = 0
    return False


@kernel
def _ask_for_palace(rules: Rules, table: Table, secrets: Secrets) -> bool:
    """A palace that house rules leave no city for is not built."""
    table.phase = BUILD
    while palace_is_due(rules, table):
        house_rules(rules, table, secrets, BEFORE_BUILD, 0)
        if legal_cities(rules, table):
            return True
        table.to_build &= ~(1 << prize_to_build(rules, table))
        table.exceptions = 0
    return False


@subroutine
def _carry_on(rules: Rules, table: Table, secrets: Secrets) -> None:
    """Go to the next decision, or the end of the visit."""
    while True:
        stage = table.stage
        if table.choosers:
            _ask_for_choice(rules, table, secrets)
            return
        # Drafts that fall due within a withdrawal wait for its own.
        if table.drafters and stage != BUILDING and stage != CLEARING:
            if _ask_for_draft(rules, table, secrets):
                return
            continue
        seat = table.seat = table.mover
        if stage <= TURN_PASSES:
            if stage == TURN_PASSES:
                table.seat = next_seat(rules, table, seat)
            table.phase = TURN
            request = BEFORE_TURN if table.shown[table.seat] else BEFORE_OPENING
            house_rules(rules, table, secrets, request, 0)
            return
        if stage == BUILDING:
            if _ask_for_palace(rules, table, secrets):
                return
            score_withdrawal(rules, table)
            table.stage, table.to_build, table.taken_back = CLEARING, 0, 0
            house_rules(rules, table, secrets, ON_WITHDRAW, 0)
        elif stage == CLEARING:
            clear_cards(rules, table, secrets, table.taken_back)
            alter_draft(rules, table, secrets)
            table.drafts_due[seat] += rules.cards_drafted
            table.stage, table.drafters = DRAFTING, table.drafters | 1 << seat
        elif stage == DRAFTING:
            note(rules, table, secrets, TURN_ENDED, seat, 0)
            table.stage = TURN_PASSES if table.staying else CLOSING
            if not table.staying:
                house_rules(rules, table, secrets, VISIT_ENDS, 0)
        elif stage == OPENING:
            table.stage = TURN_BEGINS
            house_rules(rules, table, secrets, VISIT_OPENS, 0)
        else:
            close_visit(rules, table, secrets)
            return


@kernel
def begin_visit(rules: Rules, table: Table, secrets: Secrets) -> None:
    """Once its display is up."""
    table.stage, table.mover = OPENING, table.seat
    if table.visit == 0:
        house_rules(rules, table, secrets, GAME_STARTS, 0)
    _carry_on(rules, table, secrets)


@kernel
def begin_turn(rules: Rules, table: Table, secrets: Secrets, seat: int) -> None:
    """Give a seat the turn, whatever was due. It is for positions that are set up by hand."""
    forget_exceptions(table)
    table.choosers = table.drafters = table.choosing = table.options = table.to_draft = 0
    for each in range(rules.players):
        table.choices_due[each] = table.drafts_due[each] = 0
    table.stage, table.mover = TURN_BEGINS, seat
    _carry_on(rules, table, secrets)


@subroutine
def apply_in_stages(rules: Rules, table: Table, secrets: Secrets, move: int) -> None:
    seat, phase = table.seat, table.phase
    while table.invoked:
        table.applied[bits.first(table.invoked)] += 1
        table.invoked = bits.without_first(table.invoked)
    if phase == TURN and move == WITHDRAW:
        claim_prizes(rules, table)
    forget_exceptions(table)
    if phase == TURN:
        table.stage, table.mover = BUILDING, seat
        if move != WITHDRAW:
            table.stage = TURN_PASSES
            make_play(rules, table, secrets, move)
            note(rules, table, secrets, TURN_ENDED, seat, 0)
            house_rules(rules, table, secrets, ON_PLAY, 0)
    elif phase == BUILD:
        make_build(rules, table, secrets, move)
        house_rules(rules, table, secrets, ON_BUILD, 0)
    elif phase == DRAFT:
        make_draft(rules, table, secrets, move)
        note(rules, table, secrets, DRAFTED, seat, table.last_card)
        table.drafts_due[seat] -= 1
        table.drafters &= ~((table.drafts_due[seat] == 0) << seat)
        house_rules(rules, table, secrets, ON_DRAFT, 0)
        table.to_draft = 0
    else:
        _choose(rules, table, secrets, move)
    _carry_on(rules, table, secrets)
