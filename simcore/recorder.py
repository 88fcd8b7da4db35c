"""A game's record, written from the engine's log, whoever plays it. See docs/formats.md."""

import copy
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

from tajsim.simcore.box import members
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine import log, steps
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    FIRST_SPECIAL,
    GAME_OVER,
    HAND,
    NOBODY,
    RULES_VERSION,
    Rules,
)
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, decode
from tajsim.simcore.position import Position, view_of
from tajsim.simcore.words import ALL_SOURCES, COURTIERS, GOODS, SYMBOLS

RECORD_FORMAT = 1
Record = dict[str, Any]
Event = dict[str, Any]
TURNS = ("play", "withdraw")
MOVED_CARDS = ("drawn", "taken_back", "discarded", "given", "taken")  # a house rule's keys


@dataclass(frozen=True)
class Snapshot:
    """The game as an event leaves it. Seats count from 1."""

    position: Position
    scores: list[int]  # without the points for the last hand
    gained: dict[str, int]  # by the event's seat, by source
    palaces: tuple[tuple[str, int, bool], ...]  # city, seat, and whether it is the crown's
    plays: tuple[tuple[int, tuple[str, ...]], ...]  # seat and cards, in this visit

    @cached_property
    def public(self) -> dict[str, Any]:
        """For what every seat's view has in common."""
        return view_of(self.position, 0)

    @property
    def prize_winners(self) -> dict[str, int]:
        won = self.position.table.won.tolist()
        return {SYMBOLS[prize]: seat for seat, each in enumerate(won, 1) for prize in members(each)}


@lru_cache(maxsize=8)
def _difference(edition: Edition) -> str:
    """As text, so that each record gets a copy of its own."""
    return json.dumps(edition.difference())


class Recorder:
    """It opens the first visit of a position that has just been set up, and is told each move.

    `snapshots[k]` follows event k, and the first follows the deal. Events that happen within a
    withdrawal are listed after it.
    """

    def __init__(
        self,
        position: Position,
        strategies: Sequence[str] = (),
        scripted: Sequence[int] = (),
        game: int = 1,
    ) -> None:
        self.position, self.box, self.table = position, position.box, position.table
        self._log, self._rules = new_handle(log.Log), new_handle(Rules, self.box.rules)
        self._rules.log, self._rules.in_stages = self._log.entries.ctypes.data, True
        edition, tiles, seats = self.box.edition, position.bonus_tiles(), range(self.box.players)
        self._actions = [
            (number, action)
            for number, rule in enumerate(edition.parsed_rules, 1)
            for action in rule.actions
        ]
        self.opening = {
            "format": RECORD_FORMAT,
            "rules_version": RULES_VERSION,
            "game": game,
            "edition": json.loads(_difference(edition)),
            "players": self.box.players,
            "strategies": list(strategies),
            "scripted": list(scripted),
            "setup": {
                "province_order": position.province_order(),
                "bonus_tiles": {city: tiles.get(city) for city in self.box.fortresses},
            },
            "hands": [position.hand(seat) for seat in seats],
        }
        if edition.counters:
            self.opening["counters"] = {
                "table": position.counters(None, secret=True),
                "seats": [position.counters(seat, secret=True) for seat in seats],
            }
        self.events: list[Event] = []
        self.rolls: list[float] = []
        self._counted = self.table.points.copy()  # the points that some event has taken
        self._scores = self.table.score[: self.box.players].copy()  # after the last event listed
        self.snapshots = [Snapshot(position.copy(), self._scores.tolist(), {}, (), ())]
        # A turn that is under way and the events within it, each with its points.
        self._unlisted: list[tuple[Event, Array]] = []
        self._why: list[Event] = []
        self._go_on()

    def copy(self) -> Self:
        """An independent recorder, with a position of its own. It must serve the same thread."""
        twin = copy.copy(self)
        twin.position = self.position.copy()
        twin.table, twin._unlisted = twin.position.table, copy.deepcopy(self._unlisted)
        for name in ("events", "rolls", "snapshots", "_counted", "_scores", "_why"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def so_far(self) -> Self:
        """A copy that also lists a withdrawal under way, as `unfinished`. It cannot go on."""
        twin = self.copy()
        if twin._unlisted:
            is_building = self.position.has_cards_down(twin._unlisted[0][0]["seat"] - 1)
            twin._unlisted[0][0]["unfinished"] = "build" if is_building else "draft"
            twin._list(twin.position.copy())
        return twin

    def record(self) -> Record:
        """The record so far. It has results once the game is over."""
        position, seats = self.position, range(self.box.players)
        record = self.opening | {"events": list(self.events)}
        if self.rolls:
            record["rolls"] = list(self.rolls)
        if self.table.phase != GAME_OVER:
            return record
        return record | {
            "scores": [int(self.table.score[seat]) for seat in seats],
            "wins": position.wins(),
            "points": [position.points(seat) for seat in seats],
        }

    def make(self, code: int, why: Sequence[Event] = ()) -> bool:
        """Make one of the engine's moves. False means that it is illegal, and nothing changed."""
        if not steps.is_allowed(*self.position.records, code):
            return False
        self._why = list(why)
        self._begin(decode(self.box, self.table, code), self.table.seat + 1)
        self._step(code)
        self._go_on()
        return True

    def _go_on(self) -> None:
        if self.table.phase == BETWEEN_VISITS:
            self._step(None)

    def _dictate(self, is_move: bool) -> None:
        """Chance is left to the position's own streams."""

    def _begin(self, move: Move, seat: int) -> None:
        """Write down what the seat decided. The log tells what comes of it."""
        event: Event = {"type": move.action, "seat": seat}
        if move.action == "play":
            draws = self._rules.card_draws[self.box.card(move.cards[-1])]
            event |= {"cards": list(move.cards)} | ({"drawn": []} if draws else {})
        elif move.action == "withdraw":
            won = [SYMBOLS[prize] for prize in members(steps.prizes_led(self._rules, self.table))]
            event |= {"prizes": won, "palaces": {}, "province_tile": "elephant" in won}
            event |= {"drawn": [], "drafted": []}
        elif move.action == "choose":
            event |= {"type": "choice", "rule": self.table.choosing, "option": move.option}
            self._add(self._explained(event), self.position.copy())
        elif move.action == "build":
            prize = SYMBOLS[steps.next_palace(self._rules, self.table)]
            self._explained(self._unlisted[0][0])["palaces"][prize] = move.city
        if move.action in TURNS:
            self._unlisted.append((self._explained(event), self._counted * 0))

    def _explained(self, event: Event) -> Event:
        if self._why:
            event["why"], self._why = [*event.get("why", ()), *self._why], []
        return event

    def _step(self, code: int | None) -> None:
        """Make a move, or with None go on after a visit, and read the log."""
        logged, records = self._log, (self._rules, self.table, self.position.secrets)
        logged.count = logged.card_count = logged.roll_count = logged.actions = logged.owner = 0
        self._dictate(code is not None)
        if code is None:
            steps.go_on(*records)
        else:
            steps.try_move(*records, code)
        self.rolls += logged.rolls[: logged.roll_count].tolist()
        cards, start = [self.box.cards[n] for n in logged.cards[: logged.card_count].tolist()], 0
        for entry in logged.entries[: logged.count]:
            self._read(entry, cards[start : entry["card_count"]])
            start = entry["card_count"]
        self._add_to_turn(self.position, cards[start:])

    def _read(self, entry: Any, cards: list[str]) -> None:
        position = self.position.holding(entry["table"], entry["secrets"])
        seat, number = int(entry["seat"]) + 1, int(entry["number"])
        match entry["kind"]:
            case log.ACTION_BEGINS:
                self._add_to_turn(position, cards)
            case log.TURN_ENDED:
                self._add_to_turn(position, cards)
                self._list(position)
            case log.DRAFTED if self._unlisted and self._unlisted[0][0]["seat"] == seat:
                self._explained(self._unlisted[0][0])["drafted"].append(self.box.cards[number])
            case log.DRAFTED:
                event = {"type": "draft", "seat": seat, "drafted": [self.box.cards[number]]}
                self._add(self._explained(event), position)
            case log.VISIT_OPENED:
                visit = position.table.visit + 1
                self._add(
                    {"type": "visit", "number": visit, "display": position.display()}, position
                )
            case log.HANDED_IN:
                card = self.box.cards[FIRST_SPECIAL + number]
                self._add({"type": "special", "seat": seat, "card": card}, position)
            case log.GIFT_GIVEN:
                self._add(self._gift(number, cards), position)
            case log.ACTION_ENDS:
                event = self._action(number, seat, int(entry["amount"]), cards)
                rival = {} if entry["rival"] == NOBODY else {"rival": int(entry["rival"]) + 1}
                self._add(event | rival, position)

    def _gift(self, number: int, cards: list[str]) -> Event:
        gift = self.box.gifts[number]
        event = {"type": "gift", **gift.model_dump(exclude_none=True, exclude={"visit", "special"})}
        if gift.special is not None:
            event["card"] = f"special:{gift.special}"
        elif gift.card is not None:
            event["card"] = cards[0] if cards else None
        return event

    def _action(self, number: int, seat: int, amount: int, cards: list[str]) -> Event:
        edition, (rule, action) = self.box.edition, self._actions[number]
        on, key = edition.house_rules[rule - 1].on, action.effect
        event = {"type": "house_rule", "rule": rule, "on": on, "seat": seat}
        if key == "value":
            name, counter = list(edition.counters.items())[action.thing]
            return event | {"counter": name, key: counter.value_of(amount)}
        if key in ("good", "token", "token_lost"):
            name = (GOODS if key == "good" else COURTIERS)[action.thing]
            return event | {key: name if amount else None}
        return event | {key: cards if key in MOVED_CARDS else key == "starts" or amount}

    def _new_points(self, position: Position) -> Array:
        before, self._counted = self._counted, position.table.points.copy()
        return self._counted - before

    def _add_to_turn(self, position: Position, cards: list[str]) -> None:
        points = self._new_points(position)
        if not self._unlisted:  # then they are for the last hands
            self._scores += points.sum(axis=1)[: self.box.players]
            return
        turn, own = self._unlisted[0]
        own += points
        if cards:
            turn["drawn"] += cards
        # The order of draws matters only where something can come between them.
        if cards and not (self._rules.blind_draft or self._rules.house_requests):
            turn["drawn"].sort(key=self.box.card)

    def _add(self, event: Event, position: Position) -> None:
        self._unlisted.append((event, self._new_points(position)))
        if len(self._unlisted) == 1:
            self._list(position)

    def _list(self, position: Position) -> None:
        """Each event's `score` counts the points of those that are listed up to it."""
        for event, points in self._unlisted:
            last, kind, seat = self.snapshots[-1], event["type"], event.get("seat", 1)
            self._scores += points.sum(axis=1)[: self.box.players]
            if kind in (*TURNS, "gift", "house_rule"):
                event["score"] = int(self._scores[seat - 1])
            if "why" in event:
                event["why"] = event.pop("why")
            sites = event.get("palaces", {}).items()
            plays = () if kind in ("gift", "visit") else last.plays
            self.events.append(event)
            self.snapshots.append(
                Snapshot(
                    position,
                    (self._scores - position.table.points[: self.box.players, HAND]).tolist(),
                    dict(zip(ALL_SOURCES, points[seat - 1].tolist(), strict=True)),
                    (*last.palaces, *((city, seat, prize == "mogul") for prize, city in sites)),
                    (*plays, (seat, tuple(event["cards"]))) if kind == "play" else plays,
                )
            )
        self._unlisted = []
