"""The tables that the lab sets beside the user's own."""

from collections.abc import Sequence
from itertools import permutations
from math import ceil
from typing import Any

from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.loading import resolve

PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")
# Microseconds of play. With the reductions and the rest, it takes two cores about two minutes.
DEFAULT_WORK = 160e6

Lineup = tuple[Strategy, ...]


def built_in(*names: str) -> Lineup:
    return tuple(resolve(names))


def plans() -> Lineup:
    return built_in(*PLANS)


def skill_pair() -> Lineup:
    """The player whose skill is measured, and the rival who fills the other seats."""
    return built_in("expert", "greedy")


def field_arm(field: Lineup, players: int, **fields: Any) -> Arm:
    """An arm in which each of a field takes every seat, beside every other, equally often."""
    size = len(field)
    if size >= players:
        patterns = [(0, *rest) for rest in permutations(range(1, size), players - 1)]
    else:
        patterns = [(0, *rest) for rest in permutations(range(1, players))]
    tables = [
        tuple((taker + step) % size for taker in pattern)
        for pattern in patterns
        for step in range(size)
    ]
    return Arm(lineup=field, tables=tuple(tables), rotate=True, **fields)


def skill_arm(pair: Lineup, players: int, **fields: Any) -> Arm:
    return Arm.against(pair[0], pair[1:], players, **fields)


def names(lineup: Sequence[Strategy]) -> list[str]:
    return [strategy.name for strategy in lineup]


def game_cost(arm: Arm) -> float:
    return arm.cost / arm.games_per_deal


def share_of(arm: Arm, games: float) -> int:
    """The deals that make this many games, and at least one observation."""
    return arm.deals_for(max(ceil(round(games, 6)), 1))
