"""A chunk: the piece of work that one worker does, wherever that worker is."""

import base64
import threading
from dataclasses import dataclass

from tajsim.simcore.runs.applied import applied_sums
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.runs.sums import Sums, as_sums, to_bytes
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.strategy import Loader

SUMS_KEY, SEED_KEY, MARK_KEY = "tajsim.sums", "tajsim.seed", "tajsim.mark"


@dataclass(frozen=True)
class Played:
    label: str
    start: int
    stop: int
    sums: Sums
    files: dict[str, bytes]  # Parquet, by table


@dataclass(frozen=True)
class Chunk:
    trial: Trial
    numbers: tuple[int, ...]
    start: int
    stop: int
    seed: int
    load: Loader
    stored: bool
    mark: str = ""

    def play(self, stop: threading.Event | None = None) -> Played:
        trial = self.trial
        stores_visits = self.stored and trial.stores_visits
        visits = trial.needs_visits or stores_visits
        played = [
            play_games(Games(arm, self.start, self.stop, visits=visits), self.seed, self.load, stop)
            for arm in trial.arms
        ]
        found = {**trial.reduce(played), **applied_sums(played)}
        if trial.practice:
            pupil = self.start * trial.practice.pupils // trial.deals
            found |= trial.practice.learn(trial.arms[0], self.seed, pupil, stop)
        if side := trial.sideline:
            games = range(self.start * side.games, self.stop * side.games)
            found |= side.play(trial.arms[0], self.seed, games, stop)
        sums = as_sums(found)
        files = {}
        if self.stored:
            from tajsim.simcore.runs.rows import encode_table

            notes = {MARK_KEY: self.mark.encode()}
            for table in ["visits"] * stores_visits + ["deals"]:
                files[table] = encode_table(table, self.numbers, played, notes)
            # The sums travel inside the games, so that the two cannot disagree after a kill.
            notes |= {SUMS_KEY: base64.b64encode(to_bytes(sums)), SEED_KEY: b"%d" % self.seed}
            files["games"] = encode_table("games", self.numbers, played, notes)
        return Played(trial.label, self.start, self.stop, sums, files)
