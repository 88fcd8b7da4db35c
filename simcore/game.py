"""One game, a step at a time."""

from typing import Any, Self

from tajsim.simcore.box import Box, open_box
from tajsim.simcore.edition import EditionSource, Settings, SetupSource, load_edition, load_setup
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    GAME_OVER,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import DECISIONS, Move
from tajsim.simcore.numbers import MAX_SEED, choose_seed, whole_number
from tajsim.simcore.position import Position, view_of
from tajsim.simcore.words import PLAYER_COUNTS


class Game:
    """A game that the caller plays. It has the same cards as that deal of a run with that seed.

    >>> game = Game(players=3, seed=1)
    >>> while not game.over:
    ...     game.apply(game.legal_moves()[0])
    """

    def __init__(
        self,
        players: int = 4,
        *,
        seed: int | None = None,
        deal: int = 1,
        edition: EditionSource = None,
        set: Settings = (),
        setup: SetupSource = None,
    ) -> None:
        self.players = whole_number("players", players, min(PLAYER_COUNTS), max(PLAYER_COUNTS))
        self.edition = load_edition(edition, set)
        self._start(
            open_box(self.edition, self.players, load_setup(setup, self.edition)), seed, deal
        )

    def _start(self, box: Box, seed: int | None, deal: int) -> None:
        self.seed, self.deal = choose_seed(seed), whole_number("deal", deal, 1, MAX_SEED)
        self._position = Position(box, self.seed, [self.deal] * len(STREAMS))
        steps.go_on(*self._position.records)

    def __repr__(self) -> str:
        now = f"visit {self._position.table.visit + 1}, seat {self.seat}'s {self.decision}"
        state = "over" if self.over else now
        return f"<Game of seed {self.seed}, deal {self.deal}: {state}, scores {self.scores}>"

    @property
    def over(self) -> bool:
        return bool(self._position.table.phase == GAME_OVER)

    @property
    def seat(self) -> int | None:
        """Who decides now; None once the game is over."""
        return None if self.over else int(self._position.table.seat) + 1

    @property
    def decision(self) -> str | None:
        """`turn`, `build`, `draft` or `choose`; None once the game is over."""
        return None if self.over else DECISIONS[self._position.table.phase]

    @property
    def scores(self) -> list[int]:
        return list(self._position.table.score[: self.players].tolist())

    @property
    def wins(self) -> list[float]:
        """Each seat's share of the win; all 0 until the game is over."""
        return self._position.wins()

    def legal_moves(self) -> list[Move]:
        """Each move once, however many copies of its cards there are."""
        return [] if self.over else self._position.legal_moves()

    def apply(self, move: Move | str) -> None:
        """Make a move, or its text, for the seat that decides. An illegal one changes nothing."""
        if self.over:
            raise InputError("the game is over")
        position = self._position
        position.apply(move)
        if position.table.phase == BETWEEN_VISITS:
            steps.go_on(*position.records)

    def copy(self) -> Self:
        """An independent game in the same state, hidden cards included."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _position=self._position.copy())
        return twin

    __copy__ = copy

    def new_deal(self, *, seed: int | None = None, deal: int | None = None) -> Self:
        """A new game of this edition and setup: the next deal, or the first of another seed."""
        if deal is None:
            deal = self.deal + 1 if seed is None else 1
        game = self.copy()
        game._start(self._position.box, self.seed if seed is None else seed, deal)
        return game

    def view(self, seat: int) -> dict[str, Any]:
        """All that one seat may know, as plain data."""
        seat = whole_number("seat", seat, 1, self.players)
        return view_of(self._position, seat - 1)
