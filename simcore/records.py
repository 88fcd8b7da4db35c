"""Playing one game of an arm again, and writing down all that happens. See docs/formats.md."""

from collections import Counter
from typing import Any

import numpy as np

from tajsim.simcore.box import members
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    ELEPHANT,
    FIRST_SPECIAL,
    NO_CARD,
    RULES_VERSION,
    TURN,
)
from tajsim.simcore.game import Position
from tajsim.simcore.moves import DECISIONS, Move, decode, describe_illegal
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import blame, seat_minds
from tajsim.simcore.strategy import Loader
from tajsim.simcore.words import COURTIERS, SYMBOLS

RECORD_FORMAT = 1
Event = dict[str, Any]


def record_game(arm: Arm, game: int, seed: int, load: Loader) -> dict[str, Any]:
    """The record of one game. Games count from 1."""
    return _Scribe(arm, game, seed, load).record()


class _Scribe:
    def __init__(self, arm: Arm, game: int, seed: int, load: Loader) -> None:
        self.arm, self.game, self.box = arm, game, arm.box
        deal, rotation = divmod(game - 1, arm.games_per_deal)
        self.seating = arm.seating(deal, deal + 1)[rotation].tolist()
        self.position = Position(arm.box, seed, arm.stream_indices(deal, deal + 1)[0])
        self.table = self.position.table
        self.brains = [load(strategy, arm.box) for strategy in arm.lineup]
        minds = seat_minds(arm, self.brains)
        self.minds = [minds[seat, taker] for seat, taker in enumerate(self.seating)]
        for seat, mind in enumerate(self.minds):
            steps.take_seat(mind, seat, self.position.deal)
        self.events: list[Event] = []
        self.moves = 0

    def record(self) -> dict[str, Any]:
        position, seats = self.position, range(self.arm.players)
        tiles = position.bonus_tiles()
        opening = {
            "format": RECORD_FORMAT,
            "rules_version": RULES_VERSION,
            "game": self.game,
            "edition": self.arm.edition.difference(),
            "players": self.arm.players,
            "strategies": [self.arm.lineup[taker].name for taker in self.seating],
            "setup": {
                "province_order": position.province_order(),
                "bonus_tiles": {city: tiles[city] for city in self.box.fortresses},
            },
            "hands": [position.hand(seat) for seat in seats],
        }
        for _ in range(self.box.rules.visits):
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
        for seat in range(self.arm.players):
            tokens[seat, [each for each in members(table.won[seat]) if each < len(COURTIERS)]] += 1
        handed_in = tokens - table.tokens
        for seat, courtier in np.argwhere(handed_in).tolist():
            card = self.box.cards[FIRST_SPECIAL + courtier]
            for _ in range(handed_in[seat, courtier] // self.box.rules.special_tokens[courtier]):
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
        table, seat = self.table, int(self.table.seat)
        held = Counter(self.position.hand(seat))
        why: list[Event] = []
        move = self._make_move(why)
        event: Event = {"type": move.action, "seat": seat + 1}
        palaces: dict[str, str | None] = {}
        drafted: list[str] = []
        while table.phase not in (TURN, BETWEEN_VISITS):
            prize = steps.next_palace(self.box.rules, table)
            step = self._make_move(why)
            if step.action == "build":
                palaces[SYMBOLS[prize]] = step.city
            drafted += step.cards

        gained = Counter(self.position.hand(seat)) - (held - Counter(move.cards) + Counter(drafted))
        drawn = [card for card in gained.elements() if not card.startswith("special:")]
        if move.action == "play":
            event["cards"] = list(move.cards)
            if self.box.rules.card_draws[self.box.card(move.cards[-1])]:
                event["drawn"] = drawn
        else:
            won = members(table.won[seat])
            event["prizes"] = [SYMBOLS[prize] for prize in won]
            event.update(palaces=palaces, province_tile=ELEPHANT in won)
            event.update(drawn=drawn, drafted=drafted)
        event["score"] = int(table.score[seat])
        self.events.append(event | ({"why": why} if why else {}))

    def _make_move(self, why: list[Event]) -> Move:
        table, records = self.table, self.position.records
        taker, mind = self.seating[table.seat], self.minds[table.seat]
        strategy, decision = self.arm.lineup[taker], DECISIONS[table.phase]
        self.moves += 1
        fired = mind.fired.copy()
        before = self.position.copy().table
        try:
            code = steps.ask(*records, mind)
        except Exception as error:
            raise blame(strategy, self.game, self.moves, table, error) from error
        if not steps.try_move(*records, code):
            cause = self.brains[taker].failure() or describe_illegal(self.box, table, code)
            raise blame(strategy, self.game, self.moves, table, cause)
        for rule in np.flatnonzero(mind.fired != fired):
            why.append({"decision": decision, "rule": strategy.rules[rule]})
        return decode(self.box, before, code)
