"""Each plan's curve: one tilted player's win rate among untilted ones, from slight to extreme."""

import threading
from collections.abc import Iterator, Sequence
from hashlib import blake2s
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from tajsim.analyses.lab.effects import levels, one_of, within
from tajsim.analyses.lab.measures import PLANS
from tajsim.analyses.lab.questions import DOMINANCE, FOLLOWED, TRAP_COST, Question, highest
from tajsim.analyses.lab.seating import Lineup
from tajsim.analyses.stats.curves import smoothed
from tajsim.analyses.stats.intervals import Estimate, mean_interval, ratio_sums
from tajsim.analyses.stats.moments import Joint, bonferroni_level
from tajsim.analyses.stats.verdicts import UNDECIDED, Verdict
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, Stopped
from tajsim.simcore.runs.trial import Outcome, Sideline, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.plans.tilting import departures, tilted

DOMINANT, VIABLE, TRAP = "dominant", "viable", "trap"
TILTS = (0.5, 1, 2, 4, 8)  # they give the stored sums their shape, so they must not change
_PLACES = np.array([1.0, 2, 4, 6, 8])  # for the fit: doubling a strong tilt changes few more moves
# Slight tilts play most, since they are the ones that come near an even share.
_ROUND = (0, 0, 0, 0, 1, 1, 1, 2, 3, 4)


def curve_lineup(player: Strategy, plans: Sequence[str]) -> Lineup:
    """Each plan at each tilt, and last the player as it is."""
    return (*(tilted(player, plan, size) for plan in plans for size in TILTS), player)


def curve_arm(lineup: Lineup, players: int, **fields: Any) -> Arm:
    """One game a deal, so that games are independent. Each tilt takes every seat equally often.

    The tables are shuffled by the first deal, so that unfinished rounds favour no seat.
    """
    usual = len(lineup) - 1
    takers = [first + step for step in _ROUND for first in range(0, usual, len(TILTS))]
    tables = [
        tuple(taker if seat == own else usual for seat in range(players))
        for own in range(players)
        for taker in takers
    ]
    start = fields.get("first_deal", 1)
    order = sorted(range(len(tables)), key=lambda n: blake2s(b"%d %d" % (start, n)).digest())
    return Arm(lineup=lineup, tables=tuple(tables[n] for n in order), **fields)


def _counts(outcomes: Sequence[Outcome], last: int, half: int) -> tuple[Array, Array]:
    """Wins and games, by plan and tilt. The sums are those of `against_first`."""
    totals = np.sum([each.sums["plans"][last][0, 1:] for each in outcomes], 0) / WHOLE_WIN
    counts = totals.reshape(2, -1, 2)[half, :-1].reshape(-1, len(TILTS), 2)
    return counts[..., 0], counts[..., 1]


class _Curves(Question):
    """Its rates are those of the fitted curves, at each tilt of each plan."""

    def rates(self, outcomes: Sequence[Outcome], editions: Sequence[int] = (0,)) -> Joint:
        even = 1 / outcomes[0].arms[0].players
        fits = [
            smoothed(_PLACES, wins, games, even, _PLACES)
            for half in (0, 1)[-len(editions) :]
            for wins, games in zip(*_counts(outcomes, editions[-1], half), strict=True)
        ]
        values, covariances, worths = zip(*fits, strict=True)
        return Joint(np.concatenate(values), block_diag(*covariances), min(worths))


CURVES = _Curves("plans", PLANS, "plans", DOMINANCE)


def at_peaks(arm: Arm, rates: Joint) -> tuple[Arm, list[str]]:
    """The arm with only each dominant plan's best tilt playing, and the names of those."""
    values = rates.values.reshape(-1, len(TILTS))
    best = values.argmax(axis=1) + len(TILTS) * np.arange(len(values))
    peaks = best[values.max(axis=1) > 1 / arm.players + DOMINANCE].tolist()
    tables = tuple(dict.fromkeys(table for table in arm.tables if min(table) in peaks))
    return arm.model_copy(update={"tables": tables}), [arm.lineup[n].name for n in peaks]


def following_trial(label: str, curves: Trial, games: int) -> Trial:
    """Games of the untilted player, in which each of that trial's tilts is asked for its turns."""
    arm = curves.arms[0]
    alone = arm.model_copy(
        update={"name": label, "tables": ((len(arm.lineup) - 1,) * arm.players,)}
    )
    return Trial(label, (alone,), games, _nothing, sideline=Sideline(_following_sums, 1))


def _nothing(played: Sequence[Games]) -> dict[str, Array]:
    return {}


def _following_sums(
    arm: Arm, seed: int, games: range, stop: threading.Event | None
) -> dict[str, Array]:
    def deals() -> Iterator[int]:
        for game in games:
            if stop is not None and stop.is_set():
                raise Stopped
            yield arm.first_deal + game

    counts = departures(arm.lineup[-1], arm.lineup[:-1], arm.box, seed, deals())
    return {"followed": ratio_sums(counts[:, 1:], counts[:, :1])}


def _by_plan(curves: Outcome, following: Outcome) -> Iterator[tuple[Array, Array, Estimate]]:
    """Its wins, its games and how far it is followed, at each tilt."""
    sums = following.sums["followed"].reshape(-1, len(TILTS), 6)
    for wins, games, own in zip(*_counts([curves], 0, 0), sums, strict=True):
        yield wins, games, within(mean_interval(own), 0, 1)


def curve_rows(
    plans: Sequence[str], curves: Outcome, following: Outcome
) -> Iterator[dict[str, Any]]:
    even = 1 / curves.arms[0].players
    for plan, (wins, games, shares) in zip(plans, _by_plan(curves, following), strict=True):
        rates = levels(smoothed(_PLACES, wins, games, even, _PLACES), is_rate=True)
        for step, size in enumerate(TILTS):
            yield {
                **{"plan": plan, "tilt": float(size)},
                **_named("followed", one_of(shares, step)),
                **one_of(rates, step).as_floats("win_rate"),
                **{"wins": float(wins[step]), "games": int(games[step])},
            }


def verdict_rows(
    plans: Sequence[str], curves: Outcome, following: Outcome
) -> Iterator[dict[str, Any]]:
    """A plan that never reaches FOLLOWED is judged at its furthest, if that is half as far."""
    even = 1 / curves.arms[0].players
    for plan, (wins, games, shares) in zip(plans, _by_plan(curves, following), strict=True):
        fitted = smoothed(_PLACES, wins, games, even, _PLACES)
        # Its lower limit allows for all the plans' points, as page one's does.
        low = highest(fitted, bonferroni_level(len(plans))).low
        best = highest(fitted)._replace(low=low)
        # Where it is followed that far is itself uncertain, and measured on other games.
        places = [_place_reaching(FOLLOWED, each) for each in shares]
        there = levels(smoothed(_PLACES, wins, games, even, places), is_rate=True)
        middle, low, high = one_of(there, 0)
        below = np.hypot(middle - low, middle - there.estimate.min())
        above = np.hypot(high - middle, there.estimate.max() - middle)
        rate = within(Estimate(middle, middle - below, middle + above), 0, 1)
        followed = min(FOLLOWED, shares.estimate.max())
        verdict = Verdict.above(rate, even - TRAP_COST).worded(VIABLE, TRAP)
        if best.low > even + DOMINANCE:
            verdict = DOMINANT
        elif followed < FOLLOWED / 2 or (verdict == VIABLE and best.high > even + DOMINANCE):
            verdict = UNDECIDED
        yield {
            **{"plan": plan, "verdict": verdict, "followed": float(followed)},
            **rate.as_floats("win_rate"),
            **_named("best", best),
            "followed_at_best": float(shares.estimate[fitted.values.argmax()]),
        }


def _place_reaching(share: float, shares: Array) -> float:
    return float(np.interp(share, [0, *np.maximum.accumulate(shares)], [0, *_PLACES]))


def _named(name: str, found: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), map(float, found), strict=True))
