"""What page one can say about a game: for each topic, who plays, the metric and its threshold."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from tajsim.analyses.lab.effects import levels, one_of, paired, rate_spread
from tajsim.analyses.lab.questions import CARD_GAP, DOMINANCE, FAIR_SPREAD, RUNAWAY, SKILL_PAYS
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint
from tajsim.simcore.edition import Edition
from tajsim.simcore.strategy import Strategy


class Measured(NamedTuple):
    """`effect` is held against 0. `size` is how large it could be, held against the threshold."""

    effect: Estimate
    size: Estimate
    values: dict[str, Estimate]  # what the sentence quotes


@dataclass(frozen=True)
class Claim:
    """`subject` names what the selecting deals picked out."""

    topic: ClassVar[str]
    threshold: ClassVar[float]
    two_sided: ClassVar[bool] = False

    edition: Edition
    players: int
    player: Strategy
    subject: tuple[str, ...] = ()

    def measure(self, joint: Joint) -> Measured:
        raise NotImplementedError

    def narrowed(self) -> Self:
        """A cheaper claim that has the same effect, though not the same size."""
        return self


@dataclass(frozen=True)
class Seats(Claim):
    """The subject is the best seat and the worst."""

    topic, threshold = "seats", FAIR_SPREAD

    def measure(self, joint: Joint) -> Measured:
        return gap(joint, *(int(seat) - 1 for seat in self.subject))


@dataclass(frozen=True)
class Plans(Claim):
    """`player` is the best plan."""

    topic, threshold = "plans", DOMINANCE

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, 1 / self.players)


@dataclass(frozen=True)
class Skill(Claim):
    topic, threshold = "skill", SKILL_PAYS

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, 1 / self.players)


@dataclass(frozen=True)
class Leader(Claim):
    """The effect counts from the limit, since any leader wins more than an even share."""

    topic, threshold = "leader", 0.0

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, RUNAWAY)


@dataclass(frozen=True)
class Cards(Claim):
    """The subject is the special cards, from the strongest to the weakest."""

    topic, threshold = "cards", CARD_GAP

    def measure(self, joint: Joint) -> Measured:
        return gap(joint, 0, len(self.subject) - 1)

    def narrowed(self) -> Self:
        return replace(self, subject=(self.subject[0], self.subject[-1]))


def gap(joint: Joint, best: int, worst: int) -> Measured:
    unit, rates = np.eye(len(joint.values)), levels(joint, True)
    values = {
        "best": one_of(rates, best),
        "worst": one_of(rates, worst),
        "spread": rate_spread(joint),
    }
    return Measured(paired(joint, unit[best] - unit[worst], True), values["spread"], values)


def _above(joint: Joint, zero: float) -> Measured:
    found = levels(joint, True)
    rate = one_of(found._replace(estimate=np.clip(found.estimate, 0, 1)), 0)
    effect = Estimate(*(part - zero for part in rate))
    return Measured(effect, effect, {"rate": rate})
