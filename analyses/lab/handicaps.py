"""Handicaps: what games under one say about those near it, and the search by rounds of play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, permutations, product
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
_FIRST_PART = 20  # of the deals for selection, past those of the screening
_SUMS = ("moments", "leaders", "scores")
# The search aims inside the target, so that its choice still meets it on fresh deals.
_LOOSEST_AIM, _TIGHTEST_AIM = 0.024, 0.01
_FAR = 3.0  # points between mean scores, beyond which one round's shifts cannot reach
# Players who watch the scores turn on a seat that starts ahead, so only part of its gain in win
# rate is kept: all among `greedy`, and under a third among masters.
_LIKELY_KEPT, _KEPT_ERROR, _LEAST_KEPT = 0.6, 0.3, 0.2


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

    def sentences(self, before: "Handicap") -> list[str]:
        """One for all that differs, if anything does, as one would tell the table."""
        points = _by_seat(self.starting_points, "a head start of ", "point")
        cards = _by_seat(self.extra_cards, "", "extra card")
        order = ", then ".join(f"seat {seat}" for seat in self.tie_break)
        parts = (
            f"give {points}" if points else "start every seat on 0 points",
            f"deal {cards}" if cards else "deal no extra cards",
            f"break ties in favour of {order}" if order else "let ties stand",
        )
        said = [text for text, new, old in zip(parts, self, before, strict=True) if new != old]
        return [f"{', and '.join(said).capitalize()}."] if said else []


def _by_seat(amounts: Sequence[int], opening: str, noun: str) -> str:
    def listed(numbers: Sequence[int]) -> str:
        return " and ".join(filter(None, [", ".join(map(str, numbers[:-1])), str(numbers[-1])]))

    given = {seat: amount for seat, amount in enumerate(amounts, 1) if amount}
    if not given:
        return ""
    values = list(given.values())
    seats = f"{'seats' if len(given) > 1 else 'seat'} {listed(list(given))} {opening}"
    if len(set(values)) > 1:
        return f"{seats}{listed(values)} {noun}s respectively"
    one = "1" if opening else "one"  # which cannot be taken for another seat
    amount = f"{one} {noun}" if values[0] == 1 else f"{values[0]} {noun}s"
    return f"{seats}{amount} each" if values[1:] else seats + amount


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
    moments = together("seats", played)["seats"]
    return dict(zip(_SUMS, (moments, np.array(sets), score.sum(axis=1)), strict=True))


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


def best_nearby(
    played: Handicap,
    leaders: Array,
    usual: Handicap,
    aim: float,
    keys: Sequence[str] = Handicap._fields,
) -> Forecast:
    """The smallest handicap whose spread would be within `aim`, or else the most even one.

    Whole points come first, and a tie-break other than the `usual` one only where they are too
    coarse. Only `keys` change.
    """
    players = len(played.starting_points)
    orders = {usual.tie_break: win_shares(players, usual.tie_break)}
    orders |= _tie_breaks(players) if "tie_break" in keys else {}
    moved = [played.shifted(shift) for shift in shifts(players)]
    if "starting_points" not in keys:
        moved, leaders = [played], leaders[:1]
    games = leaders.sum(axis=1)
    rates = leaders @ np.array(list(orders.values())) / games[:, None]
    # A shift that rests on fewer games must not win by their noise.
    spreads = np.ptp(rates, axis=2) + _error(players, games) - _error(players, games.max())
    points = np.array([sum(each.starting_points) for each in moved])
    listed = np.array([0, *(len(order) + 1 for order in list(orders)[1:])])[:, None]
    size = (listed > 0) * (MAX_SEATS * MAX_POINTS + 1) + points + listed / (MAX_SEATS + 2)
    ranks = np.lexsort((spreads.ravel(), size.ravel(), np.maximum(spreads, aim).ravel()))
    order, shift = np.unravel_index(ranks[0], spreads.shape)
    best = moved[shift]._replace(tie_break=list(orders)[order])
    return Forecast(best, float(spreads[order, shift]))


def _error(players: int, games: Array | float) -> Array:
    """The standard error of a gap between two seats."""
    return np.sqrt(2 / players / np.asarray(games))


def with_handicaps(
    runner: Runner,
    arms: Sequence[Arm],
    keys: Sequence[str],
    games: float,
    known: Sums | None = None,
) -> list[Edition]:
    """Each arm's edition with the smallest handicap that evens its seats, if they need one.

    `known` is what `reduce_shifts` has already made of games of the first arm.
    """
    fittings = [Fitting(arm, keys) for arm in arms]
    if known:
        fittings[0].learn({fittings[0].usual: known})
    for number, share in enumerate(_ROUNDS, 1):
        tried = [each.to_try(number, games * share / len(arms)) for each in fittings]
        played = tuple(
            each.arm.model_copy(
                update={
                    "name": f"round {number}, {each.arm.name}, handicap {place}",
                    "edition": handicap.applied_to(each.arm.edition),
                    "first_deal": first_deal("select", _FIRST_PART + number),
                }
            )
            for each, handicaps in zip(fittings, tried, strict=True)
            for place, handicap in enumerate(handicaps, 1)
        )
        # One trial, so that masters practise for it as they will for the confirmation.
        deals = share_of(arms[0], games * share / len(played))
        (outcome,) = runner.play(Trial(f"round {number}", played, deals, _reduce_each))
        sums = iter({key: outcome.sums[key][n] for key in _SUMS} for n in range(len(played)))
        for each, handicaps in zip(fittings, tried, strict=True):
            each.learn({handicap: next(sums) for handicap in handicaps})
    return [each.best.handicap.applied_to(each.arm.edition) for each in fittings]


def _reduce_each(played: Sequence[Games]) -> dict[str, Array]:
    each = [reduce_shifts([games]) for games in played]
    return {key: np.array([sums[key] for sums in each]) for key in _SUMS}


@dataclass
class Fitting:
    """The search for one arm's handicap: what it has seen, and its best forecast so far."""

    arm: Arm
    keys: Sequence[str]
    seen: dict[Handicap, Sums] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.usual = Handicap.of(self.arm.edition, self.arm.players)
        self.best = Forecast(self.usual, 0.0)

    def to_try(self, number: int, games: float) -> list[Handicap]:
        """The best so far, and in one round, if that is not good enough, the same with a card."""
        players, (handicap, spread) = self.arm.players, self.best
        is_short = spread > max(_LOOSEST_AIM, float(_error(players, games / (1 + players))))
        if not (number == _CARDS_ROUND and is_short and "extra_cards" in self.keys):
            return [handicap]
        richer = [handicap.with_card(seat) for seat in range(players)]
        try:
            for each in richer:
                each.applied_to(self.arm.edition).check_players(players)
        except InputError:
            return [handicap]
        return [handicap, *richer]

    def learn(self, played: dict[Handicap, Sums]) -> None:
        for handicap, sums in played.items():
            own = {key: sums[key] for key in _SUMS}
            self.seen[handicap] = merge(self.seen.get(handicap, {}), own)
        if list(self.seen) == [self.usual]:
            sums = self.seen[self.usual]
            means = sums["scores"] / sums["leaders"][0].sum()
            if not self._needs_a_fix():
                return
            if np.ptp(means) > _FAR and "starting_points" in self.keys:
                self.best = Forecast(self.usual.shifted(np.rint(means.max() - means)), 0)
                return
        # Cards are the last resort, so a handicap without them wins unless it misses the aim.
        self.best = min(map(self._forecast, played), key=lambda f: max(f.spread, _LOOSEST_AIM))

    def _needs_a_fix(self) -> bool:
        """Noise alone must not earn a fair game a handicap."""
        seats = estimates(self.seen[self.usual]["moments"])
        spread = rate_spread(seats, bonferroni_level(len(_ROUNDS)))  # each round takes a look
        if spread.estimate > FAIR_SPREAD:
            return bool(spread.low > 0)
        return bool(spread.low > _LOOSEST_AIM and spread.high > FAIR_SPREAD)

    def _forecast(self, handicap: Handicap) -> Forecast:
        """From the games of every handicap with the same cards that is near enough to say."""
        steps, pooled = shifts(self.arm.players), dict[tuple[int, ...], Array]()
        kept = share_kept({each: sums["leaders"] for each, sums in self.seen.items()})
        for other, sums in self.seen.items():
            if other.extra_cards == handicap.extra_cards:
                rows = _as_if_played(sums["leaders"], kept, self.arm.players)
                for points, row in zip(_reached(other, steps), rows, strict=True):
                    pooled[points] = pooled.get(points, 0) + row
        leaders = np.array([pooled[points] for points in _reached(handicap, steps)])
        error = float(_error(self.arm.players, leaders.sum(axis=1).max()))
        aim = min(max(FAIR_SPREAD - 3 * error, _TIGHTEST_AIM), _LOOSEST_AIM)
        # To aim finer than the games can tell would only fit their noise.
        return best_nearby(handicap, leaders, self.usual, max(aim, error), self.keys)


class Kept(NamedTuple):
    share: float
    error: float


def share_kept(leaders: dict[Handicap, Array]) -> Kept:
    """What points really did to the win rates, as a share of what adding them afterwards does.

    It is the slope over pairs of the handicaps played, weighed against what is likely.
    """
    weight = _KEPT_ERROR**-2
    total = weight * _LIKELY_KEPT
    for (one, before), (other, after) in combinations(leaders.items(), 2):
        players = len(one.starting_points)
        reached = _reached(one, shifts(players))
        points = _reached(other, shifts(players))[0]
        if one.extra_cards == other.extra_cards and points in reached:
            rows = np.array([before[0], before[reached.index(points)], after[0]])
            games = rows.sum(axis=1)
            was, added, real = rows @ win_shares(players, ()) / games[:, None]
            precision = players / (1 / games[0] + 1 / games[2])
            total += precision * (added - was) @ (real - was)
            weight += precision * (added - was) @ (added - was)
    return Kept(float(np.clip(total / weight, _LEAST_KEPT, 1)), float(weight**-0.5))


def _as_if_played(leaders: Array, kept: Kept, players: int) -> Array:
    """Each shift's leaders, in as few games as would leave the doubt that `kept` leaves."""
    games = leaders[0].sum()
    moved = np.ptp((leaders - leaders[0]) @ win_shares(players, ()), axis=1) / games
    weights = 1 / (1 + (kept.error * moved / _error(players, games)) ** 2)
    return np.asarray(weights[:, None] * (leaders[0] + kept.share * (leaders - leaders[0])))


def _reached(handicap: Handicap, steps: Array) -> list[tuple[int, ...]]:
    points = steps + handicap.starting_points
    return list(map(tuple, (points - points.min(axis=1, keepdims=True)).tolist()))
