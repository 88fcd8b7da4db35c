"""The kinds of value that an edition holds, each with its own complaint."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import folded, normalise, shown, tidy
from tajsim.simcore.words import COURTIERS, GOODS, MAX_POINTS, MAX_SEATS, SYMBOLS

MAX_NAME = 60


class Part(BaseModel):
    """A table of an edition or setup: fixed once made, and with no keys but its own."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def between(low: int, high: int) -> BeforeValidator:
    """A whole number in a range. Neither `true` nor 1.5 nor "2" is one."""

    def check(value: object) -> int:
        if type(value) is not int or not low <= value <= high:
            raise InputError(f"must be a whole number from {low} to {high}, not {shown(value)}")
        return value

    return BeforeValidator(check)


def pick(kind: str, value: object, words: Sequence[str]) -> str:
    """The one of `words` that `value` spells."""
    if not isinstance(value, str):
        raise InputError(f"must be one of {', '.join(words)}, not {shown(value)}")
    if normalise(value) not in words:
        raise InputError(unknown(kind, value[:MAX_NAME], words))
    return normalise(value)


def one_of(kind: str, words: Sequence[str]) -> BeforeValidator:
    """A word of a fixed vocabulary."""
    return BeforeValidator(lambda value: pick(kind, value, words))


def proper_name(value: object) -> str:
    """A name that the user chose, such as a city's, in their own spelling."""
    if not isinstance(value, str):
        raise InputError(f"must be a name in quotes, not {shown(value)}")
    name = tidy(value)
    if not folded(name) or len(name) > MAX_NAME or re.search("[\x00-\x1f\x7f-\x9f]", name):
        raise InputError(f"a name has 1 to {MAX_NAME} printable characters, unlike {shown(value)}")
    return name


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"must be true or false, not {shown(value)}")
    return value


Flag = Annotated[bool, BeforeValidator(_flag)]
Name = Annotated[str, BeforeValidator(proper_name)]
SpecialName = Annotated[str, BeforeValidator(lambda value: normalise(proper_name(value)))]
Seat = Annotated[int, between(1, MAX_SEATS)]
Points = Annotated[int, between(0, MAX_POINTS)]
SignedPoints = Annotated[int, between(-MAX_POINTS, MAX_POINTS)]
Courtier = Annotated[str, one_of("courtier", COURTIERS)]
Symbol = Annotated[str, one_of("symbol", SYMBOLS)]
Good = Annotated[str, one_of("good", GOODS)]
