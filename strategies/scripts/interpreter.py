"""The one compiled function that plays every script."""

from tajsim.simcore.conditions.evaluation import NO_ROUND, UNASKED, Scratch, usual_move, value_of
from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import entry, kernel
from tajsim.simcore.engine.legal import WITHDRAW, legal_drafts, may_withdraw
from tajsim.simcore.engine.pointers import at_address, on_stack
from tajsim.simcore.engine.state import BUILD, DRAFT, MAX_DECK, TURN, Cards, Mind, Rules, Table
from tajsim.simcore.engine.tally import cards_played
from tajsim.strategies.random import any_move
from tajsim.strategies.scripts import program as op
from tajsim.strategies.scripts.picks import best_of, cities_for, positions_for
from tajsim.strategies.scripts.plays import UNDECIDED, cheapest_play, fight
from tajsim.strategies.scripts.program import Order, Program

_program_at = at_address(Program)
_new_scratch = on_stack(Scratch)


@kernel
def _on_a_turn(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, order: Order
) -> int:
    if order.action <= op.PASS:
        fits = order.action == op.WITHDRAW_NOW or table.plays[table.seat] == 0
        return WITHDRAW if fits and may_withdraw(rules, table, hand) else UNDECIDED
    most = value_of(rules, table, hand, mind, scratch, order.most_cards)
    room = (int(min(most, MAX_DECK)) if most > 0 else 0) - cards_played(table, table.seat)
    if room < 1:
        return UNDECIDED
    if order.action == op.FIGHT:
        return fight(rules, table, hand, order.targets, room)
    extras = order.targets if order.action == op.PLAY_SPECIAL else -1
    return cheapest_play(rules, table, hand, extras, 0, room)


@kernel
def _among(
    rules: Rules, table: Table, hand: Cards, mind: Mind, scratch: Scratch, options: int
) -> int:
    """Where several options fit a rule, the extended strategy's own goes first."""
    if bits.count(options) < 2:
        return bits.first(options) if options else UNDECIDED
    usual = usual_move(rules, table, hand, mind, scratch)
    return usual if options >> usual & 1 else best_of(rules, table, hand, options)


@entry
def decide(rules: Rules, table: Table, hand: Cards, mind: Mind) -> int:
    """The first rule that matches and has a legal move decides."""
    program, scratch = _program_at(mind.program), _new_scratch()
    scratch.steps, scratch.otherwise = program.steps.ctypes.data, program.otherwise[table.phase]
    scratch.usual, scratch.me, scratch.secrets = UNASKED, table.seat, 0
    scratch.round_at = NO_ROUND
    for place in range(program.starts[table.phase], program.starts[table.phase + 1]):
        order = program.orders[place]
        if not value_of(rules, table, hand, mind, scratch, order.when):
            continue
        if order.action == op.AS_USUAL:
            move = usual_move(rules, table, hand, mind, scratch)
        elif order.action == op.AT_RANDOM:
            move = any_move(rules, table, hand, mind)
        elif table.phase == TURN:
            move = _on_a_turn(rules, table, hand, mind, scratch, order)
        else:
            if table.phase == BUILD:
                options = cities_for(rules, table, order)
            elif table.phase == DRAFT:
                options = positions_for(rules, table, hand, order) & legal_drafts(table)
            else:
                options = order.targets & table.options
            move = _among(rules, table, hand, mind, scratch, options)
        if move != UNDECIDED:
            mind.fired[order.rule] += 1
            return move
    return usual_move(rules, table, hand, mind, scratch)
