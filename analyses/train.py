"""`train`: long practice at an edition, an exam, and the result on fresh deals, as a file."""

import re
from collections.abc import Mapping
from contextlib import suppress
from contextvars import Context
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Unpack

import numpy as np
import pandas as pd

from tajsim.analyses.adapting import exams
from tajsim.analyses.adapting.exams import lead_of, win_rate_of
from tajsim.analyses.adapting.lessons import LESSON, PRACTICE_COST, practise
from tajsim.analyses.adapting.results import unfitness
from tajsim.analyses.editions import changes, game_to_learn
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.request import FileOptions, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.verdicts import UNDECIDED, Verdict
from tajsim.analyses.tuning.command import check_script_place
from tajsim.simcore.edition import Edition, edition_toml, load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath, read_text
from tajsim.simcore.guard import may_overwrite, real_path
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.outputs import save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes
from tajsim.simcore.shell import command_line
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.finding import find
from tajsim.strategies.loading import script_text
from tajsim.strategies.scripts.reading import read_script
from tajsim.strategies.scripts.writing import as_comment, with_network_text
from tajsim.strategies.specs import parse_spec

GAMES, SCRIPT = 300_000, "trained.toml"
_EXAM, _CHECK = "exam", "fresh deals"
_RATE = 1.2e-3
# Parts of the budget: for the games that show each lesson's start, and for each exam.
_SHOWN_SHARE, _EXAM_SHARE, _MOST_EXAM_GAMES, _FEWEST_EXAM_DEALS = 0.08, 0.05, 5000, 20


class Training(Experiment):
    command: ClassVar[str] = "train"

    strategy: Strategy
    edition: Edition
    players: int
    games: int
    out: str | None = None

    @property
    def _check_games(self) -> int:
        return self._exam_deals(self.games) * self.players

    def _exam_deals(self, games: int) -> int:
        deals = int(min(games * _EXAM_SHARE, _MOST_EXAM_GAMES)) // self.players
        return max(deals, _FEWEST_EXAM_DEALS)

    def design(self, runner: Runner) -> None:
        runner, players, edition = runner.without_adapting(), self.players, self.edition
        start, left = Definition.of(self.strategy), max(self.games - self._check_games, 1)
        deals = self._exam_deals(left)
        games = left - deals * players
        (network,) = practise(runner, [(start, edition)], players, games, _RATE, _SHOWN_SHARE)
        learnt = edition_toml(game_to_learn(edition, players), whole=False)
        result = start.with_network(network, players, learnt).strategy(
            f"{self.strategy.name} (trained)", plain_python=self.strategy.plain_python
        )
        among_start = partial(exams.exam, rival=self.strategy, edition=edition, players=players)
        selecting = range(first_deal("select"), first_deal("select") + deals)
        (exam,) = runner.play(among_start(_EXAM, result, deals=selecting))
        if _has_passed(exam):
            runner.play(
                among_start(_CHECK, result, deals=range(1, 1 + self._exam_deals(self.games)))
            )
        else:
            result = self.strategy
        # Beating its start shows little if that was hopeless.
        games = min(max(self._check_games, exams.FEWEST_GAMES), exams.YARDSTICK_GAMES)
        runner.play(*exams.yardstick_exams(result, edition, players, games))

    def findings(self, outcomes: Outcomes) -> Findings:
        exam, even = outcomes[_EXAM], 1 / self.players
        if _has_passed(exam):
            check = outcomes[_CHECK]
            result, fresh_games = check.arms[0].lineup[0], check.games
            win_rate, lead = win_rate_of(check), lead_of(check)
            verdict = Verdict.above(win_rate, even).worded("better", UNDECIDED)
        else:
            # It is its starting point, so it takes each seat of one and the same game in turn.
            result, fresh_games, verdict = self.strategy, 0, "unchanged"
            win_rate, lead = Estimate(*np.full(3, even)), Estimate(*np.zeros(3))
        lessons, yardsticks = _lessons(outcomes), exams.yardstick_results(outcomes)
        unfit = None
        if not exams.is_fit(yardsticks, self.players):
            altered = "; ".join(changes(load_edition(), self.edition, self.players))
            verdict, unfit = "unfit", unfitness(result.name, altered, yardsticks, self.players)
        facts = {
            "players": self.players,
            "strategy": self.strategy.name,
            "budget": self.games,
            "practice_games": int(lessons["practice_games"].sum()),
            "fresh_games": fresh_games,
            **win_rate.as_floats("win_rate"),
            "lead": lead.as_floats(),
            "exam": {"games": exam.games, **win_rate_of(exam).as_floats("win_rate")},
            "yardsticks": {name: each.model_dump() for name, each in yardsticks.items()},
            "unfit": unfit,
            "verdict": verdict,
            "out": self.out,
        }
        files = {}
        # No script can name a plug-in that was made in a notebook.
        with suppress(InputError):
            files[SCRIPT] = script_text(result, self.players, _comment(facts))
        return Findings(facts, {"lessons": lessons}, files)

    def work(self) -> float:
        examining = 2 * self._check_games
        practice = max(self.games - examining, 0) * PRACTICE_COST
        return practice + examining * self.players * self.strategy.cost

    def precision(self) -> str:
        return f"the trained win rate within {rate_precision(self._check_games, 1 / self.players)}"

    def destinations(self) -> Mapping[str, str]:
        return {} if self.out is None else {SCRIPT: self.out}


def _has_passed(exam: Outcome) -> bool:
    """Points tell sooner than wins do, so they must be clearly up, and wins not down."""
    return bool(lead_of(exam).low > 0 and win_rate_of(exam).estimate >= 1 / exam.arms[0].players)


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


def _comment(facts: Mapping[str, Any]) -> str:
    rate, low, high = (f"{100 * facts[key]:.1f}" for key in ("win_rate", "low", "high"))
    table = f"{facts['players']} players"
    if not facts["fresh_games"]:
        return f"{facts['strategy']} as it was: training for {table} gained nothing."
    return (
        f"{facts['strategy']}, trained for {table}.\n"
        f"Among its starting point it won {rate}% of {facts['fresh_games']:,} games on fresh deals "
        f"(95% interval {low} to {high})."
    )


class _Script(NamedTuple):
    text: str
    definition: Definition
    is_same_strategy: bool  # as the one that is trained, but for its networks


def _check_destination(out: FilePath, start: Strategy, players: int) -> None:
    """A script of this strategy is continued, unless it has a network that would be replaced."""
    own, there = Definition.of(start), _script_at(out, start)
    if there and not there.is_same_strategy and there.definition.networks and not may_overwrite():
        raise InputError(
            f"cannot write {out}: it holds the networks of another strategy. Add --overwrite, or "
            f"to keep them, train that file: {command_line('train', out, '--out', out)}"
        )
    held = there.definition.networks.get(str(players)) if there else None
    loses_nothing = held in (None, own.networks.get(str(players)))
    check_script_place(
        Path(out), continuing=bool(there and there.is_same_strategy) and loses_nothing
    )


def _write(out: FilePath, start: Strategy, result: Strategy, facts: Mapping[str, Any]) -> Path:
    """A script of this strategy keeps all but the network that was trained."""
    players, trained = facts["players"], Definition.of(result)
    # It is read only now, since another number of players may have been trained meanwhile.
    if not (there := _script_at(out, start)) or not there.is_same_strategy:
        return save(out, script_text(result, players, _comment(facts), at=out))
    text, counts = there.text, trained.networks.keys() - there.definition.networks.keys()
    if facts["fresh_games"]:
        outdated = rf"(?m)^# .*(trained for {players} .*\n# Among|training for {players} ).*\n"
        text = as_comment(_comment(facts)) + re.sub(outdated, "", text)
        counts.add(str(players))
    for count in sorted(counts):
        text = with_network_text(text, trained, int(count))
    with suppress(InputError):  # `save` then writes beside it
        check_script_place(Path(out), continuing=True)
    return save(out, text)


def _script_at(path: FilePath, start: Strategy) -> _Script | None:
    own, learnt = Definition.of(start), {"networks": {}, "editions": {}, "adapt": 0}

    def read() -> _Script | None:
        # A plug-in is executed only if the user has named one.
        if not own.code and parse_spec(read_script(path).extends).is_plugin:
            return None
        there = find(path).definition
        is_same = there.model_copy(update=learnt) == own.model_copy(update=learnt)
        return _Script(read_text(path, "script"), there, is_same)

    with suppress(InputError):
        # In a context of its own, so that the guard does not take the file for an input.
        return Context().run(read) if real_path(path).is_file() else None
    return None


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
        out: The script to write, a .toml file. It holds the network. A file that has this
            strategy already keeps all else, such as its networks for other numbers of players.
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
        _check_destination(out, own, count)
    training = Training(
        strategy=own,
        edition=request.edition,
        players=count,
        games=GAMES if games is None else count_of_games(games),
        out=None if out is None else str(out),
    )
    run = request.conduct(training)
    if out is not None:
        result = next((arm.lineup[0] for arm in run.arms if arm.name == _CHECK), own)
        watcher().note(f"Wrote {_write(out, own, result, run.facts)}.")
    return run
