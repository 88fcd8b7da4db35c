"""A joblib backend for a Dask client.

joblib's own is private, waits for ever for a frozen worker, and may play on this machine instead.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from joblib import ParallelBackendBase


class DaskBackend(ParallelBackendBase):
    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self._client, self._loop = client, client.loop.asyncio_loop
        self.workers: list[str] | None = None  # the only ones to use, if not all
        # For each result that joblib waits for, the call and its present attempt.
        self._waiting: dict[Future[Any], tuple[Any, asyncio.Task[None]]] = {}

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(n_jobs, 2)

    def submit(self, func: Any, callback: Callable[[Any], None] | None = None) -> Future[Any]:
        result = Future[Any]()
        if callback:
            result.add_done_callback(callback)
        self._loop.call_soon_threadsafe(self._start, result, func)
        return result

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

    def start_again(self) -> None:
        """Take the waiting calls from wherever they are, and give them to `workers`."""
        self._soon(self._withdraw, True)

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._soon(self._withdraw, False)

    def fail(self, error: BaseException) -> None:
        for result in list(self._waiting)[:1]:
            with suppress(InvalidStateError):
                result.set_exception(error)

    def _soon(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the client has closed its loop
            self._loop.call_soon_threadsafe(function, *arguments)

    # The rest runs in the client's own thread.

    def _start(self, result: Future[Any], call: Any) -> None:
        self._waiting[result] = call, self._loop.create_task(self._attempt(result, call))

    def _withdraw(self, again: bool) -> None:
        waiting, self._waiting = self._waiting, {}
        for result, (call, attempt) in waiting.items():
            attempt.cancel()
            if again:
                self._start(result, call)

    async def _attempt(self, result: Future[Any], call: Any) -> None:
        task = None
        settle: Callable[[Any], None]
        try:
            task = self._client.submit(call, pure=False, workers=self.workers)
            # A `gather` that is cancelled while it waits makes Dask log a traceback.
            done = asyncio.Event()
            task.add_done_callback(lambda _: self._soon(done.set))
            await done.wait()
            settle, outcome = result.set_result, await self._client.gather(task, asynchronous=True)
        except asyncio.CancelledError as error:
            attempt = asyncio.current_task()
            if attempt and attempt.cancelling():
                raise
            settle, outcome = result.set_exception, ConnectionError(error)  # Dask cancelled it
        except Exception as error:
            settle, outcome = result.set_exception, error
        finally:
            if task is not None:
                task.release()
        self._waiting.pop(result, None)
        with suppress(InvalidStateError):
            settle(outcome)
