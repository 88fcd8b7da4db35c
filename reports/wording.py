"""Numbers and names as a reader should see them: no more digits than an interval supports."""

from collections import Counter
from collections.abc import Sequence
from math import floor, log10
from typing import Any

from tajsim.analyses.run import Run

_MOST_PLACES = 4


def places(low: float, high: float) -> int:
    """Decimal places down to the first digit of the half-width, or its second if the first is 1."""
    half = (high - low) / 2
    return min(max(-floor(log10(half / 2)), 0), _MOST_PLACES) if half > 0 else _MOST_PLACES


def number(value: float, digits: int, *, signed: bool = False) -> str:
    text = f"{value:{'+' if signed else ''}z,.{digits}f}"
    return (text if text.strip("+0.") else text.lstrip("+")).replace("-", "−")


def point(value: float, low: float, high: float, *, signed: bool = False, unit: str = "") -> str:
    """An estimate alone, rounded to suit its interval."""
    text = number(value, places(low, high) if low < high else 2, signed=signed)
    return (text if low < high else text.rstrip("0").rstrip(".")) + unit


def brief(value: float, low: float, high: float, *, signed: bool = False) -> str:
    """An estimate for a sentence: one decimal place at most, or two below 1."""
    return number(value, min(places(low, high), 1 if abs(value) >= 1 else 2), signed=signed)


def interval(value: float, low: float, high: float, *, signed: bool = False, unit: str = "") -> str:
    """`3.1 (2.9 to 3.3)`, or the bare value if it is exact."""
    text = point(value, low, high, signed=signed, unit=unit)
    if low == high:
        return text
    ends = (number(end, places(low, high), signed=signed) for end in (low, high))
    return f"{text} ({' to '.join(ends)})"


def plus_minus(
    value: float, low: float, high: float, *, signed: bool = False, unit: str = ""
) -> str:
    """`3.1 ±0.2`, for crowded tables. Of a lopsided interval it gives the longer side."""
    if low == high:
        return point(value, low, high, signed=signed, unit=unit)
    digits = min(places(low, high), 2 if abs(value) >= 1 else _MOST_PLACES)
    reach = max(high - value, value - low, 10**-digits)
    return f"{number(value, digits, signed=signed)}{unit} ±{number(reach, digits)}"


def percent(rate: float, low: float, high: float, *, short: bool = False) -> str:
    """A rate and its interval as a percentage."""
    return (plus_minus if short else interval)(100 * rate, 100 * low, 100 * high, unit="%")


def rate(row: Any, column: str = "win_rate") -> str:
    """A row's rate alone as a percentage, rounded to suit the row's `low` and `high`."""
    return brief(100 * getattr(row, column), 100 * row.low, 100 * row.high) + "%"


def percentage_points(change: float, low: float, high: float, *, short: bool = False) -> str:
    """A change in a rate and its interval, signed, in percentage points (which it does not say)."""
    return (plus_minus if short else interval)(100 * change, 100 * low, 100 * high, signed=True)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def who_played(lineup: Sequence[str]) -> str:
    """`greedy and 3 × random`."""
    return listed([f"{n} × {name}" if n > 1 else name for name, n in Counter(lineup).items()])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def seeds_of(run: Run) -> str:
    return f"{'seed' if len(run.seeds) == 1 else 'seeds'} {listed([str(s) for s in run.seeds])}"
