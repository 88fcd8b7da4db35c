"""Shares of the variance of a seat's win, by holding one random stream while the others vary."""

from collections.abc import Sequence
from math import isqrt

import numpy as np
import pandas as pd

from tajsim.analyses.lab.seating import share_of
from tajsim.analyses.stats.moments import moment_sums
from tajsim.analyses.stats.shares import variance_shares
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.trial import Outcomes, Trial

HELD = ("province_order", "bonus_tiles", "hands")
# A share of 1% or less is measured best by long blocks, but its interval needs many of them.
_MOST_REPLAYS = 32


def held_trials(arm: Arm, games: float) -> list[Trial]:
    """A trial for each stream that the setup leaves to chance, each on deals of its own."""
    streams = _free(arm)
    deals = share_of(arm, games / len(streams))
    replays = min(max(isqrt(deals) // 6, 2), _MOST_REPLAYS)
    trials = []
    for stream in streams:
        start = first_deal("report", 1 + HELD.index(stream))
        name = f"{stream} held"
        held = arm.model_copy(update={"name": name, "held": {stream: replays}, "first_deal": start})
        trials.append(Trial(name, (held,), share_of(held, games / len(streams)), reduce_blocks))
    return trials


def rotation_sums(wins: Array) -> Array:
    """`shares.block_sums` for `wins[block, replay, rotation, seat]`.

    The rotations of a deal share every stream, so only their total is a replay. The variance to
    be shared out is still that of a single game.
    """
    wins = wins.astype(float)
    blocks, replays, rotations, _ = wins.shape
    by_deal = wins.sum(axis=2)
    totals = by_deal.sum(axis=1)
    crossed = (totals**2).sum(axis=1) - (by_deal**2).sum(axis=(1, 2))
    squares = rotations * (wins**2).sum(axis=(1, 2, 3))
    return moment_sums(np.column_stack([totals, crossed, squares, np.full(blocks, replays)]))


def reduce_blocks(played: Sequence[Games]) -> dict[str, Array]:
    (games,) = played
    arm = games.arm
    shape = (-1, arm.deals_per_observation, arm.games_per_deal, arm.players)
    return {"blocks": rotation_sums(games["win"].reshape(shape))}


def sources_table(arm: Arm, outcomes: Outcomes) -> pd.DataFrame:
    """What a setup pins has no variance, so its share is exactly 0."""
    streams = _free(arm)
    found = variance_shares([outcomes[f"{stream} held"].sums["blocks"] for stream in streams])
    table = pd.DataFrame(
        np.column_stack(found), index=["seat", *streams, "rest"], columns=["share", "low", "high"]
    )
    return table.reindex(["seat", *HELD, "rest"], fill_value=0.0).reset_index(names="source")


def _free(arm: Arm) -> list[str]:
    return [stream for stream in HELD if getattr(arm.setup, stream, None) is None]
