"""What page one can say about a game: for each topic, who plays, the metric and its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from tajsim.analyses.lab.effects import levels, one_of, paired, rate_spread
from tajsim.analyses.lab.measures import MEASURES, Reading, columns
from tajsim.analyses.lab.thresholds import DOMINANCE, FAIR_SPREAD, RUNAWAY
from tajsim.analyses.lab.variants import with_rules
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, moment_sums
from tajsim.analyses.study.questions import CARD_GAP, SKILL_PAYS
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.strategy import Strategy

GIFT_SEAT = 1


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
    effort: ClassVar[float] = 1  # its part of the fresh deals: a small gap takes more to see

    edition: Edition
    players: int
    player: Strategy
    subject: tuple[str, ...] = ()

    def arms(self, edition: Edition, search: Strategy | None, **fields: Any) -> list[Arm]:
        """The arms under a version of the edition, with `search` in the player's place if given."""
        seats = (search or self.player,) * self.players
        return [Arm.seated(seats, edition=each, **fields) for each in self.editions(edition)]

    def editions(self, edition: Edition) -> list[Edition]:
        return [edition]

    def read(self, games: Games) -> Reading:
        return MEASURES["seats"].read(games)

    def measure(self, joint: Joint) -> Measured:
        raise NotImplementedError

    def reduce(self, played: Sequence[Games]) -> dict[str, Array]:
        read = [columns(games, self.read(games)) for games in played]
        return {"moments": moment_sums(np.hstack(read))}

    @property
    def basis(self) -> "Claim":
        """The claim whose cost sets the number of fresh deals."""
        return self

    def narrowed(self) -> Self:
        """A cheaper claim that has the same effect, though not the same size."""
        return self


@dataclass(frozen=True)
class Seats(Claim):
    """The subject is the best seat and the worst."""

    topic, threshold, effort = "seats", FAIR_SPREAD, 3

    def measure(self, joint: Joint) -> Measured:
        return gap(joint, *(int(seat) - 1 for seat in self.subject))


@dataclass(frozen=True)
class Plans(Claim):
    """`player` is the best plan, and `rivals` are the others."""

    topic, threshold = "plans", DOMINANCE
    rivals: tuple[Strategy, ...] = ()

    def arms(self, edition: Edition, search: Strategy | None, **fields: Any) -> list[Arm]:
        """`search` follows no plan, so it joins the table instead, in each place in turn."""
        count, seats = len(self.rivals), self.players - 1 - bool(search)
        # Each rival sits equally often in each place, and over all strides beside each other one.
        tables = [
            [0, *(1 + (start + stride * seat) % count for seat in range(seats))]
            for stride in range(1, max(count, 2))
            if np.gcd(stride, count) == 1
            for start in range(count)
        ]
        lineup = (self.player, *self.rivals)
        if search:
            places = range(1, self.players)
            tables = [[*t[:place], count + 1, *t[place:]] for t in tables for place in places]
            lineup = (*lineup, search)
        seating: dict[str, Any] = {
            "lineup": lineup,
            "tables": tables,
            "rotate": True,
            "tested": True,
        }
        return [Arm(edition=edition, **seating, **fields)]

    def read(self, games: Games) -> Reading:
        """Beside `search`, which wins most games, the plan with the highest score counts as winner.

        Its rate is scaled so that an even share is still 1/players.
        """
        plans = games.seating <= len(self.rivals)
        if plans.all():
            return MEASURES["skill"].read(games)
        scores = np.where(plans, games["score"], games["score"].min())
        ahead = plans & (scores == scores.max(axis=1, keepdims=True))
        share = (ahead * games.tested).sum(axis=1) * (WHOLE_WIN // ahead.sum(axis=1))
        return share * (self.players - 1), WHOLE_WIN * self.players

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, 1 / self.players)


@dataclass(frozen=True)
class Skill(Claim):
    topic, threshold, effort = "skill", SKILL_PAYS, 0.4
    rivals: tuple[Strategy, ...] = ()

    def arms(self, edition: Edition, search: Strategy | None, **fields: Any) -> list[Arm]:
        tested = search or self.player
        return [Arm.against(tested, self.rivals, self.players, edition=edition, **fields)]

    def read(self, games: Games) -> Reading:
        return MEASURES["skill"].read(games)

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, 1 / self.players)


@dataclass(frozen=True)
class Leader(Claim):
    """The effect counts from the limit, since any leader wins more than an even share."""

    topic, threshold, effort = "leader", 0.0, 0.6

    def read(self, games: Games) -> Reading:
        return MEASURES["leader_after_4_wins"].read(games)

    def measure(self, joint: Joint) -> Measured:
        return _above(joint, RUNAWAY)


@dataclass(frozen=True)
class Cards(Claim):
    """The subject is the special cards, from the strongest to the weakest."""

    topic, threshold, effort = "cards", CARD_GAP, 3

    def editions(self, edition: Edition) -> list[Edition]:
        gifts = [
            gift.model_dump(exclude_none=True) for gift in edition.rules_for(self.players).gifts
        ]
        return [
            with_rules(edition, self.players, gifts=[*gifts, {"seat": GIFT_SEAT, "special": card}])
            for card in self.subject
        ]

    def read(self, games: Games) -> Reading:
        wins, whole = MEASURES["seats"].read(games)
        return wins[:, GIFT_SEAT - 1], whole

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
