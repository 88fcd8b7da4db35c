"""From the judge's raw figures to true ones, by numbers that `benchmarks/review.py` fits.

Playouts err in ways that more of them do not cure, so the move that they like best is overrated.
The network's ratings err in other ways. A fitted share of the mean of the two is right on average.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, logit

from tajsim.analyses.review.lines import Lines
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import BUILD, DRAFT
from tajsim.simcore.position import Position

Z = 1.96
STAGES = ("early", "middle", "late", "last")  # the thirds of the game; the last visit apart
Kind = Literal["fight", "alone", "palace", "draft", "ending"]
# A win's worth in points, where the two disagree about the best move. At the very end it is all.
_WIN, _WIN_AT_THE_END = 40, 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def above_zero(value: float, error: float) -> Estimate:
    value = max(float(value), 0.0)
    return Estimate(value, max(value - float(error), 0.0), value + float(error))


def kind_and_stage(position: Position) -> tuple[Kind, str]:
    """In an `ending` only this seat still moves, so a playout is all but exact."""
    table, visits = position.table, int(position.rules.visits)
    is_last, is_alone = table.visit + 1 == visits, not table.staying & ~(1 << table.seat)
    kinds: dict[int, Kind] = {BUILD: "palace", DRAFT: "draft"}
    kind = kinds.get(table.phase, "alone" if is_alone else "fight")
    stage = STAGES[-1 if is_last else 3 * table.visit // visits]
    return "ending" if is_last and is_alone else kind, stage


class Evidence(NamedTuple):
    """The judge's raw figures for one decision. The arrays are by line, and then by guess."""

    lines: Lines
    leads: Array
    chances: Array
    per_point: float  # the chance of winning that a point brings here
    kind: Kind
    stage: str
    players: int
    scale: float  # see `point_scale`

    def raw_values(self) -> tuple[Array, Array]:
        """Each line's lead and chance of winning. Only differences between lines count."""
        leads, chances, rated = (
            self.leads.mean(axis=1),
            self.chances.mean(axis=1),
            self.lines.ratings,
        )
        if self.kind == "ending":
            return leads, chances
        return (leads + rated) / 2, (chances + self.per_point * rated) / 2

    def worth(self) -> Array:
        """What ranks the lines. Nothing fitted enters, so a fit is of the choices that are made."""
        points, chances = self.raw_values()
        win = _WIN_AT_THE_END if self.kind == "ending" else _WIN
        return np.asarray(points + win * self.scale * chances)


class Shares(BaseModel, frozen=True):
    points: float  # the share of a raw difference that is real
    chance: float
    error: float  # the standard deviation of a stated loss from the real one, in points


class Calibration(BaseModel, frozen=True):
    """Points here are those of the standard game for four."""

    judge: str
    shares: dict[Kind, dict[str, Shares]]  # by stage
    bias: float  # the share by which a sum of losses may be out, however many they are
    chance_error: float  # a loss's error in chance, over what its error in points would make it
    odds: tuple[float, float]  # the slope and shift of the real log odds of winning
    odds_error: float
    luck: float  # the share of the playouts' luck that is real
    luck_error: float  # in a visit
    grades: dict[str, float]  # the share of what is at stake that each yardstick loses

    def losses(self, evidence: Evidence, best: int) -> list[tuple[Estimate, Estimate]]:
        """How far each line is behind the best: in points, and in chance of winning."""
        shares, (points, chances) = (
            self.shares[evidence.kind][evidence.stage],
            evidence.raw_values(),
        )
        own = shares.error * evidence.scale * (np.arange(len(points)) != best)
        errors = np.hypot(own, noise(evidence.leads - evidence.leads[best]))
        own *= self.chance_error * evidence.per_point
        chance_errors = np.hypot(own, noise(evidence.chances - evidence.chances[best]))
        in_points = map(above_zero, shares.points * (points[best] - points), Z * errors)
        in_chance = map(above_zero, shares.chance * (chances[best] - chances), Z * chance_errors)
        return list(zip(in_points, in_chance, strict=True))

    def chance(self, samples: Array, players: int, *, is_exact: bool = False) -> Estimate:
        """The chance of winning that these playouts stand for. They are a little too sure."""
        value, error = float(samples.mean()), 0.0
        if not is_exact:
            value = real_chance(value, players, *self.odds)
            error = self.odds_error * value * (1 - value)
        error = Z * float(np.hypot(error, noise(samples)))
        unseen = 0.0 if samples.std() else 3 / (3 + len(samples))  # the rule of three
        low, high = min(value - error, 1 - unseen), max(value + error, unseen)
        return Estimate(value, max(low, 0.0), min(high, 1.0))

    def grade(self, points: float, at_stake: float) -> str:
        """The yardstick that loses most nearly this share. Points alone vary with the rivals."""
        share = points / at_stake if at_stake else 0.0
        return min(self.grades, key=lambda name: abs(share**0.5 - self.grades[name] ** 0.5))


def real_chance(stated: float, players: int, slope: float, shift: float) -> float:
    even = logit(1 / players)
    return float(expit(even + slope * (logit(np.clip(stated, 0, 1)) - even) + shift))


def noise(samples: Array) -> Array:
    """The standard error of the mean along the last axis."""
    return np.asarray(samples.std(axis=-1, ddof=1) / samples.shape[-1] ** 0.5)


@cache
def fitted() -> Calibration:
    text = files(__package__).joinpath("calibration.toml").read_text(encoding="utf-8")
    return Calibration.model_validate(tomllib.loads(text))
