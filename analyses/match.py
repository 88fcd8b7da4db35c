"""A game between a person and programs, which can be undone, written down and taken up again."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, model_validator

from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Edition, Setup, load_edition
from tajsim.simcore.edition.fields import Seat, between
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, GAME_OVER, RULES_VERSION, Mind
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import decode, encode, read_move
from tajsim.simcore.numbers import MAX_SEED
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import Record, Recorder
from tajsim.simcore.records import let_decide
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.loading import check_stored, load

PERSON = "you"


class SavedMatch(BaseModel):
    """The key `play` of a record: all that is needed to go on."""

    seed: Annotated[int, between(0, MAX_SEED)]
    seat: Seat
    strategies: tuple[Strategy, ...]  # each once, since a trained master is large
    lineup: tuple[str, ...]  # their names, in order of seat
    moves: list[str]

    @model_validator(mode="after")
    def _has_every_rival(self) -> Self:
        if missing := set(self.lineup) - {each.name for each in self.strategies}:
            raise InputError(f"strategies lacks the rival {min(missing)!r}")
        return self

    @property
    def rivals(self) -> list[Strategy]:
        by_name = {each.name: each for each in self.strategies}
        return [by_name[name] for name in self.lineup]


class _Checkpoint(NamedTuple):
    recorder: Recorder
    minds: list[bytes]
    moves: int


class Match:
    """It always waits for the person, or is over. The cards are those of the seed's first deal."""

    def __init__(
        self,
        edition: Edition,
        rivals: Sequence[Strategy],
        seat: int,
        seed: int,
        moves: Sequence[str] = (),
    ) -> None:
        self.edition, self.rivals, self.seat, self.seed = edition, tuple(rivals), seat, seed
        box = open_box(edition, len(rivals) + 1, Setup())
        position = Position(box, seed, [1] * len(STREAMS))
        others = [index for index in range(box.players) if index != seat - 1]
        self._seated = dict(zip(others, rivals, strict=True))
        self._brains = {index: load(rival, box) for index, rival in self._seated.items()}
        self._minds: dict[int, Any] = {
            index: new_handle(Mind, brain.mind) for index, brain in self._brains.items()
        }
        for index, mind in self._minds.items():
            steps.take_seat(mind, index, position.deal)
        names = [rival.name for rival in rivals]
        names.insert(seat - 1, PERSON)
        scripted = [index + 1 for index, rival in self._seated.items() if rival.rules]
        self._recorder = Recorder(position, names, scripted)
        self.moves: list[str] = []
        self._history: list[_Checkpoint] = []
        for move in moves:
            self._make(move)
        self._let_rivals_move()

    @classmethod
    def resumed(cls, record: Record, where: str, *, trust_code: bool = False) -> Self:
        saved = validated(SavedMatch, record["play"], f"{where}: play")
        try:
            if record.get("rules_version") != RULES_VERSION:
                raise InputError("it was played under another version of the rules")
            if not saved.seat <= record["players"] == len(saved.rivals) + 1:
                raise InputError("its seat and rivals do not fit its number of players")
            for rival in saved.rivals:
                check_stored(rival, trust_code=trust_code)
            edition = load_edition(record["edition"])
            match = cls(edition, saved.rivals, saved.seat, saved.seed, saved.moves)
            if _turns(match.record()) != _turns(record):
                raise InputError("its moves no longer give its events")
        except InputError as error:
            raise InputError(f"cannot go on with {where}: {error}") from None
        return match

    @property
    def position(self) -> Position:
        return self._recorder.position

    @property
    def over(self) -> bool:
        return bool(self.position.table.phase == GAME_OVER)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def move(self, move: str) -> None:
        """The person's move, and the rivals' answers. If any of them fails, nothing changes."""
        before, checkpoints = self._checkpoint(), len(self._history)
        try:
            self._make(move)
            self._let_rivals_move()
        except BaseException:
            del self._history[checkpoints:]
            self._restore(before)
            raise

    def undo(self) -> None:
        """Go back to the person's last decision."""
        if not self._history:
            raise InputError("there is no move to take back")
        self._restore(self._history.pop())

    def rehearse(self) -> None:
        """Make a move and take it back, so that all that a move needs is compiled beforehand."""
        steps.next_palace(self.position.rules, self.position.table)
        self.move(str(self.position.legal_moves()[0]))
        self.undo()

    def record(self) -> Record:
        saved = SavedMatch(
            seed=self.seed,
            seat=self.seat,
            strategies=tuple(dict.fromkeys(self.rivals)),
            lineup=tuple(rival.name for rival in self.rivals),
            moves=self.moves,
        )
        record = self._recorder.record() | {"play": saved.model_dump(mode="json")}
        del record["game"]
        return record

    def so_far(self) -> Recorder:
        """With the person's withdrawal, if it is under way."""
        return self._recorder.so_far()

    def _make(self, text: str | None) -> None:
        """A rival is asked even for a move that is given, so that it remembers the same game."""
        if self.over:
            raise InputError("the game is over")
        position = self.position
        box, table, index = position.box, position.table, position.table.seat
        before, code = position.copy(), None
        if text is not None:
            before.copy().apply(text)
            code = encode(box, table, read_move(text))
        if index in self._seated:
            rival = self._seated[index], self._brains[index], self._minds[index]
            code = let_decide(self._recorder, *rival, len(self.moves) + 1, code)
        else:
            assert code is not None
            self._history.append(self._checkpoint())
            self._recorder.make(code)
        self.moves.append(str(decode(box, before.table, code)))

    def _let_rivals_move(self) -> None:
        while not self.over and self.position.table.seat in self._seated:
            self._make(None)

    def _checkpoint(self) -> _Checkpoint:
        minds = [bytes(mind.data) for mind in self._minds.values()]
        return _Checkpoint(self._recorder.copy(), minds, len(self.moves))

    def _restore(self, checkpoint: _Checkpoint) -> None:
        self._recorder = checkpoint.recorder
        for mind, saved in zip(self._minds.values(), checkpoint.minds, strict=True):
            mind.data[:] = saved
        del self.moves[checkpoint.moves :]


def _turns(record: Record) -> list[object]:
    return [each | {"why": [], "drawn": sorted(each.get("drawn", ()))} for each in record["events"]]


def position_saved(record: Record, where: str) -> Position:
    """Where `play` stopped, even within a withdrawal, which is no event yet. No rival is asked."""
    saved = validated(SavedMatch, record["play"], f"{where}: play")
    box = open_box(load_edition(record["edition"]), record["players"], Setup())
    position = Position(box, saved.seed, [1] * len(STREAMS))
    for move in (*saved.moves, None):
        if position.table.phase == BETWEEN_VISITS:
            steps.go_on(*position.records)
        if position.table.phase == GAME_OVER:
            raise InputError(f"{where}: the game is over; choose one of its events with --at")
        if move is not None:
            position.apply(move)
    return position
