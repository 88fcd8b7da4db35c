"""The study's design: the lab's survey, its questions, their checks, and the remedies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from tajsim.analyses.adapting.results import unfit_in
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab import remedies
from tajsim.analyses.lab.budget import Need, OpenQuestion, crowding, settle, work_of
from tajsim.analyses.lab.checks import DEEPER, Checks, label
from tajsim.analyses.lab.curves import CURVES, TILTS, following_trial
from tajsim.analyses.lab.handicaps import reduce_shifts
from tajsim.analyses.lab.judging import PRESENT, SLACK, Finding
from tajsim.analyses.lab.measures import (
    CARDS,
    CARELESS,
    LINEUP,
    MEASURES,
    PLANS,
    SKILL,
    MeasureKeys,
)
from tajsim.analyses.lab.questions import EQUALS, QUESTIONS, Question
from tajsim.analyses.lab.remedies import RemedySearch
from tajsim.analyses.lab.retuning import preparation
from tajsim.analyses.lab.seating import Lineup, names
from tajsim.analyses.lab.sweep import Panel, SkillLevel
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.results import Findings
from tajsim.analyses.study import tables
from tajsim.analyses.study.course import course_tables, follow
from tajsim.analyses.study.ranking import ranking, with_clear_gaps
from tajsim.analyses.study.survey import Survey
from tajsim.analyses.summary import summarise
from tajsim.simcore.edition import edition_toml
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcome, Outcomes, Reduction, Trial

COMPARISON = "comparison"
_FOLLOWING = "following"
SUMMARY = "summary "  # begins the names of `simulate`'s sums at a table of equals
_OWN_DEALS = first_deal("report", 100)  # well past those that the lab's experiments take
_WIDTH_ELSEWHERE = 1.5 * SLACK  # at which a finding for another number of players is borderline
# To measure how far the plans are followed: one game for so many of the curves', within bounds.
_CURVE_GAMES_A_GAME, _FOLLOWING_GAMES = 500, (2, 200)


class Study(Survey):
    main: SkillLevel  # who plays for page one
    by_masters: bool
    plans_by: str  # whose strength its plans have
    lower: tuple[SkillLevel, ...]  # the ladder's other rungs, but for the deeper master
    ladder: tuple[str, ...]  # the names of all its players, from the weakest
    steps: tuple[Lineup, ...]  # each of the others, and the rival below it
    checks: Checks
    comparison: WhatIf | None  # the editions that page one compares
    measures: MeasureKeys  # of how a game goes, for each rung
    deals: dict[str, int] = {}  # noqa: RUF012  (for those of `own_trials` that are played)
    # For findings that their first games leave open: page one's, and the others.
    settling_work: float = 0
    other_settling_work: float = 0
    check_work: float
    remedy_work: float
    may_learn: bool  # whether a remedy may be one that masters must first learn
    mends_aside: bool = True  # whether to seek one for other numbers of players too

    @property
    def parts(self) -> dict[str, Experiment]:
        return super().parts | ({COMPARISON: self.comparison} if self.comparison else {})

    def found(self, outcomes: Outcomes, *labels: str) -> dict[str, Findings]:
        def summarised(outcome: Outcome) -> Outcome:
            sums = {
                key.removeprefix(SUMMARY): v for key, v in outcome.sums.items() if SUMMARY in key
            }
            return replace(outcome, sums={**outcome.sums, **sums})

        return super().found(Outcomes({k: summarised(v) for k, v in outcomes.items()}), *labels)

    def design(self, runner: Runner) -> None:
        equals = {f"{EQUALS}_{players}" for players in self.counts}
        for name, part in self.parts.items():
            if name not in equals:
                part.design(runner.within(name))
        spare = self._measure(runner) + self.check_work
        findings = self._findings(runner.outcomes) + self._faults_aside(runner.outcomes)
        search = self._remedy_search(runner.outcomes)
        mendable = [
            f for f in findings if search.may_mend(f) and (self.mends_aside or not f.is_aside)
        ]

        def for_checks(seen: Outcomes) -> float:
            is_all_refuted = all(self.checks.is_refuted(each, seen) for each in mendable)
            return spare + self.remedy_work * is_all_refuted

        spare -= self.checks.play(runner, findings, self.main, self.edition, for_checks)
        # A fault that other players do not have is not mended: the remedy could harm their game.
        faults = [each for each in mendable if not self.checks.is_disputed(each, runner.outcomes)]
        left = search.play(runner, faults, self.remedy_work, spare)
        helped = [r for r in search.tested(faults, runner.outcomes) if r.verdict == PRESENT]
        self.checks.play(runner, helped, self.main, self.edition, lambda _: left)

    def _measure(self, runner: Runner) -> float:
        """Play the study's own tables. Gives the work that is left over."""
        runner.play(*self._following_trials())
        trials = [*self._tables_of_equals(), *self._sized_trials()]
        labels = {self._label(question.table, self.players) for question in self._questions}
        first = [trial for trial in trials if trial.label in labels]
        others = [trial for trial in trials if trial.label not in labels]
        left = self._settle(runner, first, self.settling_work)
        return left + self._settle(runner, others, self.other_settling_work)

    def _settle(self, runner: Runner, trials: Sequence[Trial], spare: float) -> float:
        work = work_of(trials) + spare
        questions = [OpenQuestion([trial], partial(self._need, trial.label)) for trial in trials]
        return work - settle(runner, questions, lambda _: work)

    def _need(self, name: str, seen: Outcomes) -> Need:
        for players in self.counts:
            width = SLACK if players == self.players else _WIDTH_ELSEWHERE
            asked = (each for each in self._questions if self._label(each.table, players) == name)
            if not all(self._finding(q, players, seen[name]).is_settled(width) for q in asked):
                return Need.NOW
        return Need.NONE

    @property
    def _questions(self) -> list[Question]:
        """A study's own strategies have no tilts, so they simply play each other."""
        return [*(QUESTIONS | {"plans": CURVES} if self.main.curves else QUESTIONS).values()]

    def findings(self, outcomes: Outcomes) -> Findings:
        found, findings = self.found(outcomes, *self.parts), self._findings(outcomes)
        aside = self._faults_aside(outcomes)
        judged = [*findings, *aside]
        tested = self._remedy_search(outcomes).tested(judged, outcomes)
        ladders = {each.topic: self._ladder(each, outcomes) for each in findings}
        elsewhere = [each for n in self.counts[1:] for each in self._findings(outcomes, n)]
        made = tables.of_findings(self.checks, [*judged, *tested], outcomes, ladders, self._who)
        made |= tables.of_rates(findings, elsewhere, ladders, self._who)
        made |= self._curve_tables(outcomes)
        made |= course_tables(outcomes[self._label(LINEUP, self.players)])
        made["measures"] = tables.play_table(self.measures, self._played_by_each(outcomes))
        own = outcomes[self._label(LINEUP, self.players)].arms
        is_fit = self._is_fit(outcomes)
        made["headlines"]["firm"] &= is_fit
        subjects = {each.topic: tables.subject(each) for each in (*judged, *tested)}
        if self.comparison:
            effects = with_clear_gaps(found[COMPARISON].tables["effects"])
            made |= {"variant_effects": effects, "editions": ranking(self.edition.name, effects)}
            made |= tables.with_variant(made, found[COMPARISON])
            subjects["variant"] = [self.comparison.variants[0].name]
        facts = {
            **self.facts(),
            **{"player": self.main.player.name, "skill": names(self.main.skill)},
            **preparation(self.simulations[f"{EQUALS}_{self.players}"].arm, [self.edition], own),
            "omitted": [name for name in ("tournament", "fairness", "worth") if name not in found],
            "surveyor": self.main.player.name,
            "by_masters": self.by_masters,
            "fit": is_fit,
            "rungs": list(self.ladder),
            "searches": [rung.player.name for rung in self.checks.others.values()],
            "search_strength": self._strength(made["ladder"]),
            "steps": {pair[0].name: pair[1].name for pair in (*self.steps, self.main.skill)},
            "doubts": [doubt.name for doubt in self.checks.doubts],
            "subjects": subjects,
            "games_compared": self.comparison.games if self.comparison else 0,
        }
        files = {"edition.toml": edition_toml(self.edition)}
        files |= found["fairness"].files if "fairness" in found else {}
        files |= remedies.files(self.edition, tested)
        return Findings(facts, made, files, found, self.editions(self.comparison))

    def _is_fit(self, outcomes: Outcomes) -> bool:
        """Whether page one's masters were. Those of a variant or a candidate have no say in it."""
        parts = (f"{label}/" for label in self.parts if not label.startswith(EQUALS))
        apart = ("choosing ", *parts)
        own = (outcome for label, outcome in outcomes.items() if not label.startswith(apart))
        return not unfit_in(arm for outcome in own for arm in outcome.arms)

    def work(self) -> float:
        own = sum(trial.work for trial in (*self._sized_trials(), *self._following_trials()))
        parts = sum(part.work() for part in self.parts.values())
        open_ = self.settling_work + self.other_settling_work + self.check_work + self.remedy_work
        return parts + own + open_ / crowding(self.main.player, self.players)

    def precision(self) -> str:
        games = self.simulations[f"{EQUALS}_{self.players}"].games
        within = rate_precision(games, 1 / self.players)
        return f"seats' win rates within {within}. It ends sooner if nothing is left open"

    def own_trials(self) -> dict[tuple[str, str], Trial]:
        """One deal of each trial that the budget sizes, by its group and its label."""
        wanted = [(table, self.main, table, self.players) for table in (PLANS, CARDS, SKILL)]
        wanted += [
            (f"other {table}", self.main, table, players)
            for players in self.counts[1:]
            for table in (PLANS, CARDS)
        ]
        wanted += [
            ("ladder", rung, table, self.players)
            for rung in self.lower
            for table in (LINEUP, PLANS, CARDS)
        ]
        wanted += [("steps", _step(pair), SKILL, self.players) for pair in self.steps]
        wanted += [(CARELESS, rung, CARELESS, self.players) for rung in (*self.lower, self.main)]
        made = {}
        for group, rung, table, players in wanted:
            name = self._label(table, players, rung)
            if table == CARDS and len(self.edition.specials) < 2:
                continue
            if trial := rung.trial(
                name, self._measures(table), [self.edition], players, _OWN_DEALS
            ):
                made[group, name] = trial
        return made

    def _measures(self, table: str) -> tuple[str, ...]:
        """Those of the questions at this table, and of how a game goes there."""
        asked = (each.measure for each in QUESTIONS.values())
        return tuple(key for key in (*asked, *self.measures) if MEASURES[key].table == table)

    def _sized_trials(self) -> list[Trial]:
        trials = (trial for trial in self.own_trials().values() if trial.label in self.deals)
        return [replace(trial, deals=self.deals[trial.label]) for trial in trials]

    def _following_trials(self) -> Iterator[Trial]:
        least, most = _FOLLOWING_GAMES
        for trial in self._sized_trials():
            if trial.label in self._curves:
                games = min(max(trial.deals // _CURVE_GAMES_A_GAME, least), most)
                yield following_trial(f"{_FOLLOWING}/{trial.label}", trial, games)

    @property
    def _curves(self) -> dict[str, str]:
        """The label of each table that may have plans' curves, and whose they are."""
        tables = [(self.main, players) for players in self.counts]
        tables += [(rung, self.players) for rung in self.lower]
        return {self._label(PLANS, n, r): r.curves[-1].name for r, n in tables if r.curves}

    def _curve_tables(self, outcomes: Outcomes) -> dict[str, pd.DataFrame]:
        played = [
            (player, outcomes[name], outcomes[f"{_FOLLOWING}/{name}"])
            for name, player in self._curves.items()
            if name in outcomes
        ]
        return tables.of_curves(names(self.field), played) if played else {}

    def _tables_of_equals(self) -> Iterator[Trial]:
        for players in self.counts:
            trial, is_first = self.simulations[f"{EQUALS}_{players}"].trial, players == self.players
            measures = self._measures(LINEUP) if is_first else QUESTIONS["seats"].measures_beside
            panel = Panel(self._label(LINEUP, players), trial.arms[0], trial.deals, measures)
            measured = panel.trial(trial.arms)
            reduce = partial(_reduce_equals, measured.reduce, is_first)
            yield replace(measured, reduce=reduce, needs_visits=is_first)

    def _label(self, table: str, players: int, rung: SkillLevel | None = None) -> str:
        if rung is not None and rung != self.main:
            return f"ladder/{rung.player.name}/{EQUALS if table == LINEUP else table}"
        return f"{EQUALS}_{players}/games" if table == LINEUP else f"main/{table}_{players}"

    def _who(self, question: Question) -> str:
        by_table = {PLANS: self.plans_by, SKILL: self.main.skill[0].name}
        return by_table.get(question.table, self.main.player.name)

    def _finding(self, question: Question, players: int, outcome: Outcome) -> Finding:
        points = len(TILTS) if question is CURVES else 1
        labels = {
            "seats": [str(seat) for seat in range(1, players + 1)],
            "plans": [name for name in names(self.field) for _ in range(points)],
            "cards": sorted(self.edition.specials),
        }
        rates, own = question.rates([outcome]), labels.get(question.topic, [question.topic])
        return Finding(question, players, own, rates, outcome.games)

    def _findings(self, outcomes: Outcomes, players: int | None = None) -> list[Finding]:
        """For page one's number of players, every table must have been played."""
        count, found = players or self.players, []
        for question in self._questions:
            name = self._label(question.table, count)
            is_needed = players is None and (name in self.deals or question.table == LINEUP)
            if is_needed or name in outcomes:
                found.append(self._finding(question, count, outcomes[name]))
        return found

    def _faults_aside(self, outcomes: Outcomes) -> list[Finding]:
        """Unfair seats with other numbers of players, since each can have a handicap of its own."""
        found = (each for n in self.counts[1:] for each in self._findings(outcomes, n))
        unfair = (each for each in found if each.topic == "seats" and each.verdict == PRESENT)
        return [replace(each, is_aside=True) for each in unfair]

    def _ladder(self, finding: Finding, outcomes: Outcomes) -> dict[str, Finding]:
        """The same question as each player answered it, from the weakest."""
        question, who = finding.question, self._who(finding.question)
        rungs = map(_step, self.steps) if question.table == SKILL else self.lower
        labels = {r.player.name: self._label(question.table, self.players, r) for r in rungs}
        if question.table != SKILL and (deeper := self.checks.deeper):
            labels[deeper.player.name] = label(DEEPER, finding)
        found = {
            name: self._finding(question, self.players, outcomes[each])
            for name, each in labels.items()
            if each in outcomes
        }
        found[who] = finding
        return {name: found[name] for name in self.ladder if name in found} or {who: finding}

    def _played_by_each(self, outcomes: Outcomes) -> dict[str, dict[str, Outcome]]:
        """By player, from the weakest, and then by table."""
        rungs = sorted((*self.lower, self.main), key=lambda r: self.ladder.index(r.player.name))
        return {
            rung.player.name: {
                table: outcomes[name]
                for table in (LINEUP, CARELESS)
                if (name := self._label(table, self.players, rung)) in outcomes
            }
            for rung in rungs
        }

    def _strength(self, ladder: pd.DataFrame) -> dict[str, Any] | None:
        """How the deeper master fares against the rung below."""
        deeper = self.checks.deeper
        rows = ladder[ladder["topic"] == "skill"].set_index("player")
        if not deeper or deeper.player.name not in rows.index:
            return None
        row = rows.loc[deeper.player.name]
        rate = {end: float(row[end]) + 1 / self.players for end in ("estimate", "low", "high")}
        return {"strategy": deeper.player.name, "games": int(row["games"]), **rate}

    def _remedy_search(self, outcomes: Outcomes) -> RemedySearch:
        def games_of(fault: Finding) -> Outcome:
            return outcomes[self._label(fault.question.table, fault.players)]

        return RemedySearch(self.edition, self.main, games_of, self.may_learn)


def _step(pair: Lineup) -> SkillLevel:
    return SkillLevel(player=pair[0], skill=pair)


def _reduce_equals(measure: Reduction, in_full: bool, played: Sequence[Games]) -> dict[str, Array]:
    """One table serves the seats, the leader, the scoring and the search for a handicap."""
    sums = reduce_shifts(played) | (follow(played) if in_full else {}) | dict(measure(played))
    return sums | {SUMMARY + name: each for name, each in summarise(played).items()}
