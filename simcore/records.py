"""Playing one game of an arm again, and writing down all that happens. See docs/formats.md."""

import json
from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np

from tajsim.simcore.box import members
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    ELEPHANT,
    FIRST_SPECIAL,
    NO_CARD,
    RULES_VERSION,
    TURN,
    Mind,
)
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import DECISIONS, Move, decode, describe_illegal
from tajsim.simcore.position import Position
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import blame, seat_minds
from tajsim.simcore.strategy import Loader
from tajsim.simcore.words import COURTIERS, SYMBOLS

RECORD_FORMAT = 1
Event = dict[str, Any]


def record_game(arm: Arm, game: int, seed: int, load: Loader) -> dict[str, Any]:
    """The record of one game. Games count from 1."""
    return _Scribe(arm, game, seed, load).record()


@lru_cache(maxsize=8)
def _difference(edition: Edition) -> str:
    """As text, so that each record gets a copy of its own."""
    return json.dumps(edition.difference())


class _Scribe:
    def __init__(self, arm: Arm, game: int, seed: int, load: Loader) -> None:
        self.arm, self.game, self.box = arm, game, arm.box
        deal, rotation = divmod(game - 1, arm.games_per_deal)
        self.seating = arm.seating(deal, deal + 1)[rotation].tolist()
        self.position = Position(arm.box, seed, arm.stream_indices(deal, deal + 1)[0])
        self.rules, self.table = self.position.rules, self.position.table
        self.brains = [load(strategy, arm.box) for strategy in arm.lineup]
        minds = seat_minds(arm, self.brains)
        self.minds = [
            new_handle(Mind, minds[seat, taker]) for seat, taker in enumerate(self.seating)
        ]
        for seat, mind in enumerate(self.minds):
            steps.take_seat(mind, seat, self.position.deal)
        self.events: list[Event] = []
        self.moves = 0

    def record(self) -> dict[str, Any]:
        position, seats = self.position, range(self.arm.players)
        tiles, seated = position.bonus_tiles(), [self.arm.lineup[each] for each in self.seating]
        opening = {
            "format": RECORD_FORMAT,
            "rules_version": RULES_VERSION,
            "game": self.game,
            "edition": json.loads(_difference(self.arm.edition)),
            "players": self.arm.players,
            "strategies": [strategy.name for strategy in seated],
            "scripted": [seat for seat, strategy in enumerate(seated, 1) if strategy.rules],
            "setup": {
                "province_order": position.province_order(),
                "bonus_tiles": {city: tiles[city] for city in self.box.fortresses},
            },
            "hands": [position.hand(seat) for seat in seats],
        }
        for _ in range(self.rules.visits):
            self._play_visit()
        steps.go_on(*position.records)
        return opening | {
            "events": self.events,
            "scores": [int(self.table.score[seat]) for seat in seats],
            "wins": position.wins(),
            "points": [position.points(seat) for seat in seats],
        }

    def _play_visit(self) -> None:
        table = self.table
        steps.go_on(*self.position.records)
        number = int(table.visit) + 1
        self._note_gifts(number)
        self.events.append({"type": "visit", "number": number, "display": self.position.display()})
        tokens = table.tokens.copy()
        while table.phase != BETWEEN_VISITS:
            self._take_turn()
        won = table.won[:, None] >> np.arange(len(COURTIERS)) & 1
        handed_in = tokens + won - table.tokens
        for seat, courtier in np.argwhere(handed_in).tolist():
            card = self.box.cards[FIRST_SPECIAL + courtier]
            for _ in range(handed_in[seat, courtier] // self.rules.special_tokens[courtier]):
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

    def _take_turn(self) -> None:
        table, seat = self.table, self.table.seat
        why: list[Event] = []
        code, move = self._choose(why)
        event: Event = {"type": move.action, "seat": seat + 1}
        if move.action == "withdraw":
            event |= self._withdraw(code, why)
        elif self.rules.card_draws[self.box.card(move.cards[-1])]:
            kept = Counter(self.position.hand(seat)) - Counter(move.cards)
            self._make(code)
            event.update(cards=list(move.cards), drawn=self._drawn(seat, kept))
        else:
            self._make(code)
            event["cards"] = list(move.cards)
        event["score"] = int(table.score[seat])
        self.events.append(event | ({"why": why} if why else {}))

    def _withdraw(self, code: int, why: list[Event]) -> Event:
        table, seat = self.table, self.table.seat
        held, hand_size = self.position.hand(seat), int(table.hand_size[seat])
        palaces: dict[str, str | None] = {}
        drafted: list[str] = []
        self._make(code)
        while table.phase not in (TURN, BETWEEN_VISITS):
            code, move = self._choose(why)
            if move.action == "build":
                palaces[SYMBOLS[steps.next_palace(self.rules, table)]] = move.city
            drafted += move.cards
            self._make(code)
        drew = table.hand_size[seat] > hand_size + len(drafted)
        won = members(table.won[seat])
        return {
            "prizes": [SYMBOLS[prize] for prize in won],
            "palaces": palaces,
            "province_tile": ELEPHANT in won,
            "drawn": self._drawn(seat, Counter(held + drafted)) if drew else [],
            "drafted": drafted,
        }

    def _drawn(self, seat: int, others: Counter[str]) -> list[str]:
        gained = Counter(self.position.hand(seat)) - others
        return [card for card in gained.elements() if not card.startswith("special:")]

    def _choose(self, why: list[Event]) -> tuple[int, Move]:
        """Ask the strategy whose decision it is, and note the rule of a script that decided."""
        table = self.table
        mind, strategy = self.minds[table.seat], self.arm.lineup[self.seating[table.seat]]
        self.moves += 1
        fired = mind.fired.copy() if strategy.rules else None
        try:
            code = steps.ask(*self.position.records, mind)
        except Exception as error:
            raise blame(strategy, self.game, self.moves, table, error) from error
        if fired is not None:
            for rule in np.flatnonzero(mind.fired != fired):
                why.append({"decision": DECISIONS[table.phase], "rule": strategy.rules[rule]})
        try:
            return code, decode(self.box, table, code)
        except LookupError:
            pass
        raise self._illegal(code)

    def _make(self, code: int) -> None:
        if not steps.try_move(*self.position.records, code):
            raise self._illegal(code)

    def _illegal(self, code: int) -> BaseException:
        taker = self.seating[self.table.seat]
        cause = self.brains[taker].failure() or describe_illegal(self.box, self.table, code)
        return blame(self.arm.lineup[taker], self.game, self.moves, self.table, cause)
