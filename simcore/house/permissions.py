"""House rules that forbid or allow a move, or change who wins a prize."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    Moves,
    card_of,
    extra_of,
    legal_cities,
    legal_drafts,
    list_plays,
    most_shown_by_rivals,
    prizes_open_to,
)
from tajsim.simcore.engine.pointers import copy_record, on_stack
from tajsim.simcore.engine.stages import make_build, make_draft, make_play
from tajsim.simcore.engine.state import BUILD, COLOUR_COUNT, TURN, Rules, Secrets, Table
from tajsim.simcore.engine.symbols import ahead_in
from tajsim.simcore.engine.turn import colours_of
from tajsim.simcore.house import program as op
from tajsim.simcore.house.actions import Workspace, holds_for, program_at
from tajsim.simcore.words import MAX_GROUP_CARDS

_MOST_PLAYED = 2 * MAX_GROUP_CARDS  # there is no room on the table for a whole deck
_new_table, _new_secrets, _new_moves = on_stack(Table), on_stack(Secrets), on_stack(Moves)


@kernel
def _has_rules(rules: Rules, occasion: int) -> bool:
    starts = program_at(rules.house_program).starts
    return starts[occasion] < starts[occasion + 1]


@kernel
def _holding(rules: Rules, table: Table, secrets: Secrets, work: Workspace, occasion: int) -> int:
    """The set of the occasion's rules whose conditions hold."""
    program, found = program_at(rules.house_program), 0
    for place in range(program.starts[occasion], program.starts[occasion + 1]):
        rule = program.rules[place]
        found |= holds_for(rules, table, secrets, work, rule, table.seat) << rule.number
    return found


@kernel
def _invoke(table: Table, house_rules: int) -> bool:
    table.invoked |= house_rules
    return house_rules != 0


@subroutine
def _forbids(rules: Rules, table: Table, secrets: Secrets, work: Workspace, move: int) -> bool:
    """Conditions are read as if the move had been made, but for any card that it would draw."""
    after, held = _new_table(), _new_secrets()
    copy_record(table, after)
    copy_record(secrets.hands[table.seat], held.hands[table.seat])
    after.deck_count = after.discard_count = after.prize_exceptions[table.seat] = 0
    if table.phase == TURN:
        make_play(rules, after, held, move)
    elif table.phase == BUILD:
        make_build(rules, after, held, move)
    else:
        make_draft(rules, after, held, move)
    after.deck_count = table.deck_count
    return _invoke(table, _holding(rules, after, held, work, op.FORBID_PLAY + table.phase))


@kernel
def forbids_play(rules: Rules, table: Table, secrets: Secrets, work: Workspace, play: int) -> bool:
    if table.open_colours:
        fits = (
            rules.frees_colour[extra_of(play)] | table.open_colours >> group_of(card_of(play)) & 1
        )
        if not fits or table.played_count[table.seat] >= _MOST_PLAYED:
            return True
    return _has_rules(rules, op.FORBID_PLAY) and _forbids(rules, table, secrets, work, play)


@subroutine
def rule_on_picks(rules: Rules, table: Table, secrets: Secrets, work: Workspace) -> None:
    """Settle which cities or cards of the display may be picked."""
    usual = legal_cities(rules, table) if table.phase == BUILD else legal_drafts(table)
    legal, here = usual, rules.cities_of[table.province]
    if table.phase == BUILD and usual != here:
        allowing = _holding(rules, table, secrets, work, op.SHARED_CITY)
        legal = here if _invoke(table, allowing) else usual
    picks = legal * _has_rules(rules, op.FORBID_PLAY + table.phase)
    while picks:
        legal ^= _forbids(rules, table, secrets, work, bits.first(picks)) * bits.only_first(picks)
        picks = bits.without_first(picks)
    table.exceptions = usual ^ legal


@kernel
def _prizes_ruled(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    work: Workspace,
    occasion: int,
    prizes: int,
    tied: int,
) -> int:
    """Those of these prizes for which one of the occasion's rules holds."""
    program, found = program_at(rules.house_program), 0
    for place in range(program.starts[occasion], program.starts[occasion + 1]):
        rule = program.rules[place]
        left = prizes & rule.prizes & (tied if rule.ties_only else -1)
        while left:
            work.scratch.prize = bits.first(left)
            if holds_for(rules, table, secrets, work, rule, table.seat):
                found |= bits.only_first(left)
                table.invoked |= 1 << rule.number
            left = bits.without_first(left)
    return found


@kernel
def _rule_on_prizes(rules: Rules, table: Table, secrets: Secrets, work: Workspace) -> None:
    seat = table.seat
    shown, rivals = table.shown[seat], most_shown_by_rivals(table, seat)
    prizes = prizes_open_to(rules, table, seat)
    led = ahead_in(shown, rivals) & prizes
    tied = ahead_in(shown, 0) & ~ahead_in(rivals, shown)
    won = led | _prizes_ruled(rules, table, secrets, work, op.ALLOW_PRIZE, prizes & ~led, tied)
    won &= ~_prizes_ruled(rules, table, secrets, work, op.FORBID_PRIZE, won, tied)
    table.prize_exceptions[seat] = led ^ won


@subroutine
def _can_play(rules: Rules, table: Table, secrets: Secrets) -> bool:
    found = _new_moves()
    found.count = 0
    list_plays(rules, table, secrets.hands[table.seat], found)
    return found.count > 0


@kernel
def rule_on_turn(rules: Rules, table: Table, secrets: Secrets, work: Workspace) -> None:
    """Settle the colours that may be played, what withdrawing would win, and whether it may."""
    seat, starts = table.seat, program_at(rules.house_program).starts
    if starts[op.ALLOW_PRIZE] < starts[op.OCCASIONS]:
        _rule_on_prizes(rules, table, secrets, work)
    if not rules.restricts_turns:
        return
    colours = colours_of(table, seat)
    if colours and _invoke(table, _holding(rules, table, secrets, work, op.NEW_COLOUR)):
        table.open_colours = (1 << COLOUR_COUNT) - 1
    elif bits.without_first(colours):
        table.open_colours = colours
    forbidding = _holding(rules, table, secrets, work, op.FORBID_WITHDRAW)
    if forbidding or (rules.pass_bans >> seat & 1 and not table.plays[seat]):
        table.must_play = _can_play(rules, table, secrets)
        table.invoked |= forbidding * table.must_play
