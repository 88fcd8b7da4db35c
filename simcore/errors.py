"""The errors that users see, and help with mistyped names."""

from collections.abc import Iterable
from difflib import get_close_matches

_FAIR_GUESS, _GOOD_GUESS, _MOST_LISTED = 0.6, 0.75, 32


class TajsimError(Exception):
    """A failure whose message says all that a user needs. The command exits with 1."""


class InputError(TajsimError, ValueError):
    """Bad input, found before anything is played or overwritten. The command exits with 2."""


class StrategyError(TajsimError):
    """A strategy raised an exception or chose an illegal move."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and offer the nearest match, the choices, or both."""
    names, typed = {option.casefold(): option for option in known}, name.casefold()
    is_short = len(names) <= _MOST_LISTED
    nearest = get_close_matches(typed, names, n=1, cutoff=_FAIR_GUESS if is_short else 0)
    opening, choices = f"unknown {kind} {name!r};", ", ".join(names.values()) or "none"
    if not nearest:
        return f"{opening} the choices are: {choices}"
    guess = f"{opening} did you mean {names[nearest[0]]!r}?"
    if is_short and len(names) > 1 and not get_close_matches(typed, nearest, cutoff=_GOOD_GUESS):
        return f"{guess} The choices are: {choices}"
    return guess
