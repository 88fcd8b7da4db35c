"""Repeating findings with other players, and under other versions of the game."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.budget import LEAST_GROWTH, best_buys, whole_rounds, work_of
from tajsim.analyses.lab.judging import (
    CONFIRMS,
    CONTRADICTS,
    ENOUGH_GAMES,
    FEWEST_DEALS,
    INCONCLUSIVE,
    NOT_RUN,
    Finding,
    overall,
)
from tajsim.analyses.lab.sweep import SkillLevel
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.stats.intervals import Floats
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial

# The values of `check`: the finding's own games, another player, one version, and all versions.
FRESH, SEARCH, DOUBT, TOGETHER = "fresh", "search", "robustness", "versions"
DEEPER, TWIN, OWN = "deeper", "twin", "checker"
# Parts of the range for confirmation, well past those that the lab's experiments take.
_FIRST_PART = 110
# The first round plays this share of a finding's own games, with at most this share of the work.
_FIRST_GAMES, _FIRST_WORK = 0.25, 0.08
_SIZES = np.append(0, np.geomspace(FEWEST_DEALS, 4 * ENOUGH_GAMES, 80))  # to choose from, in games
_ASIDE = 0.1  # what a firm finding for another number of players counts as


@dataclass
class _Check:
    """Another player, or all the versions together, at one table."""

    findings: list[Finding]
    case: str
    trials: list[Trial]
    results: list[str | None] = field(default_factory=list)  # for each finding; None while open

    @property
    def games(self) -> int:
        return sum(trial.deals * trial.games_per_deal for trial in self.trials)

    @property
    def work(self) -> float:
        return work_of(self.trials)


class _Offers(NamedTuple):
    """For each of `_SIZES`."""

    growth: Floats  # by check
    work: Floats
    firm: Floats  # how many of the table's findings should then be firm


class Checks(BaseModel):
    model_config = ConfigDict(frozen=True)

    others: dict[str, SkillLevel]  # any of DEEPER, TWIN and OWN
    doubts: tuple[Variant, ...]

    @property
    def deeper(self) -> SkillLevel | None:
        return self.others.get(DEEPER)

    def play(
        self,
        runner: Runner,
        findings: Sequence[Finding],
        main: SkillLevel,
        edition: Edition,
        work: Callable[[Outcomes], float],
    ) -> float:
        """Play in rounds, for as many firm findings as `work` can buy. Gives the work done.

        A check's own games only say whether it is beyond doubt. Were its size to follow them
        further, it could stop whenever luck was on its side.
        """
        tables = self._first_round(findings, main, edition, work(Outcomes()))
        checks = [check for table in tables for check in table]
        growing, seen = checks, Outcomes()
        while growing:
            trials = [trial for check in growing for trial in check.trials]
            seen.update(zip((each.label for each in trials), runner.play(*trials), strict=True))
            for check in growing:
                check.trials = [replace(t, deals=seen[t.label].deals) for t in check.trials]
                check.results = [self._settled(each, check.case, seen) for each in check.findings]
            left, growing = work(seen) - sum(check.work for check in checks), []
            offers = [_offers(table) for table in tables]
            chosen = best_buys([(each.work, each.firm) for each in offers], left)
            growths = (g for each, n in zip(offers, chosen, strict=True) for g in each.growth[:, n])
            for check, growth in zip(checks, growths, strict=True):
                grown = [_grown(trial, min(growth, 2)) for trial in check.trials]
                if growth > 1 and (more := work_of(grown) - check.work) <= left:
                    check.trials, left = grown, left - more
                    growing.append(check)
        return sum(check.work for check in checks)

    def _first_round(
        self, findings: Sequence[Finding], main: SkillLevel, edition: Edition, work: float
    ) -> list[list[_Check]]:
        """By table, since the findings at one table share its games."""
        by_table: dict[str, list[Finding]] = {}
        for finding in findings:
            by_table.setdefault(_table(finding), []).append(finding)
        tables = [
            [
                _Check(own, case, trials)
                for case, trials in self._trials(own[0], main, edition).items()
                # The ladder needs its top rung, even with nothing to check.
                if case == DEEPER or any(each.claim for each in own)
            ]
            for own in by_table.values()
        ]
        checks = [check for table in tables for check in table]
        cost = sum(each.work / each.games * each.findings[0].games for each in checks)
        share = min(_FIRST_GAMES, _FIRST_WORK * work / cost) if cost else 0
        for check in checks:
            deals = max(share * check.findings[0].games / check.games, 1)
            deals = max(deals, FEWEST_DEALS / len(check.trials))
            check.trials = [replace(t, deals=whole_rounds(t, ceil(deals))) for t in check.trials]
        return list(filter(None, tables)) if sum(each.work for each in checks) <= work else []

    def is_refuted(self, finding: Finding, seen: Outcomes) -> bool:
        """Another player contradicts it beyond doubt."""
        return any(self._settled(finding, role, seen) == CONTRADICTS for role in self.others)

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


def _offers(table: Sequence[_Check]) -> _Offers:
    """Ever more games for a table's open checks, of which the dearer ones get somewhat fewer."""
    games = np.array([[check.games] for check in table])
    prices = np.array([check.work / check.games for check in table])
    wanted = np.outer((prices / prices.min()) ** -0.25, _SIZES)
    growth, hopes = np.ones_like(wanted), []
    for number, finding in enumerate(table[0].findings):
        said = {check.case: check.results[number] for check in table}
        # A fault that depends on the components can still be mended.
        against = [case for case, result in said.items() if result == CONTRADICTS]
        if finding.verdict != UNDECIDED and against in ([], [TOGETHER] * finding.is_fault):
            is_open = np.array([result is None for result in said.values()])
            growth[is_open] = (wanted / games)[is_open]
            hopes.append((finding, is_open))
    growth[growth < 1 + LEAST_GROWTH] = 1
    firm = np.zeros(len(_SIZES))
    for finding, is_open in hopes:
        chances = finding.chance_confirmed((games * growth)[is_open])
        firm += chances.prod(axis=0) * (_ASIDE if finding.is_aside else 1)
    return _Offers(growth, prices @ (games * (growth - 1)), firm)


def _grown(trial: Trial, growth: float) -> Trial:
    """By at least a deal, or a round of its tables if it has had one."""
    tables = len(trial.arms[0].tables)
    least = trial.deals + (tables if trial.deals >= tables else 1)
    return replace(trial, deals=whole_rounds(trial, max(trial.deals * growth, least)))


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
