"""The design of `fairness`, and its function."""

from typing import Any, ClassVar, Unpack

import pandas as pd

from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import budget
from tajsim.analyses.lab.effects import rate_spread, seats_table
from tajsim.analyses.lab.fairness import setups
from tajsim.analyses.lab.fairness.features import (
    features_table,
    hands_table,
    reduce_plans,
    reduce_seats,
)
from tajsim.analyses.lab.fairness.ladder import LADDER_GAMES, RUNGS, ladder_table, ladder_trials
from tajsim.analyses.lab.fairness.sources import held_trials, sources_table
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.questions import FAIR_SPREAD
from tajsim.analyses.lab.retuning import preparation
from tajsim.analyses.lab.seating import (
    MASTER,
    Lineup,
    field_arm,
    game_cost,
    names,
    plans_for,
    share_of,
)
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.verdicts import Verdict
from tajsim.simcore.edition import Edition, Setup, SetupSource, load_setup
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial

SEATS, PLANS = "seats", "plans"
_SHARES = {SEATS: 25, "sources": 33, PLANS: 12, "setups": 30}


class Fairness(Experiment):
    """`lineup` has a strategy for each player. `games` is the total, but for the ladder's."""

    command: ClassVar[str] = "fairness"

    lineup: Lineup
    edition: Edition
    games: int
    plans: Lineup = ()
    setup: Setup = Setup()
    rungs: Lineup = ()
    ladder_games: int = LADDER_GAMES

    @property
    def arm(self) -> Arm:
        return Arm.seated(self.lineup, name=SEATS, edition=self.edition, setup=self.setup)

    def design(self, runner: Runner) -> None:
        runner.play(*self._trials())
        if games := self._games_for("setups"):
            setups.find_setups(runner, self.arm, games)
        if self.rungs:
            runner.play(*self._ladder())

    def findings(self, outcomes: Outcomes) -> Findings:
        arm, sums = self.arm, outcomes[SEATS].sums
        joint = estimates(sums[SEATS])
        spread = rate_spread(joint)
        by_plan = outcomes[PLANS].sums["features"] if self._games_for(PLANS) else ()
        chosen: tuple[pd.DataFrame, Any, dict[str, str]] = (
            setups.confirmed_setups(outcomes)
            if self._games_for("setups")
            else (pd.DataFrame(columns=setups.COLUMNS), None, {})
        )
        facts = {
            "players": arm.players,
            "lineup": names(self.lineup),
            "plans": names(self.plans) if len(by_plan) else [],
            "best_seat": int(joint.values.argmax()) + 1,
            "worst_seat": int(joint.values.argmin()) + 1,
            "spread": spread.as_floats(),
            "threshold": FAIR_SPREAD,
            "verdict": Verdict.below(spread, FAIR_SPREAD).worded("fair", "unfair"),
            "setup_gap": chosen[1],
            **preparation(arm, [self.edition], outcomes[SEATS].arms),
        }
        tables = {
            "seats": seats_table(joint),
            "sources": sources_table(arm, outcomes),
            "features": features_table(arm, sums, dict(zip(facts["plans"], by_plan, strict=True))),
            "hands": hands_table(sums),
            "setups": chosen[0],
            "ladder": ladder_table(self._ladder(), outcomes),
        }
        return Findings(facts, tables, chosen[2])

    def work(self) -> float:
        searching = self._games_for("setups") * game_cost(self.arm)
        return searching + sum(trial.work for trial in (*self._trials(), *self._ladder()))

    def precision(self) -> str:
        found = rate_precision(self._games_for(SEATS), 1 / len(self.lineup))
        return f"seats' win rates within {found}"

    def _games_for(self, part: str) -> float:
        """A part with nothing to find leaves its games to the others."""
        choice = setups.has_choice(self.arm)
        shares = _SHARES | {"setups": _SHARES["setups"] * choice}
        shares[PLANS] *= choice and bool(self.plans)
        return self.games * shares[part] / sum(shares.values())

    def _trials(self) -> list[Trial]:
        arm = self.arm
        trials = [
            Trial(SEATS, (arm,), share_of(arm, self._games_for(SEATS)), reduce_seats),
            *held_trials(arm, self._games_for("sources")),
        ]
        if games := self._games_for(PLANS):
            fields = {"name": PLANS, "edition": self.edition, "setup": self.setup}
            field = field_arm(self.plans, arm.players, **fields)
            trials.append(Trial(PLANS, (field,), share_of(field, games), reduce_plans))
        return trials

    def _ladder(self) -> list[Trial]:
        return ladder_trials(self.arm, self.rungs, self.ladder_games)


def fairness(
    *strategies: object,
    games: int | None = None,
    ladder: bool = False,
    ladder_games: int | None = None,
    players: int | None = None,
    setup: SetupSource = None,
    **options: Unpack[Options],
) -> Run:
    """Measure what the seat, the setup and the starting hand decide.

    The tables are `seats`, `sources`, `features`, `hands`, `setups` and `ladder`. The most and the
    least fair setups are in `files`.

    Args:
        ladder: Add the other numbers of players, and players of every level of skill.
        ladder_games: The ladder's own budget.
    """
    request = Request(options)
    lineup = request.seats(strategies, players, MASTER)
    experiment = Fairness(
        lineup=lineup,
        edition=request.edition,
        games=1,
        plans=plans_for(lineup),
        setup=load_setup(setup, request.edition),
    )
    update: dict[str, Any] = {"games": budget(games, experiment, lineup)}
    if ladder or ladder_games is not None:
        own = lineup[:1] if len(set(lineup)) == 1 else ()
        rungs = request.strategies([*RUNGS, *own])
        update["rungs"] = tuple(dict.fromkeys(rungs))
    if ladder_games is not None:
        update["ladder_games"] = count_of_games(ladder_games, "ladder-games")
    return request.conduct(experiment.model_copy(update=update))
