"""The folder that stores a run. See docs/formats.md.

A chunk is one file in each table's folder, named for its trial, its deals and its checksum. The
file in `games` is written last, so a chunk exists exactly when that one does.
"""

import base64
import hashlib
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock, Timeout

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.files import FilePath
from tajsim.simcore.guard import note_input, real_path
from tajsim.simcore.outputs import check_writable, write_atomic
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.chunk import MARK_KEY, SEED_KEY, SUMS_KEY, Played
from tajsim.simcore.runs.manifest import MANIFEST, RESULTS, Manifest
from tajsim.simcore.runs.sums import Sums, from_bytes, merge
from tajsim.simcore.shell import command_line

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("games", "deals", "visits")
_FILE = re.compile(r"(\d+)-(\d+)-(\d+)-([0-9a-f]{8})\.parquet")
_DRAFT = re.compile(r"\.(run\.json|results\.json|[0-9]+-[0-9a-f.-]+)\.[0-9a-f]+\.tmp")
_LOCK = ".lock"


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
    def __init__(self, folder: FilePath) -> None:
        if not str(folder).strip():
            raise InputError("the name of the run's folder is empty")
        if "\0" in str(folder):
            raise InputError(f"no folder can be named {str(folder)!r}")
        self._typed = Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's can raise)
        self._real = real_path(folder)
        self._lock = FileLock(self._real / _LOCK, timeout=0, thread_local=False)
        self._is_new = False
        self._made: list[Path] = []
        for name in (MANIFEST, RESULTS, *TABLES):
            note_input(self.folder / name, f"the stored games of {self.folder}")

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
        """A pickled run knows its folder, but takes no lock along."""
        return Store, (self._real,)

    @property
    def folder(self) -> Path:
        """As it was typed, for as long as that leads to it: the current folder may change."""
        with suppress(OSError):
            if real_path(self._typed) == self._real:
                return self._typed
        return self._real

    @property
    def how_to_go_on(self) -> str:
        return f"What is finished is kept. To go on: {command_line('resume', self.folder)}"

    @property
    def can_be_resumed(self) -> bool:
        """Whether this process is writing a run that is on the disk."""
        return self._lock.is_locked and (self.folder / MANIFEST).exists()

    def check_unused(self) -> None:
        if os.path.exists(self.folder / MANIFEST):  # noqa: PTH110 (Path's can raise)
            raise InputError(
                f"{self.folder} already holds a run. Choose another folder, or finish or extend "
                "that run with `tajsim resume`"
            )
        check_writable(self.folder, is_folder=True)
        if taken := [name for name in (*TABLES, RESULTS) if (self.folder / name).exists()]:
            raise InputError(f"{self.folder} cannot hold a run: it already has {taken[0]!r} in it")

    def claim(self) -> None:
        """Become the only writer, until `release` or the end of the process."""
        try:
            places = (self.folder, *self.folder.parents)
            self._made = [place for place in places if not place.exists()]
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another process is writing the run {self.folder}") from None
        except OSError as error:
            raise InputError(f"cannot write in {self.folder}: {error.strerror}") from None

    def release(self) -> None:
        """A new run that came to nothing leaves nothing behind."""
        self._lock.release()
        if self._is_new and not (self.folder / MANIFEST).exists():
            with suppress(OSError):
                (self.folder / _LOCK).unlink(missing_ok=True)
                for place in self._made:
                    place.rmdir()

    def discard_if_empty(self) -> None:
        """Give up a new run that has no games, so that its folder can be named again."""
        if self._is_new and not any((self.folder / table).exists() for table in TABLES):
            (self.folder / MANIFEST).unlink(missing_ok=True)

    def write_manifest(self, manifest: Manifest) -> None:
        """The first write makes and claims a new run's folder."""
        if not self._lock.is_locked:
            self.claim()
            self.check_unused()
            self._is_new = True
        with self._writing():
            # A chunk that a power cut spoils is played again, but this file has no such remedy.
            write_atomic(self.folder / MANIFEST, manifest.to_json(), durable=True)

    def write_results(self, manifest: Manifest, results: bytes) -> None:
        """The manifest then vouches for them by their hash."""
        with self._writing():
            write_atomic(self.folder / RESULTS, results)
        manifest.results = hashlib.sha256(results).hexdigest()
        self.write_manifest(manifest)

    def read_results(self, manifest: Manifest) -> bytes | None:
        """None if the run has none, or they are damaged."""
        with suppress(OSError):
            results = (self.folder / RESULTS).read_bytes()
            if hashlib.sha256(results).hexdigest() == manifest.results:
                return results
        return None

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
            raise TajsimError(
                f"cannot write in {self.folder}: {error.strerror or error}"
            ) from error

    def listing(self) -> dict[Span, dict[str, Path]]:
        """Every chunk's files by table, unchecked, in order."""
        return self._survey()[0]

    def _survey(self) -> tuple[dict[Span, dict[str, Path]], set[Span]]:
        """The listing, and the chunks that have two files in a table: one of them is a stray."""
        chunks: dict[Span, dict[str, Path]] = {}
        doubled = set()
        for table in TABLES:
            for path in (self.folder / table).glob("*.parquet"):
                if name := _FILE.fullmatch(path.name):
                    span = Span(*map(int, name.groups()[:3]))
                    if chunks.setdefault(span, {}).setdefault(table, path) != path:
                        doubled.add(span)
        return dict(sorted(chunks.items())), doubled

    def files_of(self, spans: set[Span]) -> list[dict[str, Path]]:
        return [files for span, files in self.listing().items() if span in spans]

    def inspect(self, manifest: Manifest) -> Contents:
        """Check each chunk, and merge the sums of the sound ones."""
        contents = Contents({}, {}, [])
        listing, doubled = self._survey()
        chunks = {span: files for span, files in listing.items() if "games" in files}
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
                fits = whole and not overlaps and span not in doubled
                sums = _sums_if_sound(files, manifest.seed, trial.mark) if fits else None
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
                for path in set(place.glob("*")) - sound:
                    if _FILE.fullmatch(path.name) or _DRAFT.fullmatch(path.name):
                        path.unlink()


def _read_checked(path: Path) -> bytes | None:
    """A chunk's file, or None if it does not match the checksum in its name."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data if path.stem.endswith(f"{zlib.crc32(data):08x}") else None


def read_games(path: Path, arm: int) -> "pd.DataFrame | None":
    """One arm's rows of a chunk's games, indexed by game, or None if the file is damaged."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    data = _read_checked(path)
    if data is None:
        return None
    rows = pq.ParquetFile(pa.BufferReader(data)).read().to_pandas()
    return rows[rows["arm"] == arm].set_index("game")


def _sums_if_sound(files: dict[str, Path], seed: int, mark: str) -> Sums | None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    data = {table: _read_checked(path) for table, path in files.items()}
    if None in data.values():
        return None
    notes = {
        table: pq.read_metadata(pa.BufferReader(each)).metadata or {}
        for table, each in data.items()
    }
    played_with = int(notes["games"].get(SEED_KEY.encode(), seed))
    if played_with != seed:
        raise InputError(
            f"{files['games']} belongs to another run: its seed is {played_with}, and the seed in "
            f"{MANIFEST} is {seed}. To pool runs, keep them apart and name each to `tajsim analyse`"
        )
    if any(each.get(MARK_KEY.encode(), b"") != mark.encode() for each in notes.values()):
        return None
    return from_bytes(base64.b64decode(notes["games"][SUMS_KEY.encode()]))
