"""A course: the practice and the exams that fit one network to one game.

Its result depends on nothing but what `Course` holds. So it has a seed of its own, and is cached.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from tajsim.analyses.adapting import exams
from tajsim.analyses.adapting.lessons import PRACTICE_COST, practise, unthinking
from tajsim.analyses.editions import changes
from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.engine.cache import cache_root
from tajsim.simcore.engine.state import RULES_VERSION
from tajsim.simcore.outputs import write_atomic
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.manifest import Manifest
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.workers import Workers
from tajsim.strategies.definition import Definition, Exam
from tajsim.strategies.loading import load

PRACTICE_GAMES = 32_000  # at `adapt=1`
RIVAL = "rival"  # in `Exam.among`: its starting point, or for an older file the built-in
_VERSION = 5  # rises whenever a course could give another result
_RATE = 5e-4  # under half of `train`'s, whose noise so short a course has no time to undo
_SEED = 0
# The test of need: this share of the practice, and then so many games without playouts.
_TEST_SIZE, _TEST_GAMES = 0.2, 6_000
# Editions that are compared must all keep their practice, so only a clear loss of this much
# win rate undoes it.
_HARM = 0.02


class Graduate(BaseModel):
    """What a course gave."""

    network: str | None  # None: the built-in's own
    exam: Exam
    needs_practice: bool = False  # a test's verdict


class Course(NamedTuple):
    base: str
    network: str | None  # the one that it starts from; None: the built-in's own
    game: Edition  # as `game_to_learn` gives it
    players: int
    size: float  # the strategy's `adapt`
    practises: bool = True  # or else it is only examined
    rival: "Course | None" = None  # whose graduate it is examined among, in place of its start
    is_test: bool = False  # its practice is thrown away, and shows only whether more would help

    @property
    def is_tested_first(self) -> bool:
        """Any but the usual amount of practice was asked for, and so is given."""
        return self.practises and self.size == 1

    @property
    def test(self) -> "Course":
        return self._replace(size=_TEST_SIZE, is_test=True)

    @property
    def key(self) -> str:
        """Only what differs from the standard game is in it, so a new key of editions keeps it."""
        game = json.dumps(self.game.difference())
        given = self._replace(game=game, rival=self.rival and self.rival.key)  # type: ignore[arg-type]
        return hashlib.sha256(ascii((_VERSION, RULES_VERSION, *given)).encode()).hexdigest()[:32]

    @property
    def practice_games(self) -> int:
        return max(round(self.size * PRACTICE_GAMES), 1) if self.practises else 0

    @property
    def exam_games(self) -> int:
        share = 1 if self.is_test else min(self.size, 1)
        return max(round(share * exams.YARDSTICK_GAMES), exams.FEWEST_GAMES)

    @property
    def work(self) -> float:
        built_in, among_rivals = Definition(base=self.base).built_in, 0.0
        if self.is_test:
            among_rivals = _TEST_GAMES * built_in.least_cost
        elif self.practises or self.rival:
            among_rivals = self.exam_games * built_in.cost
        examining = self.players * among_rivals
        examining += len(exams.YARDSTICKS) * self.exam_games * built_in.cost
        return self.practice_games * PRACTICE_COST + examining

    def master(self, network: str | None) -> Definition:
        return Definition(base=self.base, networks={str(self.players): network} if network else {})


def cached(course: Course) -> Graduate | None:
    with suppress(OSError, ValueError):
        checksum, _, text = _path(course).read_bytes().partition(b"\n")
        if checksum.decode() == hashlib.sha256(text).hexdigest():
            return Graduate.model_validate_json(text)
    return None


def take(courses: Sequence[Course], workers: Workers, rival: str | None = None) -> list[Graduate]:
    """Play courses that differ only in their networks and games, and cache what they give.

    `rival` is the network of their rival's graduate.
    """
    ledger = Ledger(Manifest(seed=_SEED, command="adapting", options={}))
    runner, first = Runner(ledger, workers, None, load).within("adapting"), courses[0]
    networks = [course.network for course in courses]
    if first.practises:
        starts = [(course.master(course.network), course.game) for course in courses]
        networks = [*practise(runner, starts, first.players, first.practice_games, _RATE)]
    graduates = []
    for number, (course, network) in enumerate(zip(courses, networks, strict=True), 1):
        graduates.append(_examined(runner.within(str(number)), course, network, rival))
        text = graduates[-1].model_dump_json().encode()
        with suppress(OSError):  # a full disk costs only the same course again
            _path(course).parent.mkdir(parents=True, exist_ok=True)
            write_atomic(_path(course), hashlib.sha256(text).hexdigest().encode() + b"\n" + text)
    return graduates


def _examined(runner: Runner, course: Course, network: str | None, rival: str | None) -> Graduate:
    game, players, among = course.game, course.players, {}
    practice_games, needs_practice = course.practice_games, False
    if course.is_test:
        needs_practice = _has_gained(runner, course, network)
        network, practice_games = course.network, 0
    elif course.practises or course.rival:
        start = first_deal("select", 200)
        deals = range(start, start + course.exam_games // players)
        pupil = course.master(network).strategy("pupil")
        other = course.master(rival if course.rival else course.network).strategy(RIVAL)
        (outcome,) = runner.play(exams.exam("exam", pupil, other, game, players, deals))
        among[RIVAL] = exams.result_of(outcome)
        if among[RIVAL].high < 1 / players - _HARM:
            network, practice_games = course.network, 0
    player = course.master(network).strategy("pupil")
    runner.play(*exams.yardstick_exams(player, game, players, course.exam_games))
    among |= exams.yardstick_results(runner.outcomes)
    exam = Exam(
        course=course.key,
        changes="; ".join(changes(load_edition(), game, players)),
        practice_games=practice_games,
        among=among,
        fit=exams.is_fit(among, players),
    )
    return Graduate(network=network, exam=exam, needs_practice=needs_practice)


def _has_gained(runner: Runner, course: Course, network: str | None) -> bool:
    """By points, which tell sooner than wins do. Any clear lead counts, as more would follow."""
    first = first_deal("select", 201)
    deals = range(first, first + _TEST_GAMES // course.players)
    pupil = unthinking(course.master(network), "pupil")
    start = unthinking(course.master(course.network), RIVAL)
    (outcome,) = runner.play(exams.exam("test", pupil, start, course.game, course.players, deals))
    return bool(exams.lead_of(outcome).low > 0)


def _path(course: Course) -> Path:
    return cache_root() / "networks" / f"{course.key}.json"
