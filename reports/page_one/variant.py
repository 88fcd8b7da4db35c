"""A user's variant on page one: the change, before and after, and its side effects."""

from typing import Any

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Answer, Grid, Text
from tajsim.reports.page_one.cast import quoted
from tajsim.reports.page_one.headline import Headline, change_of, points
from tajsim.reports.views.effects import change, label, weightiest
from tajsim.reports.views.whatif import KEY_METRICS
from tajsim.reports.wording import point

_MOST_ROWS = 6


def side_effects(run: Run) -> pd.DataFrame:
    """The changes that were clear in the survey and again on fresh deals, largest first."""
    effects = weightiest(run.variant_effects)
    return effects[effects["metric"] != "seat_spread"]


def variant_answer(run: Run) -> Answer:
    found = Headline(run, "variant")
    name = quoted(found.subject[0])
    question = "What does the variant do?"
    if not _changes(run):
        evidence = f" with {run.players} players, it is the same game."
        return Answer(question, f"The variant {name} changes nothing:", evidence, "")
    effect = "fairer" if found.row.estimate > 0 else "less fair"
    verdict = found.worded(
        f"The variant {name} makes the seats {effect}:",
        f"The variant {name} leaves the seats as they are:",
        f"The variant {name} does little to the seats:",
        f"These games cannot tell what the variant {name} does to the seats:",
    )
    before, after = (points(found.values[side]) for side in ("before", "after"))
    others = len(side_effects(run))
    evidence = (
        f" the gap between the best and worst seats goes from {before} to {after} percentage "
        f"points, {change_of(found.row)}, "
        f"with {others or 'no'} clear side effect{'s' * (others != 1)}"
    )
    return found.answer(question, verdict, evidence)


def variant_blocks(run: Run) -> list[Text | Grid]:
    if "variant" not in run.subjects or not _changes(run):
        return []
    effects, clear = run.variant_effects, side_effects(run)
    # The sentence gives the spread, from games of its own.
    usual = effects[effects["metric"].isin(KEY_METRICS[1:])]
    shown = pd.concat([clear, usual]).drop_duplicates("metric").head(_MOST_ROWS)
    rows = [
        (
            label(row.metric),
            *_before_and_after(row),
            change(row),
            "yes" if row.clear else "no",
        )
        for row in shown.itertuples()
    ]
    more = " These are the largest; section 5 has more." * (len(clear) > _MOST_ROWS)
    note = (
        "The answers below are about the game before the change. Changes of rates are in "
        f"percentage points. The players were not tuned again for the variant.{more}"
    )
    headers = ("Side effects", "Before", "After", "Change", "Clear?")
    return [Grid(f"The change: {_changes(run)}", headers, rows, note)]


def _before_and_after(row: Any) -> list[str]:
    """Both in the digits that their difference supports."""
    scale, unit = (100, "%") if row.is_rate else (1, "")
    ends = (scale * row.low, scale * row.high)
    return [point(scale * figure, *ends, unit=unit) for figure in (row.baseline, row.value)]


def _changes(run: Run) -> str:
    return str(run.whatif_variants["changes"].iloc[0])
