"""Play a record through the engine, to find the position at each of its decisions.

A record has no seed, and need not have come from the engine at all. So before each step the cards
are put where the record has them, with those that it draws next on top of the deck.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tajsim.analyses.recorded import TURNS, Event, Record, RecordedTable, is_special, prizes_won
from tajsim.analyses.review.laying import Whereabouts, cards_left, lay_cards
from tajsim.analyses.review.reading import box_of
from tajsim.analyses.review.stepping import Stepper
from tajsim.simcore.box import members
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, BUILD, DRAFT, GAME_OVER, TURN
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import Move, read_move
from tajsim.simcore.position import Position
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS


class Decision(NamedTuple):
    event: int  # from 1
    part: int  # 0 for the turn itself; a withdrawal's palaces and drafts follow
    position: Position
    table: RecordedTable
    move: Move | None  # None where an unfinished game stops
    before_visit: Position

    @property
    def seat(self) -> int:
        return int(self.position.table.seat) + 1

    @property
    def visit(self) -> int:
        return int(self.position.table.visit) + 1


def decisions_of(record: Record, where: str) -> list[Decision]:
    """Every decision of a checked record. One that breaks the rules is refused with the event."""
    stage = _Stage(record)
    try:
        return list(stage.decisions())
    except InputError as error:
        count = len(record["events"])
        place = "the deal" if stage.at < 0 else f"event {stage.at + 1}"
        raise InputError(f"{where}: {'the end' if stage.at == count else place}: {error}") from None


class _Stage:
    def __init__(self, record: Record) -> None:
        self.record, self.events, self.box = record, record["events"], box_of(record)
        self.position = Position(self.box, 0, [1] * len(STREAMS))
        self.engine, self.table = self.position.table, RecordedTable(record, self.box.edition)
        self.stepper = Stepper(self.position)
        self.before_visit = self.position
        self.at = -1  # the index of the event in hand

    def decisions(self) -> Iterator[Decision]:
        self._check_hand_sizes(self.table)
        self._lay(self.table, [])
        for self.at, event in enumerate(self.events):  # noqa: B020
            for key in ("cards", "display", "drawn", "drafted", "discarded", "taken_back"):
                for card in event.get(key, ()):
                    self.box.card(card)
            if event.get("card"):
                self.box.card(event["card"])
            if event["type"] in TURNS:
                yield from self._turn(event)
            else:
                self._between_turns(event)
            self.table.follow(event)
        self.at = len(self.events)
        if "scores" in self.record:
            self._end()
        elif self.engine.phase == TURN:
            self._agree()
            yield self._decision(0, self.table, None, [])

    def _between_turns(self, event: Event) -> None:
        opens = event["type"] in ("gift", "visit") or event.get("on") == "game_ends"
        if opens and self.engine.phase == BETWEEN_VISITS:
            self._go_on()
        if event["type"] == "special" and event["card"] not in self._specials():
            raise InputError(f"{event['card']} is no special card of this edition")
        if event["type"] == "house_rule" and event["rule"] > len(self.box.edition.house_rules):
            raise InputError(f"the edition has no house rule {event['rule']}")
        if event["type"] == "visit":
            due = self.engine.visit + 1
            if not (self.table.opening and self.engine.phase == TURN and event["number"] == due):
                raise InputError(f"visit {event['number']} cannot begin here")
            if (count := len(event["display"])) != (size := self.engine.display_count):
                raise InputError(f"the display has {count} cards, but the rules turn up {size}")

    def _specials(self) -> list[str]:
        return list(filter(is_special, self.box.cards.values()))

    def _go_on(self) -> None:
        self._agree()
        coming = self._until_next_turn(self.at)
        self._lay(self.table, coming)
        self.before_visit = self.position.copy()
        self.stepper.step(None, coming)

    def _end(self) -> None:
        if self.engine.phase == BETWEEN_VISITS:
            self._go_on()
        if self.engine.phase != GAME_OVER:
            raise InputError("there are final scores, but the events stop before the game is over")
        scores = self.engine.score[: self.box.players].tolist()
        if scores != self.record["scores"] and not self._has_house_rules:
            raise InputError(f"the scores are {self.record['scores']}, but the rules give {scores}")

    def _turn(self, event: Event) -> Iterator[Decision]:
        engine, seat = self.engine, event["seat"]
        if engine.phase != TURN or self.table.opening:
            raise InputError(f"seat {seat} moves, but no visit is under way")
        if engine.seat != seat - 1:
            raise InputError(f"seat {seat} moves, but it is seat {engine.seat + 1}'s turn")
        self._agree()
        hand_size = int(engine.hand_size[seat - 1])
        move = read_move(Move(event["type"], tuple(event.get("cards", ()))))
        yield self._make(0, self.table, move, event)
        if event["type"] == "play":
            return

        won = [SYMBOLS[prize] for prize in members(engine.won[seat - 1])]
        if won != prizes_won(event) and "prizes" in event:
            raise InputError(f"seat {seat} wins {won} by the rules, not {prizes_won(event)}")
        palaces: dict[str, str] = {}
        drafted: list[str] = []
        while engine.phase in (BUILD, DRAFT):
            so_far = event | {"palaces": dict(palaces), "drafted": list(drafted), "prizes": won}
            so_far["score"] = int(engine.score[seat - 1])
            table, part = self.table.copy(), 1 + len(palaces) + len(drafted)
            if engine.phase == BUILD:
                prize = SYMBOLS[steps.next_palace(self.position.rules, engine)]
                if prize not in event["palaces"]:
                    raise InputError(f"seat {seat} wins the {prize}, but builds no palace for it")
                drawn = event.get("drawn", [])[: engine.hand_size[seat - 1] - hand_size]
                table.follow(so_far | {"drawn": drawn, "unfinished": "build"})
                palaces[prize] = event["palaces"][prize]
                move = Move("build", city=palaces[prize])
            else:
                if len(drafted) == len(event["drafted"]):
                    raise InputError(f"seat {seat} drafts too few cards")
                table.follow(so_far | {"unfinished": "draft"})
                for other in self._until_next_turn(self.at + 1):
                    if other.get("on") == "withdraw":
                        table.follow(other)
                drafted.append(event["drafted"][len(drafted)])
                move = Move("draft", (drafted[-1],))
            yield self._make(part, table, move, event)
        if (palaces, drafted) != (event["palaces"], event["drafted"]):
            raise InputError(f"seat {seat} builds or drafts more than the rules allow")

    def _make(self, part: int, table: RecordedTable, move: Move, event: Event) -> Decision:
        seat = event["seat"] - 1
        taken = max(table.seats[seat].hand.total() - self.table.seats[seat].hand.total(), 0)
        coming = [{"drawn": event.get("drawn", [])[taken:]}, *self._until_next_turn(self.at + 1)]
        decision = self._decision(part, table, move, coming)
        self.stepper.step(move, coming)
        return decision

    def _decision(
        self, part: int, table: RecordedTable, move: Move | None, coming: list[Event]
    ) -> Decision:
        if not self._has_house_rules:
            self._check_hand_sizes(table)
        self._lay(table, coming)
        return Decision(
            self.at + 1, part, self.position.copy(), table.copy(), move, self.before_visit
        )

    def _until_next_turn(self, start: int) -> list[Event]:
        return list(takewhile(lambda event: event["type"] not in TURNS, self.events[start:]))

    def _lay(self, table: RecordedTable, coming: list[Event]) -> None:
        hands, played = [seat.hand for seat in table.seats], table.cards_on_table()
        placed = sum(hands, Counter(table.display) + played)
        pile = table.discarded[::-1][: self.engine.discard_count]
        discards = Counter(pile) & cards_left(self.box, placed.elements())
        known = [seat.known for seat in table.seats]
        top = [card for e in coming for card in (*e.get("display", ()), *e.get("drawn", ()))]
        # The engine searches the deck for a gift from the bottom.
        gifts = [event["card"] for event in coming if event.get("card")]
        cards = Whereabouts(hands, known, table.display, played, discards)
        lay_cards(self.position, cards, top, gifts)

    @property
    def _has_house_rules(self) -> bool:
        return bool(self.box.edition.house_rules)

    def _agree(self) -> None:
        """Hold the record to the engine, between turns."""
        engine = self.engine
        for index, seat in enumerate(self.table.seats):
            tokens = [seat.tokens[courtier] for courtier in COURTIERS]
            goods = [seat.goods[good] for good in GOODS]
            if self._has_house_rules:
                # The size of an effect may rest on chance, or on a hand just after a shuffle.
                engine.score[index] = seat.score
                engine.tokens[index], engine.goods[index] = tokens, goods
            for what, recorded, ruled in (
                ("a score of", seat.score, int(engine.score[index])),
                (f"tokens ({', '.join(COURTIERS)})", tokens, engine.tokens[index].tolist()),
                (f"goods ({', '.join(GOODS)})", goods, engine.goods[index].tolist()),
            ):
                if recorded != ruled:
                    raise InputError(
                        f"before this, seat {index + 1} has {what} {recorded}, "
                        f"but the rules give {ruled}"
                    )

    def _check_hand_sizes(self, table: RecordedTable) -> None:
        for index, seat in enumerate(table.seats):
            size = sum(not is_special(card) for card in seat.hand.elements())
            if size != (due := self.engine.hand_size[index]):
                raise InputError(f"seat {index + 1} holds {size} cards, but the rules give {due}")
