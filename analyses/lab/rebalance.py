"""`rebalance`: from a designer's goals to an edition that is confirmed to meet them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, combinations, cycle, islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Unpack

import pandas as pd

from tajsim.analyses.adapting.courses import PRACTICE_GAMES
from tajsim.analyses.adapting.lessons import PRACTICE_COST
from tajsim.analyses.editions import changes, settings
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import (
    MASTER_WORK,
    Need,
    OpenQuestion,
    budget,
    cost_of,
    crowding,
    settle,
)
from tajsim.analyses.lab.catalogue import Catalogue, Choices, choices, read_catalogue, sentences
from tajsim.analyses.lab.choosing import SCREENING, SEMIFINAL, Search, figure
from tajsim.analyses.lab.effects import of_arm, rate_spread, seats_table
from tajsim.analyses.lab.goals import (
    MET,
    MISSED,
    WORDS,
    Goal,
    Result,
    UnknownGoal,
    for_goals,
    verdict_of,
)
from tajsim.analyses.lab.handicaps import Handicap
from tajsim.analyses.lab.measures import MeasureKeys, all_measures, metric_of
from tajsim.analyses.lab.retuning import Retune, retuning, retuning_work, with_practice
from tajsim.analyses.lab.seating import (
    MASTER,
    Lineup,
    built_in,
    game_cost,
    master_in,
    names,
    plans_for,
    share_of,
    skill_for,
)
from tajsim.analyses.lab.sweep import Panel, Sweep, tables_of
from tajsim.analyses.lab.variants import BASELINE, Variant, Vary, with_rules
from tajsim.analyses.request import FileOptions, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.moments import Joint, bonferroni_level
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition, edition_toml
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, save
from tajsim.simcore.progress import duration, watcher
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.manifest import Manifest
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes
from tajsim.simcore.runs.workers import Threads
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import load

FIX, FILE = "fix", "rebalanced.toml"
LOOK, SEARCH, CONFIRM, REMEDIES = "look", "search", "confirmation", "remedies"
# Shares of the games. The look grows from the first to the second; confirmation has what is left.
_FIRST_LOOK, _LONGEST_LOOK, _SEARCH, _REMEDIES = 0.02, 0.15, 0.5, 0.04
# Of the confirmation: the goals' tables at first, and the others. The rest goes to what is open.
_FIRST_STEP, _SIDE_TABLES = 0.25, 0.2
_EARLY_RISK = 0.04  # as in `judging`: games stop early only on a result that stands at 99.8%
_SLIGHT_MISS = 0.5  # of a noticeable difference
_FINALISTS, _MOST_GOALS = 3, 12
# Microseconds for masters, practice included. With the rest, two cores take under 15 minutes.
_WHOLE_WORK = 1500e6
_SAMPLE_WORK, _SAMPLE_GAMES = 2e6, 2000  # at each table, for the values of the plain words
_REMEDY_COLUMNS = ["table", "remedy", "spread", "low", "high", "best_seat", "worst_seat"]
_CANDIDATE_COLUMNS = ["variant", "goal", "metric", "value", "low", "high", "games"]


class Ranked(NamedTuple):
    number: int  # in the confirmation, where the baseline has 0
    edition: Edition
    results: list[Result]


class Rebalance(Experiment):
    """`games` is the total. Unless it `spends_all`, it stops once the answer is beyond doubt."""

    command: ClassVar[str] = "rebalance"

    lineup: Lineup
    edition: Edition
    games: int
    spends_all: bool = True
    skill: Lineup = ()
    plans: Lineup = ()
    yardsticks: Lineup = ()  # a strong and a weak player, at whose tables the seats are tried too
    goals: tuple[Goal, ...]
    catalogue: Catalogue = Catalogue()
    choices: Choices = Choices()
    tries_all: bool = False
    retune: Retune | None = None
    out: str | None = None
    pdf: str | None = None
    measures: MeasureKeys

    def design(self, runner: Runner) -> None:
        search, look = self._search(), self._look(runner.within(LOOK))
        before = self._results(Sweep(search.panels, []), look, 0, 0.95)
        searching = runner.within(SEARCH)
        finalists = search.find(searching, look) if any(map(_is_a_fault, before)) else []
        spent = look.games + search.games_played(searching.outcomes)
        left = self._real_games() * (1 - _REMEDIES * bool(self.yardsticks)) - spent
        confirmed = self._confirm(runner.within(CONFIRM), finalists, left)
        if self.yardsticks:
            self._remedies(self.ranked(confirmed)[0].edition).play(runner.within(REMEDIES))

    def findings(self, outcomes: Outcomes) -> Findings:
        confirmed, players = outcomes.within(CONFIRM), len(self.lineup)
        ranked = self.ranked(confirmed)
        told = _worth_telling(ranked, players)
        best, fixed, results = ranked[0]
        titles = {each.number: f"finalist {each.number}" for each in ranked}
        titles |= {each.number: f"runner-up {place}" for place, each in enumerate(told)}
        titles |= {best: FIX} | {0: BASELINE}
        editions = {number: edition for number, edition, _ in ranked}
        variants = [Variant(name=titles[n], edition=editions[n]) for n in sorted(titles)[1:]]
        sweep = Sweep(self.tables("confirm"), variants, self.retune)
        effects = sweep.effects(confirmed, of_baseline=not best)
        is_own = effects["variant"] == titles[best]
        proposals = [
            {
                "name": titles[number],
                "verdict": verdict_of(own),
                "rules": sentences(self.edition, edition, players, self.catalogue),
                "settings": settings(self.edition, edition, players),
            }
            for number, edition, own in told
        ]
        rules, first, goal = fixed.rules_for(players), results[0], self.goals[0]
        facts = {
            "players": players,
            **{"lineup": names(self.lineup), "plans": names(self.plans)},
            **{key: list(getattr(rules, key)) for key in Handicap._fields},
            "changed": bool(best),
            **{key: proposals[0][key] for key in ("verdict", "rules", "settings")},
            "runners_up": proposals[1:],
            "conflict": _conflict([own for *_, own in ranked]),
            "level": self._level(confirmed),
            **{"out": self.out, "pdf": self.pdf},
            "goal": {
                **{"metric": goal.metric, "target": goal.target, "tolerance": 0.0},
                "is_rate": metric_of(goal.metric).is_percent,
            },
            "before": _ends(first.baseline, first.baseline_low, first.baseline_high),
            "after": _ends(first.value, first.low, first.high),
            **sweep.preparation(confirmed),
            "skill": names(self.skill),
            "offered": len(self.choices.changes),
            "arms_of_answer": [confirmed[sweep.panels[0].label].numbers[best]],
        }
        sums = confirmed[sweep.panels[0].label].sums["seats"]
        seats = {name: seats_table(of_arm(sums, n)) for name, n in ((BASELINE, 0), (FIX, best))}
        finalists = [{"edition": titles[n], **_row(each)} for n, _, own in ranked for each in own]
        tables = {
            "goals": pd.DataFrame(map(_row, results)),
            "finalists": pd.DataFrame(finalists),
            "seats": pd.concat(seats, names=["edition"]).reset_index(0).reset_index(drop=True),
            "effects": effects[is_own].assign(variant=FIX).reset_index(drop=True),
            "runner_up_effects": effects[~is_own].reset_index(drop=True),
            "remedies": self._remedies_table(fixed, outcomes.within(REMEDIES)),
            "candidates": self._candidates_table(fixed, outcomes),
        }
        files = {FILE: edition_toml(fixed, whole=False)} | {
            f"{titles[number].replace(' ', '-')}.toml": edition_toml(edition, whole=False)
            for number, edition, _ in told[1:]
        }
        return sweep.findings(facts, tables, confirmed)._replace(files=files)

    def work(self) -> float:
        def cost(panels: Sequence[Panel]) -> float:
            each = (game_cost(p.arm) * crowding(p.arm.lineup[0], p.arm.players) for p in panels)
            return sum(each) / len(panels)

        tables = self.tables("select")
        sides = (1 - _SEARCH - _FIRST_LOOK) * _SIDE_TABLES
        playing = (1 - sides) * cost(for_goals(self.goals, tables)) + sides * cost(tables)
        tuning = (1 + 2 * _FINALISTS) * retuning_work(tables[0].arm, self.retune)
        return self._real_games() * playing + tuning

    def precision(self) -> str:
        games = self._real_games() * (1 - _SEARCH) * (1 - _SIDE_TABLES) / (1 + _FINALISTS)
        rates = rate_precision(games / len(self._search().panels), 1 / len(self.lineup))
        found = f"confirmed win rates within {rates}"
        if practice := self.practice_work():
            found += f". Masters' practice can add {duration(practice / 1e6)} of one core"
        return found if self.spends_all else f"{found}. It ends sooner if the answer is clear"

    def practice_work(self) -> float:
        """At most, for the edition in force and the finalists."""
        master = master_in(self.lineup)
        size = Definition.of(master).adapt if master else 0
        return (1 + _FINALISTS) * size * PRACTICE_GAMES * PRACTICE_COST

    def destinations(self) -> Mapping[str, str]:
        return {} if self.out is None else {FILE: self.out}

    def tables(self, purpose: str) -> list[Panel]:
        fields = {"edition": self.edition, "first_deal": first_deal(purpose)}
        return tables_of(self.lineup, self.plans, self.skill, self.measures, **fields)

    def ranked(self, confirmed: Outcomes) -> list[Ranked]:
        """The confirmed editions from the best. Of those that meet the goals, the lightest leads.

        Noise alone must not change a game: a finalist has to show that it does better.
        """
        editions = [arm.edition for arm in confirmed[self.tables("confirm")[0].label].arms]
        sweep, level = self._sweep(editions[1:]), self._level(confirmed)
        found = [
            Ranked(number, edition, self._results(sweep, confirmed, number, level))
            for number, edition in enumerate(editions)
        ]
        before = found[0].results

        def rank(each: Ranked) -> tuple[int, int, float]:
            number, _, own = each
            verdict, pairs = verdict_of(own), zip(before, own, strict=True)
            gains = any(
                new.miss < old.miss and (new.met or new.differs or old.verdict == MISSED)
                for old, new in pairs
            )
            order = (MET, UNDECIDED, MISSED).index(verdict)
            # A slight miss that could be chance is no reason to prefer a heavier edition.
            miss = _miss(own) if verdict == MISSED else _miss(own) // _SLIGHT_MISS
            return bool(number and not gains), order, miss

        return sorted(found, key=rank)

    def _real_games(self) -> float:
        """The budget in games of the line-up's own strength. The screening's are cheaper."""
        search = self._search(1)
        return self.games / (1 + search.games_for(SCREENING) * (search.speedup - 1))

    def _search(self, games: float | None = None) -> Search:
        panels, games = for_goals(self.goals, self.tables("select")), games or self._real_games()
        options = (_FINALISTS, self.tries_all, self.retune)
        return Search(self.goals, panels, self.choices, games * _SEARCH, *options)

    def _look(self, runner: Runner) -> Outcomes:
        """The edition in force, until it clearly misses a goal or clearly meets all."""
        sweep, games = Sweep(self._search().panels, []), self._real_games()
        panels = [each.playing(games * _FIRST_LOOK / len(sweep.panels)) for each in sweep.panels]
        trials = [panel.trial([panel.arm]) for panel in panels]

        def need(seen: Outcomes) -> Need:
            found = self._results(sweep, seen, 0, 1 - 0.05 * _EARLY_RISK)
            return Need.NOW if verdict_of(found) == UNDECIDED else Need.NONE

        each = sum(cost_of(trial) / trial.games_per_deal for trial in trials) / len(trials)
        settle(runner, [OpenQuestion(trials, need)], lambda _: games * _LONGEST_LOOK * each)
        return runner.outcomes

    def _confirm(self, runner: Runner, finalists: Sequence[Edition], games: float) -> Outcomes:
        """Every table once, and then more at those where an edition's verdict is still open."""
        sweep, each = self._sweep(finalists), games / (1 + len(finalists))
        own = [panel.label for panel in for_goals(self.goals, sweep.panels)]
        sides = len(sweep.panels) - len(own)
        shares = {
            panel.label: _FIRST_STEP / len(own) if panel.label in own else _SIDE_TABLES / sides
            for panel in sweep.panels
        }

        def sized() -> Sweep:
            return replace(sweep, panels=[p.playing(each * shares[p.label]) for p in sweep.panels])

        played = sized().play(runner)
        if any(played[panel.label].deals > panel.deals for panel in sized().panels):
            return played  # A resumed run had taken the second step.
        level = 1 - (1 - self._level(played)) * _EARLY_RISK
        found = [self._results(sweep, played, n, level) for n in range(len(sweep.editions))]
        open_ = {
            goal.measured_at(sweep.panels)[0].label
            for results in found
            for goal, result in zip(self.goals, results, strict=True)
            if result.verdict == verdict_of(results) == UNDECIDED
        }
        growing, left = open_ or set(own if self.spends_all else ()), 1 - sum(shares.values())
        shares |= {label: shares[label] + left / len(growing) for label in growing}
        return sized().play(runner)

    def _sweep(self, finalists: Sequence[Edition]) -> Sweep:
        variants = [Variant(name=f"finalist {n}", edition=e) for n, e in enumerate(finalists, 1)]
        return Sweep(self.tables("confirm"), variants, self.retune)

    def _level(self, confirmed: Outcomes) -> float:
        """That of the goals' intervals, which allow for the choice among the finalists."""
        return bonferroni_level(len(confirmed[self.tables("confirm")[0].label].arms) - 1)

    def _results(self, sweep: Sweep, played: Outcomes, number: int, level: float) -> list[Result]:
        edition = sweep.editions[number].edition
        at = (goal.measured_at(sweep.panels)[0] for goal in self.goals)
        return [
            goal.result(panel, edition, played[panel.label].sums, number, level)
            for goal, panel in zip(self.goals, at, strict=True)
        ]

    def _candidates_table(self, fixed: Edition, outcomes: Outcomes) -> pd.DataFrame:
        """Each edition that was screened, without any handicap, by its strongest players' games."""
        search, look, players = self._search(), outcomes.within(LOOK), len(self.lineup)
        rows = {}
        for stage in (SCREENING, SEMIFINAL):
            if played := outcomes.within(SEARCH).within(stage):
                standings = search.standings(played, look)
                for name, rates in standings.rates.items():
                    rows[name] = [
                        (name, goal.text, goal.metric, *_rough(goal, each), standings.games[name])
                        for goal, each in zip(self.goals, rates, strict=True)
                    ]
        editions = {name: search.edition_named(name) for name in rows}
        chosen = [
            name
            for answer in (fixed, Handicap.of(self.edition, players).applied_to(fixed))
            for name, edition in editions.items()
            if not changes(edition, answer, players)
        ]
        table = pd.DataFrame(chain(*rows.values()), columns=_CANDIDATE_COLUMNS)
        return table.assign(chosen=table["variant"].isin(chosen[:1]))

    def _remedies(self, fixed: Edition) -> Sweep:
        """The fix beside the rules for who starts, at tables of each yardstick and of both."""
        players, pair = len(self.lineup), self.yardsticks[::-1]
        rules = self.edition.rules_for(players)
        key = "start_player" if rules.turn_order == "clockwise" else "turn_order"  # overrides it
        is_changed = bool(changes(self.edition, fixed, players))
        variants = [Variant(name=FIX, edition=fixed)] if is_changed else []
        variants += [
            Variant(name=f"{key}={rule}", edition=with_rules(self.edition, players, **{key: rule}))
            for rule in CHOICES[key]
            if rule != getattr(rules, key)
        ]
        tables = {each.name: [each] * players for each in pair}
        tables["mixed"] = list(islice(cycle(pair), players))
        panels, start = [], first_deal("confirm", 1)
        games = self._real_games() * _REMEDIES / len(tables) / (1 + len(variants))
        for name, seats in tables.items():
            arm = Arm.seated(seats, name=name, edition=self.edition, first_deal=start)
            panels.append(Panel(name, arm, share_of(arm, games), ("seats",)))
        return Sweep(panels, variants)

    def _remedies_table(self, fixed: Edition, played: Outcomes) -> pd.DataFrame:
        if not self.yardsticks:
            return pd.DataFrame(columns=_REMEDY_COLUMNS)
        rows, sweep = [], self._remedies(fixed)
        for panel in sweep.panels:
            for number, remedy in enumerate(sweep.editions):
                seats = of_arm(played[panel.label].sums["seats"], number)
                ends = (int(seats.values.argmax()) + 1, int(seats.values.argmin()) + 1)
                rows.append((panel.label, remedy.name, *map(float, rate_spread(seats)), *ends))
        return pd.DataFrame(rows, columns=_REMEDY_COLUMNS)


def _is_a_fault(result: Result) -> bool:
    """Noise alone makes a gap, so one counts only if some pair really differs."""
    is_noise = result.metric.endswith("_spread") and result.value > result.most and not result.low
    return result.miss > 0 and not is_noise


def _rough(goal: Goal, rates: Joint) -> tuple[float, float, float]:
    value, error = figure(rates)
    low = value - 1.96 * error
    return value, max(low, 0) if goal.is_gap else low, value + 1.96 * error


def _miss(results: Iterable[Result]) -> float:
    return sum(each.miss for each in results)


def _worth_telling(ranked: Sequence[Ranked], players: int) -> list[Ranked]:
    """The best, and up to two runners-up. One that misses a goal is told only if all do."""
    best, before = ranked[0], min(ranked, key=lambda each: each.number).edition
    verdict = verdict_of(best.results)

    def rules(each: Ranked) -> set[str]:
        unfitted = Handicap.of(before, players).applied_to(each.edition)
        handicap = {"handicap"} if changes(unfitted, each.edition, players) else set()
        return {*changes(before, unfitted, players), *handicap}

    def is_told(each: Ranked) -> bool:
        is_enough = verdict == MET or (verdict == UNDECIDED and best.number)
        if is_enough and rules(best) <= rules(each):
            return False  # It only adds to the answer.
        return verdict == MISSED or verdict_of(each.results) != MISSED

    return [best, *(each for each in ranked[1:] if each.number and is_told(each))][:_FINALISTS]


def _conflict(confirmed: Sequence[Sequence[Result]]) -> list[str]:
    """The fewest goals of which every edition clearly misses one; none if one may meet all."""
    places = range(len(confirmed[0]))
    for some in (each for size in places for each in combinations(places, size + 1)):
        if all(any(own[place].verdict == MISSED for place in some) for own in confirmed):
            return [confirmed[0][place].goal for place in some]
    return []


def _ends(estimate: float, low: float, high: float) -> dict[str, float]:
    return {"estimate": estimate, "low": low, "high": high}


def _row(result: Result) -> dict[str, Any]:
    return {key: value for key, value in result._asdict().items() if key not in ("miss", "differs")}


def rebalance(
    *strategies: object,
    goal: str | Iterable[str] = "seats",
    games: int | None = None,
    out: FilePath | None = None,
    pdf: FilePath | None = None,
    vary: Vary = (),
    forbid: str | Iterable[str] = (),
    catalogue: FilePath | None = None,
    retune: bool = False,
    retune_games: int | None = None,
    players: int | None = None,
    **options: Unpack[FileOptions],
) -> Run:
    """Find the lightest changes that meet the goals, confirm them, and write the edition to `out`.

    The tables are `goals`, `finalists`, `effects`, `runner_up_effects`, `seats`, `remedies` and
    `candidates`.

    Args:
        goal: A word such as "seats", or a bound such as "length<=-25%"; or a list of those.
        out: The edition to write, a .toml file.
        pdf: A PDF to write, whose first page is the whole answer.
        vary: Search only these: "KEY=V1,V2", a bare key, or a part of the catalogue.
        forbid: What not to change: a key, a part of the catalogue, or "components".
        catalogue: A file of further changes to try.
    """
    request = Request(options)
    lineup = with_practice(request.seats(strategies, players, MASTER), retune, retune_games)
    edition, count = request.edition, len(lineup)
    if out is not None:
        _check_out(Path(out))
    entries = read_catalogue(catalogue, edition, count)
    allowed = choices(entries, edition, count, vary or (), _several(forbid))
    experiment = Rebalance(
        lineup=lineup,
        edition=edition,
        games=1,
        spends_all=games is not None,
        skill=skill_for(lineup),
        plans=plans_for(lineup),
        goals=(),
        catalogue=entries,
        choices=allowed,
        tries_all=bool(vary),
        out=None if out is None else str(out),
        pdf=None if pdf is None else str(pdf),
        measures=all_measures(edition),
    )
    goals = _read_goals(_several(goal) or ["seats"], experiment.tables("select"), request.seed)
    is_for_seats = any(each.is_for_even_seats for each in goals)
    if not (allowed.changes or (allowed.handicaps and is_for_seats)):
        raise InputError("--vary and --forbid leave no change that could meet these goals")
    yardsticks = built_in("expert", "greedy") if is_for_seats else ()
    experiment = experiment.model_copy(update={"goals": goals, "yardsticks": yardsticks})
    work = max(_WHOLE_WORK - experiment.practice_work(), MASTER_WORK)
    games = budget(games, experiment, lineup, work)
    tuning = retuning(retune, retune_games, lineup, count, games)
    run = request.conduct(experiment.model_copy(update={"games": games, "retune": tuning}))
    if out is not None:
        watcher().note(f"Wrote {save(out, run.files[FILE])}.")
    return run


def _several(given: str | Iterable[str] | None) -> list[str]:
    return list(given) if isinstance(given, list | tuple | set) else [str(given)] if given else []


def _check_out(out: Path) -> None:
    if out.suffix.lower() != ".toml":
        raise InputError(f"cannot write an edition to {out}: the name must end in .toml")
    check_writable(out)


def _read_goals(given: Sequence[str], panels: Sequence[Panel], seed: int) -> tuple[Goal, ...]:
    if len(given) > _MOST_GOALS:
        raise InputError(f"there are {len(given)} goals; the limit is {_MOST_GOALS}")
    try:
        return tuple(dict.fromkeys(Goal.read(each, panels) for each in given))
    except UnknownGoal as error:
        raise InputError(f"{error}\n{_present_values(panels, seed)}") from None


def _present_values(panels: Sequence[Panel], seed: int) -> str:
    """Each plain word with its metric's value, from a few seconds' games that are not kept."""
    goals = []
    for word in WORDS:
        try:
            goals.append(Goal.read(word, panels))
        except InputError:
            continue
    tables = [
        each.playing(min(_SAMPLE_WORK / game_cost(each.arm), _SAMPLE_GAMES))
        for each in for_goals(goals, panels)
    ]
    ledger = Ledger(Manifest(seed=seed, command=Rebalance.command, options={}))
    with closing(Threads(None)) as workers:
        played = Sweep(tables, []).play(Runner(ledger, workers, None, load))
    who = ", ".join(names(panels[0].arm.lineup))
    lines = [f"The plain words, with 95% intervals from a quick sample of {who}:"]
    for goal in goals:
        panel, metric = goal.measured_at(tables)[0], metric_of(goal.metric)
        found = goal.result(panel, panel.arm.edition, played[panel.label].sums, 0)
        shown = "{:.1%}".format if metric.is_percent else "{:.0f}".format
        value = f"{shown(found.value)} ({shown(found.low)} to {shown(found.high)})"
        opposite = "the opposite of " if WORDS[goal.text].is_opposite else ""
        lines.append(f"  {goal.text:9}{opposite}{metric.subject}, which is now {value}")
    lines.append('Any metric of `whatif` will do too. Bound one as in --goal "length<=-25%".')
    return "\n".join(lines)
