"""What is said after Ctrl-C, by the job as it unwinds or by whoever ends the process first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tajsim.simcore.progress import watcher

_advice: list[Callable[[], str]] = []


@contextmanager
def advising(advice: Callable[[], str]) -> Iterator[None]:
    _advice[:] = [advice]
    try:
        yield
    except KeyboardInterrupt:
        advise()
        raise
    finally:
        _advice.clear()


def advise() -> None:
    watcher().end()
    try:
        advice = _advice.pop()
    except IndexError:
        return
    watcher().note(f"Interrupted. {advice()}")
