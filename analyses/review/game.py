"""Every decision of a game, rated."""

from concurrent.futures import ThreadPoolExecutor
from math import hypot
from typing import NamedTuple

from tajsim.analyses.review.from_record import Decision, PlayedRecord
from tajsim.analyses.review.rating import Estimate, Judge, RatedMove, above_zero, stream
from tajsim.simcore.moves import Move
from tajsim.simcore.progress import watcher

LEAST_MISTAKE = 0.01  # of a win: a smaller loss is not worth a player's attention, however sure


class RatedDecision(NamedTuple):
    decision: Decision
    moves: list[RatedMove]  # the best first
    made: RatedMove

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def is_mistake(self) -> bool:
        return self.made.loss.low > 0 and self.made.loss.value >= LEAST_MISTAKE


class RatedGame(NamedTuple):
    judge: str
    decisions: list[RatedDecision]
    chances: list[tuple[Decision, list[Estimate]]]  # of each seat, before each turn

    def total_loss(self, seat: int) -> Estimate:
        """Summed before any is cut off at 0, which would count noise as loss."""
        made = [each.made for each in self.decisions if each.decision.seat == seat]
        return above_zero(sum(each.behind for each in made), hypot(*(each.error for each in made)))


def decision_seed(seed: int, decision: Decision) -> int:
    """A decision is rated alike, whichever others are rated with it."""
    return stream(seed, decision.event, decision.part)


def rate_game(
    game: PlayedRecord, seat: int | None, seed: int, judge: Judge, jobs: int
) -> RatedGame:
    everyone = game.decisions
    chosen = [each for each in everyone if each.move and seat in (None, each.seat)]
    turns = [each for each in everyone if each.is_turn]

    def rate(decision: Decision) -> RatedDecision:
        moves = judge.rate_moves([decision.position], decision_seed(seed, decision))
        return RatedDecision(decision, moves, next(m for m in moves if m.move == decision.move))

    def chances(decision: Decision) -> tuple[Decision, list[Estimate]]:
        positions = decision.position, decision.before_visit
        return decision, judge.chances_of_seats(*positions, decision_seed(seed, decision))

    rated, pool = [], ThreadPoolExecutor(jobs)
    watcher().begin("review", len(chosen))
    try:
        for each in pool.map(rate, chosen):
            rated.append(each)
            watcher().advance(1, 0)
        return RatedGame(judge.name, rated, list(pool.map(chances, turns)))
    finally:
        pool.shutdown(cancel_futures=True)
        watcher().end()
