"""Writing down all that happens in a game, whoever plays it. See docs/formats.md."""

import copy
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from tajsim.simcore.box import members
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine import journal, steps
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    BUILD,
    ELEPHANT,
    FIRST_SPECIAL,
    GAME_OVER,
    NO_CARD,
    RULES_VERSION,
    TURN,
    Rules,
)
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import decode
from tajsim.simcore.position import Position
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS

RECORD_FORMAT = 1
Event = dict[str, Any]
_CARD_LISTS = {
    journal.DREW: "drawn",
    journal.TOOK_BACK: "taken_back",
    journal.DISCARDED: "discarded",
}


@lru_cache(maxsize=8)
def _difference(edition: Edition) -> str:
    """As text, so that each record gets a copy of its own."""
    return json.dumps(edition.difference())


class Scribe:
    """It opens the first visit of a position that has just been set up, and is told each move."""

    def __init__(
        self,
        position: Position,
        strategies: Sequence[str] = (),
        scripted: Sequence[int] = (),
        game: int = 1,
    ) -> None:
        self._take(position)
        tiles = position.bonus_tiles()
        self.opening = {
            "format": RECORD_FORMAT,
            "rules_version": RULES_VERSION,
            "game": game,
            "edition": json.loads(_difference(self.box.edition)),
            "players": self.box.players,
            "strategies": list(strategies),
            "scripted": list(scripted),
            "setup": {
                "province_order": position.province_order(),
                "bonus_tiles": {city: tiles[city] for city in self.box.fortresses},
            },
            "hands": [position.hand(seat) for seat in range(self.box.players)],
        }
        self.events: list[Event] = []
        self._turn: Event = {}
        self._why: list[Event] = []
        # The house rules applied in this turn, and each seat's score before the first of them.
        self._applied: list[Event] = []
        self._scores_before: dict[int, int] = {}
        self._tokens = self.table.tokens.copy()  # as the visit opened, with house rules' since
        self._go_on()

    @property
    def unfinished(self) -> list[Event]:
        """A withdrawal so far, and its house rules. They join `events` with its last card."""
        if not self._turn:
            return []
        seat = self.table.seat
        score = self._scores_before.get(seat, int(self.table.score[seat]))
        stage = "build" if self.table.phase == BUILD else "draft"
        return copy.deepcopy([self._turn | {"score": score, "unfinished": stage}, *self._applied])

    def copy(self) -> Self:
        """An independent scribe, with a position of its own."""
        twin = copy.copy(self)
        twin._take(self.position.copy())
        twin.events = list(self.events)
        for name in ("_turn", "_why", "_applied", "_scores_before", "_tokens"):
            setattr(twin, name, copy.deepcopy(getattr(self, name)))
        return twin

    def _take(self, position: Position) -> None:
        self.position, self.box, self.table = position, position.box, position.table
        self._journal, self._rules = journal.Journal.new(), new_handle(Rules, self.box.rules)
        self._rules.journal = self._journal.entries.ctypes.data  # its first field

    def record(self) -> dict[str, Any]:
        """The record so far. It has results once the game is over."""
        position, seats = self.position, range(self.box.players)
        if self.table.phase != GAME_OVER:
            return self.opening | {"events": list(self.events)}
        return self.opening | {
            "events": list(self.events),
            "scores": [int(self.table.score[seat]) for seat in seats],
            "wins": position.wins(),
            "points": [position.points(seat) for seat in seats],
        }

    def _go_on(self) -> None:
        """Open the next visit, or end the game after the last."""
        table = self.table
        steps.go_on(self._rules, table, self.position.secrets)
        if table.phase != GAME_OVER:
            number = table.visit + 1
            self._note_gifts(number)
            display = self.position.display()
            self.events.append({"type": "visit", "number": number, "display": display})
        self._read_journal()
        self._note_house_rules()
        self._tokens = table.tokens.copy()

    def make(self, code: int, why: Sequence[Event] = ()) -> bool:
        """Make one of the engine's moves. False means that it is illegal, and nothing changed."""
        table, seat, phase = self.table, self.table.seat, self.table.phase
        prize = steps.next_palace(self._rules, table) if phase == BUILD else 0
        try:
            move = decode(self.box, table, code)
        except LookupError:
            return False
        if not steps.try_move(self._rules, table, self.position.secrets, code):
            return False
        self._why += why
        if move.action == "play":
            self._turn = {"type": "play", "seat": seat + 1, "cards": list(move.cards)}
            if self._rules.card_draws[self.box.card(move.cards[-1])]:
                self._turn["drawn"] = []
        elif move.action == "withdraw":
            won = members(table.won[seat])
            self._turn = {"type": "withdraw", "seat": seat + 1}
            self._turn |= {"prizes": [SYMBOLS[prize] for prize in won], "palaces": {}}
            self._turn |= {"province_tile": ELEPHANT in won, "drawn": [], "drafted": []}
        elif move.action == "build":
            self._turn["palaces"][SYMBOLS[prize]] = move.city
        else:
            self._turn["drafted"] += move.cards
        self._read_journal()
        if table.phase in (TURN, BETWEEN_VISITS):
            self._end_turn(seat)
        return True

    def _read_journal(self) -> None:
        """A card that is drawn belongs to the house rule under way, or else to the turn."""
        event = self._turn
        for kind, seat, value, score in self._journal.entries[: self._journal.count].tolist():
            if kind == journal.RULE_BEGINS:
                self._scores_before.setdefault(seat, score)
                on = self.box.edition.house_rules[value].on
                event = {"type": "house_rule", "rule": value + 1, "on": on, "seat": seat + 1}
            elif kind == journal.RULE_ENDS:
                self._applied.append(self._with_effect(event, value) | {"score": score})
                event = self._turn
            else:
                event.setdefault(_CARD_LISTS[kind], []).append(self.box.cards[value])
        self._journal.count = 0

    def _with_effect(self, event: Event, amount: int) -> Event:
        edition = self.box.edition
        rule = edition.house_rules[event["rule"] - 1].parsed(edition.parameters)
        key = rule.effect
        if key in _CARD_LISTS.values():
            return event | {key: event.get(key, [])}
        if key in ("good", "token"):
            name = (GOODS if key == "good" else COURTIERS)[rule.thing]
            return event | {key: name if amount else None}
        return event | {key: amount if key == "points" else True}

    def _note_house_rules(self) -> None:
        for event in self._applied:
            if event.get("token"):
                self._tokens[event["seat"] - 1, COURTIERS.index(event["token"])] += 1
        self.events += self._applied
        self._applied, self._scores_before = [], {}

    def _end_turn(self, seat: int) -> None:
        turn = self._turn
        # A blind draft follows the discards, so only there does the order of draws say anything.
        if "drawn" in turn and not self._rules.blind_draft:
            turn["drawn"].sort(key=self.box.card)
        turn["score"] = self._scores_before.get(seat, int(self.table.score[seat]))
        self.events.append(turn | ({"why": self._why} if self._why else {}))
        self._turn, self._why = {}, []
        self._note_house_rules()
        if self.table.phase == BETWEEN_VISITS:
            self._note_special_cards()
            self._go_on()

    def _note_special_cards(self) -> None:
        table = self.table
        won = table.won[:, None] >> np.arange(len(COURTIERS)) & 1
        handed_in = self._tokens + won - table.tokens
        for seat, courtier in np.argwhere(handed_in).tolist():
            card = self.box.cards[FIRST_SPECIAL + courtier]
            for _ in range(handed_in[seat, courtier] // self._rules.special_tokens[courtier]):
                self.events.append({"type": "special", "seat": seat + 1, "card": card})

    def _note_gifts(self, visit: int) -> None:
        for number, gift in enumerate(self.box.gifts):
            if gift.visit != visit:
                continue
            given = gift.model_dump(exclude_none=True, exclude={"visit", "special"})
            if gift.special is not None:
                given["card"] = f"special:{gift.special}"
            elif gift.card is not None:
                card = self.table.gifted[number]
                given["card"] = None if card == NO_CARD else self.box.cards[card]
            score = int(self.table.score_after_gift[number])
            self.events.append({"type": "gift", **given, "score": score})
