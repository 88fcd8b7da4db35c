"""The study's design: survey the game, pick out what stands out, and check that on fresh deals."""

from dataclasses import replace
from typing import Any

from tajsim.analyses.experiment import Findings, rate_precision
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.sweep import Sweep
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.study.course import course_tables, follow
from tajsim.analyses.study.editions import ranking
from tajsim.analyses.study.format_1 import claims
from tajsim.analyses.study.format_1.checks import Checks, confirmed, costing, trial_of
from tajsim.analyses.study.format_1.judging import Finding
from tajsim.analyses.study.format_1.remedies import Change, Fix, remedies
from tajsim.analyses.study.remedies import FILES
from tajsim.analyses.study.survey import Survey
from tajsim.simcore.edition import edition_toml
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy

USUAL_EFFORT = 16  # half for the five questions, and half for remedies
_COURSE, _CARDS, _VARIANT = "course", "cards", "variant"
# Parts of the ranges of deals, well past those that the lab's experiments take.
_OWN_PART = 100


class FirstStudy(Survey):
    player: Strategy  # fills the table wherever the game itself is measured
    skill: tuple[Strategy, Strategy]
    variant: WhatIf | None  # page one's variant alone, for fresh deals
    course_work: float
    cards_work: float
    checks: Checks

    def design(self, runner: Runner) -> None:
        for label, part in self.parts.items():
            part.design(runner.within(label))
        runner.play(*self._own_trials())
        if self.variant:
            _on_fresh_deals(self.variant).play(runner.within(_VARIANT))
        selecting = (f"equals_{self.players}", "plans", "whatif", "rebalance")
        found = self.found(runner.outcomes, *selecting)
        first = self._claims(found, runner.outcomes)
        self.checks.confirm(runner, first)
        findings = [confirmed(claim, runner.outcomes) for claim in first]
        fixes = self._remedies(findings, found)
        self.checks.confirm(runner, fixes)
        findings += [confirmed(claim, runner.outcomes) for claim in fixes]
        self.checks.challenge(runner, findings)

    def findings(self, outcomes: Outcomes) -> Findings:
        found = self.found(outcomes, *self.parts)
        findings = [confirmed(claim, outcomes) for claim in self._claims(found, outcomes)]
        fixes = self._remedies(findings, found)
        findings += [confirmed(claim, outcomes) for claim in fixes]
        tables = self.checks.tables(findings, outcomes) | course_tables(outcomes[_COURSE])
        if self.variant and self.whatif:
            again = _on_fresh_deals(self.variant).effects(outcomes.within(_VARIANT))
            first = again[["variant", "metric"]].merge(found["whatif"].tables["effects"], "left")
            agrees = first["clear"] & (again["low"] * again["high"] > 0)
            agrees &= first["estimate"] * again["estimate"] > 0
            tables["variant_effects"] = again.assign(clear=agrees)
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
        return Findings(facts, tables, files, found)

    def work(self) -> float:
        checks = self.checks
        parts = [*self.parts.values(), *filter(None, [self.variant])]
        own = sum(trial.work for trial in self._own_trials())
        checking = USUAL_EFFORT * checks.fresh_work + checks.doubt_work + checks.search_work
        return sum(part.work() for part in parts) + own + checking

    def precision(self) -> str:
        games = claims.Seats.effort * self.checks.fresh_work / (self.players * self.player.cost)
        return f"seats' win rates within {rate_precision(games, 1 / self.players)}"

    @property
    def _table(self) -> dict[str, Any]:
        return {"edition": self.edition, "players": self.players, "player": self.player}

    def _own_trials(self) -> list[Trial]:
        start, seats = first_deal("report", _OWN_PART), (self.player,) * self.players
        arm = Arm.seated(seats, name=_COURSE, edition=self.edition, first_deal=start)
        trials = [costing(Trial(_COURSE, (arm,), 1, follow, needs_visits=True), self.course_work)]
        if len(self.edition.specials) > 1:
            cards = claims.Cards(**self._table, subject=tuple(sorted(self.edition.specials)))
            trial = trial_of(cards, _CARDS, first_deal("select", _OWN_PART), self.edition)
            trials.append(costing(trial, self.cards_work))
        return trials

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
            rivals = tuple(strategy for strategy in self.field if strategy != best)
            made.append(claims.Plans(self.edition, self.players, best, (best.name,), rivals))
        made.append(claims.Skill(self.edition, self.players, self.skill[0], rivals=self.skill[1:]))
        made.append(claims.Leader(**table))
        if len(self.edition.specials) > 1:
            wins = estimates(outcomes[_CARDS].sums["moments"]).values
            cards = sorted(zip(-wins, sorted(self.edition.specials), strict=True))
            made.append(claims.Cards(**table, subject=tuple(card for _, card in cards)))
        if self.variant:
            variant = self.variant.variants[0]
            name = (variant.name,)
            made.append(Change(**table, subject=name, changed=variant.edition, fault=made[0]))
        return made

    def _remedies(self, findings: list[Finding], found: dict[str, Findings]) -> list[Fix]:
        handicap = found["rebalance"].facts["settings"]
        if not self.whatif:
            return list(remedies(findings, handicap, (), None))
        effects = found["whatif"].tables["effects"]
        return list(remedies(findings, handicap, self.whatif.variants, effects))


def _on_fresh_deals(whatif: WhatIf) -> Sweep:
    sweep, moved = whatif.sweep(), {"first_deal": first_deal("confirm", _OWN_PART - 1)}
    panels = [panel._replace(arm=panel.arm.model_copy(update=moved)) for panel in sweep.panels]
    return replace(sweep, panels=panels)
