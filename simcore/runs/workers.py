"""Playing chunks on this machine's cores."""

import threading
import time
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from itertools import islice
from typing import Any, Protocol

import numpy as np
from joblib import Parallel, cpu_count, delayed

from tajsim.simcore.numbers import whole_number
from tajsim.simcore.runs.chunk import Chunk, Played
from tajsim.simcore.runs.games import Stopped

MOST_JOBS = 4096
# Chunks a job: in one call of joblib, which ends with idle cores; and begun but not yet taken,
# since joblib would run ahead of a slow disk without limit.
_WINDOW, _AHEAD = 1000, 8
_STOPPING = 0.5  # seconds


class Workers(Protocol):
    @property
    def jobs(self) -> int:
        """How many chunks are played at once."""

    def play(self, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        """Play the chunks, and give each as it is finished."""

    def close(self) -> None:
        """Abandon whatever is still being played."""


def as_finished(calls: Iterable[Any], jobs: int, **settings: Any) -> Generator[Any, None, None]:
    """The results of joblib's `delayed` calls. Closing this abandons the rest."""
    results = Parallel(jobs, batch_size=1, return_as="generator_unordered", **settings)(calls)
    try:
        # `yield from` would pass a close on to joblib, which warns of the results left unused.
        for result in results:  # noqa: UP028
            yield result
    finally:
        with suppress(Stopped):
            results.throw(Stopped())


class Threads:
    """Threads are enough, because compiled code and Arrow both release the GIL."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = cpu_count() if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
        self._stop = threading.Event()
        self._playing: set[int] = set()
        # Once it has freed a block this large, glibc keeps a chunk's memory for the next one
        # instead of asking the system for fresh pages. The block is never touched.
        np.empty(30_000_000, np.uint8)

    def play(self, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        waiting = iter(chunks)
        while window := list(islice(waiting, _WINDOW * self.jobs)):
            lineups = (arm.lineup for chunk in window for arm in chunk.trial.arms)
            plain = any(strategy.plain_python for lineup in lineups for strategy in lineup)
            jobs = 1 if plain else min(self.jobs, len(window))
            room = threading.Semaphore(_AHEAD * jobs)
            calls = (delayed(self._play)(chunk, room) for chunk in window)
            with closing(as_finished(calls, jobs, backend="threading")) as results:
                for played in results:
                    room.release()
                    yield played

    def _play(self, chunk: Chunk, room: threading.Semaphore) -> Played:
        while not room.acquire(timeout=0.05):
            if self._stop.is_set():
                raise Stopped
        self._playing.add(id(chunk))
        try:
            return chunk.play(self._stop)
        finally:
            self._playing.remove(id(chunk))

    def close(self) -> None:
        """Waits a little, since a thread that is inside Arrow when Python exits can abort it."""
        self._stop.set()
        deadline = time.monotonic() + _STOPPING
        while self._playing and time.monotonic() < deadline:
            time.sleep(0.005)
