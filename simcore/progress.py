"""How long jobs tell a person what they are doing, without knowing how it is shown."""

import logging

_log = logging.getLogger("tajsim")


class Watcher:
    """Notes and warnings go to the log; progress goes nowhere. The terminal overrides this."""

    def note(self, text: str) -> None:
        _log.info("%s", text)

    def warn(self, text: str) -> None:
        _log.warning("%s", text)

    def begin(self, title: str, work: float | None) -> None:
        """A job starts. `work` is its expected size, in the unit that `advance` reports.

        A job that starts within another interrupts it, until it ends.
        """

    def advance(self, work: float, games: int) -> None:
        """More of the job is done."""

    def describe(self, title: str) -> None:
        """The job has reached another stage."""

    def end(self) -> None:
        """The job is over, well or badly."""


_current = [Watcher()]


def watcher() -> Watcher:
    return _current[0]


def set_watcher(new: Watcher) -> None:
    _current[0] = new


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} seconds"
