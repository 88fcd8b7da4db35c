"""Handicaps: what games under one say about those near it, and the search by rounds of play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, Self

import numpy as np

from tajsim.analyses.lab.effects import rate_spread
from tajsim.analyses.lab.measures import estimates, together
from tajsim.analyses.lab.questions import FAIR_SPREAD
from tajsim.analyses.lab.seating import share_of
from tajsim.analyses.lab.variants import with_rules
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums, merge
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.words import MAX_POINTS, MAX_SEATS

_ROUNDS = (0.08, 0.08, 0.1, 0.14, 0.25, 0.35)  # shares of the budget
_CARDS_ROUND = 5
# The search aims inside the target, so that its choice still meets it on fresh deals.
LOOSEST_AIM, _TIGHTEST_AIM = 0.024, 0.01
FAR = 3.0  # points between mean scores, beyond which one round's shifts cannot reach


class Handicap(NamedTuple):
    """The keys of `rules` that favour a seat. The lists by seat have a value for each player."""

    starting_points: tuple[int, ...]
    extra_cards: tuple[int, ...]
    tie_break: tuple[int, ...]

    @classmethod
    def of(cls, edition: Edition, players: int) -> Self:
        rules = edition.rules_for(players)
        return cls(rules.starting_points[:players], rules.extra_cards[:players], rules.tie_break)

    def applied_to(self, edition: Edition) -> Edition:
        players = len(self.starting_points)
        given = zip(self._fields, self, Handicap.of(edition, players), strict=True)
        rules = {key: list(new) for key, new, old in given if new != old}
        return with_rules(edition, players, **rules) if rules else edition

    def shifted(self, points: Array) -> Self:
        """With these points added. Only differences count, so the lowest seat starts on 0."""
        total = np.add(self.starting_points, points).astype(int)
        return self._replace(
            starting_points=tuple((total - total.min()).clip(0, MAX_POINTS).tolist())
        )

    def with_card(self, seat: int) -> Self:
        cards = [count + (each == seat) for each, count in enumerate(self.extra_cards)]
        return self._replace(extra_cards=tuple(cards))


@cache
def shifts(players: int) -> Array:
    """Every way to add up to two points to each seat that leaves one of them as it is."""
    return np.array([each for each in product(range(3), repeat=players) if min(each) == 0])


def reduce_shifts(played: Sequence[Games]) -> dict[str, Array]:
    """For each shift, how often each set of seats would have had the highest score."""
    (games,) = played
    players, score = games.arm.players, np.ascontiguousarray(games["score"].T)
    behind = (score - score.max(axis=0)).clip(-3).astype(np.int8)
    # Games with the same margins behave alike, and there are at most 4**5 kinds of those.
    kinds = np.array(list(product(range(0, -4, -1), repeat=players)))
    counts = np.bincount(np.ravel_multi_index(tuple(-behind), (4,) * players), minlength=len(kinds))
    scores = kinds + shifts(players)[:, None]
    leaders = (scores == scores.max(axis=2, keepdims=True)) @ (1 << np.arange(players))
    sets = [np.bincount(each, counts, 1 << players) for each in leaders]
    return {**together("seats", played), "leaders": np.array(sets), "scores": score.sum(axis=1)}


def win_shares(players: int, tie_break: Sequence[int]) -> Array:
    """Each seat's share of the win, for each set of seats that have the highest score."""
    shares = np.zeros((1 << players, players))
    for members in range(1, 1 << players):
        tied = [seat for seat in range(players) if members >> seat & 1]
        winners = [seat - 1 for seat in tie_break if seat - 1 in tied][:1] or tied
        shares[members, winners] = 1 / len(winners)
    return shares


@cache
def _tie_breaks(players: int) -> dict[tuple[int, ...], Array]:
    """The last seat of a whole order goes without saying."""
    seats = range(1, players + 1)
    orders = (order for length in range(players) for order in permutations(seats, length))
    return {order: win_shares(players, order) for order in orders}


class Forecast(NamedTuple):
    handicap: Handicap
    spread: float


def best_nearby(played: Handicap, leaders: Array, usual: Handicap, aim: float) -> Forecast:
    """The smallest handicap whose spread would be within `aim`, or else the most even one.

    This supposes that the players would have played just as they did. Whole points come first,
    and a tie-break other than the `usual` one only where they are too coarse.
    """
    players = len(played.starting_points)
    orders = {usual.tie_break: win_shares(players, usual.tie_break), **_tie_breaks(players)}
    rates = leaders @ np.array(list(orders.values())) / leaders[0].sum()
    spreads = np.ptp(rates, axis=2)
    moved = [played.shifted(shift) for shift in shifts(players)]
    points = np.array([sum(each.starting_points) for each in moved])
    listed = np.array([0, *(len(order) + 1 for order in list(orders)[1:])])[:, None]
    size = (listed > 0) * (MAX_SEATS * MAX_POINTS + 1) + points + listed / (MAX_SEATS + 2)
    ranks = np.lexsort((spreads.ravel(), size.ravel(), np.maximum(spreads, aim).ravel()))
    order, shift = np.unravel_index(ranks[0], spreads.shape)
    best = moved[shift]._replace(tie_break=list(orders)[order])
    return Forecast(best, float(spreads[order, shift]))


@dataclass
class Search:
    """`arm` is the line-up under the edition in force."""

    runner: Runner
    arm: Arm
    seen: dict[Handicap, Sums] = field(default_factory=dict)

    @property
    def usual(self) -> Handicap:
        return Handicap.of(self.arm.edition, self.arm.players)

    def find(self, games: float) -> Edition:
        best, has_leapt = Forecast(self.usual, 0.0), False
        for number, share in enumerate(_ROUNDS, 1):
            tried = [best.handicap]
            can_tell = best.spread > self._error(games * share / (1 + self.arm.players))
            if number == _CARDS_ROUND and best.spread > LOOSEST_AIM and can_tell:
                tried += self._with_a_card(best.handicap)
            self._play(number, tried, games * share)
            if tried == [self.usual] and not self._needs_a_fix():
                continue
            means = self.seen[tried[0]]["scores"] / self._games(tried[0])
            if np.ptp(means) > FAR and not has_leapt:
                best, has_leapt = Forecast(tried[0].shifted(np.rint(means.max() - means)), 0), True
                continue
            # Cards are the last resort, so a handicap without them wins unless it misses the aim.
            best = min(map(self._forecast, tried), key=lambda each: max(each.spread, LOOSEST_AIM))
        return best.handicap.applied_to(self.arm.edition)

    def _play(self, number: int, handicaps: list[Handicap], games: float) -> None:
        trials = []
        for place, handicap in enumerate(handicaps, 1):
            name = f"round {number}" + f", handicap {place}" * (len(handicaps) > 1)
            edition, start = handicap.applied_to(self.arm.edition), first_deal("select", number)
            arm = self.arm.model_copy(
                update={"name": name, "edition": edition, "first_deal": start}
            )
            trials.append(Trial(name, (arm,), share_of(arm, games / len(handicaps)), reduce_shifts))
        for handicap, outcome in zip(handicaps, self.runner.play(*trials), strict=True):
            self.seen[handicap] = merge(self.seen.get(handicap, {}), outcome.sums)

    def _games(self, handicap: Handicap) -> float:
        return float(self.seen[handicap]["leaders"][0].sum())

    def _needs_a_fix(self) -> bool:
        """Noise alone must not earn a fair game a handicap."""
        seats = estimates(self.seen[self.usual]["seats"])
        spread = rate_spread(seats, bonferroni_level(len(_ROUNDS)))  # each round takes a look
        if spread.estimate > FAIR_SPREAD:
            return bool(spread.low > 0)
        return bool(spread.low > LOOSEST_AIM and spread.high > FAIR_SPREAD)

    def _forecast(self, handicap: Handicap) -> Forecast:
        error = self._error(self._games(handicap))
        aim = min(max(FAIR_SPREAD - 3 * error, _TIGHTEST_AIM), LOOSEST_AIM)
        # To aim finer than the games can tell would only fit their noise.
        return best_nearby(handicap, self.seen[handicap]["leaders"], self.usual, max(aim, error))

    def _error(self, games: float) -> float:
        """The standard error of a gap between two seats."""
        return float((2 / self.arm.players / games) ** 0.5)

    def _with_a_card(self, handicap: Handicap) -> list[Handicap]:
        richer = [handicap.with_card(seat) for seat in range(self.arm.players)]
        try:
            for each in richer:
                each.applied_to(self.arm.edition).check_players(self.arm.players)
        except InputError:
            return []
        return richer
