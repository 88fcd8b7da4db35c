"""Measuring page one's claims on fresh deals, and repeating them with search and other editions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.claims import UNDECIDED
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.study.checks import DOUBT, FRESH, SEARCH
from tajsim.analyses.study.format_1 import spending
from tajsim.analyses.study.format_1.claims import Claim, Measured, Skill
from tajsim.analyses.study.format_1.judging import Finding, measured
from tajsim.analyses.study.judging import CONFIRMS, CONTRADICTS, NOT_RUN, overall
from tajsim.analyses.study.tables import rate_rows
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial
from tajsim.simcore.strategy import Strategy

# Parts of the range for confirmation, well past those that the lab's experiments take.
_PARTS = {FRESH: 100, SEARCH: 101, DOUBT: 102}
# Search's own strength is measured where this share of its budget buys enough games.
_DUEL, _DUEL_SHARE, _FEWEST_DUELS, _MOST_DUELS = "search/strength", 0.04, 100, 1_000


def trial_of(
    claim: Claim, label: str, start: int, edition: Edition, search: Strategy | None = None
) -> Trial:
    """One deal of a claim's arms."""
    arms = claim.arms(edition, search, name=label, first_deal=start)
    if len(arms) > 1:
        arms = [arm.model_copy(update={"name": f"{label} {n}"}) for n, arm in enumerate(arms, 1)]
    return Trial(label, tuple(arms), 1, claim.reduce)


def costing(trial: Trial, work: float) -> Trial:
    return replace(trial, deals=max(int(work / trial.cost), 1))


class Checks(BaseModel):
    """The budgets are work: for each `Claim.effort` on fresh deals, and for each later check."""

    model_config = ConfigDict(frozen=True)

    searches: tuple[Strategy, ...]  # from the weakest to the strongest
    doubts: tuple[Variant, ...]
    fresh_work: float
    search_work: float
    doubt_work: float

    def confirm(self, runner: Runner, claims: Sequence[Claim]) -> None:
        trials = []
        for claim in claims:
            work = claim.basis.effort * self.fresh_work
            deals = costing(_trial(claim.basis, FRESH, claim.edition), work).deals
            trials.append(replace(_trial(claim, FRESH, claim.edition), deals=deals))
        runner.play(*trials)

    def challenge(self, runner: Runner, findings: Sequence[Finding]) -> None:
        doubted, searched = [], []
        for finding in findings:
            if finding.can_be_checked:
                claim, deals = finding.to_check, finding.deals_to_resolve
                rungs = [_trial(claim, SEARCH, claim.edition, each) for each in self.searches]
                doubted.append(spending.Wanted(list(self._under_doubts(claim)), deals))
                searched.append(spending.Wanted(rungs, deals))
        runner.play(*spending.under_doubts(doubted, self.doubt_work))
        duel = list(self._duel(findings[0].claim))
        left = self.search_work - sum(trial.work for trial in duel)
        runner.play(*spending.by_search(searched, left), *duel)

    def _duel(self, table: Claim) -> Iterator[Trial]:
        """The weakest search against a table of the study's player."""
        start = first_deal("confirm", max(_PARTS.values()) + 1)
        trial = trial_of(self._duellist(table), _DUEL, start, table.edition)
        deals = min(costing(trial, self.search_work * _DUEL_SHARE).deals, _MOST_DUELS)
        if deals >= _FEWEST_DUELS and self.searches[0] != table.player:
            yield replace(trial, deals=deals)

    def _duellist(self, table: Claim) -> Skill:
        return Skill(table.edition, table.players, self.searches[0], rivals=(table.player,))

    def strength(self, table: Claim, outcomes: Outcomes) -> dict[str, Any] | None:
        if _DUEL not in outcomes:
            return None
        rate = measured(self._duellist(table), outcomes[_DUEL]).values["rate"]
        return {"strategy": self.searches[0].name, "games": outcomes[_DUEL].games} | _interval(rate)

    def _under_doubts(self, claim: Claim) -> Iterator[Trial]:
        for number, doubt in enumerate(self.doubts, 1):
            # A user's variant may not fit a doubt, such as new tiles with another mix of tiles.
            with suppress(InputError):
                trial = _trial(claim, DOUBT, doubt.edition, number=number)
                for arm in trial.arms:
                    arm.edition.check_players(claim.players)
                yield trial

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
    return Finding(claim, measured(claim, outcome), outcome.deals)


def _rates(claim: Claim, player: str, outcome: Outcome) -> list[dict[str, Any]]:
    """Each seat's, card's or plan's own rate, for page one's pictures."""
    if claim.basis is not claim:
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


def _trial(
    claim: Claim, check: str, edition: Edition, search: Strategy | None = None, number: int = 0
) -> Trial:
    start = first_deal("confirm", _PARTS[check])
    return trial_of(claim, _label(check, claim.topic, number), start, edition, search)


def _row(check: str, case: str, result: str, found: Measured, outcome: Outcome) -> dict[str, Any]:
    said = {"check": check, "case": case, "result": result, "games": outcome.games}
    return said | _interval(found.effect) | _interval(found.size, "size_")


def _interval(found: Any, prefix: str = "") -> dict[str, float]:
    return {prefix + name: float(value) for name, value in found._asdict().items()}
