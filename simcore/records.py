"""Playing one game of an arm again, for its record."""

from typing import Any

import numpy as np

from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import GAME_OVER, Mind
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, describe_illegal
from tajsim.simcore.position import Position
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import blame, seat_minds
from tajsim.simcore.scribe import Scribe
from tajsim.simcore.strategy import Loader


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
    scribe = Scribe(position, [strategy.name for strategy in seated], scripted, game)

    table, moves = position.table, 0
    while table.phase != GAME_OVER:
        mind, strategy = minds[table.seat], seated[table.seat]
        moves += 1
        fired = mind.fired.copy() if strategy.rules else None
        try:
            code = steps.ask(*position.records, mind)
        except Exception as error:
            raise blame(strategy, game, moves, table, error) from error
        decided = [] if fired is None else np.flatnonzero(mind.fired != fired).tolist()
        why = [{"decision": DECISIONS[table.phase], "rule": strategy.rules[n]} for n in decided]
        if not scribe.make(code, why):
            cause = brains[seating[table.seat]].failure() or describe_illegal(arm.box, table, code)
            raise blame(strategy, game, moves, table, cause)
    return scribe.record()
