"""One game's records, read and moved in the game's words. Seats count from 0 here."""

import copy
from collections.abc import Sequence
from typing import Any, Self

from tajsim.simcore.box import Box, members, tile_name
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.legal import Moves
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.state import (
    BUILD,
    CLOCKWISE,
    DRAFT,
    FIRST_SPECIAL,
    NO_TILE,
    WHOLE_WIN,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.errors import InputError
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, Move, decode, encode, read_move
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, SOURCES, SYMBOLS


class Position:
    """The engine's records for one game. Unlike `Game`, it stops between visits."""

    def __init__(self, box: Box, seed: int, indices: Sequence[int]) -> None:
        self.box, self.rules = box, new_handle(Rules, box.rules)
        self.table, self.secrets, self.deal = new_handle(Table), new_handle(Secrets), Deal.new()
        self.deal.seed, self.deal.indices[:] = seed, indices
        steps.set_up(*self.records, self.deal)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The addresses in pickled rules were another process's."""
        vars(self).update(state)
        if self.rules.house_events:
            self.rules.house_interpreter = int(self.box.rules.house_interpreter)
            self.rules.house_program = int(self.box.rules.house_program)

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

    def turn_order(self) -> list[int]:
        players = self.box.players
        if self.rules.turn_order != CLOCKWISE:
            return list(self.table.turns[:players].tolist())
        return [(self.table.starter + place) % players for place in range(players)]

    def bonus_tiles(self) -> dict[str, str]:
        tiles = zip(self.box.cities, self.table.tiles.tolist(), strict=False)
        return {city: tile_name(tile) for city, tile in tiles if tile != NO_TILE}

    def points(self, seat: int) -> dict[str, int]:
        return dict(zip(SOURCES, self.table.points[seat].tolist(), strict=False))

    def wins(self) -> list[float]:
        return [share / WHOLE_WIN for share in self.table.win[: self.box.players].tolist()]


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
        "turn_order": [each + 1 for each in position.turn_order()],
        "province": box.provinces[table.province],
        "province_tile": list(box.province_tiles[table.visit]),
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
    symbols = [symbol for card in played if staying for symbol in _symbols(box, card)]
    held = [courtier for courtier, holder in enumerate(table.holder) if holder == seat]
    return {
        "score": int(table.score[seat]),
        "points": position.points(seat),
        "hand_size": int(table.hand_size[seat]),
        "known_cards": box.card_names(table.known[seat]),
        "special_cards": [box.cards[FIRST_SPECIAL + courtier] for courtier in held],
        "staying": staying,
        "played": [box.cards[card] for card in played] if on_table else [],
        "symbols": {symbol: symbols.count(symbol) for symbol in SYMBOLS},
        "colour": COLOURS[table.colour[seat]] if on_table and table.colour[seat] >= 0 else None,
        "tokens": dict(zip(COURTIERS, table.tokens[seat].tolist(), strict=True)),
        "goods": dict(zip(GOODS, table.goods[seat].tolist(), strict=True)),
        "palaces": [box.cities[city] for city in members(table.palaces[seat])],
        "palaces_built": int(table.palace_count[seat]),
    }


def _symbols(box: Box, card: int) -> Sequence[str]:
    group, _, face = box.cards[card].partition(":")
    return box.edition.specials[face].symbols if group == "special" else face.split("+")
