"""Playing on from an imagined state, with an expert in every seat."""

from tajsim.simcore.engine.chance import uniform
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.machine import apply, go_on
from tajsim.simcore.engine.pointers import call_decision
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    TURN,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.meanings import weights_of

UNCHOSEN = -2


class Playout(Record):
    table: Table
    secrets: Secrets
    experts: Array = array(Mind, MAX_SEATS)


@kernel
def give_whims(rules: Rules, playout: Playout, seat: int, whim: float, stream: Stream) -> None:
    """Make the rivals a little unpredictable, or search would count on the expert's exact reply."""
    for rival in range(rules.players):
        w, scale = weights_of(playout.experts[rival]), 2 * whim * (rival != seat)
        w.pass_bonus = scale * (uniform(stream) - 0.5)
        w.stay_bonus = scale * (uniform(stream) - 0.5)


@subroutine
def finish_visit(rules: Rules, playout: Playout, move: int) -> None:
    """Make `move`, unless it is UNCHOSEN, and then the experts' moves. Each sees its own hand."""
    table, secrets = playout.table, playout.secrets
    while table.phase != BETWEEN_VISITS:
        if move == UNCHOSEN:
            hand, mind = secrets.hands[table.seat], playout.experts[table.seat]
            if table.phase == TURN:
                move = call_decision(mind.decisions[TURN], rules, table, hand, mind)
            elif table.phase == BUILD:
                move = call_decision(mind.decisions[BUILD], rules, table, hand, mind)
            else:
                move = call_decision(mind.decisions[table.phase], rules, table, hand, mind)
        apply(rules, table, secrets, move)
        move = UNCHOSEN


@kernel
def play_out(rules: Rules, playout: Playout, move: int, last_visit: int) -> None:
    table = playout.table
    finish_visit(rules, playout, move)
    while table.visit < last_visit:
        for seat in range(rules.players):
            playout.experts[seat].notes_visit = 0
        go_on(rules, table, playout.secrets)
        finish_visit(rules, playout, UNCHOSEN)
    if table.visit + 1 == rules.visits:
        go_on(rules, table, playout.secrets)
