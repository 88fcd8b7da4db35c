"""The search for editions that meet some goals. `rebalance` and the report both use it.

Candidates race in rounds among cheap players. Each round drops the worst, and brings in the
combinations of changes that would do best if their effects added up. The last few play a round at
full strength, and the finalists get their handicaps. The caller confirms them on fresh deals.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from tajsim.analyses.lab.catalogue import Change, Choices, applied
from tajsim.analyses.lab.goals import Goal
from tajsim.analyses.lab.handicaps import with_handicaps
from tajsim.analyses.lab.measures import LINEUP, RATE, metric_of
from tajsim.analyses.lab.retuning import Retune, reseated, retuned
from tajsim.analyses.lab.seating import adapting, game_cost, without_playouts
from tajsim.analyses.lab.sweep import Panel
from tajsim.analyses.lab.variants import BASELINE
from tajsim.analyses.stats.moments import Joint
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums, merge
from tajsim.simcore.runs.trial import Outcomes

MOST_CHANGES = 3
SCREENING, SEMIFINAL, HANDICAPS = "screening", "semifinal", "handicaps"
_SHARES = {SCREENING: 0.45, SEMIFINAL: 0.2, HANDICAPS: 0.35}
_SHARES_FOR_SEATS = {SCREENING: 0.1, SEMIFINAL: 0.05, HANDICAPS: 0.85}  # with no other goal
# After the first round: each one's share of the screening, who stays in, and how many are new.
_FIRST_ROUND, _ROUNDS = 0.35, ((0.2, 10, 14), (0.17, 8, 8), (0.15, 6, 6), (0.13, 6, 0))
_FULL_FIELD, _FEWEST, _FEWEST_GAMES = 40, 3, 60
_SEMIFINALISTS, _PARENTS = 2, 4  # the first is for each finalist
# In units of burden: for being sure to miss a goal, and for each noticeable difference of the miss.
_FAILING, _MISSING = 6, 3
_FAVOURED = 10  # times its usual weight, for the goal that a candidate is picked to meet
_FAIR_CHANCE = 0.3  # of meeting every goal
_HOPELESS = 0.9  # the chance of missing a goal at which a runner-up is not worth confirming
_CLEARLY = 2.5  # standard errors by which a change must help, for the rest to lose their place
_DOUBT = 0.2  # of a noticeable difference: how far the confirmation may differ beyond chance
_EVENED = 0.015  # the gap between seats that a handicap is expected to leave
_CLEAR_EDGE = 0.05

Changes = frozenset[Change]
Rates = list[Joint]  # for each goal: its metric, or those that it is the gap of


class Candidate(NamedTuple):
    changes: Changes = frozenset()
    has_handicap: bool = False

    def includes(self, other: "Candidate") -> bool:
        return other.changes <= self.changes and other.has_handicap <= self.has_handicap


def name_of(changes: Changes) -> str:
    return ", ".join(sorted(change.name for change in changes)) or BASELINE


def _keys(changes: Changes) -> frozenset[str]:
    return frozenset(change.key for change in changes)


def figure(rates: Joint) -> tuple[float, float]:
    """A metric and its standard error. Of a gap, what noise adds to it is taken off."""
    variances = np.diag(rates.covariance)
    if len(variances) == 1:
        return float(rates.values[0]), float(np.sqrt(variances[0]))
    error = max(np.sqrt(2 * variances.mean()), 1 / max(rates.observations, 1))
    by_noise = 1.5 * log(len(variances)) * error**2  # about the square of the range of so many
    return float(np.sqrt(max(np.ptp(rates.values) ** 2 - by_noise, 0))), float(error)


@dataclass(frozen=True)
class Standings:
    """What the rounds of one stage say of each candidate, by name.

    `reference` is what the real players found in the edition in force. If these rounds had other
    players, their figures are moved to agree with it there.
    """

    goals: Sequence[Goal]
    panels: Sequence[Panel]
    played: Outcomes
    reference: Rates | None = None

    @cached_property
    def games(self) -> Counter[str]:
        games = Counter[str]()
        for label, outcome in self.played.items():
            games[label.split("/", 2)[2]] += outcome.games
        return games

    @cached_property
    def rates(self) -> dict[str, Rates]:
        """A candidate that lacks one of the metrics is left out."""
        sums: dict[str, dict[str, Sums]] = defaultdict(dict)
        editions = {}
        for label, outcome in self.played.items():
            _, table, name = label.split("/", 2)
            sums[name][table] = merge(sums[name].get(table, {}), outcome.sums)
            editions[name] = outcome.arms[0].edition
        at, found = [goal.measured_at(self.panels)[0] for goal in self.goals], {}
        for name, own in sums.items():
            each = [
                goal.rates(panel, editions[name], own[panel.label]) if panel.label in own else None
                for goal, panel in zip(self.goals, at, strict=True)
            ]
            if None not in each:
                found[name] = list(filter(None, each))
        if self.reference is None:
            return found
        even, usual = 1 / self.panels[0].arm.players, (self.goals, found[BASELINE], self.reference)
        return {
            name: [_moved(*each, even) for each in zip(own, *usual, strict=True)]
            for name, own in found.items()
        }

    def misses(self, rates: Rates, has_handicap: bool = False) -> list[tuple[float, float]]:
        """For each goal, the chance of missing it, and the expected miss in noticeable units."""
        found = []
        for goal, own, before in zip(self.goals, rates, self.rates[BASELINE], strict=True):
            baseline, (value, error) = figure(before)[0], figure(own)
            if has_handicap and goal.is_for_even_seats:
                value, error = _EVENED, 0
            elif goal.is_relative and own is before:
                error = 0
            unit, (least, most) = goal.noticeable(baseline), goal.band(baseline)
            spread = float(np.hypot(error / unit, _DOUBT))
            beyond = max(least - value, value - most) / unit / spread
            chance, density = float(ndtr(beyond)), np.exp(-(beyond**2) / 2) / np.sqrt(2 * np.pi)
            found.append((chance, float(spread * (beyond * chance + density))))
        return found


def _moved(own: Joint, goal: Goal, before: Joint, real: Joint, even: float) -> Joint:
    """What the real players would find, where these found `own`, and `before` in the baseline."""
    factor, shift = 1.0, real.values - before.values
    if goal.is_gap:
        if len(own.values) != len(before.values):
            return own
        # The two kinds of player differ over the fault that is there. Remove it, and they need not.
        removed = np.ptp(own.values - before.values) / max(np.ptp(real.values), 1e-9)
        shift = shift * max(1 - removed, 0)
    else:
        # A weaker player has a smaller edge over the even share, and a rule scales that edge.
        is_rate = metric_of(goal.metric).unit == RATE
        edges = [float(each.values[0]) - (even if is_rate else 0) for each in (real, before)]
        if edges[0] * edges[1] > 0 and min(map(abs, edges)) > (_CLEAR_EDGE if is_rate else 0):
            factor = edges[0] / edges[1]
            shift = real.values - factor * before.values
    return Joint(factor * own.values + shift, factor**2 * own.covariance, own.observations)


@dataclass(frozen=True)
class Search:
    """`panels` are the goals' tables, with the real players under the edition in force.

    `games` counts games of those players. Cheaper ones play as many more as they are cheaper.
    """

    goals: Sequence[Goal]
    panels: Sequence[Panel]
    choices: Choices
    games: float
    finalists: int = 3
    tries_all: bool = False  # even where the games are too few to tell the changes apart
    retune: Retune | None = None
    _editions: dict[Changes, Edition | None] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def speedup(self) -> float:
        """How many games the screening plays for the work of one of the real players'."""
        cheap = sum(game_cost(_reseated(panel, SCREENING).arm) for panel in self.panels)
        return sum(game_cost(panel.arm) for panel in self.panels) / cheap

    @property
    def may_handicap(self) -> bool:
        return bool(self.choices.handicaps) and any(g.is_for_even_seats for g in self.goals)

    def games_for(self, stage: str) -> float:
        """In games of the real players."""
        shares = dict(_SHARES_FOR_SEATS if self._is_for_seats else _SHARES)
        if self.speedup == 1:
            shares[SCREENING] += shares.pop(SEMIFINAL)
        shares = shares if self.choices.changes else {HANDICAPS: 1}
        if not self.may_handicap:
            del shares[HANDICAPS]
        return self.games * shares[stage] / sum(shares.values()) if stage in shares else 0

    def games_played(self, outcomes: Outcomes) -> float:
        """Of what `find` played, in games of the real players."""
        cheap = outcomes.within(SCREENING).games
        others = outcomes.within(HANDICAPS).items()
        fitting = sum(each.games for label, each in others if label.startswith("round"))
        return cheap / self.speedup + outcomes.within(SEMIFINAL).games + fitting

    def standings(self, played: Outcomes, look: Outcomes) -> Standings:
        """`look` is the real players' games of the edition in force, by table."""
        if self.speedup != 1:
            return Standings(self.goals, self.panels, played, self._reference(look))
        own = {f"look/{table}/{BASELINE}": outcome for table, outcome in look.items()}
        return Standings(self.goals, self.panels, Outcomes(own | played))

    def find(self, runner: Runner, look: Outcomes) -> list[Edition]:
        """The finalists, the lightest first. There are none if no change seems to help."""
        chosen = [Candidate(has_handicap=True)] if self.may_handicap else []
        if singles := self._entrants(look):
            standings, field = self._screen(runner, look, singles)
            if self.games_for(SEMIFINAL):
                field = _rule_sets(self._best(standings, field, _SEMIFINALISTS * self.finalists))
                played = self._play(runner, look, SEMIFINAL, 0, field, self.games_for(SEMIFINAL))
                standings = self.standings(played, look)
            chosen = self._finalists(standings, field)
        editions = [self._edition(each.changes) for each in chosen]
        if places := [place for place, each in enumerate(chosen) if each.has_handicap]:
            fitted = self._fit(runner.within(HANDICAPS), look, [chosen[n].changes for n in places])
            for place, edition in zip(places, fitted, strict=True):
                chosen[place] = Candidate(chosen[place].changes, edition != editions[place])
                editions[place] = edition
        pairs = sorted(zip(chosen, editions, strict=True), key=lambda pair: self._burden(pair[0]))
        return list(dict.fromkeys(each for _, each in pairs if each and each != self._baseline))

    def edition_named(self, name: str) -> Edition:
        """That of a candidate in the standings."""
        changes = (each for each in self.choices.changes if f", {each.name}, " in f", {name}, ")
        edition = self._edition(frozenset(changes))
        assert edition
        return edition

    @property
    def _is_for_seats(self) -> bool:
        """A handicap alone could meet the goals."""
        return self.may_handicap and all(goal.is_for_even_seats for goal in self.goals)

    @property
    def _baseline(self) -> Edition:
        return self.panels[0].arm.edition

    def _edition(self, changes: Changes) -> Edition | None:
        """None if the changes do not go together."""
        if changes not in self._editions:
            ordered, players = _by_name(changes), self.panels[0].arm.players
            try:
                self._editions[changes] = applied(self._baseline, players, ordered)
            except InputError:
                self._editions[changes] = None
        return self._editions[changes]

    def _reference(self, look: Outcomes) -> Rates:
        at = (goal.measured_at(self.panels)[0] for goal in self.goals)
        pairs = zip(self.goals, at, strict=True)
        return list(
            filter(None, (g.rates(p, self._baseline, look[p.label].sums) for g, p in pairs))
        )

    def _entrants(self, look: Outcomes) -> list[Changes]:
        """As many single changes as the first round can tell apart, the likeliest first.

        Among equals, that is the catalogue's order.
        """
        enough, wanted, ends = float(_FEWEST_GAMES), set(), set()
        for goal, rates in zip(self.goals, self._reference(look), strict=True):
            panel, (value, error) = goal.measured_at(self.panels)[0], figure(rates)
            least, most = goal.band(value)
            if (miss := max(least - value, value - most)) > 0:
                wanted.add(goal.topic)
                if self._is_for_seats or not (self.may_handicap and goal.is_for_even_seats):
                    visible = (miss + goal.noticeable(value)) / 3
                    enough = max(enough, look[panel.label].games * (error / visible) ** 2)
                if goal.metric == "card_spread":
                    cards = list(self._baseline.specials)
                    ends = {cards[rates.values.argmax()], cards[rates.values.argmin()]}

        def unlikeliness(change: Change) -> tuple[bool, bool, bool]:
            aims, names = wanted.intersection(change.aims), ends.intersection(change.key.split("."))
            return not change.is_towards_standard, not names, not aims

        games = self.games_for(SCREENING) * self.speedup * _FIRST_ROUND / len(self.panels)
        room = max(int(games / enough), 0 if self._is_for_seats else _FEWEST)
        singles = (frozenset([c]) for c in sorted(self._fitting_changes(), key=unlikeliness))
        found: list[Changes] = []
        for each in singles:
            if (self.tries_all or len(found) < room) and self._edition(each):
                found.append(each)
        return found

    def _fitting_changes(self) -> list[Change]:
        """A new house rule must aim at a goal: any strong catch-up rule would even out any gap."""
        topics = {goal.topic for goal in self.goals}
        if self.tries_all or None in topics:
            return list(self.choices.changes)
        return [c for c in self.choices.changes if not (c.adds and c.aims) or topics & {*c.aims}]

    def _screen(
        self, runner: Runner, look: Outcomes, singles: list[Changes]
    ) -> tuple[Standings, list[Changes]]:
        """The standings, and all that are in them."""
        games, field = self.games_for(SCREENING) * self.speedup, list(singles)
        played = self._play(runner, look, SCREENING, 1, singles, games * _FIRST_ROUND)
        size = min(len(singles) / _FULL_FIELD, 1)
        for number, (share, staying, new) in enumerate(_ROUNDS, 2):
            standings = self.standings(played, look)
            best = self._best(standings, field, max(round(staying * size), _FEWEST))
            count = new and max(round(new * size), _FEWEST)
            newcomers = self._newcomers(standings, best[:_PARENTS], singles, count)
            entrants, field = [*_rule_sets(best), *newcomers], [*field, *newcomers]
            more = self._play(runner, look, SCREENING, number, entrants, games * share)
            played = Outcomes(played | more)
        return self.standings(played, look), field

    def _play(
        self,
        runner: Runner,
        look: Outcomes,
        stage: str,
        number: int,
        entrants: Sequence[Changes],
        games: float,
    ) -> Outcomes:
        """One round, on deals of its own. The baseline plays most, as all are set against it."""
        shares = {frozenset[Change](): len(entrants) ** 0.5 or 1, **dict.fromkeys(entrants, 1.0)}
        start, trials = first_deal("select", 1 + number), []
        for panel, weight in zip(self.panels, self._weights(look), strict=True):
            seated = _reseated(panel, stage, look)
            for changes, share in shares.items():
                name = name_of(changes)
                fields = {"name": name, "edition": self._edition(changes), "first_deal": start}
                own = seated._replace(arm=seated.arm.model_copy(update=fields))
                trial = own.trial([own.arm])
                if trial.arms:
                    deals = games * weight * share / sum(shares.values()) / trial.games_per_deal
                    label = f"round {number}/{panel.label}/{name}"
                    trials.append(replace(trial, label=label, deals=max(round(deals), 1)))
        found = runner.within(stage).without_adapting().play(*trials)
        return Outcomes(zip((trial.label for trial in trials), found, strict=True))

    def _weights(self, look: Outcomes) -> list[float]:
        """Each table's share of a round: more where its goals are harder to measure."""
        noise = {panel.label: 0.0 for panel in self.panels}
        for goal, rates in zip(self.goals, self._reference(look), strict=True):
            label, (value, error) = goal.measured_at(self.panels)[0].label, figure(rates)
            # A handicap mends the seats whatever the rules, so they need to be known less well.
            unit = goal.noticeable(value) * (
                3 if self.may_handicap and goal.is_for_even_seats else 1
            )
            noise[label] = max(noise[label], error * look[label].games ** 0.5 / unit, 1)
        return [each / sum(noise.values()) for each in noise.values()]

    def _candidates(self, changes: Changes) -> Iterator[Candidate]:
        yield Candidate(changes)
        if self.may_handicap and len(changes) < MOST_CHANGES:
            yield Candidate(changes, has_handicap=True)

    def _burden(self, candidate: Candidate) -> float:
        handicap = self.choices.handicap_burden if candidate.has_handicap else 0
        return handicap + sum(change.burden for change in _by_name(candidate.changes))

    def _cost(
        self, standings: Standings, candidate: Candidate, rates: Rates, favoured: int | None = None
    ) -> float:
        """What a table would hold against it: its burden, and how it misses the goals."""
        chances, misses = np.transpose(standings.misses(rates, candidate.has_handicap))
        cost = (
            self._burden(candidate)
            + _FAILING * (1 - np.prod(1 - chances))
            + _MISSING * misses.sum()
        )
        if favoured is not None:
            cost += _FAVOURED * (_FAILING * chances[favoured] + _MISSING * misses[favoured])
        return float(cost)

    def _ranked(
        self, standings: Standings, field: Iterable[Changes]
    ) -> tuple[list[Candidate], int]:
        """The candidates from the best, and how many at their head must go on whatever they are.

        Those are: any part of the best that may do as well as the whole; the best; for each goal
        that it misses, the best that meets that goal; and the simplest with a fair chance.
        """
        rates = {
            candidate: standings.rates[name_of(changes)]
            for changes in (frozenset(), *field)
            if name_of(changes) in standings.rates
            for candidate in self._candidates(changes)
        }
        chances = {c: np.array(standings.misses(rates[c], c.has_handicap))[:, 0] for c in rates}
        order = sorted(rates, key=lambda each: self._cost(standings, each, rates[each]))
        best = order[0]
        cores = (
            each
            for each in order
            if each != Candidate()
            and best.includes(each)
            and each.has_handicap == best.has_handicap
            if all((chances[each] < 0.5) | ~_clearly_differ(rates[each], rates[best]))
        )
        head = [min(cores, key=_size, default=best), best]
        for place in np.flatnonzero(chances[best] > 0.5).tolist():
            head.append(min(order, key=lambda c: self._cost(standings, c, rates[c], place)))
        hopeful = (c for c in order if c != Candidate() and np.prod(1 - chances[c]) >= _FAIR_CHANCE)
        head.append(min(hopeful, key=_size, default=best))
        return list(dict.fromkeys([*head, *order])), len(set(head))

    def _best(self, standings: Standings, field: Iterable[Changes], count: int) -> list[Candidate]:
        """Those to go on with: not a better one with more added, nor a third of the same keys."""
        (order, head), kept = self._ranked(standings, field), list[Candidate]()
        for place, each in enumerate(order):
            alike = {c.changes for c in kept if _keys(c.changes) == _keys(each.changes)}
            is_padded = any(each.includes(other) for other in kept)
            is_new = len(alike - {each.changes}) < 2 and not is_padded
            if each != Candidate() and (place < head or is_new):
                kept.append(each)
            if len(_rule_sets(kept)) == count:
                break
        return kept

    def _finalists(self, standings: Standings, field: Iterable[Changes]) -> list[Candidate]:
        """Those that seem better than no change, and differ from each other in their keys."""

        def is_hopeless(each: Candidate) -> bool:
            misses = standings.misses(standings.rates[name_of(each.changes)], each.has_handicap)
            return any(chance > _HOPELESS for chance, _ in misses)

        order, head = self._ranked(standings, field)
        kept = [each for each in order[:head] if each != Candidate()]
        for each in order[head : order.index(Candidate())]:
            is_alike = any(
                _keys(c.changes) == _keys(each.changes) or each.includes(c) for c in kept
            )
            if not is_alike and (is_hopeless(order[0]) or not is_hopeless(each)):
                kept.append(each)
        return kept[: self.finalists]

    def _newcomers(
        self, standings: Standings, parents: Sequence[Candidate], singles: list[Changes], count: int
    ) -> list[Changes]:
        """Each parent with a change added or swapped, where the sum of their effects does best."""
        rates, costs = standings.rates, dict[Changes, float]()
        for parent in parents if count else ():
            own = rates[name_of(parent.changes)]
            for single in (each for each in singles if name_of(each) in rates):
                for old in [frozenset(), *(frozenset([each]) for each in _by_name(parent.changes))]:
                    changes = (parent.changes - old) | single
                    is_valid = len(_keys(changes)) == len(changes) <= MOST_CHANGES
                    if is_valid and name_of(changes) not in standings.games:
                        summed = _summed(own, rates[name_of(single)], rates[name_of(old)])
                        cost = min(
                            self._cost(standings, c, summed) for c in self._candidates(changes)
                        )
                        costs[changes] = min(cost, costs.get(changes, cost))
        found: list[Changes] = []
        for changes in sorted(costs, key=costs.__getitem__):
            is_third = sum(_keys(each) == _keys(changes) for each in found) > 1
            if len(found) < count and not is_third and self._edition(changes):
                found.append(changes)
        return found

    def _fit(self, runner: Runner, look: Outcomes, rule_sets: Sequence[Changes]) -> list[Edition]:
        panel = next(each for each in self.panels if each.label == LINEUP)
        arms = []
        for number, changes in enumerate(rule_sets, 1):
            fields = {"name": name_of(changes), "edition": self._edition(changes)}
            arm = panel.arm.model_copy(update=fields)
            arms.append(reseated(arm, retuned(runner.within(f"tuning {number}"), arm, self.retune)))
        sums = look[LINEUP].sums
        known = sums if "leaders" in sums and not rule_sets[0] else None
        return with_handicaps(
            runner, arms, self.choices.handicaps, self.games_for(HANDICAPS), known
        )


def _reseated(panel: Panel, stage: str, look: Outcomes | None = None) -> Panel:
    """With the masters as they played the edition in force; for screening, at their quickest."""
    ready = {each.name: each for each in look[panel.label].arms[0].lineup} if look else {}
    lineup = (adapting(ready.get(each.name, each), 0) for each in panel.arm.lineup)
    seated = tuple(map(without_playouts, lineup) if stage == SCREENING else lineup)
    return panel._replace(arm=panel.arm.model_copy(update={"lineup": seated}))


def _clearly_differ(one: Rates, other: Rates) -> Array:
    """For each goal. Of many changes added to a good one, some seem to help by chance alone."""
    (first, first_error), (second, second_error) = (
        np.transpose([figure(each) for each in rates]) for rates in (one, other)
    )
    return np.asarray(abs(first - second) > _CLEARLY * np.hypot(first_error, second_error))


def _size(candidate: Candidate) -> int:
    return len(candidate.changes)


def _by_name(changes: Changes) -> list[Change]:
    return sorted(changes, key=lambda change: change.name)


def _rule_sets(candidates: Iterable[Candidate]) -> list[Changes]:
    """A handicap is fitted later, so a candidate plays the same games with one as without."""
    return list(dict.fromkeys(each.changes for each in candidates if each.changes))


def _summed(own: Rates, added: Rates, removed: Rates) -> Rates:
    return [
        first._replace(values=first.values + more.values - less.values)
        if len(first.values) == len(more.values) == len(less.values)
        else first
        for first, more, less in zip(own, added, removed, strict=True)
    ]
