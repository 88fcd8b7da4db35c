"""The study's findings: what stood out in the survey, as it was measured on fresh deals."""

from typing import Any

import pandas as pd

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab.checks import OWN, SEARCH
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.remedies import FILES
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.migrations.first_study import claims
from tajsim.analyses.migrations.first_study.checks import Checks, confirmed
from tajsim.analyses.migrations.first_study.judging import Finding
from tajsim.analyses.migrations.first_study.remedies import Change, Fix, remedies
from tajsim.analyses.migrations.one_goal import RebalanceForOneGoal
from tajsim.analyses.results import Findings
from tajsim.analyses.study.course import course_tables
from tajsim.analyses.study.ranking import ranking
from tajsim.analyses.study.survey import Survey
from tajsim.simcore.edition import edition_toml
from tajsim.simcore.runs.trial import Outcomes
from tajsim.simcore.strategy import Strategy

_COURSE, _CARDS, _VARIANT = "course", "cards", "variant"
_METHOD = (
    "The survey's games pick out the best seat, the best plan and a fix. Page one measures each "
    "again on fresh deals, so its figures differ a little from the sections'. A figure is over its "
    "limit, or within it, only if its whole interval is.",
    "This study was played before there was a master to check it. Its second opinion confirms a "
    "finding if its own interval is clear of 0 on the same side (or lies within the limit, for a "
    "finding that something is even), and contradicts it if the interval lies on the other side.",
)
# The tables that it lacks, with the columns by which they are searched.
_UNMEASURED = {"ladder": ["topic"], "by_players": ["topic"], "measures": ["metric"]}


class FirstStudy(Survey):
    player: Strategy  # fills the table wherever the game itself is measured
    skill: tuple[Strategy, Strategy]
    variant: WhatIf | None  # page one's variant alone, for fresh deals
    rebalance: RebalanceForOneGoal
    checks: Checks

    @property
    def parts(self) -> dict[str, Experiment]:
        return super().parts | {"rebalance": self.rebalance}

    def findings(self, outcomes: Outcomes) -> Findings:
        found = self.found(outcomes, *self.parts)
        findings = [confirmed(claim, outcomes) for claim in self._claims(found, outcomes)]
        fixes = self._remedies(findings, found)
        findings += [confirmed(claim, outcomes) for claim in fixes]
        tables = self.checks.tables(findings, outcomes) | course_tables(outcomes[_COURSE])
        if self.variant and self.whatif:
            again = self.variant.sweep().effects(outcomes.within(_VARIANT))
            first = again[["variant", "metric"]].merge(found["whatif"].tables["effects"], "left")
            agrees = first["clear"] & (again["low"] * again["high"] > 0)
            agrees &= first["estimate"] * again["estimate"] > 0
            tables["variant_effects"] = again.assign(clear=agrees, expected=False)
            tables["editions"] = ranking(self.edition.name, tables["variant_effects"])
        files = {"edition.toml": edition_toml(self.edition)}
        files |= {FILES[fix.topic]: edition_toml(fix.changed, whole=False) for fix in fixes}
        files |= found["fairness"].files
        facts = {
            **self.facts(),
            **{"player": self.player.name, "surveyor": self.player.name, "by_masters": False},
            "skill": [strategy.name for strategy in self.skill],
            "searches": [strategy.name for strategy in self.checks.searches],
            "search_strength": self.checks.strength(findings[0].claim, outcomes),
            "doubts": [doubt.name for doubt in self.checks.doubts],
            "subjects": {each.claim.topic: list(each.claim.subject) for each in findings},
        }
        facts |= {"rungs": [], "method": _METHOD, "omitted": []}
        facts |= {"untrained": [], "unseen": {}, "adapted": False, "fit": True}
        tables |= {name: pd.DataFrame(columns=columns) for name, columns in _UNMEASURED.items()}
        is_search = tables["checks"]["check"] == SEARCH
        tables["checks"]["role"] = is_search.map({True: OWN})
        facts["games_compared"] = self.variant.games if self.variant else 0
        return Findings(facts, tables, files, found, self.editions(self.variant))

    @property
    def _table(self) -> dict[str, Any]:
        return {"edition": self.edition, "players": self.players, "player": self.player}

    def _claims(self, found: dict[str, Findings], outcomes: Outcomes) -> list[claims.Claim]:
        """Each is about what stood out in the survey."""
        table = self._table
        seats = found[f"equals_{self.players}"].tables["seats"]
        ranked = seats.sort_values("win_rate", ascending=False, kind="stable")["seat"].astype(str)
        made: list[claims.Claim] = [claims.Seats(**table, subject=tuple(ranked.iloc[[0, -1]]))]
        if "plans" in found:
            rates = found["plans"].tables["win_rates"]
            name = rates.loc[rates["win_rate"].idxmax(), "strategy"]
            best = next(strategy for strategy in self.field if strategy.name == name)
            made.append(claims.Plans(self.edition, self.players, best, (best.name,)))
        made.append(claims.Skill(self.edition, self.players, self.skill[0]))
        made.append(claims.Leader(**table))
        if len(self.edition.specials) > 1:
            wins = estimates(outcomes[_CARDS].sums["moments"]).values
            cards = sorted(zip(-wins, sorted(self.edition.specials), strict=True))
            made.append(claims.Cards(**table, subject=tuple(card for _, card in cards)))
        if self.variant:
            variant = self.variant.variants[0]
            name = (variant.name,)
            made.append(Change(**table, subject=name, changed=variant.edition))
        return made

    def _remedies(self, findings: list[Finding], found: dict[str, Findings]) -> list[Fix]:
        handicap = found["rebalance"].facts["settings"]
        if not self.whatif:
            return list(remedies(findings, handicap, (), None))
        effects = found["whatif"].tables["effects"]
        return list(remedies(findings, handicap, self.whatif.variants, effects))
