"""The design and the findings of `train`: lessons, an exam, and the result on fresh deals."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Unpack

import numpy as np
import pandas as pd

from tajsim.analyses.comparison.pairs import as_floats
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.request import FileOptions, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.training.lessons import (
    EXAM,
    LESSON,
    exam_deals,
    has_passed,
    lead_of,
    result_sums,
    train_strategy,
    training_work,
    win_rate_of,
)
from tajsim.analyses.tuning.experiment import check_script_place
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.outputs import save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import script_text

GAMES, SCRIPT = 300_000, "trained.toml"
_CHECK = "fresh deals"


class Training(Experiment):
    command: ClassVar[str] = "train"

    strategy: Strategy
    edition: Edition
    players: int
    games: int
    out: str | None = None

    @property
    def _check_games(self) -> int:
        return exam_deals(self.games, self.players) * self.players

    def design(self, runner: Runner) -> None:
        trained = train_strategy(
            runner,
            self.strategy,
            edition=self.edition,
            players=self.players,
            games=max(self.games - self._check_games, 1),
        )
        if trained != self.strategy:
            trained = trained.model_copy(update={"name": f"{trained.name} (trained)"})
            arm = Arm.against(
                trained, [self.strategy], self.players, name="trained", edition=self.edition
            )
            runner.play(Trial(_CHECK, (arm,), self._check_games // self.players, result_sums))

    def findings(self, outcomes: Outcomes) -> Findings:
        exam, even = outcomes[EXAM], 1 / self.players
        if has_passed(exam):
            check = outcomes[_CHECK]
            result, fresh_games = check.arms[0].lineup[0], check.games
            win_rate, lead = win_rate_of(check), lead_of(check)
            verdict = "better" if win_rate.low > even else "undecided"
        else:
            # It is its starting point, so it takes each seat of one and the same game in turn.
            result, fresh_games, verdict = self.strategy, 0, "unchanged"
            win_rate, lead = Estimate(*np.full(3, even)), Estimate(*np.zeros(3))
        lessons = _lessons(outcomes)
        facts = {
            "players": self.players,
            "strategy": self.strategy.name,
            "budget": self.games,
            "practice_games": int(lessons["practice_games"].sum()),
            "fresh_games": fresh_games,
            **as_floats(win_rate, "win_rate"),
            "lead": as_floats(lead),
            "exam": {"games": exam.games, **as_floats(win_rate_of(exam), "win_rate")},
            "verdict": verdict,
            "out": self.out,
        }
        files = {}
        # No script can name a plug-in that was made in a notebook.
        with suppress(InputError):
            files[SCRIPT] = _script(result, facts)
        return Findings(facts, {"lessons": lessons}, files)

    def work(self) -> float:
        learning = training_work(self.strategy, self.players, self.games - self._check_games)
        return learning + self._check_games * self.players * self.strategy.cost

    def precision(self) -> str:
        return f"the trained win rate within {rate_precision(self._check_games, 1 / self.players)}"

    def destinations(self) -> Mapping[str, str]:
        return {} if self.out is None else {SCRIPT: self.out}


def _lessons(outcomes: Outcomes) -> pd.DataFrame:
    """How the networks alone fared against those of the starting point, as each lesson began."""
    rows = [
        (
            int(label.removeprefix(LESSON)),
            int(outcome.sums["practice_games"]),
            outcome.games,
            *map(float, win_rate_of(outcome)),
        )
        for label, outcome in outcomes.items()
        if label.startswith(LESSON)
    ]
    columns = ["lesson", "practice_games", "games", "win_rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def _script(result: Strategy, facts: Mapping[str, Any], at: FilePath | None = None) -> str:
    rate, low, high = (f"{100 * facts[key]:.1f}" for key in ("win_rate", "low", "high"))
    table = f"{facts['players']} players"
    comment = (
        f"{facts['strategy']}, trained for {table}.\n"
        f"Among its starting point it won {rate}% of {facts['fresh_games']:,} games on fresh deals "
        f"(95% interval {low} to {high})."
    )
    if facts["verdict"] == "unchanged":
        comment = f"{facts['strategy']} as it was: training for {table} gained nothing."
    return script_text(result, facts["players"], comment, at=at)


def train(
    strategy: object = "master",
    *,
    games: int | None = None,
    out: FilePath | None = None,
    players: int | None = None,
    **options: Unpack[FileOptions],
) -> Run:
    """Teach a master the edition in force, by playing itself, within `games` in all.

    The script is written to `out`, and is also `files["trained.toml"]`. `win_rate`, `low` and
    `high` are its result among its starting point, on fresh deals. The table is `lessons`.

    Args:
        strategy: The master to start from: a name, or a file that extends one.
        games: The budget. By default, about five minutes of two cores.
        out: The script to write, a .toml file. It holds the network.
    """
    request = Request(options)
    (own,), count = request.strategies([strategy]), request.players(players)
    if not Definition.of(own).built_in.learns:
        raise InputError(
            f"{own.name} plays by no network, so it cannot be trained. Start from master, or "
            "improve its weights with `tajsim tune`"
        )
    if out is not None:
        script_text(own, count)  # a strategy that no script can name is refused now
        check_script_place(Path(out))
    training = Training(
        strategy=own,
        edition=request.edition,
        players=count,
        games=GAMES if games is None else count_of_games(games),
        out=None if out is None else str(out),
    )
    run = request.conduct(training)
    if out is not None:
        result = next((arm.lineup[0] for arm in run.arms if arm.name == "trained"), own)
        watcher().note(f"Wrote {save(out, _script(result, run.facts, out))}.")
    return run
