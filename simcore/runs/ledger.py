"""The account of a run: its trials, which deals of each are played, and their sums."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.chunk import Played
from tajsim.simcore.runs.manifest import Manifest, TrialEntry
from tajsim.simcore.runs.store import Contents, Span
from tajsim.simcore.runs.sums import Sums, merge
from tajsim.simcore.runs.trial import Outcome, Outcomes, Trial


def _as_stored(arms: Sequence[Arm]) -> list[dict[str, Any]]:
    return [arm.model_dump(mode="json") for arm in arms]


class Ledger:
    """Trials count from 1, as they do in the names of stored chunks."""

    def __init__(self, manifest: Manifest, contents: Contents | None = None) -> None:
        self.manifest = manifest
        self.numbers = {trial.label: number for number, trial in enumerate(manifest.trials, 1)}
        self._sums: dict[int, Sums] = dict(contents.sums) if contents else {}
        self._spans: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for span in contents.files if contents else ():
            self._spans[span.trial].append((span.start, span.stop))

    def entry(self, label: str) -> TrialEntry:
        return self.manifest.trials[self.numbers[label] - 1]

    def enter(self, trial: Trial) -> None:
        """Begin a trial, or extend the one that has its label."""
        manifest = self.manifest
        if trial.label not in self.numbers:
            first = len(manifest.arms) + 1
            manifest.arms.extend(trial.arms)
            arms = tuple(range(first, len(manifest.arms) + 1))
            visits, mark = trial.stores_visits, self._mark(trial, first)
            manifest.trials.append(
                TrialEntry(label=trial.label, arms=arms, deals=0, visits=visits, mark=mark)
            )
            self.numbers[trial.label] = len(manifest.trials)
        entry = self.entry(trial.label)
        # Tuples in a strategy's definition come back from the file as lists.
        stored = manifest.arms_of(entry)
        if stored != trial.arms and _as_stored(stored) != _as_stored(trial.arms):
            raise InputError(
                f"cannot go on with this run: its arms for {trial.label!r} are not the ones that "
                "would be played now"
            )
        entry.deals = max(entry.deals, trial.deals)

    def _mark(self, trial: Trial, first_arm: int) -> str:
        """It is stored and never worked out again, as a later release may spell arms otherwise."""
        facts = (self.manifest.command, self.manifest.seed, trial.label, first_arm)
        digest = hashlib.sha256(ascii(facts).encode())
        for arm in trial.arms:
            digest.update(arm.model_dump_json().encode())
        return digest.hexdigest()[:16]

    def add(self, played: Played) -> None:
        number = self.numbers[played.label]
        self._spans[number].append((played.start, played.stop))
        self._sums[number] = merge(self._sums.get(number, {}), played.sums)

    def gaps(self, label: str) -> Iterator[tuple[int, int]]:
        """The ranges of deals that are still to be played."""
        deals, reached = self.entry(label).deals, 0
        for start, stop in [*sorted(self._spans[self.numbers[label]]), (deals, deals)]:
            if reached < start:
                yield reached, start
            reached = stop

    def deals_played(self, label: str) -> int:
        return sum(stop - start for start, stop in self._spans[self.numbers[label]])

    def outcome(self, label: str) -> Outcome:
        entry = self.entry(label)
        sums = self._sums.get(self.numbers[label], {})
        return Outcome(self.manifest.arms_of(entry), entry.arms, self.deals_played(label), sums)

    @property
    def spans(self) -> set[Span]:
        return {Span(trial, *span) for trial, spans in self._spans.items() for span in spans}

    @property
    def work_done(self) -> float:
        outcomes = self.outcomes.values()
        return sum(each.deals * arm.cost for each in outcomes for arm in each.arms)

    @property
    def outcomes(self) -> Outcomes:
        begun = (label for label in self.numbers if self.deals_played(label))
        return Outcomes({label: self.outcome(label) for label in begun})

    @property
    def complete(self) -> bool:
        return self.manifest.finished and not any(any(self.gaps(label)) for label in self.numbers)
