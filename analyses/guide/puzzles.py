"""Positions to solve, from masters' games: in each the obvious move is clearly not the best."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from tajsim.analyses.guide.setting import Setting, stage
from tajsim.analyses.lab.seating import built_in
from tajsim.analyses.review.rating import Judge, RatedMove, stream
from tajsim.analyses.stepping.deciding import Minds
from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, BUILD, DRAFT, TURN
from tajsim.simcore.moves import Move
from tajsim.simcore.position import Position
from tajsim.simcore.runs.arm import first_deal

PUZZLES = 5
_GAMES = 100
_SCREENING, _ANSWERING = 0.3, 8  # times the judge's usual effort
_TIDY_HAND = 15  # cards; more are hard to take in


class Puzzle(NamedTuple):
    position: Position
    obvious: Move  # what `greedy` would do
    moves: list[RatedMove]  # the best first

    @property
    def lesson(self) -> tuple[str, str]:
        """The obvious move's action, and the better one's."""
        return self.obvious.action, self.moves[0].move.action

    @property
    def visit(self) -> int:
        return int(self.position.table.visit)

    @property
    def tempting(self) -> RatedMove:
        return next(each for each in self.moves if each.move == self.obvious)

    @property
    def clarity(self) -> float:
        """In points: the obvious move should lose much, and no other should be nearly as good."""
        return min(self.tempting.points.low, 2 * self.moves[1].points.low)


def _stands_alone(position: Position) -> bool:
    """Of two palaces or two drafts, either might come first."""
    table = position.table
    return bool(
        (table.phase == TURN and int(table.staying).bit_count() > 1)
        or (table.phase == BUILD and int(table.to_build).bit_count() == 1)
        or (table.phase == DRAFT and table.to_draft == 1)
    )


def _disagreements(setting: Setting, deal: int) -> Iterator[tuple[Position, Move, Move]]:
    """Where `greedy` would not make the master's move, before the last sixth of a game."""
    box, (greedy,) = open_box(setting.edition, setting.players, Setup()), built_in("greedy")
    position, minds = Position(box, setting.seed, [deal] * len(STREAMS)), Minds()
    visits = int(box.rules.visits)
    for visit in range(visits - visits // 6):
        steps.go_on(*position.records)
        while position.table.phase != BETWEEN_VISITS:
            move = minds.ask(setting.master, position)
            if visit >= visits // 6 and _stands_alone(position):
                obvious = minds.ask(greedy, position)
                if obvious != move:
                    yield position.copy(), obvious, move
            position.apply(move)
            minds.move_on()


def _candidates(setting: Setting, deal: int) -> list[Puzzle]:
    """A game's one position for each lesson that it has. A tidy one, if it can be."""
    found = list(_disagreements(setting, deal))
    chosen: dict[tuple[str, str], Puzzle] = {}
    order = np.random.default_rng(stream(setting.seed, deal)).permutation(len(found))
    for position, obvious, move in sorted((found[n] for n in order), key=_clutter):
        chosen.setdefault((obvious.action, move.action), Puzzle(position, obvious, []))
    return list(chosen.values())


def _clutter(candidate: tuple[Position, Move, Move]) -> int:
    return max(int(candidate[0].table.hand_size.max()), _TIDY_HAND)


def find_puzzles(setting: Setting, judge: Judge) -> list[Puzzle]:
    """More than are needed. They are chosen on some playouts, and answered on others."""

    def rated(care: float, key: int, puzzle: Puzzle) -> Puzzle:
        moves = judge.rate_moves([puzzle.position], stream(setting.seed, key), care)
        return puzzle._replace(moves=moves)

    def is_sound(puzzle: Puzzle) -> bool:
        return puzzle.moves[0].move != puzzle.obvious

    start, care = first_deal("select"), max(_ANSWERING * min(setting.size, 1), _SCREENING)
    with stage("positions to solve", 3):
        deals = range(start, start + setting.scaled(_GAMES, PUZZLES + 1))
        tried = chain(*setting.map(partial(_candidates, setting), deals, 1))
        screened = filter(is_sound, setting.map(partial(rated, _SCREENING, 0), tried, 1))
        finalists = clearest(list(screened), 5 * PUZZLES)
        return list(filter(is_sound, setting.map(partial(rated, care, 1), finalists, 1)))


def clearest(
    puzzles: list[Puzzle], count: int, is_dull: Callable[[Puzzle], bool] = lambda puzzle: False
) -> list[Puzzle]:
    """In order of visit, and as far as can be without two of one game, lesson or stage."""
    chosen: list[Puzzle] = []

    def rank(puzzle: Puzzle) -> tuple[float, ...]:
        same_game = sum(each.position.deal is puzzle.position.deal for each in chosen)
        same_lesson = sum(each.lesson == puzzle.lesson for each in chosen)
        near = sum(abs(each.visit - puzzle.visit) < 2 for each in chosen)  # stakes grow late
        return same_game, puzzle.clarity <= 0, same_lesson, is_dull(puzzle), near, -puzzle.clarity

    while len(chosen) < count and (rest := [each for each in puzzles if each not in chosen]):
        chosen.append(min(rest, key=rank))
    return sorted(chosen, key=lambda each: each.visit)
