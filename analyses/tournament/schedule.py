"""Who sits with whom. Deals take the tables in turn, and play each in every rotation.

About half of the tables hold two strategies, in every proportion, for the matchups and crowding.
The rest hold three or more. Tables come in orbits: one table with every strategy replaced by the
next in the field, and so on round. An orbit seats each strategy equally often, so any long
stretch of the schedule is nearly balanced too.
"""

import random
from itertools import product

import numpy as np

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import circles

Table = tuple[int, ...]
Orbit = tuple[Table, ...]

# Where there are more mixed tables than about this, a sample stands in for them.
_MOST_MIXED = 1500
_TRIES = 30


def schedule(strategies: int, players: int) -> tuple[Table, ...]:
    """It depends on nothing else, so that runs with different seeds can be pooled."""
    if strategies == 1:
        return ((0,) * players,)
    rng = random.Random(0)
    kinds = _two_strategies(strategies, players)
    if strategies > 2 and players > 2:
        wanted = strategies * sum(map(len, kinds))
        if strategies**players <= _MOST_MIXED * players:
            mixed = _all_mixed(strategies, players)
            mixed.sort(key=lambda _: rng.random())
        else:
            mixed = _sample_mixed(strategies, players, max(wanted, _MOST_MIXED // 2), rng)
        size = sum(map(len, mixed))
        kinds = [kind * max(round(size / wanted), 1) for kind in kinds]
        kinds.append(mixed * max(round(wanted / size), 1))
    # Each kind is spread evenly along the schedule.
    places = [(n / len(kind), orbit) for kind in kinds for n, orbit in enumerate(kind)]
    places.sort(key=lambda place: place[0])
    return tuple(table for _, orbit in places for table in orbit)


def _orbit(table: Table, strategies: int) -> Orbit:
    return tuple(tuple((each + step) % strategies for each in table) for step in range(strategies))


def _two_strategies(strategies: int, players: int) -> list[list[Orbit]]:
    """One alone among another, and two among another. Each proportion is as common as any."""
    two = circles((0, 0, *[1] * (players - 2))) if players > 3 else ()
    # With four players, two of A among B are also two of B among A.
    alone = [(0, *[1] * (players - 1))] * (2 * len(two) if players == 4 else max(len(two), 1))
    return [
        [
            _orbit(tuple(gap * seat for seat in shape), strategies)
            for shape in shapes
            for gap in range(1, strategies)
        ]
        for shapes in (alone, two)
        if shapes
    ]


def _all_mixed(strategies: int, players: int) -> list[Orbit]:
    """Every circle of three or more different strategies, once."""

    def circle(table: Table) -> Table:
        return min(table[turn:] + table[:turn] for turn in range(players))

    tables = ((0, *rest) for rest in product(range(strategies), repeat=players - 1))
    orbits = {
        tuple(sorted(set(map(circle, _orbit(table, strategies)))))
        for table in tables
        if len(set(table)) > 2
    }
    return sorted(orbits)


def _sample_mixed(strategies: int, players: int, tables: int, rng: random.Random) -> list[Orbit]:
    """Each orbit is the one of a few that best evens out who sits where from whom."""
    seats = np.arange(players)

    def draw() -> Table:
        while len(set(table := tuple(int(rng.random() * strategies) for _ in seats))) < 3:
            pass
        return table

    def meetings(table: Table) -> Array:
        """Counts by how far apart two players are at the table, and in the field."""
        counts, seated = np.zeros((players, strategies), dtype=np.int64), np.array(table)
        places = (seats[:, None] - seats) % players, (seated[:, None] - seated) % strategies
        np.add.at(counts, places, 1)
        return counts[1:, 1:]

    def unevenness(table: Table) -> int:
        counts = met + meetings(table)
        return int(((counts * counts.size - counts.sum()) ** 2).sum())

    met, orbits = np.zeros((players - 1, strategies - 1), dtype=np.int64), []
    for _ in range(-(-tables // strategies)):
        best = min((draw() for _ in range(_TRIES)), key=unevenness)
        met += meetings(best)
        orbits.append(_orbit(best, strategies))
    return orbits
