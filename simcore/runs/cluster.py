"""Playing chunks on a Dask cluster, through joblib's backend for it. See docs/cluster.md."""

import logging
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import Any

from joblib import delayed

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.runs.chunk import Chunk, Played
from tajsim.simcore.runs.remote import check_release, play_remotely, release
from tajsim.simcore.runs.workers import MOST_JOBS, as_finished

try:
    from distributed import Client, KilledWorker
    from distributed.versions import VersionMismatchWarning
    from joblib._dask import DaskDistributedBackend
except ImportError:
    raise InputError(
        '--scheduler needs Dask, from the extra `cluster`: pip install ".[cluster]"'
    ) from None

# Seconds to wait: for a connection, for a first or a restarted worker, and for any answer.
CONNECTING, NO_WORKERS, SILENCE = 5.0, 10.0, 30.0
# Chunks a job in one call of joblib. They bound the memory, and a call ends with idle workers.
_WINDOW = 8


class _Backend(DaskDistributedBackend):
    """joblib's backend, except that it never waits for ever and never plays here instead."""

    def __init__(self, client: Client) -> None:
        super().__init__(client=client)
        self._waiting: dict[Future[Any], Callable[[Any], None]] = {}

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(n_jobs, 2)

    def submit(self, func: Any, callback: Any = None) -> Any:
        future = super().submit(func, callback)
        self._waiting[future] = callback
        future.add_done_callback(self._finished)
        return future

    def _finished(self, future: Future[Any]) -> None:
        callback = self._waiting.pop(future, None)
        if callback and future.exception():
            callback(future.exception())

    def fail(self, error: Exception) -> None:
        with suppress(KeyError):
            self._waiting.popitem()[1](error)

    def retrieve_result_callback(self, out: Any) -> Any:
        if isinstance(out, BaseException):
            raise out
        return super().retrieve_result_callback(out)


class Cluster:
    """`jobs`, if given, is the most chunks that the cluster holds at a time."""

    def __init__(self, scheduler: str, jobs: int | None) -> None:
        self._limit = None if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
        if not isinstance(scheduler, str) or not scheduler.strip():
            raise InputError("the scheduler must be an address, such as tcp://HOST:8786")
        self._address = scheduler.strip()
        self._closed = threading.Event()
        self._backend: _Backend | None = None
        self._client = self._connect()
        try:
            with self._explaining():
                self._wait_for_workers()
                self._check_workers()
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._watch, name="tajsim-cluster", daemon=True).start()

    @property
    def jobs(self) -> int:
        return min(self._threads, self._limit or self._threads)

    def play(self, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        waiting, wanted = iter(chunks), release()
        while window := list(islice(waiting, _WINDOW * self.jobs)):
            calls = (delayed(play_remotely)(wanted, pickle.dumps(chunk)) for chunk in window)
            self._backend = _Backend(self._client)
            ahead = self._limit or 2 * self.jobs
            results = as_finished(calls, self.jobs, backend=self._backend, pre_dispatch=ahead)
            with self._explaining(), closing(results):
                yield from map(pickle.loads, results)

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._client.close(timeout=1)

    def _connect(self) -> Client:
        # Dask logs each failure at length; this class says it once.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", VersionMismatchWarning)
                return Client(self._address, timeout=CONNECTING, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise InputError(f"{self._address!r} is not a scheduler's address: {error}") from None
        except Exception as error:
            cause = getattr(error.__cause__, "__cause__", None) or error.__cause__ or error
            raise InputError(
                f"cannot reach a Dask scheduler at {self._address}: {str(cause) or 'no answer'}"
            ) from None

    def _wait_for_workers(self) -> None:
        deadline = time.monotonic() + NO_WORKERS
        while not self._closed.is_set():
            scheduler = self._client.scheduler
            if scheduler is None:
                raise ConnectionError
            threads = self._client.sync(scheduler.ncores, callback_timeout=SILENCE)
            if threads:
                self._threads: int = sum(threads.values())
                return
            if time.monotonic() > deadline:
                raise TajsimError(
                    f"the cluster at {self._address} has had no workers for {NO_WORKERS:g} seconds"
                    + "; if a strategy crashed them all, their logs will show it"
                    * bool(self._backend)
                )
            time.sleep(0.2)

    def _check_workers(self) -> None:
        """Before any game. Each chunk checks again, for the workers that join later."""
        try:
            self._client.run_on_scheduler(release)
        except ImportError:
            raise TajsimError(
                f"the scheduler at {self._address} lacks tajsim, and needs it to pass the work on"
            ) from None
        answers = self._client.run(release, on_error="return", callback_timeout=SILENCE)
        for worker, found in answers.items():
            if isinstance(found, str):
                check_release(f"the worker {worker}", found, release())
            elif not isinstance(found, OSError):  # one that has just died is no reason to stop
                raise TajsimError(f"the worker {worker} lacks tajsim, or cannot load it: {found}")

    def _watch(self) -> None:
        """Dask keeps a chunk waiting for as long as there is no worker, and joblib with it."""
        while not self._closed.wait(1):
            try:
                self._wait_for_workers()
            except Exception as error:
                if self._backend and not self._closed.is_set():
                    self._backend.fail(error)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise TajsimError(
                f"one chunk of games crashed {error.allowed_failures + 1} workers in a row; their "
                "logs may say why. A plug-in can be tried on this machine with --plain-python"
            ) from error
        except (OSError, CancelledError) as error:
            raise TajsimError(
                f"lost the cluster at {self._address}: its scheduler stopped, or does not answer"
            ) from error
