"""Checks on the numbers that users pass."""

import re
import secrets
from numbers import Real

from tajsim.simcore.errors import InputError

MAX_SEED = 2**63 - 1
# Each purpose has a range of deals of its own, this many wide.
MAX_GAMES = 10**12
MAX_NUMBER = 1_000_000  # in a condition, or as a parameter


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """`value` as an int. 1e6 counts as whole, since people write it so."""
    if isinstance(value, Real) and not isinstance(value, bool):
        whole = int(value) if abs(float(value)) < 2.0**64 else None  # type: ignore[call-overload]
        if whole is not None and whole == value and least <= whole <= most:
            return int(whole)
    raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}")


def count_of_games(games: object, name: str = "games") -> int:
    return whole_number(name, games, 1, MAX_GAMES)


def choose_seed(seed: int | None) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def read_count(text: str, name: str) -> int:
    """A count of games as people type it: 1000000, 1,000,000, 1_000_000 or 1e6."""
    digits = text.strip()
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", digits):
        digits = digits.replace(",", "")
    # 1.000 is a thousand to some people and one to others.
    if not re.fullmatch(r"-?[0-9]+(_[0-9]+)*|[0-9]+(\.[0-9]+)?[eE][0-9]{1,2}", digits[:40]):
        raise InputError(f"{name} must be a whole number, such as 100000 or 1e5, not {text!r}")
    value = float(digits)
    return count_of_games(int(value) if value.is_integer() else value, name)
