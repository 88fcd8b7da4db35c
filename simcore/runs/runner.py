"""The one loop that plays, stores and resumes every experiment.

A design is a function that calls `Runner.play` and decides what to play next from what it gets
back, and from nothing else. Resuming calls it again: stored chunks are then not played twice.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Self

from tajsim.simcore.engine.batch import play_visits
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.chunk import Chunk
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial
from tajsim.simcore.runs.workers import Workers
from tajsim.simcore.strategy import Loader, Strategy


class Runner:
    """`vet` may refuse a strategy before it is loaded. `adapt` gets a trial's players ready."""

    def __init__(
        self,
        ledger: Ledger,
        workers: Workers,
        store: Store | None,
        load: Loader,
        vet: Callable[[Strategy], None] = lambda strategy: None,
        adapt: Callable[[Sequence[Trial]], Sequence[Trial]] = lambda trials: trials,
    ) -> None:
        self._ledger, self._workers, self._store = ledger, workers, store
        self._load, self._vet, self._adapt = load, vet, adapt
        self._parts: tuple[str, ...] = ()
        self._reported: dict[str, int] = {}

    @property
    def seed(self) -> int:
        return self._ledger.manifest.seed

    def arms_begun(self, label: str) -> tuple[Arm, ...]:
        """The arms that the run already has under this label, if any."""
        ledger, label = self._ledger, "/".join((*self._parts, label))
        return ledger.manifest.arms_of(ledger.entry(label)) if label in ledger.numbers else ()

    @property
    def outcomes(self) -> Outcomes:
        """All that has been played, including what a resumed run had stored for later trials."""
        outcomes = self._ledger.outcomes
        for part in self._parts:
            outcomes = outcomes.within(part)
        return outcomes

    def within(self, part: str) -> Self:
        """A runner for one part of a larger design. Its labels cannot clash with the others'."""
        inner = copy.copy(self)
        inner._parts = (*self._parts, part)
        return inner

    def without_adapting(self) -> Self:
        """A runner whose players play as they are given."""
        inner = copy.copy(self)
        inner._adapt = lambda trials: trials
        return inner

    def play(self, *trials: Trial) -> list[Outcome]:
        """Play what is missing of these trials, side by side, and give all there is of each.

        On resuming, a trial that was later extended comes back at its stored, greater length. A
        design that plays one trial in steps must therefore go on from `Outcome.deals`.
        """
        ledger = self._ledger
        named = [replace(each, label="/".join((*self._parts, each.label))) for each in trials]
        for trial in named:
            self._prepare(trial)
        named = list(self._adapt(named))
        by_label = {trial.label: trial for trial in named}
        if len(by_label) < len(named):
            raise ValueError("trials that are played side by side need different labels")
        for trial in named:
            ledger.enter(trial)
            self._report(trial, 0)
        if any(any(ledger.gaps(label)) for label in by_label):
            if self._store:
                self._store.write_manifest(ledger.manifest)
            watcher().describe(named[0].label)
            with closing(self._workers.play(self._chunks(named))) as finished:
                for played in finished:
                    if self._store:
                        self._store.write_chunk(ledger.numbers[played.label], played)
                    ledger.add(played)
                    self._report(by_label[played.label], played.stop - played.start)
        return [ledger.outcome(trial.label) for trial in named]

    def _prepare(self, trial: Trial) -> None:
        """Compile here, so that a strategy that cannot be loaded fails before it is stored."""
        for arm in trial.arms:
            for strategy in arm.lineup:
                self._vet(strategy)
                self._load(strategy, arm.box)
        _ = play_visits.compiled

    def _chunks(self, trials: Sequence[Trial]) -> Iterator[Chunk]:
        stored = self._store is not None
        for trial in trials:
            entry = self._ledger.entry(trial.label)
            for gap in list(self._ledger.gaps(trial.label)):
                for start, stop in trial.chunks(*gap):
                    yield Chunk(
                        trial, entry.arms, start, stop, self.seed, self._load, stored, entry.mark
                    )

    def _report(self, trial: Trial, fresh: int) -> None:
        """Stored deals count as progress, but not towards the games a second."""
        before = self._reported.get(trial.label, 0)
        now = before + fresh if fresh else self._ledger.deals_played(trial.label)
        self._reported[trial.label] = now
        games = round(fresh * (trial.games_per_deal + trial.practice_per_deal))
        watcher().advance((now - before) * trial.cost, games)
