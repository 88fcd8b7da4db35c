"""Each finding's metric in each plausible edition, against its threshold."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart
from tajsim.reports.figures.changes import reference_line
from tajsim.reports.figures.marks import (
    as_percent,
    interval_rows,
    legend_below,
    panels,
    rows_height,
    titled,
)
from tajsim.reports.figures.style import INK, PALETTE, RULE, styled, wrap_label
from tajsim.reports.wording import who_played

_COLOURS = {"holds": INK, "undecided": RULE, "fails": PALETTE[5]}
_GROUPS = {
    "seats": ("seats", "best_seat"),
    "play": ("plans", "skill", "leader"),
    "special cards": ("strongest_special", "weakest_special"),
}
_LABEL_WIDTH = 30


def charts(run: Run) -> Iterator[Chart]:
    caption = f"Played by {who_played(run.lineup)}. Each dashed line is the finding's threshold."
    for topic, members in _GROUPS.items():
        findings = run.findings[run.findings["finding"].isin(members)]
        checks = run.checks[run.checks["finding"].isin(members)]
        if len(findings):
            name = f"robustness-{topic.replace(' ', '-')}"
            yield Chart(name, partial(_draw, topic, findings, checks), checks, caption)


def _title(topic: str, checks: pd.DataFrame) -> str:
    total = checks["variant"].nunique()
    for verdict, words in (("fails", "fails"), ("undecided", "is undecided")):
        if count := checks.loc[checks["verdict"] == verdict, "variant"].nunique():
            return f"A finding about {topic} {words} in {count} of {total} plausible editions"
    return f"What is found about {topic} holds in all {total} plausible editions"


@styled()
def _draw(topic: str, findings: pd.DataFrame, checks: pd.DataFrame) -> Figure:
    editions = list(checks["variant"].unique())
    figure = titled(_title(topic, checks), rows_height(editions, _LABEL_WIDTH) * 0.85 + 0.7)
    width = 70 // len(findings) - 4
    row = panels(figure, [wrap_label(claim, width) for claim in findings["claim"]], sharey=True)
    for axes, finding in zip(row, findings.itertuples(), strict=True):
        own = checks[checks["finding"] == finding.finding]
        colours = [_COLOURS[verdict] for verdict in own["verdict"]]
        interval_rows(axes, editions, own, "estimate", colours, _LABEL_WIDTH)
        reference_line(axes, finding.threshold)
        as_percent(axes, "x")
        axes.locator_params(axis="x", nbins=7 - len(findings))
        axes.set_xlabel(wrap_label(finding.metric.capitalize(), width))
    legend_below(figure, _COLOURS)
    return figure
