"""Games as they were written down, and the account of what is left out of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import folded, shown


class NoGames(InputError):
    """A table holds something else, such as standings. It is left out if another has games."""


class Score(NamedTuple):
    """One player's part in a game, as text."""

    text: str
    under: str  # its heading, or in a log its player
    row: int = 0
    cell: str = ""  # such as C3
    name: str = ""
    seat: str = ""
    starts: bool = False
    is_kept: bool = False  # its column was put back, so it is not doubted again

    def __str__(self) -> str:
        if not self.cell:
            return f"{shown(self.text)} for {shown(self.under)}"
        return f"{shown(self.text)} under {shown(self.under)} (cell {self.cell})"


@dataclass
class Play:
    where: str  # such as `row 5` or `play 901`
    what: str
    row: int
    scores: list[Score]
    label: str = ""  # its date or number, with which the same scores are the same game
    sources: dict[str, int] = field(default_factory=dict)
    stated_players: int | None = None
    is_logged: bool = False  # by a program, so that it is left out where a sheet would be refused


class LeftOut(BaseModel):
    model_config = ConfigDict(frozen=True)

    where: str
    what: str
    why: str


class Account:
    """What is left out, and what the user chose with --ignore and --keep.

    They name a row, column, cell, play or sheet by its `where`, or by its heading or label.
    """

    def __init__(self, ignore: Sequence[str], keep: Sequence[str]) -> None:
        self.left_out: list[LeftOut] = []
        self.sheet = ""  # opens each `where`, if several sheets are read
        self._ignored = {folded(each): each for each in ignore}
        self._kept = {folded(each): each for each in keep}
        self._seen: dict[str, str] = {}
        for name in self._ignored.keys() & self._kept.keys():
            raise InputError(f"{shown(self._kept[name])} is given to both --ignore and --keep")

    def keeps(self, where: str, what: str = "") -> bool:
        return self._names(self._kept, where, what)

    def ignores(self, where: str, what: str = "") -> bool:
        """If so, that is noted."""
        if is_ignored := self._names(self._ignored, where, what):
            self.note(where, what, "--ignore names it")
        return is_ignored

    def leaves_out(self, where: str, what: str, why: str) -> bool:
        """Note it as left out, unless --keep names it."""
        if not (is_kept := self.keeps(where, what)):
            self.note(where, what, why)
        return not is_kept

    def note(self, where: str, what: str, why: str) -> None:
        """Note what cannot be put back."""
        if self.keeps(where):
            raise InputError(f"{where} cannot be kept: {why}")
        self.left_out.append(LeftOut(where=self.sheet + where, what=what[:60], why=why))

    def question(self, where: str, question: str) -> InputError:
        """The refusal of what could be read either way."""
        name = f'"{self.sheet}{where}"'
        return InputError(f"{where}: {question} Say so with --keep {name}, or use --ignore {name}")

    def check_names(self) -> None:
        for name, typed in (self._ignored | self._kept).items():
            if name not in self._seen:
                raise InputError(unknown("row or column", typed, list(self._seen.values())[:500]))

    def _names(self, chosen: dict[str, str], where: str, what: str) -> bool:
        if not (self._ignored or self._kept):
            return False
        names = {folded(each): each for each in (self.sheet + where, what) if each}
        self._seen |= names
        return bool(names.keys() & chosen.keys())
