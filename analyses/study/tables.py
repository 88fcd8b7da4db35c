"""A study's findings as the tables of its JSON. docs/report.md says what each column is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.lab.checks import FRESH, Checks
from tajsim.analyses.lab.curves import curve_rows, verdict_rows
from tajsim.analyses.lab.effects import levels, one_of, rate_spread
from tajsim.analyses.lab.judging import FLIPS, NOT_RUN, PRESENT, WITHIN, Finding, trend
from tajsim.analyses.lab.measures import MEASURES, RATE, beside_first
from tajsim.analyses.lab.questions import Question
from tajsim.analyses.lab.remedies import Remedy
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, select
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.runs.trial import Outcome, Outcomes

Ladders = Mapping[str, Mapping[str, Finding]]  # by topic, and then by player
Who = Callable[[Question], str]
NOTICEABLE = 0.01  # a variant's change to the gap between the seats
_PLAY_COLUMNS = ["metric", "player", "estimate", "low", "high", "is_rate", "games"]


def of_findings(
    checks: Checks, findings: Sequence[Finding], outcomes: Outcomes, ladders: Ladders, who: Who
) -> dict[str, pd.DataFrame]:
    headlines, checked, values = [], [], []
    for finding in findings:
        topic, figure, rows = (
            finding.topic,
            finding.figure.as_floats(),
            checks.rows(finding, outcomes),
        )
        headlines.append(
            {
                **{"topic": topic, "player": who(finding.question), "verdict": finding.verdict},
                **{**figure, "threshold": finding.threshold, "games": finding.games},
                **checks.standing(finding, rows),
                "trend": _trend(finding, ladders.get(topic, {})),
            }
        )
        own = {"check": FRESH, "case": "fresh deals", "result": finding.verdict}
        sizes = {f"size_{end}": value for end, value in figure.items()}
        rows.insert(0, {**own, "games": finding.games, **figure, **sizes})
        checked += [{"topic": topic, **row} for row in rows]
        values += [
            {"topic": topic, "name": n, **v.as_floats()} for n, v in _quoted(finding).items()
        ]
    made = {"headlines": headlines, "checks": checked, "headline_values": values}
    return {name: pd.DataFrame(rows) for name, rows in made.items()}


def of_rates(
    findings: Sequence[Finding], elsewhere: Sequence[Finding], ladders: Ladders, who: Who
) -> dict[str, pd.DataFrame]:
    """`elsewhere` has the findings for the other numbers of players."""
    ladder = [
        _answer(other, player) | _reversal(finding, other, ladders[finding.topic])
        for finding in findings
        for player, other in ladders[finding.topic].items()
    ]
    counts = sorted((*findings, *elsewhere), key=lambda each: each.players)
    everyone = [pair for rungs in ladders.values() for pair in rungs.items()]
    everyone += [(who(each.question), each) for each in elsewhere]
    rates = []
    for player, each in everyone:
        places = sorted(each.best_rates.values())
        names, own = [each.names[place] for place in places], select(each.rates, places)
        rates += rate_rows(each.topic, player, each.players, names, own, each.games)
    return {
        "ladder": pd.DataFrame(ladder),
        "by_players": pd.DataFrame([_answer(each, who(each.question)) for each in counts]),
        "rates": pd.DataFrame(rates),
    }


def rate_rows(
    topic: str, player: str, players: int, names: Sequence[str], rates: Joint, games: int
) -> list[dict[str, Any]]:
    said, found = {"topic": topic, "player": player, "players": players}, _levels(rates)
    return [
        {**said, "name": name, **one_of(found, index).as_floats(), "games": games}
        for index, name in enumerate(names)
    ]


def of_curves(
    plans: Sequence[str], played: Sequence[tuple[str, Outcome, Outcome]]
) -> dict[str, pd.DataFrame]:
    """`played` has a player, its curves' games, and those that show how far it follows a plan."""
    return {
        name: pd.DataFrame(
            {"player": player, "players": curves.arms[0].players, **row}
            for player, curves, following in played
            for row in rows(plans, curves, following)
        )
        for name, rows in (("plan_curves", curve_rows), ("plan_verdicts", verdict_rows))
    }


def subject(finding: Finding) -> list[str]:
    """The best and worst seats, the best plan, the cards in order, or a remedy's change."""
    ranked = finding.subject
    ends = {"seats": [ranked[0], ranked[-1]], "plans": ranked[:1], "skill": [], "leader": []}
    return ends.get(finding.kind, ranked)


def with_variant(made: Mapping[str, pd.DataFrame], compared: Findings) -> dict[str, pd.DataFrame]:
    """Adds the topic `variant`: how much the first variant narrows the gap between the seats."""
    row = compared.tables["effects"].query("metric == 'seat_spread'").iloc[0]
    gain = {"estimate": -row["estimate"], "low": -row["high"], "high": -row["low"]}
    verdict = PRESENT if max(gain["low"], -gain["high"]) > NOTICEABLE else UNDECIDED
    headline = {
        **{"topic": "variant", "player": compared.facts["lineup"][0], **gain},
        "verdict": WITHIN if max(gain["high"], -gain["low"]) <= NOTICEABLE else verdict,
        **{"threshold": NOTICEABLE, "games": 2 * compared.facts["games_in_each_arm"]},
        **{"search": NOT_RUN, "robustness": NOT_RUN, "depends_on": "", "firm": False, "trend": ""},
    }
    values = [
        {"topic": "variant", "name": name, "estimate": row[side]}
        | {end: row[f"{side}_{end}"] for end in ("low", "high")}
        for name, side in (("before", "baseline"), ("after", "value"))
    ]
    more = {"headlines": [headline], "headline_values": values}
    return {k: pd.concat([made[k], pd.DataFrame(v)], ignore_index=True) for k, v in more.items()}


def _answer(finding: Finding, player: str) -> dict[str, Any]:
    ranked = finding.subject if len(finding.names) > 1 else [None]
    return {
        **{"topic": finding.topic, "player": player, "players": finding.players},
        **{
            "verdict": finding.verdict,
            **finding.figure.as_floats(),
            "threshold": finding.threshold,
        },
        **{"best": ranked[0], "worst": ranked[-1], "games": finding.games},
    }


def _reversal(finding: Finding, other: Finding, ladder: Mapping[str, Finding]) -> dict[str, Any]:
    ahead, behind = finding.reversal(other, len(ladder) - 1) or ("", "")
    return {"reverses": bool(ahead or behind), "ahead": ahead, "behind": behind}


def _trend(finding: Finding, ladder: Mapping[str, Finding]) -> str:
    if len(ladder) < 2:
        return ""
    if any(finding.reversal(other, len(ladder) - 1) for other in ladder.values()):
        return FLIPS
    return trend([other.figure for other in ladder.values()])


def _levels(rates: Joint) -> Estimate:
    return levels(rates, True)._replace(estimate=np.clip(rates.values, 0, 1))


def _quoted(finding: Finding) -> dict[str, Estimate]:
    rates = finding.rates
    if isinstance(finding, Remedy):
        halves = (select(rates, half) for half in np.split(np.arange(len(rates.values)), 2))
        return {
            name: rate_spread(half) if finding.question.is_gap else _end(half, np.argmax)
            for name, half in zip(("before", "after"), halves, strict=True)
        }
    if not finding.question.is_gap:
        return {"rate": _end(rates, np.argmax)}
    return {
        "best": _end(rates, np.argmax),
        "worst": _end(rates, np.argmin),
        "spread": finding.figure,
    }


def _end(rates: Joint, pick: Callable[[Any], Any]) -> Estimate:
    return one_of(_levels(rates), int(pick(rates.values)))


def play_table(
    measures: Sequence[str], played: Mapping[str, Mapping[str, Outcome]]
) -> pd.DataFrame:
    """How a game goes at each rung of the ladder. `played` is by player and then by table."""
    rows = []
    for key in measures:
        metric = MEASURES[key].metric
        for player, tables in played.items():
            if outcome := tables.get(str(MEASURES[key].table)):
                found = one_of(levels(beside_first(key, outcome.sums, 0), metric.unit == RATE), 0)
                rows.append(
                    (key, player, *found.as_floats().values(), metric.is_percent, outcome.games)
                )
    return pd.DataFrame(rows, columns=_PLAY_COLUMNS)
