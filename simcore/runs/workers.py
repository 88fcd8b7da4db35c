"""Playing chunks on this machine's cores."""

import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol

from joblib import Parallel, cpu_count, delayed

from tajsim.simcore.numbers import whole_number
from tajsim.simcore.runs.chunk import Chunk, Played

_MOST_JOBS = 4096
# joblib runs ahead of a slow consumer without limit, so it is fed this many chunks a job at a time.
_WINDOW = 32


class Workers(Protocol):
    jobs: int

    def play(self, chunks: Iterable[Chunk]) -> Iterator[Played]:
        """Play the chunks, and give each as it is finished."""

    def close(self) -> None:
        """Abandon whatever is still being played."""


class Threads:
    """Threads are enough, because compiled code and Arrow both release the GIL."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = cpu_count() if jobs is None else whole_number("jobs", jobs, 1, _MOST_JOBS)
        self._stop = threading.Event()

    def play(self, chunks: Iterable[Chunk]) -> Iterator[Played]:
        waiting = iter(chunks)
        while window := list(islice(waiting, _WINDOW * self.jobs)):
            lineups = (arm.lineup for chunk in window for arm in chunk.trial.arms)
            plain = any(strategy.plain_python for lineup in lineups for strategy in lineup)
            parallel = Parallel(
                1 if plain else self.jobs,
                backend="threading",
                batch_size=1,
                return_as="generator_unordered",
            )
            yield from parallel(delayed(chunk.play)(self._stop) for chunk in window)

    def close(self) -> None:
        self._stop.set()
