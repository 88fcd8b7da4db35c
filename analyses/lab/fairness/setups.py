"""The most and the least fair setups: many are screened, a few replayed, and two confirmed."""

from collections.abc import Sequence
from functools import partial
from math import isqrt

import numpy as np
import pandas as pd

from tajsim.analyses.lab.boards import neighbours_in
from tajsim.analyses.lab.effects import rate_spread
from tajsim.analyses.lab.measures import estimates, together
from tajsim.analyses.lab.seating import share_of
from tajsim.analyses.stats.moments import select
from tajsim.analyses.stats.spreads import spread_change
from tajsim.simcore.box import tile_name
from tajsim.simcore.edition import Setup, setup_toml
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import TOP
from tajsim.simcore.runs.trial import Outcomes, Trial

ENDS = ("most fair", "least fair")
SCREENING, FINALISTS, CONFIRMATION = "setups screened", "setups replayed", "setups confirmed"
COLUMNS = ["setup", "spread", "low", "high", "best_seat", "worst_seat", "neighbours", "file"]
_SHARES = (0.45, 0.3, 0.25)
_FINALISTS_AN_END = 5
_LONGEST_BLOCK = 20_000  # games, all of which a chunk must hold


def has_choice(arm: Arm) -> bool:
    return arm.setup.province_order is None or arm.setup.bonus_tiles is None


def find_setups(runner: Runner, arm: Arm, games: float) -> None:
    screening, replaying, confirming = (games * share for share in _SHARES)
    deals = share_of(arm, screening)
    block = min(max(isqrt(deals) * 5, 1), -(-deals // 8), _LONGEST_BLOCK // arm.games_per_deal)
    held = dict.fromkeys(("province_order", "bonus_tiles"), block)
    screen = arm.model_copy(
        update={"name": SCREENING, "held": held, "first_deal": first_deal("select")}
    )
    (screened,) = runner.play(Trial(SCREENING, (screen,), share_of(screen, screening), _extremes))

    ends = [screened.sums[TOP + end][:_FINALISTS_AN_END] for end in ENDS]
    setups = list(dict.fromkeys(_setup(arm, row) for rows in ends for row in rows))
    finalists = {f"finalist {number}": setup for number, setup in enumerate(setups, 1)}
    (replayed,) = runner.play(
        _pinned(FINALISTS, arm, finalists, replaying, first_deal("select", 1))
    )
    spreads = np.ptp(estimates(replayed.sums["seats"]).values.reshape(len(setups), -1), axis=1)

    chosen = dict(zip(ENDS, (setups[spreads.argmin()], setups[spreads.argmax()]), strict=True))
    runner.play(_pinned(CONFIRMATION, arm, chosen, confirming, first_deal("confirm")))


def confirmed_setups(outcomes: Outcomes) -> tuple[pd.DataFrame, dict[str, float], dict[str, str]]:
    """Their table, the least fair one's spread less the most fair one's, and their files."""
    outcome = outcomes[CONFIRMATION]
    joint = estimates(outcome.sums["seats"])
    sides = np.split(np.arange(len(joint.values)), len(ENDS))
    rows, files = [], {}
    for arm, side in zip(outcome.arms, sides, strict=True):
        seats, file = select(joint, side), f"{arm.name.replace(' ', '-')}-setup.toml"
        extremes = (int(seats.values.argmax()) + 1, int(seats.values.argmin()) + 1)
        near = neighbours_in(arm.edition, arm.players, arm.setup.province_order or ())
        rows.append((arm.name, *map(float, rate_spread(seats)), *extremes, near, file))
        files[file] = setup_toml(arm.setup)
    gap = spread_change(joint, sides[1], sides[0], bound=2)
    limits = {name: float(np.clip(end, -1, 1)) for name, end in gap._asdict().items()}
    return pd.DataFrame(rows, columns=COLUMNS), limits, files


def _extremes(played: Sequence[Games]) -> dict[str, Array]:
    """Each block's spread of wins, and then its setup."""
    (games,) = played
    spread = np.ptp(games.by_observation(games["win"]).sum(axis=1), axis=1)
    setups = [games.by_observation(part)[:, 0] for part in (games.orders, games.tiles)]
    signed = zip(ENDS, (-spread, spread), strict=True)
    return {TOP + end: np.column_stack([rank, *setups]) for end, rank in signed}


def _setup(arm: Arm, row: Array) -> Setup:
    box = arm.box
    visited, tiles = np.split(row[1:].astype(int), [arm.edition.visits_for(arm.players)])
    # A setup lists every province. In a shorter game those just before the capital's are left out.
    order = [*visited[:-1], *np.setdiff1d(range(len(box.provinces)), visited), visited[-1]]
    return Setup(
        province_order=tuple(box.provinces[province] for province in order),
        bonus_tiles=dict(zip(box.fortresses, map(tile_name, tiles), strict=True)),
    )


def _pinned(label: str, arm: Arm, setups: dict[str, Setup], games: float, start: int) -> Trial:
    arms = tuple(
        arm.model_copy(update={"name": name, "setup": setup, "first_deal": start})
        for name, setup in setups.items()
    )
    return Trial(label, arms, share_of(arm, games / len(arms)), partial(together, "seats"))
