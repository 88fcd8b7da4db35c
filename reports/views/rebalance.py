"""The answer to a designer's goals: the edition, what it does, and the runners-up."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

import pandas as pd

from tajsim.analyses.lab.goals import MET, MISSED
from tajsim.analyses.lab.measures import metric_of
from tajsim.analyses.lab.variants import BASELINE
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import (
    hastiness,
    headline,
    label,
    level,
    meanings,
    played,
    subject,
    weightiest,
    widened,
)
from tajsim.reports.wording import counted, interval, listed, number, plus_minus, point

_PLAIN = {
    **{"seats": "even seats", "plans": "even plans", "cards": "even special cards"},
    **{"catch-up": "no runaway leader", "luck": "more skill than luck"},
}
_SLIGHT = 0.03  # see `effects.weight`
_MOST_EFFECTS, _MOST_OF_A_RUNNER_UP = 8, 3


def describe(run: Run) -> list[Text | Grid]:
    blocks: list[Text | Grid] = [headline(run, finding(run)), who(run)]
    if run.changed:
        blocks.append(Grid(rules_title(run), ("Rule",), [(r,) for r in run.rules], _saving(run)))
    blocks.append(goals(run))
    blocks += [side_effects(run)] if run.changed else []
    blocks += [runners_up(run)] if run.runners_up else []
    if "seat_spread" in set(run.goals["metric"]):
        blocks += [_seats(run), *([_other_tables(run)] if len(run.remedies) else [])]
    return blocks


def finding(run: Run) -> str:
    """The answer, in a sentence or two."""
    rows = list(run.goals.itertuples())
    every = "the goal" if len(rows) == 1 else "both goals" if len(rows) == 2 else "all the goals"
    changes = counted(len(run.rules), "change")
    if all(row.met for row in rows):
        if run.changed:
            return f"With {changes}, the game meets {every}, confirmed on fresh deals."
        return f"No change is needed: the game already meets {every}."
    if run.conflict:
        return f"{conflict(run)} {_nearest(run)}"
    if missed := aims(run, [row.goal for row in rows if row.verdict == MISSED]):
        return f"No change is shown to meet {every}. As it is, the game does not have {missed}."
    close = aims(run, [row.goal for row in rows if not row.met])
    opening = f"With {changes}, the game may meet {every}"
    opening = opening if run.changed else "These games show no clear need for a change"
    return f"{opening}, but it takes more games to be sure of {close}."


def aims(run: Run, goals: Sequence[str]) -> str:
    """These goals in a designer's words, such as `even seats and a game at least 25% shorter`."""

    def aim(row: Any) -> str:
        bound = row.most if isfinite(row.most) else row.least
        change = bound / row.baseline - 1 if isfinite(row.change) else 0
        share, is_ceiling = f"{abs(100 * change):.3g}%", not isfinite(row.least)
        if row.metric == "decisions" and is_ceiling and change < 0:
            return f"a game at least {share} shorter"
        if row.metric == "skill" and not isfinite(row.most) and change < 0:
            return f"at most {share} less reward for skill"
        unit = " percentage points" if row.metric.endswith("_spread") else ""
        return _PLAIN.get(row.goal.lower(), f"{subject(row.metric, run.skill)} {wanted(row)}{unit}")

    return listed([aim(row) for row in run.goals.itertuples() if row.goal in goals])


def conflict(run: Run) -> str:
    tried = run.candidates["variant"].nunique() - 1
    none = f"none of the {tried:,} editions tried" if tried > 1 else "no change"
    if len(run.conflict) == 1:
        return f"{none.capitalize()} was shown to give {aims(run, run.conflict)}."
    together = "both" if len(run.conflict) == 2 else "all of"
    return f"The goals conflict: {none} was shown to give {together} {aims(run, run.conflict)}."


def _nearest(run: Run) -> str:
    missed = run.goals[run.goals["verdict"] == MISSED]
    told = [
        f"{subject(row.metric, run.skill)} at {_figure(row, 'value')}, for a goal of {wanted(row)}"
        for row in missed.itertuples()
    ]
    opening = "The nearest has" if run.changed else "None beats the game as it is, which has"
    return f"{opening} {'; and '.join(told)}."


def rules_title(run: Run) -> str:
    what = "The new rules" if run.verdict != MISSED else "The nearest edition"
    return f"{what}, for {run.players} players"


def _saving(run: Run) -> str:
    note = f"Saved as {run.out}." if run.out else "--out FILE.toml writes it as an edition."
    if any(not setting.startswith("players.") for setting in run.settings):
        note += " There, changes to cards and house rules hold for every number of players."
    return note


def who(run: Run) -> Text:
    tried = run.candidates["variant"].nunique() - 1
    more = f" the finalists, after {counted(tried, 'edition')} were screened" if tried > 1 else ""
    return Text(f"{played(run, more).text} {skill(run)}".rstrip())


def skill(run: Run) -> str:
    """How luck is measured, if it is told."""
    if "skill" not in {*run.goals["metric"], *run.effects.loc[run.effects["clear"], "metric"]}:
        return ""
    strong, weak = run.skill
    return f"Luck is measured by how often one {strong} wins among {weak} players{hastiness(run)}."


def verdict(word: str) -> str:
    return word if word in (MET, MISSED) else "too close to call"


def _scale(row: Any) -> tuple[int, str]:
    """A gap is in percentage points, which take no unit."""
    if not metric_of(row.metric).is_percent:
        return 1, ""
    return 100, "" if row.metric.endswith("_spread") else "%"


def _figure(row: Any, side: str) -> str:
    columns = (side, *(end if side == "value" else f"{side}_{end}" for end in ("low", "high")))
    scale, unit = _scale(row)
    values = [scale * getattr(row, column) for column in columns]
    shown = interval if metric_of(row.metric).is_percent else plus_minus
    return shown(*values, unit=unit) if all(map(isfinite, values)) else "none"


def wanted(row: Any) -> str:
    scale, unit = _scale(row)
    least, most = (
        point(float(f"{scale * end:.3g}"), 0, 0, unit=unit) if isfinite(end) else ""
        for end in (row.least, row.most)
    )
    if least and most:
        return f"{least} to {most}"
    return f"at least {least}" if least else f"at most {most}"


def _after(row: Any) -> str:
    if not isfinite(row.change):
        return _figure(row, "value")
    scale, unit = _scale(row)
    change = [100 * each for each in (row.change, row.change_low, row.change_high)]
    ends = "{} ({} to {})".format(*(number(each, 1, signed=True) for each in change))
    value = point(*(scale * each for each in (row.value, row.low, row.high)), unit=unit)
    return f"{value}, or {ends.replace(' ', '% ', 1)}"


def goals(run: Run) -> Grid:
    rows = [
        (
            *(label(row.metric, run.skill), wanted(row), _figure(row, "baseline")),
            *([_after(row)] if run.changed else []),
            verdict(row.verdict),
        )
        for row in run.goals.itertuples()
    ]
    sides = ("Before", "After") if run.changed else ("Now",)
    note = "On deals that the search never saw. A goal is met only if its whole interval is."
    if run.level > 0.95:
        finalists = run.finalists["edition"].nunique() - 1
        note += f" These are widened to allow for the choice among {finalists} finalists."
    if run.goals["metric"].str.endswith("_spread").any():
        note += " Gaps are in percentage points."
    headers = ("Measure", "Wanted", *sides, "Verdict")
    return Grid("The goals", headers, rows, note, len(headers))  # so that no page splits it


def _news(run: Run, effects: pd.DataFrame) -> pd.DataFrame:
    """The clear changes that are no goal's, with `way`: the worse first, and then by size."""
    clear = weightiest(effects[~effects["metric"].isin(run.goals["metric"])], _SLIGHT)
    # Seats and sources of points move in families, of which the gap and the score tell enough.
    clear = clear[~clear["metric"].str.fullmatch(r"seat_\d_win_rate|points_\w+")]
    signs = (metric_of(row.metric).better * row.estimate for row in clear.itertuples())
    ways = ["worse" if sign < 0 else "better" if sign > 0 else "" for sign in signs]
    return clear.assign(way=ways).sort_values("way", key=lambda way: way != "worse", kind="stable")


def side_effects(run: Run, most: int = _MOST_EFFECTS) -> Grid:
    news = _news(run, run.effects)
    shown = news.head(max(most, int((news["way"] == "worse").sum())))
    rows = [
        (
            *(label(row.metric, run.skill), row.way),
            *(level(row, "baseline"), level(row, "value"), widened(row)),
        )
        for row in shown.itertuples()
    ]
    note = "" if "worse" in set(news["way"]) else "Nothing clearly got worse. "
    note += "Changes of rates are in percentage points, with intervals widened to hold together. "
    if left := len(news) - len(shown):
        note += f"Others left out: {left}. "
    note += meanings(shown["metric"])
    headers = ("Measure", "", "Before", "After", "Change")
    rows = rows or [("nothing, by much", "", "", "", "")]
    return Grid("What else clearly changes", headers, rows, note.strip(), 2)


def runner_up_in_words(run: Run, name: str) -> tuple[str, str]:
    """How it does by each goal, and what else it changes."""
    own = run.finalists[run.finalists["edition"] == name]
    by_goal = [
        f"{label(row.metric, run.skill)}: {_after(row)}, {verdict(row.verdict)}"
        for row in own.itertuples()
    ]
    news = _news(run, run.runner_up_effects[run.runner_up_effects["variant"] == name])
    shown = news.head(max(_MOST_OF_A_RUNNER_UP, int((news["way"] == "worse").sum())))
    others = [
        f"{label(row.metric, run.skill)}: {level(row, 'baseline', bare=True)} to "
        f"{level(row, 'value')}{f' ({row.way})' if row.way else ''}"
        for row in shown.itertuples()
    ]
    return "; ".join(by_goal), "; ".join(others) or "nothing, by much"


def runners_up(run: Run) -> Grid:
    rows = [
        (f"{place}. {' '.join(each['rules'])}", *runner_up_in_words(run, each["name"]))
        for place, each in enumerate(run.runners_up, 1)
    ]
    note = "--tables FOLDER writes each as an edition."
    return Grid("Runners-up", ("Rules", "The goals", "What else clearly changes"), rows, note, 3)


def _seats(run: Run) -> Grid:
    sides = [BASELINE, "fix"] if run.changed else [BASELINE]
    rows = [
        (
            str(seat),
            *(
                interval(100 * row.win_rate, 100 * row.low, 100 * row.high, unit="%")
                for row in own[own["edition"].isin(sides)].itertuples()
            ),
        )
        for seat, own in run.seats.groupby("seat")
    ]
    headers = ("Seat", *(("Before", "After") if run.changed else ("Win rate",)))
    note = f"An even share is {number(100 / run.players, 1)}%."
    return Grid("The seats' win rates", headers, rows, note)


def _other_tables(run: Run) -> Grid:
    rows = [
        (
            str(remedy),
            *(interval(100 * r.spread, 100 * r.low, 100 * r.high) for r in group.itertuples()),
        )
        for remedy, group in run.remedies.groupby("remedy", sort=False)
    ]
    headers = ("Edition", *(f"{table} table" for table in run.remedies["table"].unique()))
    note = (
        "Best seat less worst, in percentage points. The mixed table has both kinds of player. "
        "Only masters adapt to these rules."
    )
    return Grid("The seats among other players", headers, rows, note)
