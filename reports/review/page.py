"""What a review adds to the replay page."""

from tajsim.analyses.recorded import Record, RecordedTable
from tajsim.analyses.review.game import RatedDecision, RatedGame
from tajsim.analyses.review.rating import Estimate, RatedMove
from tajsim.reports.replay.edition import edition_data
from tajsim.reports.replay.page import Data, changed, game_data, page_of, snapshot
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.results import reason_for
from tajsim.simcore.edition import load_edition


def review_page(record: Record, game: RatedGame, seat: int | None) -> str:
    edition = load_edition(record["edition"])
    data = game_data(record, edition, None)
    data |= {"review": review_data(record, game, None), "firstView": seat}
    return page_of([data], [edition_data(edition, record["players"])], None, "choices", "review")


def review_data(record: Record, game: RatedGame, viewer: int | None) -> Data:
    chances = [
        [decision.event - 1, [round(each.value, 3) for each in seats]]
        for decision, seats in game.chances
    ]
    if "scores" in record:
        leaders = [score == max(record["scores"]) for score in record["scores"]]
        wins = record.get("wins") or [is_one / sum(leaders) for is_one in leaders]
        chances.append([len(record["events"]) + 1, wins])
    turns = {decision.event: decision.table for decision, _ in game.chances}
    seats = sorted({each.decision.seat for each in game.decisions})
    return {
        "judge": game.judge,
        "chances": chances,
        "totals": [[seat, _rounded(game.total_loss(seat))] for seat in seats],
        "decisions": [
            _decision(each, turns[each.decision.event], viewer) for each in game.decisions
        ],
    }


def _decision(rated: RatedDecision, before_turn: RecordedTable, viewer: int | None) -> Data:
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
        "changes": changed(snapshot(before_turn, viewer), snapshot(decision.table, viewer)),
    }


def ratings_data(moves: list[RatedMove]) -> list[Data]:
    return [
        {"move": str(each.move), "chance": _rounded(each.chance), "loss": _rounded(each.loss)}
        for each in moves
    ]


def _rounded(estimate: Estimate) -> list[float]:
    return [round(each, 4) for each in estimate]
