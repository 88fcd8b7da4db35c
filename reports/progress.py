"""Notes, warnings and the progress bar, on standard error."""

import os
import sys
import time
from importlib.util import find_spec
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn
from rich.table import Column

from tajsim.reports.printable import printable
from tajsim.simcore.progress import Watcher, set_watcher, watcher

_REDRAW_EVERY = 0.1
_LINE_EVERY = 30  # seconds, where there is no terminal to redraw
_JOB = ("_title", "_total", "_done", "_fresh", "_games", "_started")


class TerminalWatcher(Watcher):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._bar: tuple[Progress, TaskID] | None = None
        in_notebook = self._console.is_jupyter and find_spec("ipywidgets") is not None
        self._can_redraw = in_notebook or (
            self._console.is_interactive and not self._console.is_jupyter
        )
        self._jobs: list[tuple[dict[str, Any], float]] = []  # each that waits, and since when
        self._start("", None)

    def note(self, text: str) -> None:
        text = printable(text)
        if self._bar:
            self._console.print(text, soft_wrap=True)
            return
        try:
            print(text, file=sys.stderr, flush=True)
        except OSError:
            # That nobody reads the notes is no reason to stop playing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    def warn(self, text: str) -> None:
        self.note(f"Warning: {text}")

    def begin(self, title: str, work: float | None) -> None:
        self._stop_bar()
        state = {name: getattr(self, name) for name in _JOB}
        self._jobs.append((state, time.monotonic()))
        self._start(title, work)

    def _start(self, title: str, work: float | None) -> None:
        self._title, self._total = title, work
        self._done = self._fresh = 0.0
        self._games, self._last_drawn = 0, 0.0
        self._started = self._last_line = time.monotonic()

    def describe(self, title: str) -> None:
        self._title = title
        if not self._games:
            # Compiling is over only now, and must not count against the speed.
            self._started = self._last_line = time.monotonic()
        self.advance(0, 0)

    def advance(self, work: float, games: int) -> None:
        self._done += work
        self._fresh += work if games else 0
        self._games += games
        now = time.monotonic()
        if self._can_redraw:
            bar, task = self._bar or self._start_bar()
            total = self._total and max(self._total, self._done)
            bar.update(
                task,
                description=printable(self._title),
                total=total,
                completed=self._done,
                pace=self._pace(),
            )
            if now - self._last_drawn > _REDRAW_EVERY:
                self._last_drawn = now
                bar.refresh()
        elif now - self._last_line > _LINE_EVERY:
            self._last_line = now
            share = f" {min(self._done / self._total, 1):.0%}" if self._total else ""
            self.note(f"{self._title}:{share} {self._pace()}")

    def end(self) -> None:
        self._stop_bar()
        if self._jobs:
            state, since = self._jobs.pop()
            vars(self).update(state)
            self._started += time.monotonic() - since

    def _stop_bar(self) -> None:
        bar, self._bar = self._bar, None
        if bar:
            bar[0].stop()

    def _start_bar(self) -> tuple[Progress, TaskID]:
        title = Column(max_width=24, no_wrap=True)
        bar = Progress(
            TextColumn("{task.description}", markup=False, table_column=title),
            BarColumn(bar_width=16),
            TaskProgressColumn(),
            TextColumn("{task.fields[pace]}", markup=False),
            console=self._console,
            transient=True,
            auto_refresh=False,  # a thread would draw over a debugger's prompt
            redirect_stdout=False,
        )
        self._bar = bar, bar.add_task(printable(self._title), total=self._total, pace="")
        bar.start()
        return self._bar

    def _pace(self) -> str:
        if not self._games:
            return ""
        seconds = max(time.monotonic() - self._started, 1e-3)
        speed = self._games / seconds
        pace = f"{speed:,.{int(speed < 10)}f} games/s"
        if not self._total:
            return pace
        left = round(max(self._total - self._done, 0) * seconds / self._fresh)
        return f"{pace}, {left // 3600}:{left // 60 % 60:02d}:{left % 60:02d} left"


def watch_by_default() -> None:
    """Show progress on standard error, unless something else already watches."""
    if type(watcher()) is Watcher:
        set_watcher(TerminalWatcher())
