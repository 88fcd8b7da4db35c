"""The design and the findings of `compare`."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, Self

import pandas as pd
from pydantic import Field

from tajsim.analyses.comparison.options import affordable
from tajsim.analyses.comparison.pairs import Pair, pair_sums
from tajsim.analyses.experiment import Experiment
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.sequential import (
    FIRST_LOOK_GAMES,
    anytime_level,
    look_level,
    schedule,
    stopped_interval,
    verdict,
)
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition, Setup
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial
from tajsim.simcore.strategy import Strategy

MARGIN, CAP = 0.005, 1_000_000
_LABEL = "games"
_EXTREMES = 5
_SCORE = ("mean_score", "score_low", "score_high")
# Slow strategies get their first look after this many microseconds, but not before so many games.
_FIRST_LOOK_WORK, _FEWEST_GAMES = 60e6, 200
_TYPICAL_CRITICAL_VALUE = 2.5


class Comparison(Experiment):
    command: ClassVar[str] = "compare"

    arms: tuple[Arm, Arm]
    looks: tuple[int, ...]  # the deals played at each look; a fixed size has only one
    self_stopping: bool
    margin: float = MARGIN
    pooled: bool = Field(default=False, exclude=True)  # from several runs, some self-stopping

    @classmethod
    def of(
        cls,
        first: Strategy,
        second: Strategy,
        *,
        against: Sequence[Strategy],
        edition: Edition,
        players: int,
        games: int | None = None,
        margin: float = MARGIN,
        cap: int | None = None,
        own_stream: bool = False,
        setup: Setup | None = None,
        first_deal: int = 1,
    ) -> Self:
        """Without `games`, it stops at a verdict or at `cap` games an arm."""
        shared = {"edition": edition, "setup": setup or Setup(), "first_deal": first_deal}
        arms = (
            Arm.against(first, against, players, name="A", **shared),
            Arm.against(second, against, players, name="B", own_stream=own_stream, **shared),
        )
        if games is None:
            cost = (arms[0].cost + arms[1].cost) / players
            early = min(max(int(_FIRST_LOOK_WORK / cost), _FEWEST_GAMES), FIRST_LOOK_GAMES)
            looks = schedule(players, cap or affordable(CAP, cost), early)
        else:
            looks = (arms[0].deals_for(games),)
        return cls(arms=arms, looks=looks, self_stopping=games is None, margin=margin)

    def trial(self, deals: int | None = None, seed: int = 0) -> Trial:
        return Trial(_LABEL, self.arms, deals or self.looks[-1], partial(pair_sums, seed=seed))

    def design(self, runner: Runner) -> None:
        for deals in self.looks:
            (outcome,) = runner.play(self.trial(deals, runner.seed))
            # A resumed run that holds more than this had no verdict at this look.
            if outcome.deals == deals and self._verdict(outcome) != UNDECIDED:
                return

    def findings(self, outcomes: Outcomes) -> Findings:
        outcome, arm = outcomes[_LABEL], self.arms[0]
        pair, names = Pair(outcome), [each.lineup[0].name for each in self.arms]
        level = self._level(outcome.deals)
        gaps = {measure: pair.difference(measure, level) for measure in pair.measures}
        gaps["win_rate"] = self._difference(outcome)
        factor = pair.pairing_factor
        facts = {
            "games": pair.games,
            "players": arm.players,
            "first": names[0],
            "second": names[1],
            "against": [rival.name for rival in arm.lineup[1:]],
            "difference": gaps["win_rate"].as_floats(),
            "verdict": self._verdict(outcome),
            "margin": self.margin,
            "cap": self.looks[-1] * arm.players if self.self_stopping else None,
            "identical": pair.identical,
            "own_stream": self.arms[1].own_stream,
            "pairing_factor": factor,
            "games_saved": None if factor is None else round((factor - 1) * pair.games),
            "arm_numbers": list(outcome.numbers),
        }
        win_rates = [
            {"arm": self.arms[side].name, "strategy": name}
            | pair.value(side, "win_rate", level).as_floats("win_rate")
            | dict(zip(_SCORE, map(float, pair.value(side, "score", level)), strict=True))
            for side, name in enumerate(names)
        ]
        differences = [
            {
                "measure": measure,
                "first": float(pair.value(0, measure).estimate),
                "second": float(pair.value(1, measure).estimate),
            }
            | gap.as_floats()
            for measure, gap in gaps.items()
        ]
        tables = {
            "win_rates": pd.DataFrame(win_rates),
            "differences": pd.DataFrame(differences),
            "extremes": pair.extremes(_EXTREMES),
        }
        return Findings(facts, tables)

    def work(self) -> float:
        return self.trial(self._expected_deals).work

    def precision(self) -> str:
        reach = f"a difference in win rate within ± {self._half_width(self._expected_deals):.2g}"
        if not self.self_stopping:
            return reach
        cap = self.looks[-1] * self.arms[0].players
        return f"{reach}; a clear gap stops it sooner, and its cap is {cap:,} games an arm"

    def can_pool(self) -> bool:
        return True

    def pooled_with(self, others: Sequence[Self]) -> Self:
        """Several schedules of looks make no single one, so their pool allows for any stopping."""
        runs = [self, *others]
        update: dict[str, object] = {"margin": min(each.margin for each in runs)}
        if others and (stopping := [each.looks for each in runs if each.self_stopping]):
            update |= {"self_stopping": True, "pooled": True, "looks": min(stopping)}
        return self.model_copy(update=update)

    def extended(self, games: int) -> Self:
        if self.self_stopping:
            raise InputError(
                "a `compare` that stops itself cannot be extended, since its risk of error is "
                "spent by its cap; compare again with --games or a greater --cap"
            )
        return self.model_copy(update={"looks": (self.arms[0].deals_for(games),)})

    def _level(self, deals: int) -> float:
        if self.pooled:
            return float(anytime_level(deals, 2 * self.looks[0]))
        return float(look_level(self.looks, deals)) if self.self_stopping else 0.95

    def _difference(self, outcome: Outcome) -> Estimate:
        pair, sums = Pair(outcome), outcome.sums["difference"]
        if pair.identical or not self.self_stopping:
            return pair.difference("win_rate")
        return stopped_interval(sums, self._level(outcome.deals), scale=WHOLE_WIN)

    def _verdict(self, outcome: Outcome) -> str:
        _, low, high = self._difference(outcome)
        return verdict(low, high, self.margin)

    def _half_width(self, deals: int) -> float:
        """For two strategies near the even share, if the pairing saves nothing."""
        players = self.arms[0].players
        variance = 2 * (players - 1) / players**2 / (deals * players)
        critical = _TYPICAL_CRITICAL_VALUE if self.self_stopping else 1.96
        return float(min(critical * variance**0.5, 1))

    @property
    def _expected_deals(self) -> int:
        """An interval narrower than the margin always gives a verdict."""
        enough = (deals for deals in self.looks if 2 * self._half_width(deals) <= self.margin)
        return next(enough, self.looks[-1])
