"""One game's records, read and moved in the game's words. Seats count from 0 here."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from tajsim.simcore.box import Box, members, tile_name
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.legal import Moves
from tajsim.simcore.engine.machine import Deal
from tajsim.simcore.engine.stages import BUILDING, CLEARING
from tajsim.simcore.engine.state import (
    BUILD,
    CHOOSE,
    CLOCKWISE,
    DRAFT,
    FIRST_SPECIAL,
    NO_TILE,
    THE_TABLE,
    WHOLE_WIN,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, Move, decode, encode, read_move
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, MAX_POINTS, SYMBOLS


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
        if self.rules.house_requests:
            self.rules.house_interpreter = int(self.box.rules.house_interpreter)
            self.rules.house_program = int(self.box.rules.house_program)

    @property
    def records(self) -> tuple[Rules, Table, Secrets]:
        return self.rules, self.table, self.secrets

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.table, twin.secrets = copy.copy(self.table), copy.copy(self.secrets)
        return twin

    def holding(self, table: Table, secrets: Secrets) -> Self:
        """This game at another moment, from copies of these numpy records."""
        twin = copy.copy(self)
        twin.table, twin.secrets = new_handle(Table, table), new_handle(Secrets, secrets)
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
        return dict(zip(self.box.sources, self.table.points[seat].tolist(), strict=False))

    def counters(self, seat: int | None, *, secret: bool) -> dict[str, int | str]:
        """A seat's counters, or with None the table's. Those that are `secret` too, if asked."""
        return {
            name: counter.value_of(row[number])
            for name, counter, row, number in self._counter_cells(seat)
            if secret or not counter.secret
        }

    def set_counters(self, seat: int | None, values: Mapping[str, int | str]) -> None:
        cells = {cell[0]: cell[1:] for cell in self._counter_cells(seat)}
        for name, value in values.items():
            if name not in cells:
                owner = "the table" if seat is None else "a seat"
                raise InputError(unknown(f"counter of {owner}", name[:80], cells))
            counter, row, number = cells[name]
            if (counter.names or counter.secret) and value not in counter.deal:
                raise InputError(unknown(name, str(value)[:80], map(str, counter.deal)))
            if not counter.names and (type(value) is not int or abs(value) > MAX_POINTS):
                raise InputError(f"{name} must be a whole number within ±{MAX_POINTS}")
            row[number] = counter.number_of(value)

    def _counter_cells(self, seat: int | None) -> Iterator[tuple[str, Any, Any, int]]:
        face_down = self.secrets.face_down if seat is None else self.secrets.hands[seat].face_down
        face_up = self.table.counters[THE_TABLE if seat is None else seat]
        for number, (name, counter) in enumerate(self.box.edition.counters.items()):
            if (counter.of == "table") == (seat is None):
                yield name, counter, face_down if counter.secret else face_up, number

    def options(self) -> list[str]:
        """What each option of the choice in hand would do, on offer or not."""
        edition = self.box.edition
        return list(
            map(edition.wording.deeds, edition.parsed_rules[self.table.choosing - 1].options)
        )

    def has_cards_down(self, seat: int) -> bool:
        """Played cards stay on the table until their player has built, and made any choice."""
        table = self.table
        if table.phase == CHOOSE and table.stage in (BUILDING, CLEARING) and table.mover == seat:
            return True
        return bool(table.staying >> seat & 1 or (table.phase == BUILD and table.seat == seat))

    def wins(self) -> list[float]:
        return [share / WHOLE_WIN for share in self.table.win[: self.box.players].tolist()]


def view_of(position: Position, seat: int) -> dict[str, Any]:
    """The public table, and one seat's hand and counters. No other secret may be read here."""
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
        "choosing": table.choosing or None,
        "options": position.options() if table.choosing else [],
        "counters": position.counters(None, secret=False) | position.counters(seat, secret=True),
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
    staying, on_table = bool(table.staying >> seat & 1), position.has_cards_down(seat)
    taken_back = table.taken_back if (table.stage, table.mover) == (CLEARING, seat) else 0
    played = table.played[seat, : table.played_count[seat] - taken_back].tolist()
    played += [FIRST_SPECIAL + courtier for courtier in members(table.specials_played[seat])]
    symbols = [
        symbol for card in played if staying for symbol in box.edition.symbols_on(box.cards[card])
    ]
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
        "counters": position.counters(seat, secret=False),
    }
