"""Which masters must learn what before they play, and the masters that come of it."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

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

# A strategy, the game that it is to play, the number of players, and whether that game is
# compared with another.
Seat = tuple[Strategy, Edition, int, bool]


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

        The arms of a trial are compared. So if they are of different games, the masters of all
        of them practise alike, even at a game that they know: practice alone shifts their style.
        """
        seats: list[Seat] = []
        for trial in trials:
            if not any(Definition.of(s).built_in.learns for a in trial.arms for s in a.lineup):
                seats += [(s, a.edition, a.players, False) for a in trial.arms for s in a.lineup]
                continue
            learnt = zip(trial.learnt or [a.edition for a in trial.arms], trial.arms, strict=True)
            games = [game_to_learn(edition, arm.players) for edition, arm in learnt]
            for game, arm in zip(games, trial.arms, strict=True):
                seats += [(each, game, arm.players, len(set(games)) > 1) for each in arm.lineup]
        ready = iter(self.adapted(seats))

        def reseated(arm: Arm) -> Arm:
            return arm.model_copy(update={"lineup": tuple(next(ready) for _ in arm.lineup)})

        return [replace(trial, arms=tuple(map(reseated, trial.arms))) for trial in trials]

    def adapted(self, seats: Sequence[Seat]) -> list[Strategy]:
        """Each seat's strategy, as it is to play. It adapts no further."""
        courses = [self._course(*seat) for seat in seats]
        self._take(list(filter(None, courses)))
        return [self._graduated(seat[0], each) for seat, each in zip(seats, courses, strict=True)]

    def _course(
        self, strategy: Strategy, game: Edition, players: int, is_compared: bool
    ) -> Course | None:
        master = Definition.of(strategy)
        if not master.built_in.learns:
            return None
        known = known_game(master, players)
        if not master.adapt:
            if known not in (None, game) and strategy.name not in self._warned:
                self._warned.add(strategy.name)
                watcher().warn(f"{strategy.name} has not learnt these rules, and plays as it is.")
            return None
        course = Course(master.base, master.networks.get(str(players)), game, players, master.adapt)
        if is_compared or known not in (None, game):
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
            seconds = work / min(jobs, PUPILS * learnt) / 1e6
            editions = "the edition" if learnt == 1 else f"{learnt} editions"
            watcher().note(
                f"First the masters practise {editions}, for about {duration(seconds)} more. "
                "Later commands reuse what they learn."
            )
        watcher().begin("adapting", work)
        try:
            # As many side by side as keep the cores busy, so that an interruption loses little.
            size = max(jobs // PUPILS, 1)
            for _, group in groupby(lacking, lambda c: (c.players, c.size, c.practises, c.rival)):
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
        ready = Teacher(workers).adapted([(each, game, players, False) for each in strategies])
    for sentence in unfit_among(ready, players):
        watcher().warn(sentence)
    return ready


def known_game(master: Definition, players: int) -> Edition | None:
    """The game that its network for this many players has learnt. None if it does not say."""
    if str(players) not in master.networks:
        return _game_of("", players)
    text = master.editions.get(str(players))
    return None if text is None else _game_of(text, players)


@lru_cache(maxsize=64)
def _game_of(text: str, players: int) -> Edition:
    return game_to_learn(load_edition(parse_toml(text, "a network's edition") or None), players)
