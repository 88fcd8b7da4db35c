"""What a review adds to the replay page."""

from tajsim.analyses.review.calibration import Estimate
from tajsim.analyses.review.from_record import PlayedRecord
from tajsim.analyses.review.game import RatedDecision, RatedGame
from tajsim.analyses.review.rating import RatedMove
from tajsim.reports.replay.edition import edition_data
from tajsim.reports.replay.page import Data, changed, drawn, game_data, page_of
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.results import reason_for
from tajsim.simcore.recorder import Snapshot


def review_page(games: list[tuple[PlayedRecord, RatedGame, int | None]]) -> str:
    pages, editions = [], []
    for played, game, seat in games:
        data = {"review": review_data(played, game, None), "firstView": seat, "edition": len(pages)}
        pages.append(game_data(played.given, played, None) | data)
        editions.append(edition_data(played.box.edition, played.box.players))
    return page_of(pages, editions, None, "news", "choices", "review")


def review_data(played: PlayedRecord, game: RatedGame, viewer: int | None) -> Data:
    openings = {each.visit: each.event for each in reversed(played.decisions)}
    chances = [
        [openings[visit] - 1, [round(each.value, 3) for each in seats]]
        for visit, seats in game.chances.items()
    ]
    if "scores" in played.given:
        chances.append([len(played.events) + 1, played.position.wins()])
    return {
        "judge": game.judge,
        "chances": chances,
        "totals": [[each.seat, _rounded(each.points)] for each in game.seats],
        "decisions": [
            _decision(each, played.snapshots[each.decision.event - 1], viewer)
            for each in game.decisions
        ],
    }


def _decision(rated: RatedDecision, before: Snapshot, viewer: int | None) -> Data:
    decision, outlook = rated.decision, Outlook(rated.decision.position)
    legal = decision.position.legal_moves()
    return {
        "step": decision.event,
        "part": decision.part,
        "seat": decision.seat,
        "question": outlook.question(),
        "made": str(rated.made.move),
        "mistake": rated.is_mistake,
        "reason": reason_for(rated, outlook),
        "options": [outlook.option(move) for move in legal],
        "ratings": ratings_data(rated.moves),
        "changes": changed(drawn(before, viewer), drawn(decision.seen, viewer)),
    }


def ratings_data(moves: list[RatedMove]) -> list[Data]:
    return [
        {"move": str(each.move), "chance": _rounded(each.chance), "loss": _rounded(each.loss)}
        for each in moves
    ]


def _rounded(estimate: Estimate) -> list[float]:
    return [round(each, 4) for each in estimate]
