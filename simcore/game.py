"""One game, a step at a time."""

import copy
from collections.abc import Sequence
from typing import Any, Self

from tajsim.simcore.box import Box, members, open_box, tile_name
from tajsim.simcore.edition import EditionSource, SetupSource, load_edition, load_setup
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.legal import Moves
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    FIRST_SPECIAL,
    GAME_OVER,
    NO_TILE,
    WHOLE_WIN,
    Secrets,
    Table,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import DECISIONS, Move, decode, encode
from tajsim.simcore.numbers import MAX_SEED, choose_seed, whole_number
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, SOURCES, SYMBOLS


class Position:
    """The engine's records for one game. Unlike `Game`, it stops between visits."""

    def __init__(self, box: Box, seed: int, indices: Sequence[int]) -> None:
        self.box, self.table, self.secrets = box, Table.new(), Secrets.new()
        self.deal = Deal.new()
        self.deal.seed, self.deal.indices[:] = seed, indices
        steps.set_up(*self.records, self.deal)

    @property
    def records(self) -> tuple[Any, Table, Secrets]:
        return self.box.rules, self.table, self.secrets

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.table, twin.secrets = copy.deepcopy(self.table), copy.deepcopy(self.secrets)
        return twin

    def hand(self, seat: int) -> list[str]:
        return self.box.card_names(self.secrets.hands[seat])

    def display(self) -> list[str]:
        return [self.box.cards[card] for card in self.table.display[: self.table.display_count]]

    def province_order(self) -> list[str]:
        return [self.box.provinces[each] for each in self.table.order[: self.box.rules.visits]]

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
        setup: SetupSource = None,
    ) -> None:
        rules = load_edition(edition)
        box = open_box(rules, players, load_setup(setup, rules))
        self.players, self.seed = players, choose_seed(seed)
        deal = whole_number("deal", deal, 1, MAX_SEED)
        self._position = Position(box, self.seed, [deal] * len(STREAMS))
        steps.go_on(*self._position.records)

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
        if self.over:
            return []
        position, found = self._position, Moves.new()
        steps.find_moves(*position.records, found)
        box, table = position.box, position.table
        return [decode(box, table, code) for code in found.moves[: found.count].tolist()]

    def apply(self, move: Move) -> None:
        """Make a move for the seat that decides now. An illegal one changes nothing."""
        if self.over:
            raise InputError("the game is over")
        if not isinstance(move, Move):
            raise InputError(f"a move is one of legal_moves(), not {move!r}")
        position = self._position
        if not steps.try_move(*position.records, encode(position.box, position.table, move)):
            raise InputError(f"{move} is not a legal move now")
        if position.table.phase == BETWEEN_VISITS:
            steps.go_on(*position.records)

    def copy(self) -> Self:
        """An independent game in the same state, hidden cards included."""
        twin = copy.copy(self)
        twin._position = self._position.copy()
        return twin

    def view(self, seat: int) -> dict[str, Any]:
        """All that one seat may know, as plain data."""
        seat = whole_number("seat", seat, 1, self.players)
        position = self._position
        box, table = position.box, position.table
        building = table.phase == BUILD
        discards = table.discards
        return {
            "seat": seat,
            "hand": position.hand(seat - 1),
            "to_move": self.seat,
            "decision": self.decision,
            "building": SYMBOLS[steps.next_palace(box.rules, table)] if building else None,
            "visit": int(table.visit) + 1,
            "province": box.provinces[table.province],
            "province_order": position.province_order(),
            "bonus_tiles": position.bonus_tiles(),
            "open_prizes": [SYMBOLS[prize] for prize in members(table.open_prizes)],
            "display": position.display(),
            "deck": int(table.deck_count),
            "discards": [name for card, name in box.cards.items() for _ in range(discards[card])],
            "seats": [_public_facts(position, each) for each in range(self.players)],
        }


def _public_facts(position: Position, seat: int) -> dict[str, Any]:
    box, table = position.box, position.table
    staying = seat in members(table.staying)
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
