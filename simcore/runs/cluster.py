"""Playing chunks on a Dask cluster, through joblib. See docs/cluster.md."""

import asyncio
import logging
import pickle
import threading
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import Any

from joblib import delayed

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.backend import DaskBackend
from tajsim.simcore.runs.chunk import Chunk, Played
from tajsim.simcore.runs.remote import check_release, play_remotely, release, releases
from tajsim.simcore.runs.workers import MOST_JOBS, as_finished

try:
    from distributed import Client, KilledWorker, __version__ as dask_version
    from distributed.core import rpc
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise InputError(
        '--scheduler needs Dask, from the extra `cluster`: pip install ".[cluster]"'
    ) from None

# Seconds to wait: for a connection, for a first or a restarted worker, for a sign of life from a
# worker, and for any answer from the scheduler.
CONNECTING, NO_WORKERS, FROZEN, SILENCE = 5.0, 10.0, 15.0, 30.0
# Chunks a job in one call of joblib. They bound the memory, and a call ends with idle workers.
_WINDOW = 8


class Cluster:
    """`jobs`, if given, is the most chunks that the cluster holds at a time."""

    def __init__(self, scheduler: str, jobs: int | None) -> None:
        self._limit = None if jobs is None else whole_number("jobs", jobs, 1, MOST_JOBS)
        if not isinstance(scheduler, str) or not scheduler.strip():
            raise InputError("the scheduler must be an address, such as tcp://HOST:8786")
        self._address = scheduler.strip()
        self._closed = threading.Event()
        self._has_played = False
        self._heard: dict[str, tuple[object, float]] = {}  # each worker's last heartbeat, and when
        self._healthy: set[str] = set()
        self._frozen: set[str] = set()
        self._versions: dict[str, str] = {}  # of Dask, on each worker that has been checked
        self._unlike: set[str] = set()  # workers that are left out for their version of Dask
        self._mismatch = ""  # about a member that is used in spite of it
        self._client = self._connect()
        self._backend = DaskBackend(self._client)
        try:
            with self._explaining():
                self._check_scheduler()
                self._wait_for_workers()
                self._check_workers()
                self._wait_for_workers()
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
            self._has_played = True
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
        except Exception as error:
            if mismatch := self._schedulers_mismatch():
                raise TajsimError(f"cannot join the cluster at {self._address}{mismatch}") from None
            if isinstance(error, ValueError | TypeError):
                raise InputError(
                    f"{self._address!r} is not a scheduler's address: {error}"
                ) from None
            cause = getattr(error.__cause__, "__cause__", None) or error.__cause__ or error
            raise InputError(
                f"cannot reach a Dask scheduler at {self._address}: {str(cause) or 'no answer'}"
            ) from None

    def _schedulers_mismatch(self) -> str:
        """It is asked without a client, which a scheduler of another version may turn away."""

        async def ask() -> Any:
            async with rpc(self._address, timeout=1) as scheduler:
                return await asyncio.wait_for(scheduler.versions(), 1)

        with suppress(Exception), ThreadPoolExecutor(1) as thread:  # a notebook's loop is taken
            found = thread.submit(lambda: asyncio.run(ask())).result()["packages"]["distributed"]
            return _mismatch("its scheduler", found)
        return ""

    def _ask(self, question: str, **arguments: Any) -> Any:
        if (scheduler := self._client.scheduler) is None:
            raise ConnectionError
        return self._client.sync(
            getattr(scheduler, question), callback_timeout=SILENCE, **arguments
        )

    def _check_scheduler(self) -> None:
        self._mismatch = _mismatch(
            "its scheduler", self._ask("versions")["packages"]["distributed"]
        )
        if self._mismatch:
            watcher().warn(f"the cluster may fail{self._mismatch}")
        try:
            self._client.run_on_scheduler(release)
        except ImportError:
            raise TajsimError(
                f"the scheduler at {self._address} lacks tajsim, and needs it to pass the work on"
            ) from None

    def _check_workers(self) -> None:
        """Those that are new. One may get a chunk sooner, so that checks tajsim's release too."""

        async def ask(worker: str) -> Any:
            answer = self._client.run(releases, workers=[worker], on_error="return")
            return (await asyncio.wait_for(answer, FROZEN))[worker]

        async def ask_all() -> Any:
            return await asyncio.gather(*map(ask, workers), return_exceptions=True)

        if not (workers := sorted(self._healthy - self._versions.keys())):
            return
        for worker, found in zip(workers, self._client.sync(ask_all), strict=True):
            if isinstance(found, tuple | list):
                check_release(f"the worker {worker}", found[0], release())
                self._versions[worker] = found[1]
            elif not isinstance(found, OSError):  # one that is silent or dead is no reason to stop
                raise TajsimError(f"the worker {worker} lacks tajsim, or cannot load it: {found}")
        checked = self._healthy & self._versions.keys()
        if unlike := {worker for worker in checked if self._versions[worker] != dask_version}:
            mismatch = _mismatch(f"the worker {min(unlike)}", self._versions[min(unlike)])
            if unlike != checked:
                self._unlike |= unlike
                watcher().warn(f"going on without {len(unlike)} of the workers{mismatch}")
            elif not self._mismatch:
                self._mismatch = mismatch
                watcher().warn(f"the cluster may fail{mismatch}")

    def _wait_for_workers(self) -> None:
        deadline = time.monotonic() + NO_WORKERS
        while not self._closed.is_set():
            self._take_roll()
            if self._healthy:
                return
            if time.monotonic() < deadline:
                time.sleep(0.2)
            elif self._frozen:
                raise TajsimError(
                    f"no worker of the cluster at {self._address} answers; "
                    f"{min(self._frozen)} is frozen or overloaded"
                )
            else:
                crashed = "; if a strategy crashed them all, their logs will show it"
                raise TajsimError(
                    f"the cluster at {self._address} has had no workers for {NO_WORKERS:g} seconds"
                    + (self._mismatch or crashed * self._has_played)
                )

    def _take_roll(self) -> None:
        """Find the workers that can be used, and take the chunks from one that has frozen."""
        roll, now = self._ask("identity"), time.monotonic()
        if roll.get("n_workers", 0) > len(roll["workers"]):  # some versions list only the first few
            roll = self._ask("identity", n_workers=-1)
        workers = roll["workers"]
        for worker, facts in workers.items():
            if self._heard.get(worker, [None])[0] != facts["last_seen"]:
                self._heard[worker] = facts["last_seen"], now
        frozen = {worker for worker in workers if now - self._heard[worker][1] >= FROZEN}
        healthy = workers.keys() - frozen - self._unlike
        if healthy:
            for worker in sorted(frozen - self._frozen):
                watcher().warn(f"the worker {worker} does not answer; going on with the others")
            self._threads: int = sum(workers[worker]["nthreads"] for worker in healthy)
            before = self._backend.workers
            self._backend.workers = sorted(healthy) if len(healthy) < len(workers) else None
            # Dask itself moves a dead worker's chunks, unless they were meant for it alone.
            if (
                frozen - self._frozen
                or self._healthy & self._unlike
                or (frozen and not self._healthy)
                or {*(before or ())} - healthy
            ):
                self._backend.start_again()
        self._healthy, self._frozen = healthy, frozen

    def _watch(self) -> None:
        """Dask keeps a chunk waiting for as long as there is no worker, and joblib with it."""
        while not self._closed.wait(1):
            try:
                self._wait_for_workers()
                self._check_workers()
            except Exception as error:
                if not self._closed.is_set():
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
        except TajsimError:
            raise
        except Exception as error:
            if self._mismatch:
                raise TajsimError(
                    f"the cluster at {self._address} failed{self._mismatch}"
                ) from error
            if not isinstance(error, OSError | CancelledError):
                raise
            raise TajsimError(
                f"lost the cluster at {self._address}: its scheduler stopped, or does not answer"
            ) from error


def _mismatch(member: str, version: str) -> str:
    """The end of a message, if that version of Dask is not this machine's."""
    text = f": {member} has Dask {version}, but this machine has {dask_version}"
    return f"{text}; install the same version everywhere" if version != dask_version else ""
