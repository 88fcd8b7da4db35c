"""What `guide` returns: tables, and the same in words."""

import json
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tajsim.analyses.guide.puzzles import PUZZLES, Puzzle, clearest
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.reasons import NO_SIMPLE_REASON, reason
from tajsim.reports.views.worth import prices_grid
from tajsim.reports.wording import interval, percent, percentage_points, plus_minus

RULES_NOTE = (
    "Each gain is what a player of all the rules loses by dropping that one, on deals that the "
    "search never saw: percentage points of win rate among greedy players, and points of score "
    "among masters."
)
_POSITIONS = "visit seat question best obvious points low high reason view"


@dataclass(frozen=True)
class Guide:
    """All that a guide's pages show. Rates are fractions, and intervals hold 95%."""

    edition: str
    players: int
    judge: str
    seed: int
    games: int
    """Those played for the prices."""
    rules: pd.DataFrame
    """The rules of thumb, in the order in which they apply."""
    together: pd.DataFrame
    """What all the rules do for `greedy`, among others of its kind and among masters."""
    prices: pd.DataFrame
    staying: pd.DataFrame
    """How often masters stay in."""
    positions: pd.DataFrame

    def to_json(self) -> str:
        """The document that `--json` prints."""
        facts = {
            key: value.to_dict("records") if isinstance(value, pd.DataFrame) else value
            for key, value in vars(self).items()
        }
        return json.dumps({"command": "guide", **facts}, allow_nan=False)

    @property
    def verdict(self) -> str:
        """What the rules gain together."""
        if self.rules.empty:
            return "No rule of thumb was shown to gain in these games."
        wins, score = self.together.to_dict("records")
        rate = percent(wins["value"], wins["value_low"], wins["value_high"])
        points = interval(score["gain"], score["low"], score["high"], signed=True)
        return (
            f"With these rules, greedy wins {rate} of its games among others of its kind, where "
            f"an even share is {1 / self.players:.0%}. Among masters its score changes by {points}."
        )

    def describe(self) -> list[Text | Grid]:
        rules = [(f"{n}.", row["text"], *gains_of(row)) for n, row in enumerate(self._rules, 1)]
        headers = ("", "Rule", "Wins among greedy", "Score among masters")
        title = f"Rules of thumb for {self.players} players, from {self.judge}"
        grids = Grid(title, headers, rules, RULES_NOTE, labels=2), prices_grid(self.prices)
        return [Text(self.verdict, strong=True), *(grid for grid in grids if grid.rows)]

    @property
    def _rules(self) -> list[Any]:
        return self.rules.to_dict("records")


def gains_of(rule: Any) -> tuple[str, str]:
    return (
        percentage_points(rule["gain"], rule["low"], rule["high"], short=True),
        plus_minus(rule["points"], rule["points_low"], rule["points_high"], signed=True),
    )


def _reason(puzzle: Puzzle) -> str:
    told = reason(Outlook(puzzle.position), puzzle.obvious, puzzle.moves[0].move)
    return told.replace("move made", "obvious move").replace("one taken", "obvious one")


def chosen_puzzles(found: list[Puzzle]) -> list[Puzzle]:
    """Those whose answers can be put in words come first."""
    return clearest(found, PUZZLES, lambda puzzle: _reason(puzzle) == NO_SIMPLE_REASON)


def positions_table(puzzles: list[Puzzle]) -> pd.DataFrame:
    rows = []
    for puzzle in puzzles:
        outlook, best = Outlook(puzzle.position), puzzle.moves[0].move
        asked = outlook.view["visit"], outlook.seat, outlook.question()
        answer = str(best), str(puzzle.obvious), *puzzle.tempting.points
        rows.append((*asked, *answer, _reason(puzzle), outlook.view))
    return pd.DataFrame(rows, columns=_POSITIONS.split())
