"""The design of `calibrate`, and its function."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import ClassVar, Self, Unpack

import pandas as pd

from tajsim.analyses.experiment import Experiment, Findings
from tajsim.analyses.lab.seating import BELOW_MASTER, MASTER, Lineup, names
from tajsim.analyses.playtests.measures import MEASURES, Simulated, measure_sums, real_measures
from tajsim.analyses.playtests.people import people_table
from tajsim.analyses.playtests.plays import LeftOut
from tajsim.analyses.playtests.sheet import Names, ScoreSheet, read_score_sheet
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
        closest = players[found.facts["closest"]].values()
        spread = max(each.mean[MEASURES.index("spread")] for each in closest)
        left_out = [each.model_dump() for each in self.sheet.left_out]
        tables = {
            "people": people_table(games, least_deviation=max(spread / 2, 1)),
            "left_out": pd.DataFrame(left_out, columns=list(LeftOut.model_fields)),
        }
        return Findings(facts | found.facts, found.tables | tables)

    def work(self) -> float:
        return sum(trial.work for each in self.strategies for trial in self._trials(each))

    def precision(self) -> str:
        return f"the precision that {len(self.sheet.games):,} real games allow"

    def can_pool(self) -> bool:
        return True

    def pooled_with(self, others: Sequence[Self]) -> Self:
        # Earlier releases did not keep the people.
        sheets = [
            [game.model_dump(exclude={"people"}) for game in each.sheet.games]
            for each in (self, *others)
        ]
        if any(sheet != sheets[0] for sheet in sheets):
            raise InputError("these runs cannot be analysed as one: their score sheets differ")
        return self

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def _label(size: int, strategy: str) -> str:
    return f"{size} × {strategy}"


def conduct(
    request: Request, sheet: ScoreSheet, specs: Sequence[object] = (), games: int | None = None
) -> Run:
    """Calibrate against a sheet that has been read."""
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
    ignore: Names = (),
    keep: Names = (),
    **options: Unpack[Options],
) -> Run:
    """Set a group's score sheets against simulated games, and name the closest player.

    The facts are `closest`, `verdict` and `more_games`, and the tables `standings`, `measures`,
    `by_size`, `people` and `left_out`.

    Args:
        file: A CSV file, an Excel workbook or a DataFrame, with a row for each game or player; or
            a log from BG Stats or BoardGameGeek.
        strategies: Each fills a table of its own. By default random, greedy, expert and master.
        games: The simulated games for each strategy. By default 3,000, or fewer of slow ones.
        sheet: The workbook's sheet, where several hold scores.
        ignore: What to leave out, or a list of those: a heading, "column E" or "row 5".
        keep: What to put back, or a list of those, each as `left_out` gives its `where`.
    """
    request = Request(options)
    if len(strategies) == 1 and isinstance(strategies[0], list | tuple):
        strategies = tuple(strategies[0])
    scores = read_score_sheet(file, request.edition, sheet, ignore, keep)
    return conduct(request, scores, strategies, games)
