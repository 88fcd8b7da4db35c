"""Every decision of a game, rated; and its losses summed by seat and by habit."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from math import hypot
from statistics import fmean
from typing import NamedTuple

from tajsim.analyses.review.calibration import Calibration, Estimate, Z, above_zero, fitted
from tajsim.analyses.review.from_record import Decision, PlayedRecord
from tajsim.analyses.review.luck import draws, opening_chances, raw_luck
from tajsim.analyses.review.rating import Judge, RatedMove, stream
from tajsim.analyses.review.sample_games import point_scale
from tajsim.simcore.edition import is_special
from tajsim.simcore.moves import Move
from tajsim.simcore.progress import watcher

# The least that each verdict takes: in points of the standard game for four, or else of a win.
INACCURACY, MISTAKE, BLUNDER = (1.0, 0.04), (0.5, 0.02), (4.0, 0.15)


class RatedDecision(NamedTuple):
    decision: Decision
    moves: list[RatedMove]  # the best first
    made: RatedMove
    verdict: str  # "blunder" or "mistake" if surely worse, "inaccuracy" if probably, or ""
    habit: str  # "" for the best move

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def is_mistake(self) -> bool:
        return self.verdict in ("mistake", "blunder")


class RatedSeat(NamedTuple):
    seat: int
    strategy: str
    points: Estimate  # lost in all
    grade: str
    lead: int | None  # over the best rival, if the game is over
    luck: Estimate  # the points of lead that the cards gave, so far
    losses: list[Estimate]  # the points of each decision
    at_stake: float  # the points that an average legal move would have lost each time


class RatedGame(NamedTuple):
    judge: str
    decisions: list[RatedDecision]
    seats: list[RatedSeat]
    chances: dict[int, list[Estimate]]  # of each seat as each visit opens, to an onlooker


class Habit(NamedTuple):
    habit: str
    moves: int
    points: Estimate


def total(losses: Collection[Estimate], calibration: Calibration | None = None) -> Estimate:
    """Part of the judge's error differs from move to move, and part is common to them."""
    value = sum(loss.value for loss in losses)
    common = Z * (calibration or fitted()).bias * value
    return above_zero(value, hypot(common, *(loss.high - loss.value for loss in losses)))


def by_habit(losses: Iterable[tuple[str, Estimate]]) -> list[Habit]:
    """The costliest first."""
    grouped = defaultdict(list)
    for habit, points in losses:
        if habit:
            grouped[habit].append(points)
    found = [Habit(habit, len(points), total(points)) for habit, points in grouped.items()]
    return sorted(found, key=lambda habit: -habit.points.value)


def habits(games: Iterable[RatedGame]) -> list[Habit]:
    return by_habit((each.habit, each.made.points) for game in games for each in game.decisions)


def habit_of(made: Move, best: Move) -> str:
    if made == best:
        return ""
    if made.action != best.action:
        return "withdrawing too early" if made.action == "withdraw" else "withdrawing too late"
    if made.action != "play":
        return {"build": "palaces", "draft": "drafts", "choose": "choices"}[made.action]
    spent, due = (sum(not is_special(card) for card in move.cards) for move in (made, best))
    if spent > due:
        return "overpaying"
    return "holding back" if len(made.cards) < len(best.cards) else "the wrong cards"


def verdict_on(made: RatedMove, scale: float) -> str:
    losses = (made.points, scale), (made.loss, 1.0)

    def reaches(least: tuple[float, float], *, surely: bool) -> bool:
        return any(
            loss.value >= limit * unit and (loss.low > 0 or not surely)
            for (loss, unit), limit in zip(losses, least, strict=True)
        )

    if reaches(MISTAKE, surely=True):
        return "blunder" if reaches(BLUNDER, surely=False) else "mistake"
    return "inaccuracy" if reaches(INACCURACY, surely=False) else ""


def rate_decision(decision: Decision, seed: int, judge: Judge) -> RatedDecision:
    box = decision.position.box
    moves = judge.rate_moves([decision.position], decision_seed(seed, decision))
    made = next(each for each in moves if each.move == decision.move)
    # Several moves may start the best line. Name the one made, or one that its own line lacks.
    firsts = [each for each in moves if each.line == moves[0].line and not each.points.high]
    best = made if made in firsts else min(firsts, key=lambda each: each.move in made.line)
    moves = [best, *(each for each in moves if each is not best)]
    verdict = verdict_on(made, point_scale(box.edition, box.players))
    return RatedDecision(decision, moves, made, verdict, habit_of(made.move, best.move))


def decision_seed(seed: int, decision: Decision) -> int:
    """A decision is rated alike, whichever others are rated with it."""
    return stream(seed, decision.event, decision.part)


def rate_game(
    game: PlayedRecord,
    seat: int | Collection[int] | None,
    seed: int,
    judge: Judge,
    jobs: int,
    title: str = "review",
) -> RatedGame:
    """Rate the decisions of one seat, of several, or of all."""
    seats = [seat] if isinstance(seat, int) else seat
    chosen = [each for each in game.decisions if each.move and (not seats or each.seat in seats)]
    rated, pool = [], ThreadPoolExecutor(jobs)
    watcher().begin(title, len(chosen))
    try:
        drawing = pool.submit(list, draws(game.decisions, judge, seed))
        for each in pool.map(lambda decision: rate_decision(decision, seed, judge), chosen):
            rated.append(each)
            watcher().advance(1, 0)
        drawn = drawing.result()
    finally:
        pool.shutdown(cancel_futures=True)
        watcher().end()

    box, calibration, scores = game.box, judge.calibration, game.given.get("scores")
    scale, names = point_scale(box.edition, box.players), game.given.get("strategies")

    def summed(seat: int) -> RatedSeat:
        own = [each for each in rated if each.decision.seat == seat]
        losses, visits = [each.made.points for each in own], len({d.decision.visit for d in own})
        points = total(losses, calibration)
        at_stake = sum(fmean(move.points.value for move in each.moves) for each in own)
        luck = calibration.luck * float(raw_luck(drawn)[seat - 1])
        error = Z * calibration.luck_error * scale * visits**0.5
        return RatedSeat(
            seat,
            names[seat - 1] if names else "",
            points,
            calibration.grade(points.value, at_stake),
            scores[seat - 1] - max(scores[: seat - 1] + scores[seat:]) if scores else None,
            Estimate(luck, luck - error, luck + error),
            losses,
            at_stake,
        )

    sums = [summed(seat) for seat in sorted({each.seat for each in chosen})]
    return RatedGame(judge.name, rated, sums, opening_chances(drawn, judge))
