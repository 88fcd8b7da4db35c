"""Candidate moves, tried on the same imagined states until the laggards drop out."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.strategies.search.weights import MOST_CANDIDATES

# A difference in the chance of winning that is not worth more playouts.
_NEGLIGIBLE = 0.0003
# Added to the squares, so that a few equal results do not pass for certainty.
_DOUBT = 0.03**2


class Race(Record):
    running: int  # the set of candidates
    samples: int
    moves: Array = array(int, MOST_CANDIDATES)
    credit: Array = array(float, MOST_CANDIDATES)  # from the expert's rating
    results: Array = array(float, MOST_CANDIDATES)  # on the latest sample
    sums: Array = array(float, MOST_CANDIDATES)
    squares: Array = array(float, MOST_CANDIDATES, MOST_CANDIDATES)  # of differences


@kernel
def add_sample(race: Race) -> None:
    race.samples += 1
    rest = race.running
    while rest:
        one = bits.first(rest)
        rest = others = bits.without_first(rest)
        race.sums[one] += race.results[one]
        while others:
            other = bits.first(others)
            others = bits.without_first(others)
            gap = race.results[one] - race.results[other]
            race.squares[one, other] += gap * gap


@kernel
def _standing(race: Race, candidate: int) -> float:
    return race.sums[candidate] + race.credit[candidate]


@kernel
def leader(race: Race) -> int:
    best, rest = bits.first(race.running), race.running
    while rest:
        other = bits.first(rest)
        rest = bits.without_first(rest)
        best = other if _standing(race, other) > _standing(race, best) else best
    return best


@kernel
def drop_laggards(race: Race, caution: float) -> None:
    best = leader(race)
    rest = race.running & ~(1 << best)
    while rest:
        other = bits.first(rest)
        rest = bits.without_first(rest)
        gap = race.sums[best] - race.sums[other]
        spread = race.squares[min(best, other), max(best, other)] - gap * gap / race.samples
        behind = _standing(race, best) - _standing(race, other) + _NEGLIGIBLE * race.samples
        if behind * behind > caution * caution * (spread + _DOUBT):
            race.running &= ~(1 << other)
