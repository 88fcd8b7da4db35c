"""No command replaces a file that it read, or writes two things to one place.

Readers call `note_input`, and `outputs.check_writable` calls `note_output`. Whichever comes second
raises, so a clash is refused before any game is played. Outside `guarding`, nothing is noted.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from tajsim.simcore.errors import InputError

FilePath = str | os.PathLike[str]


def real_path(path: FilePath) -> Path:
    """Where a path leads, through `~` and any links. It need not exist."""
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's can raise)


def _same(one: Path, other: Path) -> bool:
    """Also under another case or a hard link."""
    try:
        return one == other or one.samefile(other)
    except OSError:
        return False


@dataclass(frozen=True)
class _Output:
    typed: Path
    real: Path
    is_folder: bool
    names: tuple[str, ...]  # patterns of the files that a folder will get

    def replaces(self, place: Path) -> str | None:
        """The path, as the user would type it, whose writing would replace `place`."""
        if not self.is_folder:
            return str(self.typed) if _same(self.real, place) else None
        there = [path.name for name in self.names for path in self.real.glob(name)]
        for name in [*there, place.name] if any(map(place.match, self.names)) else there:
            if _same(real_path(self.real / name), place):
                return str(self.typed / name)
        return None


@dataclass
class _Places:
    inputs: dict[Path, str] = field(default_factory=dict)  # each with what it is
    outputs: list[_Output] = field(default_factory=list)
    continued: dict[Path, str] = field(default_factory=dict)  # each with the hash that it had
    overwrite: bool = False


_noted: ContextVar[_Places | None] = ContextVar("places", default=None)
_opened: ContextVar[list[str] | None] = ContextVar("opened", default=None)


@contextmanager
def guarding(*, overwrite: bool = False) -> Iterator[None]:
    """The span of one command. One that another calls is part of the caller's.

    With `overwrite`, its outputs may replace a user's own files, though never its inputs.
    """
    noted = _noted.get() or _Places()
    noted.overwrite |= overwrite
    token = _noted.set(noted)
    try:
        yield
    finally:
        _noted.reset(token)


def may_overwrite() -> bool:
    return (_noted.get() or _Places()).overwrite


def note_continued(path: FilePath, digest: str) -> None:
    """This file is read and then written again with all that it held, so that is no clash."""
    if noted := _noted.get():
        noted.continued[real_path(path)] = digest
        noted.inputs.pop(real_path(path), None)


def continued_from(path: FilePath) -> str | None:
    """The hash that was given to `note_continued`, if any."""
    return (_noted.get() or _Places()).continued.get(real_path(path))


def note_input(path: FilePath, what: str) -> None:
    """Protect a file, or a folder and all in it. `what` is such as "the script file me.toml"."""
    if (noted := _noted.get()) and (real := real_path(path)) not in noted.continued:
        noted.inputs.setdefault(real, what)
        for output in noted.outputs:
            _check_spared(real, what, output)


@contextmanager
def noting_reads(reader: str) -> Iterator[None]:
    """Protect whatever files a user's own code opens for reading in this block."""
    _listen_for_opening()
    opened: list[str] = []
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
    for path in filter(os.path.isfile, dict.fromkeys(opened)):
        note_input(path, f"a file that {reader} reads")


@cache
def _listen_for_opening() -> None:
    """Python cannot remove the hook, so only those who use plug-ins get it."""

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None:
            path, _, flags = details
            if isinstance(path, str | bytes | os.PathLike) and not flags & os.O_WRONLY:
                opened.append(os.fsdecode(path))

    sys.addaudithook(hear)


def note_output(path: FilePath, *, is_folder: bool = False, names: Sequence[str] = ()) -> None:
    if not (noted := _noted.get()):
        return
    output = _Output(Path(path), real_path(path), is_folder, tuple(names))
    if output in noted.outputs:
        return
    for real, what in noted.inputs.items():
        _check_spared(real, what, output)
    for other in noted.outputs:
        _check_apart(output, other)
        _check_apart(other, output)
    noted.outputs.append(output)


def input_at(path: FilePath) -> str | None:
    """What the command read there, if anything."""
    real, inputs = real_path(path), (_noted.get() or _Places()).inputs
    return next((what for place, what in inputs.items() if _same(real, place)), None)


def _check_spared(place: Path, what: str, output: _Output) -> None:
    if target := output.replaces(place):
        raise InputError(
            f"cannot write {target}: it is an input ({what}), and would be lost; "
            "choose another name for the output"
        )
    if output.real.is_relative_to(place):
        raise InputError(f"cannot write {output.typed}: that is inside {what}")


def _check_apart(file: _Output, other: _Output) -> None:
    if not file.is_folder and (other.replaces(file.real) or other.real.is_relative_to(file.real)):
        raise InputError(
            f"two outputs clash: {file.typed} and {other.typed}{' (a folder)' * other.is_folder} "
            "need the same place; choose another name for one"
        )
