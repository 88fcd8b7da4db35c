"""What a review adds to the replay page."""

from collections.abc import Sequence

from tajsim.analyses.review.calibration import Estimate
from tajsim.analyses.review.from_record import PlayedRecord
from tajsim.analyses.review.game import RatedDecision, RatedGame, habits, verdict_on
from tajsim.analyses.review.rating import RatedMove
from tajsim.analyses.review.sample_games import point_scale
from tajsim.reports.replay.page import Data, changed, drawn, game_data, page_of
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.results import Review, reason_for
from tajsim.simcore.box import Box
from tajsim.simcore.recorder import Snapshot

SCRIPTS = ("news", "choices", "review", "practice")


def review_page(games: Sequence[tuple[PlayedRecord, RatedGame, int | None]], whole: Review) -> str:
    """Each game comes with its only rated seat, or None. The first also holds the sums of all."""
    numbers = iter(dict.fromkeys(whole.seats["game"].tolist()))
    pages: list[Data] = []
    for played, rated, seat in games:
        number = {"game": next(numbers)} if rated.seats and len(games) > 1 else {}
        data = game_data(played.given | number, played, None)
        pages.append(data | {"review": review_data(played, rated, None), "firstView": seat})
    if len(games) > 1:
        players = [
            {"name": row["strategy"], "games": row["games"], "grade": row["grade"]}
            | {key: [row[key], row[f"{key}_low"], row[f"{key}_high"]] for key in ("points", "luck")}
            for row in whole.players.to_dict("records")
        ]
        pages[0]["review"] |= {"habits": _habits([each[1] for each in games]), "players": players}
    return page_of(pages, [played.box for played, _, _ in games], None, *SCRIPTS)


def review_data(played: PlayedRecord, game: RatedGame, viewer: int | None) -> Data:
    return {
        "judge": game.judge,
        "wins": played.position.wins() if "scores" in played.given else None,
        "seats": [
            {"seat": each.seat, "grade": each.grade, "lead": each.lead}
            | {"points": _rounded(each.points), "luck": _rounded(each.luck)}
            for each in game.seats
        ],
        "habits": _habits([game]),
        "decisions": [
            _decision(each, played.snapshots[each.decision.event - 1], viewer)
            for each in game.decisions
        ],
    }


def _habits(games: Sequence[RatedGame]) -> dict[int, list[Data]]:
    """Of each seat that was rated, and under 0 of them all."""

    def of(seat: int, game: RatedGame) -> RatedGame:
        return game._replace(decisions=[d for d in game.decisions if seat in (0, d.decision.seat)])

    return {
        seat: [
            {"habit": each.habit, "moves": each.moves, "points": _rounded(each.points)}
            for each in habits([of(seat, game) for game in games])
        ]
        for seat in {0} | {each.seat for game in games for each in game.seats}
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
        "verdict": rated.verdict,
        "habit": rated.habit,
        "reason": reason_for(rated, outlook),
        "options": [outlook.option(move) for move in legal],
        "ratings": ratings_data(rated.moves, decision.position.box),
        "changes": changed(drawn(before, viewer), drawn(decision.seen, viewer)),
    }


def ratings_data(moves: list[RatedMove], box: Box) -> list[Data]:
    scale = point_scale(box.edition, box.players)
    return [
        {"move": str(each.move), "verdict": verdict_on(each, scale)}
        | {key: _rounded(getattr(each, key)) for key in ("chance", "loss", "points")}
        for each in moves
    ]


def _rounded(estimate: Estimate) -> list[float]:
    return [round(each, 4) for each in estimate]
