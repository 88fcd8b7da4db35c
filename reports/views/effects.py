"""The lab's metrics and changes in words, for all of its commands."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Text
from tajsim.reports.wording import (
    counted,
    interval,
    listed,
    percent,
    plus_minus,
    point,
    seeds_of,
    who_played,
)

_LABELS = {
    r"seat_(\d)_win_rate": "seat {}'s win rate",
    r"seat_(\d)_score": "seat {}'s score",
    r"strategy_(.*)_win_rate": "{}'s win rate",
    r"plan_(.*)_win_rate": "{} among the plans",
    "points_bonus": "points for bonus tiles",
    "points_special": "points for special cards",
    "points_hand": "points for the last hand",
    "points_start": "starting points",
    r"points_(.*)": "points for {}",
    "seat_spread": "best seat less worst",
    "plan_spread": "best plan less worst",
    "skill": "expert against greedy",
    "ties": "tied games",
    "leader_after_4_wins": "early leader wins",
    "leader_after_8_wins": "late leader wins",
    "fight_length": "length of fights",
    "decisions": "decisions a game",
}
# Where the label of a row would not read as the subject of a sentence.
_SUBJECTS = {
    r"plan_(.*)_win_rate": "{}'s win rate among the plans",
    "seat_spread": "the gap between the best and worst seats",
    "plan_spread": "the gap between the best and worst plans",
    "skill": "expert's win rate against greedy",
    "mean_score": "the mean score",
    "winning_margin": "the winning margin",
    "leader_after_4_wins": "the early leader's win rate",
    "leader_after_8_wins": "the late leader's win rate",
    "fight_length": "the length of fights",
}
_SIDES = {"plans": "the plans' table", "skill": "the test of skill"}


def _worded(metric: str, words: Mapping[str, str]) -> str | None:
    for pattern, text in words.items():
        if match := re.fullmatch(pattern, metric, re.DOTALL):
            return text.format(*match.groups())
    return None


def label(metric: str) -> str:
    return _worded(metric, _LABELS) or metric.replace("_", " ")


def subject(metric: str) -> str:
    return _worded(metric, _SUBJECTS) or label(metric)


def _scaled(row: Any, *columns: str) -> list[float]:
    return [getattr(row, column) * (100 if row.is_rate else 1) for column in columns]


def level(row: Any, column: str, *, bare: bool = False) -> str:
    """A row's `baseline` or `value`, with its interval unless `bare`."""
    figures = _scaled(row, column, f"{column}_low", f"{column}_high")
    return (point if bare else plus_minus)(*figures, unit="%" * row.is_rate)


def change(row: Any, *, short: bool = True) -> str:
    """A row's change. That of a rate is in percentage points, which this does not say."""
    figures = _scaled(row, "estimate", "low", "high")
    return (plus_minus if short else interval)(*figures, signed=True)


def starred(row: Any) -> str:
    return change(row) + (" *" if row.clear else "  ")


def moved(row: Any) -> str:
    """`raises the mean score from 41.2 to 42.2`, in digits enough to show the change."""
    low, high = _scaled(row, "low", "high")
    reach = max(high - low, abs(low + high) / 20)
    is_gap = row.metric.endswith("_spread")
    before, after = (
        point(figure, 0, reach, unit="%" * (row.is_rate and not is_gap))
        for figure in _scaled(row, "baseline", "value")
    )
    verb = "raises" if row.estimate > 0 else "lowers"
    return f"{verb} {subject(row.metric)} from {before} to {after}" + " percentage points" * is_gap


def weightiest(effects: pd.DataFrame) -> pd.DataFrame:
    """The clear changes, largest first. A rate counts beside 25%, and a mean beside its size."""
    clear = effects[effects["clear"]]
    size = clear["baseline"].abs().clip(lower=10).where(~clear["is_rate"], 0.25)
    return clear.loc[(clear["estimate"].abs() / size).sort_values(ascending=False).index]


def gap(found: Mapping[str, float]) -> str:
    """A difference of win rates and its interval."""
    figures = (100 * found[end] for end in ("estimate", "low", "high"))
    value, _, ends = interval(*figures).partition(" ")
    return f"{value} percentage point{'s' * (value != '1')} {ends}".rstrip()


def rate_cell(row: Any, column: str = "win_rate") -> str:
    return percent(getattr(row, column), row.low, row.high, short=True)


def side_tables(run: Run) -> list[str]:
    """Who played beside the line-up."""
    plans = [f"the plans ({listed(run.plans)})"] * bool(run.plans)
    return plans + [" against ".join(run.skill)] * bool(run.skill)


def played(run: Run, more: str = "") -> Text:
    """Who played, and whether they were tuned to the rules that they played."""
    text = f"{who_played(run.lineup)} played{more}"
    text += f"; {counted(run.facts['games'], 'game')} in all, {seeds_of(run)}. Intervals are 95%."
    return Text(f"{text} {adaptation(run)}" if "adapted" in run.facts else text)


def adaptation(run: Run) -> str:
    if run.retune_games is None:
        return "The players are unadapted: they were not tuned to the changed rules (--retune)."
    parts = []
    if run.retuned:
        parts.append(
            f"Tuned again for each variant and for the baseline, in {run.retune_games:,} games "
            f"each time: {listed(run.retuned)}."
        )
    if run.nothing_to_tune:
        parts.append(f"Unadapted, with nothing to tune: {listed(run.nothing_to_tune)}.")
    sides = run.effects[run.effects["table"] != run.effects["table"].iloc[0]]
    for standing, tables in sides.groupby("adaptation")["table"]:
        how = "take the new weights" if standing == "retuned" else "are unadapted"
        parts.append(f"The players of {listed([_SIDES[each] for each in tables.unique()])} {how}.")
    return " ".join(parts)
