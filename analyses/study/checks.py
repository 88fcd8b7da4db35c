"""Repeating page one's findings with other players, and under other versions of the game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.claims import UNDECIDED
from tajsim.analyses.lab.effects import as_fact
from tajsim.analyses.lab.measures import SKILL
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.study.judging import (
    CONFIRMS,
    CONTRADICTS,
    INCONCLUSIVE,
    NOT_RUN,
    Finding,
    overall,
)
from tajsim.analyses.study.seating import Rung, rates_of
from tajsim.analyses.study.spending import Wanted, share_out
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

# The values of `check`: the finding's own games, another player, one version, and all versions.
FRESH, SEARCH, DOUBT, TOGETHER = "fresh", "search", "robustness", "versions"
DEEPER, TWIN, OWN = "deeper", "twin", "checker"
# Parts of the range for confirmation, well past those that the lab's experiments take.
_FIRST_PART = 110
_IN_ALL_VERSIONS = 1.5  # deals, for each one that another player gets
_LEAST_SHARE = 0.25  # of a finding's own deals


class Checks(BaseModel):
    model_config = ConfigDict(frozen=True)

    others: dict[str, Rung]  # any of DEEPER, TWIN and OWN
    doubts: tuple[Variant, ...]

    @property
    def deeper(self) -> Rung | None:
        return self.others.get(DEEPER)

    def trials(
        self, findings: Sequence[Finding], main: Rung, edition: Edition, work: float
    ) -> list[Trial]:
        """Findings at one table share its games."""
        tables: dict[str, list[Finding]] = {}
        for finding in findings:
            tables.setdefault(_table(finding), []).append(finding)
        weighted, wanted = {}, {}
        for name, (first, *rest) in tables.items():
            weighted[name] = list(self._weighted(first, main, edition, bool(rest or first.claim)))
            cost = sum(trial.cost * weight for trial, weight in weighted[name])
            deals, needs = (
                first.rates.observations,
                [each.deals_to_confirm for each in tables[name]],
            )
            # The ladder has steps of its own for skill, and no rung for a remedy.
            least = _LEAST_SHARE * deals * (name == first.question.table != SKILL)
            if cost:
                per_deal = round(first.games / deals / len(first.editions(edition)))
                wanted[name] = Wanted(cost, per_deal, least, needs)
        return [
            replace(trial, deals=max(int(deals * weight), 1))
            for name, deals in share_out(wanted, work).items()
            for trial, weight in weighted[name]
        ]

    def _weighted(
        self, finding: Finding, main: Rung, edition: Edition, has_claim: bool
    ) -> Iterator[tuple[Trial, float]]:
        """One deal of each check, and how many it plays for each deal of the first."""
        cases = [(role, rung, edition, 1.0) for role, rung in self.others.items()]
        cases += [
            (f"{DOUBT} {number}", main, doubt.edition, _IN_ALL_VERSIONS / len(self.doubts))
            for number, doubt in enumerate(self.doubts, 1)
        ]
        for part, (case, rung, version, weight) in enumerate(cases, _FIRST_PART):
            # A change may not fit a doubt, such as new tiles with another mix of tiles.
            with suppress(InputError):
                editions, start = finding.editions(version), first_deal("confirm", part)
                for each in editions:
                    each.check_players(finding.players)
                table, name = finding.question.table, label(case, finding)
                trial = rung.trial(table, editions, finding.players, name, start)
                if trial and (has_claim or case == DEEPER):
                    yield trial, weight

    def rows(self, finding: Finding, outcomes: Outcomes) -> list[dict[str, Any]]:
        """One for each check, whether or not it was played."""

        def row(check: str, case: str, labels: list[str], among: int = 1) -> dict[str, Any]:
            found = [
                outcomes[name] for each in labels if (name := label(each, finding)) in outcomes
            ]
            return {"check": check, "case": case, **_result(finding, found, among)}

        versions = [f"{DOUBT} {number}" for number in range(1, len(self.doubts) + 1)]
        return [
            *(
                row(SEARCH, rung.player.name, [role]) | {"role": role}
                for role, rung in self.others.items()
            ),
            *(
                row(DOUBT, doubt.name, [version], len(versions))
                for doubt, version in zip(self.doubts, versions, strict=True)
            ),
            row(TOGETHER, "all versions together", versions),
        ]

    def is_disputed(self, finding: Finding, outcomes: Outcomes) -> bool:
        """Another player contradicts it."""
        return bool(self.standing(finding, self.rows(finding, outcomes))["search"] == CONTRADICTS)

    def standing(self, finding: Finding, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """A study's own checker can contradict a finding, but only masters can make it firm."""
        said = {row["role"]: row["result"] for row in rows if row["check"] == SEARCH}
        failed = [r["case"] for r in rows if r["check"] == DOUBT and r["result"] == CONTRADICTS]
        together = next(row["result"] for row in rows if row["check"] == TOGETHER)
        robustness = CONTRADICTS if failed else together
        agreed = said.get(DEEPER) == said.get(TWIN) == robustness == CONFIRMS
        search = overall(list(said.values()))
        return {
            **{"search": search, "robustness": robustness, "depends_on": "; ".join(failed)},
            "firm": agreed and search != CONTRADICTS and finding.verdict != UNDECIDED,
        }


def label(case: str, finding: Finding) -> str:
    return f"{case}/{_table(finding)}"


def _table(finding: Finding) -> str:
    """A remedy has a table of its own."""
    return finding.question.table if finding.topic == finding.question.topic else finding.topic


def _result(finding: Finding, found: Sequence[Outcome], among: int) -> dict[str, Any]:
    if not found:
        return {"result": NOT_RUN, "games": 0}
    rates = rates_of(finding.question, *(each.sums for each in found))
    size = as_fact(finding.statistic(rates, 0.95))
    claim = finding.claim
    return {
        "result": finding.check(rates, among) if claim else INCONCLUSIVE,
        "games": sum(each.games for each in found),
        **(as_fact(claim.statistic(rates, 0.95)) if claim else size),
        **{f"size_{name}": value for name, value in size.items()},
    }
