"""The folder that stores a run. See docs/formats.md.

A chunk is one file in each table's folder, named for its trial, its deals and its checksum. The
file in `games` is written last, so a chunk exists exactly when that one does.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.files import write_atomic
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.chunk import SUMS_KEY, Played
from tajsim.simcore.runs.manifest import MANIFEST, Manifest
from tajsim.simcore.runs.sums import Sums, from_bytes, merge

TABLES = ("games", "deals", "visits")
_FILE = re.compile(r"(\d+)-(\d+)-(\d+)-([0-9a-f]{8})\.parquet")


class Span(NamedTuple):
    """A chunk's trial, from 1, and its deals as offsets."""

    trial: int
    start: int
    stop: int


class Contents(NamedTuple):
    """What a folder holds, after every file's checksum has been checked."""

    files: dict[Span, dict[str, Path]]  # of the sound chunks
    sums: dict[int, Sums]  # by trial
    damaged: list[Path]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = FileLock(folder / ".lock", timeout=0)

    @property
    def how_to_go_on(self) -> str:
        folder = str(self.folder)
        quoted = folder if re.fullmatch(r"[\w./-]+", folder) else f'"{folder}"'
        return f"What is finished is kept. To go on: tajsim resume {quoted}"

    def check_unused(self) -> None:
        if (self.folder / MANIFEST).exists():
            raise InputError(
                f"{self.folder} already holds a run. Choose another folder, or finish or extend "
                "that run with `tajsim resume`"
            )
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file, so it cannot hold a run")
        if taken := [table for table in TABLES if (self.folder / table).exists()]:
            raise InputError(f"{self.folder} cannot hold a run: it already has {taken[0]!r} in it")

    def claim(self) -> None:
        """Become the only writer, until `release` or the end of the process."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another process is writing the run {self.folder}") from None
        except OSError as error:
            raise InputError(f"cannot write in {self.folder}: {error.strerror}") from None

    def release(self) -> None:
        self._lock.release()

    def write_manifest(self, manifest: Manifest) -> None:
        with self._writing():
            write_atomic(self.folder / MANIFEST, manifest.model_dump_json().encode())

    def write_chunk(self, trial: int, played: Played) -> None:
        stem = f"{trial:05d}-{played.start:013d}-{played.stop:013d}"
        paths = {
            self.folder / table / f"{stem}-{zlib.crc32(data):08x}.parquet": data
            for table, data in played.files.items()
        }
        with self._writing():
            try:
                for path, data in paths.items():
                    path.parent.mkdir(exist_ok=True)
                    write_atomic(path, data)
            except BaseException:
                for path in reversed(paths):
                    with suppress(OSError):
                        path.unlink()
                raise

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = f". {self.how_to_go_on}" if (self.folder / MANIFEST).exists() else ""
            cause = error.strerror or error
            raise TajsimError(f"cannot write in {self.folder}: {cause}{advice}") from error

    def listing(self) -> dict[Span, dict[str, Path]]:
        """Every chunk's files by table, unchecked, in order."""
        chunks: dict[Span, dict[str, Path]] = {}
        for table in TABLES:
            for path in (self.folder / table).glob("*.parquet"):
                if name := _FILE.fullmatch(path.name):
                    chunks.setdefault(Span(*map(int, name.groups()[:3])), {})[table] = path
        return dict(sorted(chunks.items()))

    def files_of(self, spans: set[Span]) -> list[dict[str, Path]]:
        return [files for span, files in self.listing().items() if span in spans]

    def inspect(self, manifest: Manifest) -> Contents:
        """Check each chunk, and merge the sums of the sound ones."""
        contents = Contents({}, {}, [])
        chunks = {span: files for span, files in self.listing().items() if "games" in files}
        reached = Span(0, 0, 0)
        watcher().begin("Checking the stored games", len(chunks))
        try:
            for span, files in chunks.items():
                watcher().advance(1, 0)
                if not 0 < span.trial <= len(manifest.trials):
                    continue
                trial = manifest.trials[span.trial - 1]
                overlaps = span.trial == reached.trial and span.start < reached.stop
                whole = "deals" in files and ("visits" in files or not trial.visits)
                sums = _sums_if_sound(files) if whole and not overlaps else None
                if sums is None:
                    contents.damaged.append(files["games"])
                elif span.stop <= trial.deals:
                    reached = span
                    contents.files[span] = files
                    contents.sums[span.trial] = merge(contents.sums.get(span.trial, {}), sums)
        finally:
            watcher().end()
        return contents

    def keep_only(self, contents: Contents) -> None:
        """Remove damaged chunks, and the pieces that a kill left behind."""
        sound = {path for files in contents.files.values() for path in files.values()}
        with self._writing():
            for place in (self.folder, *(self.folder / table for table in TABLES)):
                chunks = [path for path in place.glob("*.parquet") if _FILE.fullmatch(path.name)]
                for path in {*chunks, *place.glob(".*.tmp")} - sound:
                    path.unlink()


def read_checked(path: Path) -> bytes | None:
    """A chunk's file, or None if it does not match the checksum in its name."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data if path.stem.endswith(f"{zlib.crc32(data):08x}") else None


def _sums_if_sound(files: dict[str, Path]) -> Sums | None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    data = {table: read_checked(path) for table, path in files.items()}
    if None in data.values():
        return None
    notes = pq.read_metadata(pa.BufferReader(data["games"])).metadata
    return from_bytes(base64.b64decode(notes[SUMS_KEY.encode()]))
