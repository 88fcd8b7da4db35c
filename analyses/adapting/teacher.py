"""Which masters must learn what before they play, and the masters that come of it."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tajsim.analyses.adapting.courses import RIVAL, Course, Graduate, cached, take
from tajsim.analyses.adapting.lessons import PUPILS
from tajsim.analyses.adapting.results import unfit_among
from tajsim.analyses.editions import game_to_learn
from tajsim.simcore.edition import Edition, edition_toml, load_edition
from tajsim.simcore.files import parse_toml
from tajsim.simcore.progress import duration, watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.runs.workers import Threads, Workers
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition


class Seat(NamedTuple):
    strategy: Strategy
    game: Edition  # as `game_to_learn` gives it
    players: int
    comparison: int | None = None  # shared by seats whose different games are compared


class Teacher:
    """`played` are a resumed run's arms, whose masters keep the networks that they had."""

    def __init__(self, workers: Workers, played: Iterable[Arm] = ()) -> None:
        self._workers = workers
        self._graduates: dict[str, Graduate] = {}
        self._warned: set[str] = set()
        for arm in played:
            for master in map(Definition.of, arm.lineup):
                if master.exam:
                    network = master.networks.get(str(arm.players))
                    self._graduates[master.exam.course] = Graduate(
                        network=network, exam=master.exam
                    )

    def __call__(self, trials: Sequence[Trial]) -> list[Trial]:
        """The trials, with every master fit for the edition of its arm.

        The arms of a trial are compared. So if a master must practise for one of their games, it
        practises alike for all, even one that it knows: practice alone shifts its style.
        """
        seats: list[Seat] = []
        for number, trial in enumerate(trials):
            if not any(Definition.of(s).built_in.learns for a in trial.arms for s in a.lineup):
                seats += [Seat(s, a.edition, a.players) for a in trial.arms for s in a.lineup]
                continue
            learnt = zip(trial.learnt or [a.edition for a in trial.arms], trial.arms, strict=True)
            games = [game_to_learn(edition, arm.players) for edition, arm in learnt]
            comparison = number if len(set(games)) > 1 else None
            for game, arm in zip(games, trial.arms, strict=True):
                seats += [Seat(each, game, arm.players, comparison) for each in arm.lineup]
        ready = iter(self.adapted(seats))

        def reseated(arm: Arm) -> Arm:
            return arm.model_copy(update={"lineup": tuple(next(ready) for _ in arm.lineup)})

        return [replace(trial, arms=tuple(map(reseated, trial.arms))) for trial in trials]

    def adapted(self, seats: Sequence[Seat]) -> list[Strategy]:
        """Each seat's strategy, as it is to play. It adapts no further."""
        courses = [self._course(seat) for seat in seats]
        self._take([each.test for each in courses if each and each.is_tested_first])
        courses = [each and self._as_needed(each) for each in courses]
        practising = {
            (seat.comparison, course.base, course.network)
            for seat, course in zip(seats, courses, strict=True)
            if course and course.practises and not course.is_test and seat.comparison is not None
        }
        for number, seat in enumerate(seats):
            full = _full_course(seat)
            if full and (seat.comparison, full.base, full.network) in practising:
                courses[number] = full
        self._take(list(filter(None, courses)))
        return [self._graduated(seat[0], each) for seat, each in zip(seats, courses, strict=True)]

    def _as_needed(self, course: Course) -> Course:
        if course.is_tested_first and not self._graduates[course.test.key].needs_practice:
            return course.test
        return course

    def _course(self, seat: Seat) -> Course | None:
        """What it would take, were its game compared with no other."""
        strategy, game, players, _ = seat
        master, course = Definition.of(strategy), _full_course(seat)
        if course is None:
            if is_untrained(master, [game], players) and strategy.name not in self._warned:
                self._warned.add(strategy.name)
                watcher().warn(f"{strategy.name} has not learnt these rules, and plays as it is.")
            return None
        known = known_game(master, players)
        if known not in (None, game):
            return course
        if known == game:
            return course._replace(practises=False) if course.network else None
        # An older file does not say what it learnt. It will do if it is a match for the built-in.
        is_new = game != known_game(Definition(base=master.base), players)
        built_in = course._replace(network=None, practises=is_new)
        examined = course._replace(practises=False, rival=built_in)
        self._take([built_in])
        self._take([examined])
        exam = self._graduates[examined.key].exam
        return examined if exam.fit and exam.among[RIVAL].high >= 1 / players else course

    def _take(self, courses: Sequence[Course]) -> None:
        lacking = []
        for course in dict.fromkeys(courses):
            if graduate := self._graduates.get(course.key) or cached(course):
                self._graduates[course.key] = graduate
            else:
                lacking.append(course)
        if not lacking:
            return
        work, jobs = sum(course.work for course in lacking), self._workers.jobs
        if learnt := sum(course.practises for course in lacking):
            seconds = duration(work / min(jobs, PUPILS * learnt) / 1e6)
            editions = "the edition" if learnt == 1 else f"{learnt} editions"
            watcher().note(
                f"The masters see whether they need to practise {editions}, in about {seconds}."
                if lacking[0].is_test
                else f"The masters practise {editions}, for about {seconds} more. "
                "Later commands reuse what they learn."
            )
        watcher().begin("adapting", work)
        try:
            # As many side by side as keep the cores busy, so that an interruption loses little.
            size = max(jobs // PUPILS, 1)
            for _, group in groupby(lacking, lambda c: (c.players, c.practice_games, c.rival)):
                alike = list(group)
                for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                    rival = batch[0].rival and self._graduates[batch[0].rival.key].network
                    graduates = take(batch, self._workers, rival)
                    self._graduates |= zip((each.key for each in batch), graduates, strict=True)
        finally:
            watcher().end()

    def _graduated(self, strategy: Strategy, course: Course | None) -> Strategy:
        master = Definition.of(strategy)
        if not master.adapt:
            return strategy
        master = master.model_copy(update={"adapt": 0.0})
        if course:
            graduate = self._graduates[course.key]
            if graduate.network:
                learnt = edition_toml(course.game, whole=False)
                master = master.with_network(graduate.network, course.players, learnt)
            master = master.model_copy(update={"exam": graduate.exam})
        definition = master.strategy(strategy.name).definition
        return strategy.model_copy(update={"definition": definition})


def adapted(
    strategies: Sequence[Strategy], edition: Edition, players: int, jobs: int | None = None
) -> list[Strategy]:
    """For games outside a run: the strategies as they are to play or judge this edition."""
    if not any(Definition.of(each).built_in.learns for each in strategies):
        return list(strategies)
    game = game_to_learn(edition, players)
    with closing(Threads(jobs)) as workers:
        ready = Teacher(workers).adapted([Seat(each, game, players) for each in strategies])
    for sentence in unfit_among(ready, players):
        watcher().warn(sentence)
    return ready


def is_untrained(master: Definition, games: Iterable[Edition], players: int) -> bool:
    """Whether it is a master that will play any of these games without knowing its rules."""
    if master.adapt or not master.built_in.learns:
        return False
    if master.built_in.reads_rules and str(players) not in master.networks:
        return False
    return any(known_game(master, players) not in (None, game) for game in games)


def _full_course(seat: Seat) -> Course | None:
    master = Definition.of(seat.strategy)
    if not (master.built_in.learns and master.adapt):
        return None
    network = master.networks.get(str(seat.players))
    return Course(master.base, network, seat.game, seat.players, master.adapt)


def known_game(master: Definition, players: int) -> Edition | None:
    """The game that its network for this many players has learnt. None if it does not say."""
    if str(players) not in master.networks:
        return _game_of("", players)
    text = master.editions.get(str(players))
    return None if text is None else _game_of(text, players)


@lru_cache(maxsize=64)
def _game_of(text: str, players: int) -> Edition:
    return game_to_learn(load_edition(parse_toml(text, "a network's edition") or None), players)
