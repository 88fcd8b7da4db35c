"""A plan as a tilt of a player's tastes, of any size, and how far such a player follows it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import BETWEEN_VISITS, GAME_OVER, TURN, Mind
from tajsim.simcore.handles import new_handle
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load

# Each plan's tilt of size 1. A taste is multiplied and a bonus is added. The first three move
# effort to one source of points; without `card_taste` they would simply fight more.
DIRECTIONS = {
    "merchant": {"goods_taste": 1.14, "connection_taste": 0.84, "card_taste": 1.06},
    "builder": {"connection_taste": 1.24, "goods_taste": 0.88, "card_taste": 1.04},
    "courtier": {
        **{"token_taste": 1.55, "goods_taste": 0.95},
        **{"connection_taste": 0.9, "card_taste": 1.06},
    },
    "hoarder": {"card_taste": 1.15, "pass_bonus": 0.7},
    "brawler": {"stay_bonus": 0.95},
}


def has_tastes(player: Strategy) -> bool:
    """A plug-in may not heed those of the built-in that it extends."""
    definition = Definition.of(player)
    own = {weight.name for weight in definition.built_in.weights} - set(definition.parameters)
    return not definition.code and all(own >= set(each) for each in DIRECTIONS.values())


def tilted(player: Strategy, plan: str, size: float) -> Strategy:
    """The player, with its own tastes tilted towards the plan."""
    before = after = Definition.of(player)
    weights = {weight.name: weight for weight in before.tunables()}
    for players in PLAYER_COUNTS if before.players else [None]:
        values = {}
        for name, step in DIRECTIONS[plan].items():
            weight = weights[name]
            now = weight.default(players or min(PLAYER_COUNTS))
            value = now * step**size if name.endswith("_taste") else now + step * size
            # Rounded, since a power's last digit may differ between systems.
            values[name] = min(max(round(value, 4), weight.least), weight.most)
        after = after.with_values(values, players)
    return after.strategy(f"{plan} tilt {size:g}", plain_python=player.plain_python)


def departures(
    player: Strategy, others: Sequence[Strategy], box: Box, seed: int, deals: Iterable[int]
) -> Array:
    """By game of `player` against itself: its turns, then those where each other would differ.

    The others get the player's random numbers, so its whims and guesses count for nothing.
    """
    brains, rows = [load(each, box) for each in (player, *others)], []
    for deal in deals:
        game, counts = Position(box, seed, [deal] * len(STREAMS)), np.zeros(len(brains), np.int64)
        minds: list[list[Any]] = [
            [new_handle(Mind, brain.mind) for brain in brains] for _ in range(box.players)
        ]
        for seat, own in enumerate(minds):
            for mind in own:
                steps.take_seat(mind, seat, game.deal)
        table, records = game.table, game.records
        while table.phase != GAME_OVER:
            if table.phase == BETWEEN_VISITS:
                steps.go_on(*records)
                continue
            usual, *asked = minds[table.seat]
            state, move = usual.stream.state, steps.ask(*records, usual)
            if table.phase == TURN:
                for mind in asked:
                    mind.stream.state = state
                counts += [1, *(steps.ask(*records, mind) != move for mind in asked)]
            if not steps.try_move(*records, move):
                break  # the trial's own games say what the player did wrong
        rows.append(counts)
    return np.array(rows).reshape(-1, len(brains))
