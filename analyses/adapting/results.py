"""What the masters of a run had learnt, and whether they were fit to play."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from tajsim.analyses.adapting.exams import YARDSTICKS
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition, Exam, Result

_MOST_SHOWN = 80  # characters of a list of changes


def exams_in(arms: Iterable[Arm]) -> list[tuple[Strategy, Exam, int]]:
    """Each network that was examined: who first played with it, its exam, and the players."""
    found: dict[str, tuple[Strategy, Exam, int]] = {}
    for arm in arms:
        for each in arm.lineup:
            if "exam" in each.definition and (exam := Definition.of(each).exam):
                found.setdefault(exam.course, (each, exam, arm.players))
    return list(found.values())


def unfit_in(arms: Iterable[Arm]) -> str | None:
    """In words, the first master that was not fit for the edition that it played, if any."""
    failed = [said for each, _, players in exams_in(arms) for said in unfit_among([each], players)]
    if len(failed) > 1:
        return f"{failed[0]} {len(failed) - 1} more failed the same test."
    return failed[0] if failed else None


def unfit_among(strategies: Iterable[Strategy], players: int) -> list[str]:
    exams = {each.name: Definition.of(each).exam for each in strategies}
    failed = {name: exam for name, exam in exams.items() if exam and not exam.fit}
    return [unfitness(name, exam.changes, exam.among, players) for name, exam in failed.items()]


def unfitness(name: str, changes: str, among: Mapping[str, Result], players: int) -> str:
    rival = min(YARDSTICKS, key=lambda each: among[each].low)
    found, game = among[rival], changes or "the standard game"
    game = game if len(game) <= _MOST_SHOWN else f"{game[:_MOST_SHOWN]}…"
    return (
        f"{name} is not fit for {game}: among {rival} players it wins {found.win_rate:.1%} "
        f"({100 * found.low:.1f} to {100 * found.high:.1f}), where {100 / players:.3g}% is even."
    )


def adapting_table(arms: Iterable[Arm]) -> dict[str, pd.DataFrame]:
    """A row for each examined network and each kind of rival; no table if there are none."""
    rows: list[dict[str, Any]] = [
        {"strategy": each.name, "players": players, "changes": exam.changes}
        | {"practice_games": exam.practice_games, "fit": exam.fit, "among": rival}
        | result.model_dump()
        for each, exam, players in exams_in(arms)
        for rival, result in exam.among.items()
    ]
    return {"adapting": pd.DataFrame(rows)} if rows else {}
