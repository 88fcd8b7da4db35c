"""Repeating findings with other players, and under other versions of the game."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.budget import Need, OpenQuestion, whole_rounds, work_of
from tajsim.analyses.lab.judging import (
    CONFIRMS,
    CONTRADICTS,
    FEWEST_DEALS,
    INCONCLUSIVE,
    NOT_RUN,
    Finding,
    overall,
)
from tajsim.analyses.lab.sweep import SkillLevel
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.stats.verdicts import UNDECIDED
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
# The first round plays this share of a finding's own deals, with at most this share of the work.
_FIRST_DEALS, _FIRST_WORK = 0.25, 0.5


class Checks(BaseModel):
    model_config = ConfigDict(frozen=True)

    others: dict[str, SkillLevel]  # any of DEEPER, TWIN and OWN
    doubts: tuple[Variant, ...]

    @property
    def deeper(self) -> SkillLevel | None:
        return self.others.get(DEEPER)

    def questions(
        self, findings: Sequence[Finding], main: SkillLevel, edition: Edition, work: float
    ) -> list[OpenQuestion]:
        """One for each table and check. Findings at one table share its games."""
        tables: dict[str, list[Finding]] = {}
        for finding in findings:
            tables.setdefault(_table(finding), []).append(finding)
        checks = [
            (own, case, trials)
            for own in tables.values()
            for case, trials in self._trials(own[0], main, edition).items()
            # The ladder needs its top rung, even with nothing to check.
            if case == DEEPER or any(each.claim for each in own)
        ]
        cost = sum(own[0].rates.observations * _cost(case, each) for own, case, each in checks)
        share = min(_FIRST_DEALS, _FIRST_WORK * work / cost) if cost else 0
        found = [
            OpenQuestion(
                _sized(case, trials, max(share * own[0].rates.observations, FEWEST_DEALS)),
                partial(self._need, own, case),
            )
            for own, case, trials in checks
        ]
        return found if sum(work_of(each.trials) for each in found) <= work else []

    def is_refuted(self, finding: Finding, seen: Outcomes) -> bool:
        """Another player contradicts it beyond doubt."""
        return any(self._settled(finding, role, seen) == CONTRADICTS for role in self.others)

    def _need(self, findings: Sequence[Finding], case: str, seen: Outcomes) -> Need:
        """Only a finding that could still be firm, or be mended, is worth more games."""
        need = Need.NONE
        for each in findings:
            if each.verdict == UNDECIDED or self.is_refuted(each, seen):
                continue
            if not each.is_fault and self._settled(each, TOGETHER, seen) == CONTRADICTS:
                continue
            if self._settled(each, case, seen) is None:
                is_doubted = any(row["result"] == CONTRADICTS for row in self.rows(each, seen))
                need = max(need, Need.LATER if is_doubted else Need.NOW)
        return need

    def _settled(self, finding: Finding, case: str, seen: Outcomes) -> str | None:
        found = _played(finding, self._versions if case == TOGETHER else [case], seen)
        if not found or finding.claim is None:
            return NOT_RUN
        for each in found if found[1:] else ():
            alone = finding.rates_in([each])
            if finding.settled_check(alone, len(self.doubts)) == CONTRADICTS:
                return CONTRADICTS
        return finding.settled_check(finding.rates_in(found))

    @property
    def _versions(self) -> list[str]:
        return [f"{DOUBT} {number}" for number in range(1, len(self.doubts) + 1)]

    def _trials(
        self, finding: Finding, main: SkillLevel, edition: Edition
    ) -> dict[str, list[Trial]]:
        """One deal of each: for each other player, and for the versions together."""
        cases = [(role, rung, edition) for role, rung in self.others.items()]
        cases += [(v, main, d.edition) for v, d in zip(self._versions, self.doubts, strict=True)]
        made: dict[str, list[Trial]] = {}
        for part, (case, rung, version) in enumerate(cases, _FIRST_PART):
            # A change may not fit a doubt, such as new tiles with another mix of tiles.
            with suppress(InputError):
                editions, start = finding.editions(version), first_deal("confirm", part)
                for each in editions:
                    each.check_players(finding.players)
                name, measures = label(case, finding), finding.question.measures_beside
                # The versions are all of one game, so the same masters play them all.
                learnt = finding.editions(edition)
                if trial := rung.trial(name, measures, editions, finding.players, start, learnt):
                    made.setdefault(case if case in self.others else TOGETHER, []).append(trial)
        return made

    def rows(self, finding: Finding, outcomes: Outcomes) -> list[dict[str, Any]]:
        """One for each check, whether or not it was played."""

        def row(check: str, case: str, labels: list[str], among: int = 1) -> dict[str, Any]:
            found = _played(finding, labels, outcomes)
            return {"check": check, "case": case, **_result(finding, found, among)}

        versions = self._versions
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
    """A remedy has a table of its own, and so has a finding that is aside."""
    return finding.question.label if finding.topic == finding.question.topic else finding.topic


def _weight(case: str, trials: Sequence[Trial]) -> float:
    """The deals of each of a check's trials, for each deal that another player gets."""
    return _IN_ALL_VERSIONS / len(trials) if case == TOGETHER else 1


def _cost(case: str, trials: Sequence[Trial]) -> float:
    return _weight(case, trials) * work_of(trials)


def _sized(case: str, trials: Sequence[Trial], deals: float) -> list[Trial]:
    each = max(deals * _weight(case, trials), 1)
    return [replace(trial, deals=whole_rounds(trial, each)) for trial in trials]


def _played(finding: Finding, cases: Sequence[str], outcomes: Outcomes) -> list[Outcome]:
    return [outcomes[name] for case in cases if (name := label(case, finding)) in outcomes]


def _result(finding: Finding, found: Sequence[Outcome], among: int) -> dict[str, Any]:
    if not found:
        return {"result": NOT_RUN, "games": 0}
    rates = finding.rates_in(found)
    size = finding.statistic(rates, 0.95).as_floats()
    claim = finding.claim
    return {
        "result": finding.check(rates, among) if claim else INCONCLUSIVE,
        "games": sum(each.games for each in found),
        **(claim.statistic(rates, 0.95).as_floats() if claim else size),
        **{f"size_{name}": value for name, value in size.items()},
    }
