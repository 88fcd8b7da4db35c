"""Writing the files that a command makes."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.guard import FilePath, input_at, note_output, real_path
from tajsim.simcore.progress import watcher

# Windows refuses to replace a file while anything, such as a virus scanner, has it open.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2) if os.name == "nt" else ()  # seconds


def check_writable(path: FilePath, *, is_folder: bool = False, names: Sequence[str] = ()) -> None:
    """Refuse, before any game is played, a place where the result could not be put.

    That includes an input's place, or another output's. `names` are patterns of a folder's files.
    """
    if "\0" in os.fspath(path):
        raise InputError(f"cannot write {os.fspath(path)!r}: no file can have that name")
    target = real_path(path)
    with _naming(path, InputError):
        if target.is_symlink():
            raise InputError(f"cannot write {path}: it is a link that leads in a circle")
        if target.exists() and target.is_dir() != is_folder:
            kinds = ("a file", "a folder") if is_folder else ("a folder", "a file")
            raise InputError(f"cannot write {path}: it is {kinds[0]}, not {kinds[1]}")
        if not _is_device(target):
            places = [target] * is_folder + list(target.parents)
            tempfile.TemporaryFile(dir=next(place for place in places if place.exists())).close()
    note_output(path, is_folder=is_folder, names=names)


def save(path: FilePath, data: bytes | str) -> Path:
    """Write a result, through any link, and give its path.

    If an input is there, which `check_writable` could not foresee, it goes beside that instead.
    """
    given = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's can raise)
    if what := input_at(given):
        others = (given.with_stem(f"{given.stem}-{number}") for number in count(2))
        given = next(other for other in others if not os.path.lexists(other))
        watcher().warn(f"{path} is an input ({what}), so the result goes to {given} instead.")
    target, content = real_path(given), data.encode() if isinstance(data, str) else data
    with _naming(given, TajsimError):
        target.parent.mkdir(parents=True, exist_ok=True)
        if _is_device(target):
            target.write_bytes(content)
        else:
            write_atomic(target, content)
    return given


def write_atomic(path: FilePath, data: bytes, *, durable: bool = False) -> None:
    """Write a file so that it is either whole or as it was. A failure raises OSError.

    `durable` waits for the disk, so that this holds after a power cut too.
    """
    target = Path(path)
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        _replace(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _is_device(target: Path) -> bool:
    """Such as a pipe, which must be written to and not replaced."""
    return target.exists() and not (target.is_file() or target.is_dir())


@contextmanager
def _naming(target: FilePath, kind: type[TajsimError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise kind(f"cannot write {target}: {error.strerror or error}") from error
