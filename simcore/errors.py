"""The errors that users see, and help with mistyped names."""

from collections.abc import Iterable
from difflib import get_close_matches


class TajsimError(Exception):
    """A failure whose message says all that a user needs. The command exits with 1."""


class InputError(TajsimError, ValueError):
    """Bad input, found before anything is played or overwritten. The command exits with 2."""


class StrategyError(TajsimError):
    """A strategy raised an exception or chose an illegal move."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and offer the nearest match or else the choices."""
    names = {option.casefold(): option for option in known}
    nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0.5)
    if not nearest and len(names) > 12:
        nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0)
    if nearest:
        return f"unknown {kind} {name!r}; did you mean {names[nearest[0]]!r}?"
    return f"unknown {kind} {name!r}; the choices are: {', '.join(names.values()) or 'none'}"
