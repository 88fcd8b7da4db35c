"""Writing the files that a command makes."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.files import FilePath


def check_writable(path: FilePath, *, is_folder: bool = False) -> None:
    """Refuse, before any game is played, a place where the result could not be put."""
    target = Path(path)
    with _naming(target, InputError):
        if target.exists() and target.is_dir() != is_folder:
            kinds = ("a file", "a folder") if is_folder else ("a folder", "a file")
            raise InputError(f"cannot write {target}: it is {kinds[0]}, not {kinds[1]}")
        places = [target] * is_folder + list(target.absolute().parents)
        tempfile.TemporaryFile(dir=next(place for place in places if place.exists())).close()


def save(path: FilePath, data: bytes | str) -> Path:
    target = Path(path)
    with _naming(target, TajsimError):
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(target, data.encode() if isinstance(data, str) else data)
    return target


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
        draft.replace(target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


@contextmanager
def _naming(target: Path, kind: type[TajsimError]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise kind(f"cannot write {target}: {error.strerror or error}") from error
