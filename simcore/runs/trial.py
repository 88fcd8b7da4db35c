"""A trial: arms that play the same number of deals, and are reduced together."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, lcm
from typing import NamedTuple

from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.errors import TajsimError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums

# From one range of deals, played by each arm, to sums. It must pickle: a module's function, or a
# `functools.partial` of one.
Reduction = Callable[[Sequence[Games]], Mapping[str, Array]]

# Large files compress and write best. Memory and the work lost to a kill set the ceilings.
_MOST_GAMES, _MOST_GAMES_WITH_VISITS = 25_000, 4_000
_SHORTEST, _LONGEST = 60_000, 2_000_000  # microseconds
_PIECES = 8


class Practice(NamedTuple):
    """Games that a few pupils play for themselves. Only the sums of what they learn are kept."""

    # From the trial's arm, the seed, the pupil's number and a signal to stop. It must pickle.
    learn: Callable[[Arm, int, int, threading.Event | None], Mapping[str, Array]]
    pupils: int  # each has one chunk, with an equal share of the trial's deals
    games: int  # of each pupil
    cost: float  # microseconds for one of them


class Sideline(NamedTuple):
    """Games that go with each deal, but are played in a way of their own. Only sums are kept."""

    # From the trial's arm, the seed, the games' numbers and a signal to stop. It must pickle.
    play: Callable[[Arm, int, range, threading.Event | None], Mapping[str, Array]]
    games: int  # for each deal


@dataclass(frozen=True)
class Trial:
    """To extend a trial, play it again under the same label with more deals."""

    label: str
    arms: tuple[Arm, ...]
    deals: int
    reduce: Reduction
    needs_visits: bool = False  # the reduction reads `Games.by_visit`
    stores_visits: bool = False
    practice: Practice | None = None
    # For each arm, the edition that its players learn, if that is not the arm's own.
    learnt: tuple[Edition, ...] = ()
    sideline: Sideline | None = None

    @property
    def games_per_deal(self) -> int:
        return sum(arm.games_per_deal for arm in self.arms)

    @property
    def cost(self) -> float:
        """Microseconds for one deal in every arm, roughly."""
        practising = self.practice_per_deal * self.practice.cost if self.practice else 0
        if self.sideline:
            practising += self.sideline.games * self.arms[0].cost / self.arms[0].games_per_deal
        return sum(arm.cost for arm in self.arms) + practising

    @property
    def practice_per_deal(self) -> float:
        """The games that are played for a deal, and not kept."""
        if self.sideline:
            return self.sideline.games
        return self.practice.pupils * self.practice.games / self.deals if self.practice else 0

    @property
    def work(self) -> float:
        return self.cost * self.deals

    def chunks(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """Split a range of deals, in a way that depends on nothing but the trial."""
        block = lcm(*(arm.deals_per_observation for arm in self.arms))
        if start % block or stop % block:
            raise ValueError(f"trial {self.label!r} must play whole observations of {block} deals")
        most = _MOST_GAMES_WITH_VISITS if self.needs_visits or self.stores_visits else _MOST_GAMES
        cost = self.cost
        shared_out = max(-((start - stop) // _PIECES), _SHORTEST / cost)
        size = min(most / self.games_per_deal, _LONGEST / cost, shared_out)
        if (pieces := (stop - start) / size) > _PIECES:
            # Equal chunks, in a number that 2, 4 or 8 cores share without one left idle at the end.
            size = ceil((stop - start) / (_PIECES * ceil(pieces / _PIECES)))
        deals = ceil(int(size) / block or 1) * block
        if self.practice:
            deals = self.deals // self.practice.pupils
        for first in range(start, stop, deals):
            yield first, min(first + deals, stop)


@dataclass(frozen=True)
class Outcome:
    """What has been played of a trial."""

    arms: tuple[Arm, ...]
    numbers: tuple[int, ...]  # the arms' numbers in the run
    deals: int
    sums: Sums

    @property
    def games(self) -> int:
        return self.deals * sum(arm.games_per_deal for arm in self.arms)


class NotPlayed(TajsimError):
    """A partial run lacks a trial that its tables need."""


class Outcomes(dict[str, Outcome]):
    """Outcomes by label, in the order that their trials began."""

    def __missing__(self, label: str) -> Outcome:
        raise NotPlayed(f"its tables need games of the part {label!r}, and it has none")

    def within(self, part: str) -> "Outcomes":
        """The outcomes of what `Runner.within(part)` played, under their own labels."""
        prefix = f"{part}/"
        inside = (label for label in self if label.startswith(prefix))
        return Outcomes({label.removeprefix(prefix): self[label] for label in inside})

    @property
    def games(self) -> int:
        return sum(outcome.games for outcome in self.values())
