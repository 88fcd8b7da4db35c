"""Training as a step of any design: lessons, and then an exam against the starting point.

In a lesson two pupils start from one network and practise apart, on any two cores or machines.
Their networks come back as sums, whose mean starts the next lesson. So lessons are stored, resumed
and sent to a cluster as any games are.
"""

import threading
from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np

from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval, ratio_sums
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games, Stopped
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Outcome, Practice, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition

LESSON, EXAM = "lesson ", "exam"
PRACTICE_COST = 1700  # microseconds for one game, with what is learnt from it
_PUPILS, _LESSON_GAMES = 2, 10_000  # the most for each pupil
_FIRST_RATE = 1.2e-3
# Parts of the budget: for the games that show each lesson's start, and for the exam.
_SHOWN_SHARE, _EXAM_SHARE, _MOST_EXAM_GAMES, _FEWEST_EXAM_DEALS = 0.08, 0.05, 5000, 20
_NETWORK, _FIXED_POINT = "network ", 2**20


def result_sums(played: Sequence[Games]) -> dict[str, Array]:
    """The tested seat's wins, and its score less its rivals' mean, for each observation."""
    (games,) = played
    rivals, score = games.arm.players - 1, games["score"]
    wins = games.by_observation(games["win"][games.tested])
    leads = games.by_observation(score[games.tested] * (rivals + 1) - score.sum(axis=1))
    return {
        "wins": ratio_sums(wins.sum(axis=1), wins.shape[1]),
        "leads": ratio_sums(leads.sum(axis=1), leads.shape[1] * rivals),
    }


def win_rate_of(outcome: Outcome) -> Estimate:
    return rate_interval(outcome.sums["wins"], scale=WHOLE_WIN)


def lead_of(outcome: Outcome) -> Estimate:
    return mean_interval(outcome.sums["leads"])


def has_passed(exam: Outcome) -> bool:
    """Points tell sooner than wins do, so they must be clearly up, and wins not down."""
    return bool(lead_of(exam).low > 0 and win_rate_of(exam).estimate >= 1 / exam.arms[0].players)


def exam_deals(games: int, players: int) -> int:
    return max(int(min(games * _EXAM_SHARE, _MOST_EXAM_GAMES)) // players, _FEWEST_EXAM_DEALS)


def training_work(strategy: Strategy, players: int, games: int) -> float:
    """The `Trial.work` that `train_strategy` plays, roughly."""
    exam = exam_deals(games, players) * players
    return max(games - exam, 0) * PRACTICE_COST + exam * players * strategy.cost


def _practise(
    arm: Arm,
    seed: int,
    pupil: int,
    stop: threading.Event | None,
    *,
    lesson: int,
    lessons: int,
    steps: int,
) -> dict[str, Array]:
    from tajsim.strategies.master.learning.pupil import BATCH, Pupil
    from tajsim.strategies.master.storing import network_of

    network = network_of(Definition.of(arm.lineup[0]), arm.players)
    deal = first_deal("tune", 1) + (lesson * _PUPILS + pupil) * steps * BATCH
    learner = Pupil(network, [arm.box], seed, deal)
    rates = (_FIRST_RATE * (1 - done / lessons) for done in (lesson, lesson + 1))
    for _ in learner.practise(steps, *rates):
        if stop is not None and stop.is_set():
            raise Stopped
    sums = {_NETWORK + name: np.rint(_FIXED_POINT * each) for name, each in learner.exact.items()}
    return sums | {"practice_games": np.array(steps * BATCH)}


def _taught(strategy: Strategy, arm: Arm, sums: Sums) -> Strategy:
    from tajsim.strategies.master.learning.pupil import graduated
    from tajsim.strategies.master.storing import to_text

    exact = {
        name.removeprefix(_NETWORK): (values / _PUPILS / _FIXED_POINT).astype(np.float32)
        for name, values in sums.items()
        if name.startswith(_NETWORK)
    }
    text = to_text(graduated(exact, arm.box), arm.players)
    definition = Definition.of(strategy).with_network(text, arm.players)
    return definition.strategy(strategy.name, plain_python=strategy.plain_python)


def _unthinking(strategy: Strategy, name: str) -> Strategy:
    """Its networks alone, which play many times faster."""
    own = Definition.of(strategy)
    return Definition(base=own.base, networks=own.networks, weights={"effort": 0}).strategy(name)


def train_strategy(
    runner: Runner, strategy: Strategy, *, edition: Edition, players: int, games: int
) -> Strategy:
    """The master with a network for this edition, or as it was if that gained nothing."""
    from tajsim.strategies.master.learning.pupil import BATCH, compile_practice

    compile_practice()
    against = partial(Arm.against, players=players, edition=edition)
    examined = exam_deals(games, players)
    each = max(games - examined * players, 1) / _PUPILS
    lessons = ceil(each / _LESSON_GAMES)
    steps = ceil(each / lessons * (1 - _SHOWN_SHARE) / BATCH)
    deals = _PUPILS * ceil(each / lessons * _SHOWN_SHARE / players)

    pupil, start = strategy, _unthinking(strategy, "starting point")
    for lesson in range(lessons):
        label, first = f"{LESSON}{lesson + 1}", first_deal("tune") + lesson * deals
        arm = against(_unthinking(pupil, "pupil"), [start], name=label, first_deal=first)
        learn = partial(_practise, lesson=lesson, lessons=lessons, steps=steps)
        practice = Practice(learn, _PUPILS, steps * BATCH, PRACTICE_COST)
        (outcome,) = runner.play(Trial(label, (arm,), deals, result_sums, practice=practice))
        pupil = _taught(strategy, arm, outcome.sums)

    candidate = pupil.model_copy(update={"name": f"{strategy.name} (trained)"})
    arm = against(candidate, [strategy], name=EXAM, first_deal=first_deal("select"))
    (exam,) = runner.play(Trial(EXAM, (arm,), examined, result_sums))
    return pupil if has_passed(exam) else strategy
