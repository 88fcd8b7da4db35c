"""How often house rules applied, which is summed for every trial whatever else it measures."""

from collections.abc import Sequence

import numpy as np

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.games import Games
from tajsim.simcore.words import MAX_HOUSE_RULES

APPLIED = "house_rules"


def applied_sums(played: Sequence[Games]) -> dict[str, Array]:
    """By arm and rule, the six sums of an interval: for times in a game, and for games with any."""
    if not any(games.arm.edition.house_rules for games in played):
        return {}
    sums = np.zeros((len(played), MAX_HOUSE_RULES, 2, 6))
    for arm, games in enumerate(played):
        if not games.arm.edition.house_rules:
            continue
        both = games.by_observation(np.stack([games.applied, games.applied > 0], axis=-1))
        count, n, rules, _ = both.shape
        y = both.sum(axis=1, dtype=np.float64)
        total = y.sum(axis=0)
        terms = count, total, count * n, (y * y).sum(axis=0), total * n, count * n * n
        sums[arm, :rules] = np.stack(np.broadcast_arrays(*terms), axis=-1)
    return {APPLIED: sums}
