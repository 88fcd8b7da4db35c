"""Playing one game of an arm again, for its record."""

from typing import Any

import numpy as np

from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import DRAFT, GAME_OVER, Mind, Table
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, describe_illegal
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import Recorder
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import blame, seat_minds
from tajsim.simcore.strategy import Brain, Loader, Strategy


def record_game(arm: Arm, game: int, seed: int, load: Loader) -> dict[str, Any]:
    """The record of one game. Games count from 1."""
    deal, rotation = divmod(game - 1, arm.games_per_deal)
    seating = arm.seating(deal, deal + 1)[rotation].tolist()
    position = Position(arm.box, seed, arm.stream_indices(deal, deal + 1)[0])
    brains = [load(strategy, arm.box) for strategy in arm.lineup]
    every_mind = seat_minds(arm, brains)
    minds = [new_handle(Mind, every_mind[seat, taker]) for seat, taker in enumerate(seating)]
    for seat, mind in enumerate(minds):
        steps.take_seat(mind, seat, position.deal)
    seated = [arm.lineup[taker] for taker in seating]
    scripted = [seat for seat, strategy in enumerate(seated, 1) if strategy.rules]
    recorder = Recorder(position, [strategy.name for strategy in seated], scripted, game)

    moves = 0
    while position.table.phase != GAME_OVER:
        seat, moves = position.table.seat, moves + 1
        let_decide(recorder, seated[seat], brains[seating[seat]], minds[seat], moves)
    return recorder.record()


def let_decide(
    recorder: Recorder,
    strategy: Strategy,
    brain: Brain,
    mind: Mind,
    move: int,
    instead: int | None = None,
) -> int:
    """Ask a strategy for the game's move of this number, and make it, or else `instead`."""
    table, game = recorder.table, recorder.opening["game"]
    fired = mind.fired.copy() if strategy.rules else None
    try:
        code = steps.ask(*recorder.position.records, mind)
    except Exception as error:
        raise blame(strategy, game, move, table, error) from error
    decided = [] if fired is None else np.flatnonzero(mind.fired != fired).tolist()
    why = [{"decision": DECISIONS[table.phase], "rule": strategy.rules[n]} for n in decided]
    if instead is not None and not _are_alike(table, code, instead):
        code = instead
    if not recorder.make(code, why):
        cause = brain.failure() or describe_illegal(recorder.box, table, code)
        raise blame(strategy, game, move, table, cause)
    return int(code)


def _are_alike(table: Table, code: int, other: int) -> bool:
    """Which of two equal cards is drafted decides the order of the rest of the display."""
    is_a_draft = table.phase == DRAFT and 0 <= code < table.display_count
    return bool(is_a_draft and table.display[code] == table.display[other])
