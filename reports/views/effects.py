"""The lab's metrics and changes in words, for all of its commands."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from tajsim.analyses.adapting.courses import RIVAL
from tajsim.analyses.lab.effects import Effect
from tajsim.analyses.lab.measures import (
    CARDS,
    CARELESS,
    COUNT,
    LINEUP,
    PLANS,
    POINTS,
    RATE,
    SHARE,
    SKILL,
    metric_of,
)
from tajsim.analyses.lab.seating import HASTY, HASTY_ONE_IN, is_master
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Text
from tajsim.reports.wording import (
    counted,
    interval,
    listed,
    number,
    percent,
    places,
    plus_minus,
    point,
    seeds_of,
    who_played,
)

_MOST_NAMED = 3
_USUAL_SIZES = {RATE: 0.25, SHARE: 0.1, POINTS: 10, COUNT: 1}
_SIDES = {
    LINEUP: "the line-up",
    PLANS: "the plans' table",
    SKILL: "the test of skill",
    CARDS: "the test of the cards",
    CARELESS: "the test of decisions",
}


def label(metric: str, skill: Sequence[str] = ()) -> str:
    """`skill` names the two players whom that metric compares."""
    return metric_of(metric, skill).label


def subject(metric: str, skill: Sequence[str] = ()) -> str:
    return metric_of(metric, skill).subject


def meanings(metrics: Iterable[str]) -> str:
    """What a reader needs to be told about these metrics."""
    return " ".join(dict.fromkeys(filter(None, (metric_of(each).meaning for each in metrics))))


def _scaled(row: Effect, *columns: str) -> list[float]:
    return [getattr(row, column) * (100 if row.is_rate else 1) for column in columns]


def level(row: Effect, column: str, *, bare: bool = False) -> str:
    """A row's `baseline` or `value`, with its interval unless `bare`."""
    figures = _scaled(row, column, f"{column}_low", f"{column}_high")
    return (point if bare else plus_minus)(*figures, unit="%" * row.is_rate)


def change(row: Effect, *, short: bool = True) -> str:
    """A row's change. That of a rate is in percentage points, which this does not say."""
    figures = _scaled(row, "estimate", "low", "high")
    return (plus_minus if short else interval)(*figures, signed=True)


def widened(row: Effect) -> str:
    """The change of a row that was picked for its size. Only this interval allows for that."""
    value, low, high = _scaled(row, "estimate", "adjusted_low", "adjusted_high")
    if low == high:
        return change(row)
    # The plain interval's digits: with fewer, a clear change would often seem to reach 0.
    digits = places(*_scaled(row, "low", "high"))
    return "{} ({} to {})".format(*(number(x, digits, signed=True) for x in (value, low, high)))


def starred(row: Effect) -> str:
    return change(row) + (" *" if row.clear else "  ")


def moved(row: Effect, skill: Sequence[str] = ()) -> str:
    """`raises the mean score from 41.2 to 42.2`, in digits enough to show the change."""
    low, high = _scaled(row, "low", "high")
    reach = max(high - low, abs(low + high) / 20)
    is_gap = row.metric.endswith("_spread") or row.metric == "drama"
    before, after = (
        point(figure, 0, reach, unit="%" * (row.is_rate and not is_gap))
        for figure in _scaled(row, "baseline", "value")
    )
    verb = "raises" if row.estimate > 0 else "lowers"
    what = subject(row.metric, skill)
    return f"{verb} {what} from {before} to {after}" + " percentage points" * is_gap


def weight(row: Effect) -> float:
    """How large a change is: beside the baseline, or beside a usual size if that is small."""
    unit = metric_of(row.metric).unit
    return float(abs(row.estimate) / max(abs(row.baseline) * (unit != RATE), _USUAL_SIZES[unit]))


def weightiest(effects: pd.DataFrame, least: float = 0.0) -> pd.DataFrame:
    """The clear changes whose `weight` is at least that, largest first."""
    clear = effects[effects["clear"]]
    weights = pd.Series(list(map(weight, clear.itertuples())), clear.index, dtype=float)
    return clear.loc[weights[weights >= least].sort_values(ascending=False).index]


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
    return plans + [" against ".join(run.skill) + hastiness(run)] * bool(run.skill)


def hastiness(run: Run) -> str:
    """What the weaker player of `skill` is, in brackets, if its name does not say."""
    if not (run.skill and run.skill[1] == f"{HASTY} {run.skill[0]}"):
        return ""
    return f" (the same player without playouts, making 1 move in {HASTY_ONE_IN} at random)"


def played(run: Run, more: str = "") -> Text:
    """Who played, and whether they had learnt the rules that they played."""
    text = f"{who_played(run.lineup)} played{more}"
    text += f"; {counted(run.facts['games'], 'game')} in all, {seeds_of(run)}. Intervals are 95%."
    return Text(f"{text} {adaptation(run)}".rstrip())


def headline(run: Run, text: str) -> Text:
    """A command's chief finding, after anything that keeps it from being taken as it stands."""
    return Text(" ".join([*caveats(run), text]), strong=True)


def caveats(run: Run) -> list[str]:
    """Who did not know the rules that they played. `blocks.describe` tells who was unfit."""
    said = []
    if run.unseen:
        keys = listed(next(iter(run.unseen.values()))).replace("house_rules", "house rules")
        said.append(
            f"{listed(list(run.unseen))} cannot see {keys}, so this shows only what happens if "
            "nobody plays for that."
        )
    if run.untrained:
        verb = "has" if len(run.untrained) == 1 else "have"
        said.append(
            f"{listed(run.untrained)} {verb} not learnt these rules, and may play them badly."
        )
    return said


def _practice(run: Run) -> list[str]:
    """What the line-up's masters learnt."""
    if not run.adapted or "adapting" not in run.tables:
        return []
    exams = run.adapting[run.adapting["among"] == RIVAL]
    games = exams["practice_games"]
    if not games.any():
        return []
    what = "each edition" if run.command in ("whatif", "rebalance") else "the edition in force"
    said = [f"The masters first practised {what}, in {counted(games.max(), 'game')}."]
    if undone := [each or "the standard game" for each in exams["changes"][games == 0]]:
        said.append(f"That did harm under {listed(undone)}, so there they play without it.")
    return said


def adaptation(run: Run) -> str:
    parts = _practice(run)
    if run.retune_games is None:
        if run.command in ("worth", "robustness"):
            parts.append("The players are unadapted to the variants.")
        elif "effects" in run.tables and not any(map(is_master, run.arms[0].lineup)):
            parts.append("The players are unadapted: not tuned to the changed rules (--retune).")
        return " ".join(parts)
    if run.retuned:
        parts.append(
            f"Tuned again for each variant and for the baseline, in {run.retune_games:,} games "
            f"each time: {listed(run.retuned)}."
        )
    if run.gained_nothing:
        where = listed(run.gained_nothing)
        if len(run.gained_nothing) > _MOST_NAMED:
            where = counted(len(run.gained_nothing), "edition")
        parts.append(
            f"That gained nothing under {where}, so the players there are as they were; "
            "--retune-games gives it longer."
        )
    if run.nothing_to_tune:
        parts.append(f"Unadapted, with nothing to tune: {listed(run.nothing_to_tune)}.")
    sides = run.effects[run.effects["table"] != run.effects["table"].iloc[0]]
    for standing, tables in sides.groupby("adaptation")["table"]:
        how = "are adapted too" if standing == "retuned" else "are unadapted"
        if standing == "retuned" and SKILL in set(tables) and run.skill[1] not in run.retuned:
            how += f", but for {run.skill[1]}"
        parts.append(f"The players of {listed([_SIDES[each] for each in tables.unique()])} {how}.")
    return " ".join(parts)
