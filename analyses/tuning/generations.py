"""Tuning as a step of any design: generations of candidates, each on common deals."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np
from scipy.special import expit

from tajsim.analyses.comparison.pairs import leads
from tajsim.analyses.stats.intervals import ratio_sums
from tajsim.analyses.tuning.optimiser import Optimiser, Values, plan
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.loading import tunables, with_values
from tajsim.strategies.weights import Weight

GENERATION, PLAYOFF = "generation", "playoff"
# Fitness is a win with a soft edge: a lead of this many points counts as 73% of one.
_SOFTNESS, _WHOLE_FITNESS = 4.0, 1000
# A short search can end worse than it began, so it is tried against these parts of the way there.
_FINALISTS, _PLAYOFF_SHARE = (0.0, 0.5, 1.0), 0.12


def weights_to_tune(strategy: Strategy, players: int, only: Sequence[str] = ()) -> list[Weight]:
    """Those named, or else all that have a step. Refuses a strategy that has none."""
    weights = tunables(strategy, players)
    if not weights:
        raise InputError(f"{strategy.name} has no weights or parameters, so nothing to tune")
    # An array's name stands for all its elements.
    titles = [(each.name, each.name.partition("[")[0]) for each in weights]
    known = dict.fromkeys(name for names in titles for name in names)
    for name in only:
        if name not in known:
            raise InputError(f"{strategy.name}: {unknown('weight or parameter', str(name), known)}")
    chosen = [
        each
        for each, names in zip(weights, titles, strict=True)
        if (set(names) & set(only) if only else each.step)
    ]
    if not chosen:
        names = ", ".join(known)
        raise InputError(f"{strategy.name} has nothing to tune unless --only names it: {names}")
    return chosen


def tuning_work(
    strategy: Strategy, *, players: int, against: Sequence[Strategy], games: int
) -> float:
    """The `Trial.work` that `tune_strategy` plays, roughly."""
    rival = sum(each.cost for each in against) / len(against)
    return games * (strategy.cost + (players - 1) * rival)


def fitness_sums(played: Sequence[Games]) -> dict[str, Array]:
    """The reduction: each candidate's total fitness, and the wins of all of them together."""
    fitness = [np.rint(_WHOLE_FITNESS * expit(leads(each) / _SOFTNESS)).sum() for each in played]
    wins = played[0].by_observation(np.column_stack([each["win"][each.tested] for each in played]))
    return {"fitness": np.array(fitness), "wins": ratio_sums(wins.sum(axis=(1, 2)), wins[0].size)}


def _values_in(strategy: Strategy, names: Sequence[str], players: int) -> Values:
    values = {each.name: each.default(players) for each in tunables(strategy, players)}
    return tuple(values.get(name, 0) for name in names)


def tune_strategy(
    runner: Runner,
    strategy: Strategy,
    *,
    edition: Edition,
    players: int,
    against: Sequence[Strategy],
    games: int,
    only: Sequence[str] = (),
    part: int = 0,
) -> Strategy:
    """The strategy with better values, under the same name, from at most `games` games.

    It is `strategy` itself if nothing better was found. Calls with the same `part` play the same
    deals and draw the same random numbers.
    """
    weights = weights_to_tune(strategy, players, only)
    names = [weight.name for weight in weights]
    playoff = int(games // players * _PLAYOFF_SHARE)
    searching = games // players - playoff
    generations, population = plan(searching, len(weights))
    if not generations:
        return strategy

    def altered(values: Values, name: str) -> Strategy:
        return with_values(strategy, dict(zip(names, values, strict=True)), players, name=name)

    def as_begun(label: str, candidates: list[Values]) -> list[Values]:
        """A run that another machine began, and drew other candidates for, keeps those."""
        stored = [_values_in(arm.lineup[0], names, players) for arm in runner.arms_begun(label)]
        if stored in ([], list(dict.fromkeys(candidates))):
            return candidates
        return list(islice(cycle(stored), len(candidates)))

    def judge(label: str, candidates: Sequence[Values], offset: int, deals: int) -> list[float]:
        """Equal candidates are played once, which leaves more deals for each."""
        distinct = list(dict.fromkeys(candidates))
        if len(distinct) == 1 or deals < len(distinct):
            return [0.0] * len(candidates)
        arms = tuple(
            Arm.against(
                altered(values, f"{strategy.name} (candidate)"),
                against,
                players,
                name=f"{label}, candidate {number}",
                edition=edition,
                first_deal=first_deal("tune", part) + offset,
            )
            for number, values in enumerate(distinct, 1)
        )
        (outcome,) = runner.play(Trial(label, arms, deals // len(arms), fitness_sums))
        return [outcome.sums["fitness"][distinct.index(values)] for values in candidates]

    optimiser = Optimiser(weights, players, population, (runner.seed, part))
    deals = searching // generations
    for number in range(generations):
        label, drawn = f"{GENERATION} {number + 1}", optimiser.ask()
        if (candidates := as_begun(label, drawn)) != drawn:
            optimiser.adopt(candidates)
        optimiser.tell(judge(label, candidates, number * deals, deals))
    finalists = as_begun(PLAYOFF, [optimiser.result(way) for way in _FINALISTS])
    best = finalists[int(np.argmax(judge(PLAYOFF, finalists, searching, playoff)))]
    return strategy if best == finalists[0] else altered(best, strategy.name)
