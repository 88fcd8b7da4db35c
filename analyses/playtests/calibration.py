"""The design of `calibrate`, and its function."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import ClassVar, Self, Unpack

import pandas as pd

from tajsim.analyses.experiment import Experiment, Findings
from tajsim.analyses.lab.lineups import Lineup, names
from tajsim.analyses.lab.rungs import BELOW_MASTER, MASTER
from tajsim.analyses.playtests.measures import Simulated, measure_sums, real_measures
from tajsim.analyses.playtests.sheet import ScoreSheet, read_score_sheet
from tajsim.analyses.playtests.verdict import judge
from tajsim.analyses.request import Options, Request
from tajsim.analyses.run import Run
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy

LADDER = (*BELOW_MASTER, MASTER)
# The real games set the precision, so more simulated ones would add little.
_USUAL_GAMES, _FEWEST_GAMES, _FEWEST_OF_A_SIZE = 3_000, 200, 30
_MOST_WORK = 30e6  # microseconds


class Calibration(Experiment):
    """`games` is for each strategy. The real games are stored here, so their file may go."""

    command: ClassVar[str] = "calibrate"

    sheet: ScoreSheet
    strategies: Lineup
    edition: Edition
    games: int

    @property
    def sizes(self) -> dict[int, int]:
        """How many real games there are with each number of players."""
        return dict(sorted(Counter(len(game.scores) for game in self.sheet.games).items()))

    def _trials(self, strategy: Strategy) -> list[Trial]:
        trials = []
        for size, count in self.sizes.items():
            games = max(ceil(self.games * count / len(self.sheet.games)), _FEWEST_OF_A_SIZE)
            label = _label(size, strategy.name)
            arm = Arm.seated([strategy] * size, name=label, edition=self.edition)
            trials.append(Trial(label, (arm,), games, measure_sums))
        return trials

    def design(self, runner: Runner) -> None:
        for strategy in self.strategies:
            runner.play(*self._trials(strategy))

    def findings(self, outcomes: Outcomes) -> Findings:
        games, sizes = self.sheet.games, self.sizes
        real = {n: real_measures([each for each in games if len(each.scores) == n]) for n in sizes}
        players = {
            name: {n: Simulated.of(outcomes[_label(n, name)].sums, n) for n in sizes}
            for name in names(self.strategies)
        }
        found = judge(real, players)
        facts = {
            "sheet": self.sheet.name,
            "columns": list(self.sheet.columns),
            "real_games": len(games),
            "strategies": list(players),
        }
        return Findings(facts | found.facts, found.tables)

    def work(self) -> float:
        return sum(trial.work for each in self.strategies for trial in self._trials(each))

    def precision(self) -> str:
        return f"the precision that {len(self.sheet.games):,} real games allow"

    def can_pool(self) -> bool:
        return True

    def pooled_with(self, others: Sequence[Self]) -> Self:
        if any(other.sheet.games != self.sheet.games for other in others):
            raise InputError("these runs cannot be analysed as one: their score sheets differ")
        return self

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def _label(size: int, strategy: str) -> str:
    return f"{size} × {strategy}"


def _check_sizes(sheet: ScoreSheet, edition: Edition) -> None:
    """Refuse a real game with more players than the edition can deal to."""
    for size, row in {len(game.scores): game.row for game in reversed(sheet.games)}.items():
        try:
            edition.check_players(size)
        except InputError as error:
            raise InputError(f"{sheet.name}: row {row} has {size} players: {error}") from None


def conduct(
    request: Request, sheet: ScoreSheet, specs: Sequence[object] = (), games: int | None = None
) -> Run:
    """Calibrate against a sheet that has been read."""
    _check_sizes(sheet, request.edition)
    strategies = tuple(dict.fromkeys(request.strategies(specs or LADDER)))
    experiment = Calibration(
        sheet=sheet, strategies=strategies, edition=request.edition, games=_USUAL_GAMES
    )
    if games is None:
        affordable = int(round(_USUAL_GAMES * _MOST_WORK / experiment.work(), -2))
        games = min(max(affordable, _FEWEST_GAMES), _USUAL_GAMES)
    return request.conduct(experiment.extended(count_of_games(games)))


def calibrate(
    file: FilePath | pd.DataFrame,
    *strategies: object,
    games: int | None = None,
    sheet: str | None = None,
    ignore: str | Sequence[str] = (),
    **options: Unpack[Options],
) -> Run:
    """Set a group's score sheets against simulated games, and name the closest player.

    The facts are `closest`, `verdict` and `more_games`, and the tables `standings`, `measures` and
    `by_size`.

    Args:
        file: A CSV file, an Excel workbook or a DataFrame, with a row for each game or player.
        strategies: Each fills a table of its own. By default random, greedy, expert and master.
        games: The simulated games for each strategy. By default 3,000, or fewer of slow ones.
        sheet: The workbook's sheet, where several hold scores.
        ignore: A column, or a list of them, that would be mistaken for a player or a source.
    """
    request = Request(options)
    if len(strategies) == 1 and isinstance(strategies[0], list | tuple):
        strategies = tuple(strategies[0])
    ignored = [ignore] if isinstance(ignore, str) else list(map(str, ignore))
    return conduct(request, read_score_sheet(file, sheet, ignored), strategies, games)
