"""Playing chunks on this machine's cores."""

import threading
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

from joblib import Parallel, cpu_count, delayed

from tajsim.simcore.numbers import whole_number
from tajsim.simcore.runs.chunk import Chunk, Played
from tajsim.simcore.runs.games import Stopped

MOST_JOBS = 4096
# joblib runs ahead of a slow consumer without limit, so it is fed this many chunks a job at a time.
_WINDOW = 32
_STOPPING = 0.5  # seconds


class Workers(Protocol):
    jobs: int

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

    def play(self, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        waiting = iter(chunks)
        while window := list(islice(waiting, _WINDOW * self.jobs)):
            lineups = (arm.lineup for chunk in window for arm in chunk.trial.arms)
            plain = any(strategy.plain_python for lineup in lineups for strategy in lineup)
            jobs = 1 if plain else min(self.jobs, len(window))
            yield from as_finished(map(delayed(self._play), window), jobs, backend="threading")

    def _play(self, chunk: Chunk) -> Played:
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
