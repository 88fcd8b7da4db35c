"""A match with its file, and all that the browser may be told of it."""

import json
import threading
from hashlib import sha256
from pathlib import Path

from tajsim.analyses.match import Match
from tajsim.analyses.review.from_record import play_record
from tajsim.analyses.review.game import rate_game
from tajsim.analyses.review.rating import Judge, stream
from tajsim.reports.replay.edition import edition_data
from tajsim.reports.replay.page import Data, game_data, page_of
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.page import SCRIPTS, ratings_data, review_data
from tajsim.reports.wording import who_played
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.guard import real_path
from tajsim.simcore.outputs import write_atomic

HINT_CARE = 2


class Outdated(InputError):
    """The page asked about a position that the game has left, as a second tab may."""


class Sitting:
    """The page is built for the person's seat, so it holds no card that the seat has not seen."""

    def __init__(self, match: Match, out: Path, judge: Judge, jobs: int) -> None:
        self.match, self.out, self.judge, self.jobs = match, out, judge, jobs
        self.lock = threading.RLock()
        self._reviews: dict[str, Data] = {}

    def save(self) -> None:
        try:
            target = real_path(self.out)
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(target, json.dumps(self.match.record()).encode() + b"\n", durable=True)
        except OSError as error:
            raise TajsimError(f"cannot save the game in {self.out}: {error.strerror}") from error

    def page(self) -> str:
        return page_of([self.game()], [self.match.position.box], self.match.seat, *SCRIPTS, "play")

    def game(self) -> Data:
        match = self.match
        data = game_data(match.record(), match.so_far(), match.seat)
        data["title"] = f"You against {who_played([rival.name for rival in match.rivals])}"
        data["firstView"] = match.seat
        live = {"at": _fingerprint(data), "canUndo": match.can_undo, "file": str(self.out)}
        # What the page was built with. If a restart changes it, the page loads itself again.
        edition = edition_data(match.edition, len(match.rivals) + 1)
        live["frame"] = _fingerprint({"edition": edition, "seat": match.seat})
        if not match.over:
            outlook = Outlook(match.position)
            options = [outlook.option(move) for move in match.position.legal_moves()]
            live |= {"question": outlook.question(), "options": options}
        return data | {"live": live, "review": self._reviews.get(str(live["at"]))}

    def check_current(self, at: object) -> None:
        if at != self.game()["live"]["at"]:
            raise Outdated("the game has moved on since this page was drawn")

    def move(self, move: str) -> Data:
        self.match.move(move)
        try:
            self.save()
        except TajsimError:
            self.match.undo()
            raise
        return self.game()

    def undo(self) -> Data:
        moves = list(self.match.moves)
        self.match.undo()
        try:
            self.save()
        except TajsimError:
            self.match.move(moves[len(self.match.moves)])  # the rivals answer as before
            raise
        return self.game()

    def hint(self) -> list[Data]:
        if self.match.over:
            raise InputError("the game is over")
        position, seed = self.match.position, stream(len(self.match.moves))
        return ratings_data(self.judge.rate_moves([position], seed, HINT_CARE), position.box)

    def review(self) -> Data:
        match, game = self.match, self.game()
        if not match.over:
            raise InputError("the review comes when the game is over")
        if game["review"] is None:
            played = play_record(match.record())
            rated = rate_game(played, match.seat, match.seed, self.judge, self.jobs)
            self._reviews = {game["live"]["at"]: review_data(played, rated, match.seat)}
        return self.game()


def _fingerprint(data: Data) -> str:
    """Of what the page already shows, so that it gives nothing away."""
    return sha256(json.dumps(data).encode()).hexdigest()[:16]
