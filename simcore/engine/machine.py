"""The state machine that batches, replays, search and the step-by-step API all drive.

`table.phase` and `table.seat` say who decides what, `legal` gives the options, and `apply` makes
one. Between visits nobody decides, and the driver calls `go_on`.
"""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.chance import (
    COUNTERS_STREAM,
    DECISIONS_STREAM,
    DRAWS_STREAM,
    HANDS_STREAM,
    ORDER_STREAM,
    STREAMS,
    TILES_STREAM,
    start_stream,
)
from tajsim.simcore.engine.counters import deal_counters
from tajsim.simcore.engine.deal import clear_table, deal_hands, lay_bonus_tiles, lay_province_tiles
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW, card_of, extra_of
from tajsim.simcore.engine.log import VISIT_OPENED, note
from tajsim.simcore.engine.order import next_clockwise, next_seat
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.scoring import end_game
from tajsim.simcore.engine.stages import apply_in_stages, begin_visit
from tajsim.simcore.engine.state import (
    BUILD,
    TURN,
    Mind,
    Rules,
    Secrets,
    Stream,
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
from tajsim.simcore.engine.visit import close_visit, open_visit
from tajsim.simcore.words import MAX_SEATS

_new_stream = on_stack(Stream)
_new_secrets = on_stack(Secrets)


class Deal(Record):
    seed: int
    indices: Array = array(int, len(STREAMS))


@subroutine
def set_up(rules: Rules, table: Table, secrets: Secrets, deal: Deal) -> None:
    stream = _new_stream()
    clear_table(rules, table, secrets)
    start_stream(stream, deal.seed, ORDER_STREAM, deal.indices[ORDER_STREAM])
    lay_province_tiles(rules, table, stream)
    start_stream(stream, deal.seed, TILES_STREAM, deal.indices[TILES_STREAM])
    lay_bonus_tiles(rules, table, stream)
    start_stream(stream, deal.seed, HANDS_STREAM, deal.indices[HANDS_STREAM])
    start_stream(secrets.shuffles, deal.seed, DRAWS_STREAM, deal.indices[DRAWS_STREAM])
    deal_hands(rules, table, secrets, stream, _new_secrets())
    if rules.counter_count:
        start_stream(stream, deal.seed, COUNTERS_STREAM, deal.indices[HANDS_STREAM])
        deal_counters(rules, table, secrets, stream)


@kernel
def take_seat(mind: Mind, seat: int, deal: Deal) -> None:
    """Forget the last game, and start this seat's decision stream."""
    clear_record(mind.memory)
    mind.notes_visit = 0
    name = DECISIONS_STREAM + seat + MAX_SEATS * mind.salt
    start_stream(mind.stream, deal.seed, name, deal.indices[DECISIONS_STREAM])


@kernel
def apply(rules: Rules, table: Table, secrets: Secrets, move: int) -> None:
    """Make a legal move, and carry on to the next decision or the end of the visit."""
    if bits.rarely(rules.in_stages):
        apply_in_stages(rules, table, secrets, move)
    else:
        apply_plainly(rules, table, secrets, move)


@kernel
def apply_plainly(rules: Rules, table: Table, secrets: Secrets, move: int) -> None:
    if table.phase == TURN:
        if move != WITHDRAW:
            play(rules, table, secrets, card_of(move), extra_of(move))
            if rules.altered_turns:
                table.seat = next_seat(rules, table, table.seat)
            else:
                table.seat = next_clockwise(table, table.seat)
            return
        claim_prizes(rules, table)
    elif table.phase == BUILD:
        build(rules, table, secrets, move)
    else:
        draft(rules, table, secrets, move)

    if table.phase == BUILD:
        if palace_is_due(rules, table):
            return
        score_withdrawal(rules, table)
        clear_cards(rules, table, secrets, 0)
        if rules.altered_turns:
            alter_draft(rules, table, secrets)
    if table.to_draft:
        return
    if table.staying:
        table.seat, table.phase = next_seat(rules, table, table.seat), TURN
    else:
        close_visit(rules, table, secrets)


@subroutine
def go_on(rules: Rules, table: Table, secrets: Secrets) -> None:
    """Open the next visit, or end the game after the last."""
    if table.visit + 1 < rules.visits:
        open_visit(rules, table, secrets)
        if bits.rarely(rules.in_stages):
            note(rules, table, secrets, VISIT_OPENED, table.seat, 0)
            begin_visit(rules, table, secrets)
    else:
        end_game(rules, table, secrets)
