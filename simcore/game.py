"""One game, a step at a time."""

import copy
from collections.abc import Sequence
from typing import Any, Self

from tajsim.simcore.box import Box, members, open_box, tile_name
from tajsim.simcore.edition import EditionSource, Settings, SetupSource, load_edition, load_setup
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.legal import Moves
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    DRAFT,
    FIRST_SPECIAL,
    GAME_OVER,
    NO_TILE,
    WHOLE_WIN,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, Move, decode, encode, read_move
from tajsim.simcore.numbers import MAX_SEED, choose_seed, whole_number
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, PLAYER_COUNTS, SOURCES, SYMBOLS


class Position:
    """The engine's records for one game. Unlike `Game`, it stops between visits."""

    def __init__(self, box: Box, seed: int, indices: Sequence[int]) -> None:
        self.box, self.rules = box, new_handle(Rules, box.rules)
        self.table, self.secrets, self.deal = new_handle(Table), new_handle(Secrets), Deal.new()
        self.deal.seed, self.deal.indices[:] = seed, indices
        steps.set_up(*self.records, self.deal)

    @property
    def records(self) -> tuple[Rules, Table, Secrets]:
        return self.rules, self.table, self.secrets

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.table, twin.secrets = copy.copy(self.table), copy.copy(self.secrets)
        return twin

    def legal_moves(self) -> list[Move]:
        found = new_handle(Moves)
        steps.find_moves(*self.records, found)
        return [decode(self.box, self.table, code) for code in found.moves[: found.count].tolist()]

    def apply(self, move: Move | str) -> None:
        move = read_move(move)
        if not steps.try_move(*self.records, encode(self.box, self.table, move)):
            raise InputError(f"seat {self.table.seat + 1} cannot {move} now")

    def hand(self, seat: int) -> list[str]:
        return self.box.card_names(self.secrets.hands[seat])

    def display(self) -> list[str]:
        cards = self.table.display[: self.table.display_count].tolist()
        return [self.box.cards[card] for card in cards]

    def province_order(self) -> list[str]:
        return [self.box.provinces[each] for each in self.table.order[: self.rules.visits]]

    def bonus_tiles(self) -> dict[str, str]:
        tiles = zip(self.box.cities, self.table.tiles.tolist(), strict=False)
        return {city: tile_name(tile) for city, tile in tiles if tile != NO_TILE}

    def points(self, seat: int) -> dict[str, int]:
        return dict(zip(SOURCES, self.table.points[seat].tolist(), strict=False))

    def wins(self) -> list[float]:
        return [share / WHOLE_WIN for share in self.table.win[: self.box.players].tolist()]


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
        """`turn`, `build` or `draft`; None once the game is over."""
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


def view_of(position: Position, seat: int) -> dict[str, Any]:
    """The public table and one hand. Nothing else of `Secrets` may be read here."""
    box, table = position.box, position.table
    deciding, building = table.phase < len(DECISIONS), table.phase == BUILD
    discards = table.discards.tolist()
    here = box.edition.board.provinces[box.provinces[table.province]]
    occupied = {box.cities[city] for city in members(table.occupied)}
    return {
        "seat": seat + 1,
        "hand": position.hand(seat),
        "to_move": table.seat + 1 if deciding else None,
        "decision": DECISIONS[table.phase] if deciding else None,
        "building": SYMBOLS[steps.next_palace(position.rules, table)] if building else None,
        "to_build": [SYMBOLS[prize] for prize in members(table.to_build)],
        "to_draft": table.to_draft if table.phase == DRAFT else 0,
        "visit": table.visit + 1,
        "starter": table.starter + 1,
        "province": box.provinces[table.province],
        "province_tile": list(box.edition.tiles.province[table.visit]),
        "free_cities": [city for city in here if city not in occupied],
        "province_order": position.province_order(),
        "bonus_tiles": position.bonus_tiles(),
        "open_prizes": [SYMBOLS[prize] for prize in members(table.open_prizes)],
        "display": position.display(),
        "deck": table.deck_count,
        "discards": [name for card, name in box.cards.items() for _ in range(discards[card])],
        "seats": [_public_facts(position, each) for each in range(box.players)],
    }


def _public_facts(position: Position, seat: int) -> dict[str, Any]:
    box, table = position.box, position.table
    staying = bool(table.staying >> seat & 1)
    # Played cards stay on the table until their player has built.
    on_table = staying or (table.phase == BUILD and table.seat == seat)
    played = table.played[seat, : table.played_count[seat]].tolist()
    played += [FIRST_SPECIAL + courtier for courtier in members(table.specials_played[seat])]
    held = [courtier for courtier, holder in enumerate(table.holder) if holder == seat]
    return {
        "score": int(table.score[seat]),
        "points": position.points(seat),
        "hand_size": int(table.hand_size[seat]),
        "known_cards": box.card_names(table.known[seat]),
        "special_cards": [box.cards[FIRST_SPECIAL + courtier] for courtier in held],
        "staying": staying,
        "played": [box.cards[card] for card in played] if on_table else [],
        "colour": COLOURS[table.colour[seat]] if on_table and table.colour[seat] >= 0 else None,
        "tokens": dict(zip(COURTIERS, table.tokens[seat].tolist(), strict=True)),
        "goods": dict(zip(GOODS, table.goods[seat].tolist(), strict=True)),
        "palaces": [box.cities[city] for city in members(table.palaces[seat])],
    }
