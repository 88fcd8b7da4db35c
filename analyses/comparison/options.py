"""Options that `compare`, `tune` and `tournament` read alike."""

from tajsim.analyses.request import DEFAULT_STRATEGY
from tajsim.simcore.errors import InputError

_MOST_WORK = 3.6e9  # microseconds: an hour of one core


def rivals_of(against: object) -> list[object]:
    """One strategy or several, as a list."""
    if against is None:
        return [DEFAULT_STRATEGY]
    rivals = list(against) if isinstance(against, list | tuple) else [against]
    if not rivals:
        raise InputError("`against` must name at least one strategy")
    return rivals


def affordable(games: int, cost: float) -> int:
    """A default number of games, cut to a round one where each costs too many microseconds."""
    return min(games, max(200, int(float(f"{_MOST_WORK / cost:.1g}"))))
