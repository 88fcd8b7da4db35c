"""The compiled loop that plays one game after another."""

from typing import Annotated

from numpy import int8, int16, int32

from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.jit import Array, Record, array, array_type, entry, kernel, subroutine
from tajsim.simcore.engine.legal import is_legal, is_legal_plainly
from tajsim.simcore.engine.machine import Deal, apply_plainly, go_on, set_up, take_seat
from tajsim.simcore.engine.pointers import address_of, at_address, call_decision
from tajsim.simcore.engine.stages import apply_in_stages
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    GAME_OVER,
    TURN,
    Mind,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.engine.tally import (
    DECISIONS,
    cards_played,
    detail_closing,
    detail_opening,
    note_result,
    note_starting_hand,
    note_visit,
)
from tajsim.simcore.words import MAX_SEATS

_STREAM_COUNT = len(STREAMS)
_mind_at = at_address(Mind)


class Batch(Record):
    """Where a batch has got to, so that it can pause between visits or say what went wrong."""

    game: int
    move: int  # the illegal one, if any
    minds: Array = array(int, MAX_SEATS)  # addresses
    decisions: Array = array(int, MAX_SEATS)  # made in this game
    deal: Deal
    table: Table
    secrets: Secrets


@kernel
def _play_moves(rules: Rules, batch: Batch, in_stages: bool) -> bool:
    """Ask for each move, and make it if it is legal."""
    table = batch.table
    while table.phase != BETWEEN_VISITS:
        seat = table.seat
        hand, mind = batch.secrets.hands[seat], _mind_at(batch.minds[seat])
        batch.decisions[seat] += 1
        # A call for each phase lets the processor predict where each goes.
        if table.phase == TURN:
            move = call_decision(mind.decisions[TURN], rules, table, hand, mind)
        elif table.phase == BUILD:
            move = call_decision(mind.decisions[BUILD], rules, table, hand, mind)
        else:
            move = call_decision(mind.decisions[table.phase], rules, table, hand, mind)
        if in_stages and is_legal(rules, table, hand, move):
            apply_in_stages(rules, table, batch.secrets, move)
        elif not in_stages and is_legal_plainly(rules, table, hand, move):
            apply_plainly(rules, table, batch.secrets, move)
        else:
            batch.move = move
            return False
    return True


@subroutine
def _play_visit(rules: Rules, batch: Batch) -> bool:
    """The loop is compiled twice, so that house rules cost the standard game nothing."""
    return _play_moves(rules, batch, True) if rules.in_stages else _play_moves(rules, batch, False)


@entry
def play_visits(
    rules: Rules,
    batch: Batch,
    visits: int,
    minds: Annotated[Array, array_type(Mind, 2)],  # seat, strategy
    seating: Annotated[Array, array_type(int16, 2)],  # game, seat
    indices: Annotated[Array, array_type(int, 2)],  # game, stream
    orders: Annotated[Array, array_type(int8, 2)],  # game, visit
    tiles: Annotated[Array, array_type(int16, 2)],  # game, fortress
    tallies: Annotated[Array, array_type(int32, 3)],  # game, seat, tally
    played: Annotated[Array, array_type(int16, 3)],  # game, seat, visit
    scores: Annotated[Array, array_type(int32, 3)],  # game, seat, visit
    details: Annotated[Array, array_type(int32, 4)],  # game, seat, visit, tally; may be empty
    applied: Annotated[Array, array_type(int16, 2)],  # game, house rule
) -> bool:
    """Play up to this many visits. False means that a strategy chose an illegal move."""
    table, secrets = batch.table, batch.secrets
    for _ in range(visits):
        game = batch.game
        if game == len(seating):
            break
        if table.phase == GAME_OVER:
            for stream in range(_STREAM_COUNT):
                batch.deal.indices[stream] = indices[game, stream]
            set_up(rules, table, secrets, batch.deal)
            for visit in range(rules.visits):
                orders[game, visit] = table.order[visit]
            for fortress in range(rules.fortress_count):
                tiles[game, fortress] = table.tiles[rules.fortresses[fortress]]
            for seat in range(rules.players):
                mind = minds[seat, seating[game, seat]]
                take_seat(mind, seat, batch.deal)
                batch.minds[seat], batch.decisions[seat] = address_of(mind), 0
                note_starting_hand(rules, secrets.hands[seat], tallies[game, seat])

        go_on(rules, table, secrets)
        visit = table.visit
        if len(details):
            for seat in range(rules.players):
                detail_opening(table, secrets.hands[seat], seat, details[game, seat, visit])
        if not _play_visit(rules, batch):
            return False
        for seat in range(rules.players):
            note_visit(table, seat, tallies[game, seat])
            played[game, seat, visit] = cards_played(table, seat)
            scores[game, seat, visit] = table.score[seat]

        last = visit + 1 == rules.visits
        if last:
            go_on(rules, table, secrets)
            for seat in range(rules.players):
                note_result(table, seat, tallies[game, seat])
                tallies[game, seat, DECISIONS] = batch.decisions[seat]
            for rule in range(applied.shape[1]):
                applied[game, rule] = table.applied[rule]
            batch.game += 1
        if len(details):
            for seat in range(rules.players):
                detail_closing(table, seat, details[game, seat, visit])
    return True
