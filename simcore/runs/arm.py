"""An arm: one edition, line-up and setup over a range of deals."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations
from math import lcm
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from tajsim.simcore.box import Box, open_box
from tajsim.simcore.edition import Edition, Setup, load_setup
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.numbers import MAX_GAMES
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PLAYER_COUNTS, PLAYER_RANGE

PURPOSES = ("report", "tune", "select", "confirm")


def first_deal(purpose: str, part: int = 0) -> int:
    """Where a range of deals starts that no other purpose, or other part of this one, shares."""
    return 1 + MAX_GAMES * (PURPOSES.index(purpose) + len(PURPOSES) * part)


def purpose_of(deal: int) -> str:
    return PURPOSES[(deal - 1) // MAX_GAMES % len(PURPOSES)]


def circles(seats: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """Every way to sit round the table after the first, each as often as any other."""
    return tuple((seats[0], *rest) for rest in dict.fromkeys(permutations(seats[1:])))


@lru_cache(maxsize=256)
def _stored_edition(text: str) -> Edition:
    return Edition.model_validate(json.loads(text))


class Arm(BaseModel):
    """Methods take deals as offsets from `first_deal`: `start` is included, `stop` is not."""

    model_config = ConfigDict(frozen=True)

    name: str
    edition: Edition
    setup: Setup = Setup()
    lineup: tuple[Strategy, ...]
    # Who sits where, as indices into `lineup`. Deals take these in turn.
    tables: tuple[tuple[int, ...], ...]
    # Play each deal once in each rotation of its table.
    rotate: bool = False
    # `lineup[0]` is under test. It appears once in each table.
    tested: bool = False
    # The tested strategy does not share the seat's decision stream with other arms.
    own_stream: bool = False
    first_deal: int = 1
    # Streams that stay the same for this many deals in a row. Those deals are one observation.
    held: dict[str, int] = {}

    @field_validator("edition", mode="wrap")
    @classmethod
    def _validated_once(cls, given: Any, validate: Callable[[Any], Edition]) -> Edition:
        """A study has thousands of arms over few editions, and a check takes milliseconds."""
        if isinstance(given, Edition):
            return given
        return _stored_edition(json.dumps(given)) if isinstance(given, dict) else validate(given)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        sizes, takers = set(map(len, self.tables)), set().union(*self.tables)
        if len(sizes) != 1 or not sizes <= set(PLAYER_COUNTS):
            raise ValueError(f"the tables must all seat {PLAYER_RANGE}")
        if not takers <= set(range(len(self.lineup))):
            raise ValueError("a table seats a strategy that is not in the line-up")
        if not all(0 < strategy.cost < 1e15 for strategy in self.lineup):
            raise ValueError("a strategy's cost must be a positive number")
        if not all(name in STREAMS and 0 < deals <= MAX_GAMES for name, deals in self.held.items()):
            raise ValueError("only a stream can be held, and for one deal or more")
        if not 0 < self.first_deal < 2**63 - MAX_GAMES:
            raise ValueError("the first deal is out of range")
        if self.setup != Setup():
            load_setup(self.setup, self.edition)
        return self

    @classmethod
    def seated(cls, seats: Sequence[Strategy], *, rotate: bool = True, **fields: Any) -> Self:
        """An arm with one strategy for each player, balanced over seats and neighbours or fixed."""
        lineup = tuple(dict.fromkeys(seats))
        table = tuple(lineup.index(strategy) for strategy in seats)
        rotate = rotate and len(lineup) > 1
        tables = circles(table) if rotate else (table,)
        return cls(lineup=lineup, tables=tables, rotate=rotate, **fields)

    @classmethod
    def against(
        cls, tested: Strategy, rivals: Sequence[Strategy], players: int, **fields: Any
    ) -> Self:
        """An arm where `tested` takes each seat in turn, among every arrangement of the rivals.

        The rivals are repeated, or left out in turn, so that each takes as many seats as another.
        """
        mix = tuple(dict.fromkeys(rivals))
        numbers = [1 + mix.index(rival) for rival in rivals]
        groups = [
            [numbers[(start + step) % len(numbers)] for step in range(players - 1)]
            for start in range(len(numbers))
        ]
        tables = [
            (0, *order)
            for orders in zip(*map(permutations, groups), strict=True)
            for order in orders
        ]
        if len(mix) == 1:
            tables = tables[:1]
        return cls(lineup=(tested, *mix), tables=tuple(tables), rotate=True, tested=True, **fields)

    @property
    def players(self) -> int:
        return len(self.tables[0])

    @property
    def box(self) -> Box:
        return open_box(self.edition, self.players, self.setup)

    @property
    def games_per_deal(self) -> int:
        return self.players if self.rotate else 1

    @property
    def deals_per_observation(self) -> int:
        return lcm(*self.held.values())

    @property
    def cost(self) -> float:
        """Microseconds for one deal, roughly."""
        costs = np.array([strategy.cost for strategy in self.lineup])
        return float(costs[np.array(self.tables)].sum(axis=1).mean()) * self.games_per_deal

    def deals_for(self, games: int) -> int:
        """The fewest whole observations' worth of deals that make this many games."""
        block = self.deals_per_observation
        return -(-games // (self.games_per_deal * block)) * block

    def table_numbers(self, start: int, stop: int) -> Array:
        """Which of `tables` each deal takes."""
        return np.arange(start, stop) % len(self.tables)

    def seating(self, start: int, stop: int) -> Array:
        """The index into `lineup` for each game and seat. Rotation r moves a table r seats on."""
        tables = np.array(self.tables, dtype=np.int16)
        turned = np.stack([np.roll(tables, turn, axis=1) for turn in range(self.games_per_deal)], 1)
        return turned.take(self.table_numbers(start, stop), axis=0).reshape(-1, self.players)

    def stream_indices(self, start: int, stop: int) -> Array:
        """The index of each of STREAMS for each deal."""
        indices = np.empty((stop - start, len(STREAMS)), dtype=np.int64)
        offsets = np.arange(start, stop)
        indices[:] = (self.first_deal + offsets)[:, None]
        for stream, block in self.held.items():
            indices[:, STREAMS.index(stream)] -= offsets % block
        return indices
