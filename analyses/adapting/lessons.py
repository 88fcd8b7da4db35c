"""Lessons, in which a master's network learns a game by playing itself.

In a lesson two pupils start from one network and practise apart, on any two cores or machines.
Their networks come back as sums, whose mean starts the next lesson. So lessons are stored, resumed
and sent to a cluster as any games are.
"""

import threading
from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np

from tajsim.analyses.adapting.exams import result_sums
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Stopped
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Practice, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition

LESSON = "lesson "
PRACTICE_COST = 1900  # microseconds for one game, with what is learnt from it
PUPILS = 2
_LESSON_GAMES = 10_000  # the most for each pupil
_NETWORK, _FIXED_POINT = "network ", 2**20


def practise(
    runner: Runner,
    courses: Sequence[tuple[Definition, Edition]],
    players: int,
    games: int,
    rate: float,
    shown: float = 0.0,
) -> list[str]:
    """The network that each master has after this many games of its edition, side by side.

    The learning rate falls from `rate` to 0.
    The share `shown` of the games goes to showing how each lesson's start fares against the first.
    """
    from tajsim.strategies.master.learning.pupil import BATCH, compile_practice

    compile_practice()
    each = max(games, 1) / PUPILS
    lessons = ceil(each / _LESSON_GAMES)
    steps = ceil(each / lessons * (1 - shown) / BATCH)
    deals = PUPILS * max(ceil(each / lessons * shown / players), 1)

    pupils = [start for start, _ in courses]
    for lesson in range(lessons):
        rates = tuple(rate * (1 - done / lessons) for done in (lesson, lesson + 1))
        learn = partial(_practise, lesson=lesson, rates=rates, steps=steps)
        practice, trials = Practice(learn, PUPILS, steps * BATCH, PRACTICE_COST), []
        for number, (start, edition) in enumerate(courses):
            label = f"{LESSON}{lesson + 1}" + (f", edition {number + 1}" if number else "")
            pupil, rival = (
                unthinking(pupils[number], "pupil"),
                unthinking(start, "starting point"),
            )
            first = first_deal("tune") + lesson * deals
            arm = Arm.against(
                pupil, [rival], players, name=label, edition=edition, first_deal=first
            )
            trials.append(Trial(label, (arm,), deals, result_sums, practice=practice))
        pupils = [
            pupil.with_network(_network(outcome.arms[0], outcome.sums), players)
            for pupil, outcome in zip(pupils, runner.play(*trials), strict=True)
        ]
    return [pupil.networks[str(players)] for pupil in pupils]


def _practise(
    arm: Arm,
    seed: int,
    pupil: int,
    stop: threading.Event | None,
    *,
    lesson: int,
    rates: tuple[float, ...],
    steps: int,
) -> dict[str, Array]:
    from tajsim.strategies.master.desks import Setting
    from tajsim.strategies.master.learning.pupil import BATCH, Pupil
    from tajsim.strategies.master.storing import network_of

    own = Definition.of(arm.lineup[0])
    network = network_of(own.base, own.networks, arm.players)
    deal = first_deal("tune", 1) + (lesson * PUPILS + pupil) * steps * BATCH
    learner = Pupil(network, [Setting.of(arm.box, network)], seed, deal)
    for _ in learner.practise(steps, *rates):
        if stop is not None and stop.is_set():
            raise Stopped
    sums = {_NETWORK + name: np.rint(_FIXED_POINT * each) for name, each in learner.exact.items()}
    return sums | {"practice_games": np.array(steps * BATCH)}


def _network(arm: Arm, sums: Sums) -> str:
    """The mean of the pupils' networks."""
    from tajsim.strategies.master.learning.pupil import graduated
    from tajsim.strategies.master.storing import to_text

    exact = {
        name.removeprefix(_NETWORK): (values / PUPILS / _FIXED_POINT).astype(np.float32)
        for name, values in sums.items()
        if name.startswith(_NETWORK)
    }
    return to_text(graduated(exact, arm.box), arm.players)


def unthinking(master: Definition, name: str) -> Strategy:
    """Its networks alone, which play many times faster."""
    weights = {"effort": 0.0}
    return Definition(base=master.base, networks=master.networks, weights=weights).strategy(name)
