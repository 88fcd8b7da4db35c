"""The search for rules of thumb. A master's ratings propose them, and games choose among them.

Ratings alone will not do. They suppose that a master plays on, and so overrate saving cards: a
player fitted to them passes all game.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

import numpy as np

from tajsim.analyses.guide.proposals import propose
from tajsim.analyses.guide.setting import LEAD, WINS, Setting, stage
from tajsim.analyses.guide.tips import FACTS, Tip, Tips, actions_in, following
from tajsim.analyses.guide.watching import Checklist, watch_games
from tajsim.analyses.lab.seating import built_in
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.strategy import Strategy

MOST_TIPS = 10
_ROUNDS, _CANDIDATES, _OF_ONE_ACTION = 20, 64, 4
_WATCHED = 250  # games at each table
_TOLLS = (-0.5, 0.0, 0.5, 1.5)
_FIRST_HEAT, _HALVING = 480, 3  # games; each heat has a third of the entries, and thrice the games
# Gains are in points of the final lead.
_LEAST_GAIN = 0.15  # among greedy players; a smaller one could not be proved
_CLAUSE_COST = 0.05
_WIN = 40  # what a whole win counts as


class _Entry(NamedTuple):
    """A tip, and its place among the others."""

    tip: Tip
    place: int

    def among(self, others: Tips) -> Tips:
        return (*others[: self.place], self.tip, *others[self.place :])


def find_tips(setting: Setting) -> Tips:
    """Each round adds a tip. Once that fails, or there is no room, the oldest is chosen afresh."""
    search, rounds = _Search(setting), min(setting.scaled(4 * _ROUNDS, 2), _ROUNDS)
    tips: Tips = ()
    by_age: list[Tip] = []
    is_stuck = False
    with stage("rules of thumb", rounds):
        for _ in range(rounds):
            old = []
            if tips and (is_stuck or len(tips) == MOST_TIPS):
                old = [_Entry(by_age[0], tips.index(by_age.pop(0)))]
                tips = tuple(tip for tip in tips if tip != old[0].tip)
            if new := search.best_addition(tips, old):
                tips = new.among(tips)
                by_age.append(new.tip)
            is_stuck = not (new or old)
    return tuple(sorted(tips, key=lambda tip: tip.phase))


class _Search:
    """`expert` stands in for a strong rival, at a twentieth of a master's cost."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._rivals = setting, built_in("greedy", "expert")
        self._actions = actions_in(setting.edition)
        self._random = np.random.default_rng(setting.seed)
        self._next_deal = first_deal("tune")
        self._beaten: set[Tip] = set()  # their places go to new ideas

    def best_addition(self, others: Tips, old: list[_Entry]) -> _Entry | None:
        """The tip that adds most to the others, if any is worth its place."""
        proposed = self._proposals(others)
        gains = self._race(others, proposed, _FIRST_HEAT)
        self._beaten |= {each.tip for each in proposed if each not in gains}
        leaders = [*old, *list(gains)[:2]]
        variants = [each for leader in leaders for each in _variants(leader, len(others))]
        gains = self._race(others, [*leaders, *variants], 3 * _FIRST_HEAT)
        worthy = (
            entry for entry, (weak, strong) in gains.items() if weak > max(_LEAST_GAIN, -strong)
        )
        return next(worthy, None)

    def _fresh(self, usual: float) -> range:
        start = self._next_deal
        self._next_deal += self._setting.scaled(usual, 8)
        return range(start, self._next_deal)

    def _proposals(self, others: Tips) -> list[_Entry]:
        """Each table, toll and random half of the facts gives another view of the same losses."""
        setting, deals = self._setting, self._fresh(_WATCHED)
        lists = [
            Checklist([fact.script for fact in facts], [action.script for action in actions])
            for facts, actions in zip(FACTS, self._actions, strict=True)
        ]

        def watched(rival: Strategy) -> Array:
            arm = setting.arm(following(others), rival)
            return watch_games(arm, setting.master, lists, setting.seed, deals, setting.stop)

        def best_first(view: tuple[Array, float, list[list[int]]]) -> list[_Entry]:
            seen, toll, columns = view
            found = [
                each
                for phase, actions in enumerate(self._actions)
                for each in propose(seen, len(deals), others, actions, phase, columns[phase], toll)
            ]
            found.sort(key=lambda each: -each[0])
            return [_Entry(tip, 0 if is_first else len(others)) for _, tip, is_first in found]

        views = [
            (seen, toll, [self._half_of(len(facts)) for facts in FACTS])
            for seen in setting.map(watched, self._rivals)
            for toll in _TOLLS
        ]
        entries, known, taken = [], {*others, *self._beaten}, Counter[object]()
        for rank in zip_longest(*setting.map(best_first, views)):
            for entry in filter(None, rank):
                if entry.tip not in known and taken[entry.tip.action] < _OF_ONE_ACTION:
                    entries.append(entry)
                    known.add(entry.tip)
                    taken[entry.tip.action] += 1
        return entries[: min(setting.scaled(4 * _CANDIDATES, 24), _CANDIDATES)]

    def _half_of(self, count: int) -> list[int]:
        return sorted(self._random.permutation(count)[: ceil(count / 2)].tolist())

    def _race(self, others: Tips, entries: list[_Entry], games: int) -> dict[_Entry, Array]:
        """Those in the last heat, the best first, each with its gain at each table."""
        setting = self._setting
        entries = [each for each in dict.fromkeys(entries) if each.tip not in others]
        totals = {entry: np.zeros(len(self._rivals)) for entry in entries}
        played = 0
        for heat in range(3):
            entries = entries[: max(ceil(len(entries) / _HALVING), 3)] if heat else entries
            deals = self._fresh(games * _HALVING**heat / setting.players)
            players = [others, *(entry.among(others) for entry in entries)]
            without, *found = setting.map(partial(self._standing, deals), players, 1 / 6)
            for entry, own in zip(entries, found, strict=True):
                totals[entry] += (own - without) * len(deals)
            played += len(deals)
            merits = {entry: _merit(entry.tip, totals[entry] / played) for entry in entries}
            entries.sort(key=merits.__getitem__, reverse=True)
        return {entry: totals[entry] / played for entry in entries}

    def _standing(self, deals: range, tips: Tips) -> Array:
        """At each table, the mean of the lead and the wins. The dearer one plays fewer deals."""
        setting, player = self._setting, following(tips)
        tables = zip(self._rivals, (deals, deals[: ceil(len(deals) / 4)]), strict=True)
        means = np.array([setting.results(player, *each).mean(axis=0) for each in tables])
        both = means[:, LEAD] / (setting.players - 1) + _WIN * means[:, WINS] / WHOLE_WIN
        return np.asarray(both / 2 / setting.players)


def _merit(tip: Tip, gains: Array) -> float:
    """No gain among strong players makes up for a lack of one among greedy ones."""
    weak, strong = gains
    credit = min(strong, 3 * max(weak, 0))
    return float(weak + credit - _CLAUSE_COST * len(tip.clauses))


def _variants(entry: _Entry, places: int) -> Iterator[_Entry]:
    """The tip with one limit moved or one clause dropped, or in another place."""
    tip = entry.tip
    for number, clause in enumerate(tip.clauses):
        before, after = tip.clauses[:number], tip.clauses[number + 1 :]
        steps = () if clause.fact.is_truth else (-1, 1, -3, 3) if clause.limit > 2 else (-1, 1)
        moved = [(clause._replace(limit=clause.limit + step),) for step in steps]
        for middle in ((), *moved):
            if all(each.fact.opposite or each.limit >= each.is_floor for each in middle):
                yield entry._replace(tip=tip._replace(clauses=(*before, *middle, *after)))
    yield from (entry._replace(place=place) for place in (0, places))
