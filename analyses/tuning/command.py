"""The design and the findings of `tune`: a search, then a comparison on fresh deals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Unpack

import pandas as pd

from tajsim.analyses.comparison.options import affordable, rivals_of
from tajsim.analyses.comparison.pairs import Pair, pair_sums
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.request import FileOptions, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.intervals import rate_interval
from tajsim.analyses.stats.verdicts import Verdict
from tajsim.analyses.tuning.generations import (
    GENERATION,
    tune_strategy,
    tuning_work,
    weights_to_tune,
)
from tajsim.analyses.tuning.optimiser import step_of
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.outputs import check_writable, save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import script_text, tunables

GAMES, SCRIPT = 500_000, "tuned.toml"
_CHECK = "fresh deals"
# Each arm of the check gets this part of the budget, up to a limit.
_CHECK_SHARE, _MOST_CHECK_GAMES = 0.1, 200_000


class Tuning(Experiment):
    command: ClassVar[str] = "tune"

    strategy: Strategy
    against: tuple[Strategy, ...]
    edition: Edition
    players: int
    games: int
    only: tuple[str, ...] = ()
    out: str | None = None

    @property
    def _check_deals(self) -> int:
        return max(int(min(self.games * _CHECK_SHARE, _MOST_CHECK_GAMES)) // self.players, 1)

    def design(self, runner: Runner) -> None:
        tuned = tune_strategy(
            runner,
            self.strategy,
            edition=self.edition,
            players=self.players,
            against=self.against,
            games=max(self.games - 2 * self._check_deals * self.players, 0),
            only=self.only,
        )
        tuned = tuned.model_copy(update={"name": f"{tuned.name} (tuned)"})
        arm = partial(Arm.against, rivals=self.against, players=self.players, edition=self.edition)
        arms = arm(tuned, name="tuned"), arm(self.strategy, name="untuned")
        runner.play(Trial(_CHECK, arms, self._check_deals, partial(pair_sums, seed=runner.seed)))

    def findings(self, outcomes: Outcomes) -> Findings:
        pair, tuned = Pair(outcomes[_CHECK]), outcomes[_CHECK].arms[0].lineup[0]
        gain, rivals = pair.difference("win_rate"), list(dict.fromkeys(self.against))
        if pair.identical:
            verdict = "unchanged"
        else:
            verdict = Verdict.above(gain, 0).worded("better", "worse")
        facts = {
            "players": self.players,
            "strategy": self.strategy.name,
            "against": [rival.name for rival in rivals],
            "budget": self.games,
            "fresh_games": pair.games,
            **pair.value(0, "win_rate").as_floats("win_rate"),
            "untuned": pair.value(1, "win_rate").as_floats("win_rate"),
            "gain": gain.as_floats(),
            "verdict": verdict,
            "out": self.out,
        }
        tables = {"weights": self._weights(tuned), "generations": _generations(outcomes)}
        files = {}
        # No script can name a plug-in that was made in a notebook.
        with suppress(InputError):
            files[SCRIPT] = _script(tuned, self.strategy, facts)
        return Findings(facts, tables, files)

    def work(self) -> float:
        return tuning_work(
            self.strategy, players=self.players, against=self.against, games=self.games
        )

    def precision(self) -> str:
        reach = rate_precision(self._check_deals * self.players, 1 / self.players)
        return f"the tuned win rate within {reach}"

    def destinations(self) -> Mapping[str, str]:
        return {} if self.out is None else {SCRIPT: self.out}

    def _weights(self, tuned: Strategy) -> pd.DataFrame:
        after = {each.name: each.default(self.players) for each in tunables(tuned, self.players)}
        rows = [
            (each.name, each.default(self.players), after[each.name], step_of(each, self.players))
            for each in weights_to_tune(self.strategy, self.players, self.only)
        ]
        return pd.DataFrame(rows, columns=["name", "before", "after", "step"])


def _script(
    tuned: Strategy, start: Strategy, facts: Mapping[str, Any], at: FilePath | None = None
) -> str:
    gain = {name: f"{100 * value:+z.1f}" for name, value in facts["gain"].items()}
    comment = (
        f"{facts['strategy']}, tuned for {facts['players']} players "
        f"against {', '.join(facts['against'])}.\n"
        f"Gain in win rate over {facts['fresh_games']:,} games on fresh deals: {gain['estimate']} "
        f"percentage points (95% interval {gain['low']} to {gain['high']})."
    )
    # In a run a master has already adapted, but in its file it must still do so.
    definition = Definition.of(tuned).model_copy(update={"adapt": Definition.of(start).adapt})
    return script_text(definition.strategy(tuned.name), facts["players"], comment, at=at)


def _generations(outcomes: Outcomes) -> pd.DataFrame:
    """The win rate of all of each generation's candidates together."""
    rows = [
        (
            int(label.removeprefix(GENERATION)),
            len(outcome.arms),
            outcome.games,
            *map(float, rate_interval(outcome.sums["wins"], scale=WHOLE_WIN)),
        )
        for label, outcome in outcomes.items()
        if label.startswith(GENERATION)
    ]
    columns = ["generation", "candidates", "games", "win_rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def tune(
    strategy: object,
    *,
    games: int | None = None,
    out: FilePath | None = None,
    only: str | Sequence[str] | None = None,
    against: object = None,
    players: int | None = None,
    **options: Unpack[FileOptions],
) -> Run:
    """Optimise a strategy's weights and parameters, or `only` some, within `games` in all.

    The script is written to `out`, and is also `files["tuned.toml"]`. `win_rate`, `low`, `high`
    and `gain` come from fresh deals. The tables are `weights` and `generations`.

    Args:
        strategy: The strategy to start from: a name, a file or a Plugin.
        games: The budget.
        out: The script to write, a .toml file.
        only: The name of a weight or parameter to tune, or a list of them. By default all.
    """
    request = Request(options)
    own, *rivals = request.strategies([strategy, *rivals_of(against)])
    count, names = request.players(players), _names(only)
    weights_to_tune(own, count, names)
    if out is not None:
        script_text(own, count)  # a strategy that no script can name is refused now
        check_script_place(Path(out))
    cost = tuning_work(own, players=count, against=rivals, games=1)
    tuning = Tuning(
        strategy=own,
        against=tuple(rivals),
        edition=request.edition,
        players=count,
        games=affordable(GAMES, cost) if games is None else count_of_games(games),
        only=names,
        out=None if out is None else str(out),
    )
    run = request.conduct(tuning)
    if out is not None:
        tuned = next(arm for arm in run.arms if arm.name == "tuned").lineup[0]
        watcher().note(f"Wrote {save(out, _script(tuned, own, run.facts, out))}.")
    return run


def _names(only: str | Sequence[str] | None) -> tuple[str, ...]:
    """One name, several, or several between commas."""
    given = [only] if isinstance(only, str) else only or ()
    return tuple(name.strip() for each in given for name in str(each).split(","))


def check_script_place(out: Path, *, continuing: bool = False) -> None:
    if out.suffix != ".toml":
        raise InputError(f"cannot write a script to {out}: the name must end in .toml")
    check_writable(out, continuing=continuing)
