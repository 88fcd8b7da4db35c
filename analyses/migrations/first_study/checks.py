"""Page one's claims as measured on fresh deals, with search, and under other editions."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.checks import DOUBT, FRESH, SEARCH
from tajsim.analyses.lab.judging import CONFIRMS, CONTRADICTS, NOT_RUN, overall
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.migrations.first_study.claims import Claim, Measured, Skill
from tajsim.analyses.migrations.first_study.judging import Finding, measured
from tajsim.analyses.migrations.first_study.remedies import Fix
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.analyses.study.tables import rate_rows
from tajsim.simcore.runs.trial import Outcome, Outcomes
from tajsim.simcore.strategy import Strategy

_DUEL = "search/strength"


class Checks(BaseModel):
    model_config = ConfigDict(frozen=True)

    searches: tuple[Strategy, ...]  # from the weakest to the strongest
    doubts: tuple[Variant, ...]

    def strength(self, table: Claim, outcomes: Outcomes) -> dict[str, Any] | None:
        if _DUEL not in outcomes:
            return None
        duellist = Skill(table.edition, table.players, self.searches[0])
        rate = measured(duellist, outcomes[_DUEL]).values["rate"]
        return {"strategy": self.searches[0].name, "games": outcomes[_DUEL].games} | _interval(rate)

    def tables(self, findings: Sequence[Finding], outcomes: Outcomes) -> dict[str, pd.DataFrame]:
        """`headlines` has a row for each finding, `checks` one for each time it was measured."""
        headlines, checks, values, rates = [], [], [], []
        for finding in findings:
            topic, rows = finding.claim.topic, self._rows(finding, outcomes)
            player = finding.claim.player.name
            rates += _rates(finding.claim, player, outcomes[_label(FRESH, topic)])
            doubts = [row for row in rows if row["check"] == DOUBT]
            search = overall([row["result"] for row in rows if row["check"] == SEARCH])
            robustness = overall([row["result"] for row in doubts])
            headlines.append(
                {
                    **{"topic": topic, "player": player, "verdict": finding.verdict, "trend": ""},
                    **_interval(finding.found.effect),
                    **{"threshold": finding.claim.threshold, "games": rows[0]["games"]},
                    **{"search": search, "robustness": robustness},
                    "depends_on": "; ".join(
                        r["case"] for r in doubts if r["result"] == CONTRADICTS
                    ),
                    "firm": search == robustness == CONFIRMS and finding.verdict != UNDECIDED,
                }
            )
            checks += [{"topic": topic, **row} for row in rows]
            quoted = finding.found.values.items()
            values += [{"topic": topic, "name": name, **_interval(each)} for name, each in quoted]
        tables = {"headlines": headlines, "checks": checks, "headline_values": values}
        return {name: pd.DataFrame(rows) for name, rows in (tables | {"rates": rates}).items()}

    def _rows(self, finding: Finding, outcomes: Outcomes) -> list[dict[str, Any]]:
        topic = finding.claim.topic
        fresh = outcomes[_label(FRESH, topic)]
        rows = [_row(FRESH, "fresh deals", finding.verdict, finding.found, fresh)]
        searched = outcomes.get(_label(SEARCH, topic))
        seated = [each.name for each in searched.arms[0].lineup] if searched else []
        search = next((s for s in self.searches if s.name in seated), self.searches[0])
        cases = [(SEARCH, search.name, _label(SEARCH, topic), finding.by_search)]
        cases += [
            (DOUBT, doubt.name, _label(DOUBT, topic, number), finding.by_doubt)
            for number, doubt in enumerate(self.doubts, 1)
        ]
        for check, case, label, judge in cases:
            if label in outcomes and len(outcomes[label].arms) == _arm_count(finding, fresh):
                found = measured(finding.to_check, outcomes[label])
                rows.append(_row(check, case, judge(found), found, outcomes[label]))
            else:
                rows.append({"check": check, "case": case, "result": NOT_RUN, "games": 0})
        return rows


def confirmed(claim: Claim, outcomes: Outcomes) -> Finding:
    outcome = outcomes[_label(FRESH, claim.topic)]
    return Finding(claim, measured(claim, outcome))


def _rates(claim: Claim, player: str, outcome: Outcome) -> list[dict[str, Any]]:
    """Each seat's, card's or plan's own rate, for page one's pictures."""
    if isinstance(claim, Fix):
        return []
    seats = [str(seat) for seat in range(1, claim.players + 1)]
    names = seats if claim.topic == "seats" else claim.subject or [claim.topic]
    joint = estimates(outcome.sums["moments"])
    return rate_rows(claim.topic, player, claim.players, names, joint, outcome.games)


def _arm_count(finding: Finding, fresh: Outcome) -> int:
    """A damaged run's verdict can differ from the one for which its checks were designed."""
    return len(fresh.arms) if finding.to_check == finding.claim else len(finding.to_check.subject)


def _label(check: str, topic: str, number: int = 0) -> str:
    return f"{check}/{topic}" + f"/{number}" * bool(number)


def _row(check: str, case: str, result: str, found: Measured, outcome: Outcome) -> dict[str, Any]:
    said = {"check": check, "case": case, "result": result, "games": outcome.games}
    return said | _interval(found.effect) | _interval(found.size, "size_")


def _interval(found: Any, prefix: str = "") -> dict[str, float]:
    return {prefix + name: float(value) for name, value in found._asdict().items()}
