"""Writing the files that a command makes, and never over a user's own work.

A file is tajsim's to replace if `save` wrote those very bytes for this user. Their hashes are kept
in the user's state folder, so nothing is added to an output or put beside it.
"""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from tajsim.simcore import guard
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.guard import FilePath, real_path
from tajsim.simcore.progress import watcher

# Windows refuses to replace a file while anything, such as a virus scanner, has it open.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2) if os.name == "nt" else ()  # seconds
_OWN_WORK = "is not as tajsim wrote it, so it may hold your own work"
_LOCKED = "is read-only, or open in another program"


def check_writable(
    path: FilePath, *, is_folder: bool = False, names: Sequence[str] = (), continuing: bool = False
) -> None:
    """Refuse, before any game is played, a place where the result could not be put.

    That includes an input's place, another output's, and a file of the user's own work. `names` are
    patterns of a folder's files. `continuing` promises that the command reads any file that is
    there, and keeps all that it holds; it may then be an input, and the user's own.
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
            folder = next((place for place in places if place.exists()), target.parent)
            # Not `tempfile`, which on Windows answers a refusal by trying two billion other names.
            (probe := _draft_of(folder / "probe")).touch(exist_ok=False)
            probe.unlink()
        if continuing and target.is_file():
            guard.note_continued(target, _digest(target))
        guard.note_output(path, is_folder=is_folder, names=names)
        if is_folder:
            for table in target.glob("*.csv"):  # such as one that is open in Excel
                if _is_locked(table) and _is_unedited_output(table):
                    raise InputError(f"cannot write {Path(path, table.name)}: it {_LOCKED}")
        elif reason := reason_to_keep(target):
            remedy = "; choose another name, or add --overwrite" if reason == _OWN_WORK else ""
            raise InputError(f"cannot write {path}: it {reason}{remedy}")


def save(path: FilePath, data: bytes | str) -> Path:
    """Write a result, through any link, and give its path.

    If a file there must be kept, which `check_writable` could not foresee, it goes beside that.
    """
    given = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's can raise)
    content = data.encode() if isinstance(data, str) else data
    digest = hashlib.sha256(content).hexdigest()
    with _naming(given, TajsimError):
        if reason := reason_to_keep(given):
            if _digest(given) == digest:
                return given
            others = (given.with_stem(f"{given.stem}-{number}") for number in count(2))
            given = next(other for other in others if not os.path.lexists(other))
            watcher().warn(f"{path} {reason}. The result goes to {given} instead.")
        target = real_path(given)
        target.parent.mkdir(parents=True, exist_ok=True)
        if _is_device(target):
            target.write_bytes(content)
            return given
        is_continued = bool(guard.continued_from(target))
        carries_own_work = is_continued and not _is_unedited_output(target)
        write_atomic(target, content, durable=True)
    if is_continued:
        guard.note_continued(target, digest)
    if not carries_own_work:
        with suppress(OSError):  # replacing it would then only need --overwrite
            _receipts().mkdir(parents=True, exist_ok=True)
            (_receipts() / digest).touch()
    return given


def reason_to_keep(path: FilePath) -> str | None:
    """Why the file at `path` must not be replaced or removed, if there is one and it must not."""
    target = real_path(path)
    if what := guard.input_at(target):
        return f"is an input ({what})"
    if not target.is_file():
        return None
    if _is_locked(target):
        return _LOCKED
    if began_as := guard.continued_from(target):
        return None if began_as == _digest(target) else "has changed since this command began"
    is_spare = guard.may_overwrite() or not target.stat().st_size or _is_unedited_output(target)
    return None if is_spare else _OWN_WORK


def state_folder() -> Path:
    """What tajsim remembers for this user. Unlike the cache, it cannot be worked out again."""
    return platformdirs.user_state_path("tajsim", appauthor=False)


def _receipts() -> Path:
    """An empty file for each output, named by its hash."""
    return state_folder() / "written"


def _is_unedited_output(file: Path) -> bool:
    return os.path.exists(_receipts() / (_digest(file) or "unread"))  # noqa: PTH110 (Path's can raise)


def _digest(file: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(OSError), file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def _is_locked(file: Path) -> bool:
    try:
        file.open("r+b").close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _draft_of(target: Path) -> Path:
    return target.parent / f".{target.name[:40]}.{secrets.token_hex(6)}.tmp"


def write_atomic(path: FilePath, data: bytes, *, durable: bool = False) -> None:
    """Write a file so that it is either whole or as it was. A failure raises OSError.

    `durable` waits for the disk, so that this holds after a power cut too.
    """
    target = Path(path)
    draft = _draft_of(target)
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
            draft.chmod(0o600)  # Windows removes no read-only file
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
