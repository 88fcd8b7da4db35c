"""Play a record through the engine, for its events and the position at each of its decisions.

A record has no seed, and need not have come from the engine at all. So its moves are made, its
cards are dictated to the engine, and the events that the engine logs must be the record's.
"""

from collections import Counter
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple, Self

from tajsim.analyses.review.placing_cards import Whereabouts, place_cards
from tajsim.analyses.review.reading import box_of, checked_record
from tajsim.simcore.engine import log, steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, BUILD, CHOOSE, DRAFT, GAME_OVER, TURN
from tajsim.simcore.errors import InputError
from tajsim.simcore.moves import Move, encode, read_move
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import MOVED_CARDS, TURNS, Event, Record, Recorder, Snapshot
from tajsim.simcore.words import SYMBOLS

_MOST_TRIES = 10_000
_IN_ANY_ORDER = ("display", "prizes", *MOVED_CARDS)
_OPTIONAL = ("prizes", "on")


class Decision(NamedTuple):
    event: int  # from 1
    part: int  # 0 for the event's own; a withdrawal's palaces and drafts follow
    position: Position
    seen: Snapshot  # the table as the page draws it then
    move: Move | None  # None where an unfinished game stops

    @property
    def seat(self) -> int:
        return int(self.position.table.seat) + 1

    @property
    def visit(self) -> int:
        return int(self.position.table.visit) + 1

    @property
    def is_turn(self) -> bool:
        return bool(self.position.table.phase == TURN)


class _Mismatch(InputError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"event {index + 1}: {cause}")


def play_record(record: Record, where: str = "record") -> "PlayedRecord":
    """A record that breaks the rules is refused, with the event."""
    record = checked_record(record, where)
    try:
        game = PlayedRecord(record)
        while not game.is_done:
            game = _through_next_turn(game)
        game.check_results()
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return game


def _through_next_turn(start: "PlayedRecord") -> "PlayedRecord":
    """A record may lack the rolls of `chance`. Then they are changed until its events come out."""
    random, best, fault = Random(0), -1.0, ""
    rolls = kept = start.given_rolls
    changed = suspect = len(start.rolls)
    for _ in range(_MOST_TRIES):
        game = start.copy()
        game.given_rolls = rolls
        try:
            game.play_to_next_turn()
            return game
        except InputError as error:
            if len(game.rolls) == len(start.rolls) or "rolls" in game.given:
                raise
            if (agreed := game.agreement(len(start.events))) >= best:
                suspect = changed if str(error) != fault else suspect
                best, kept, fault = agreed, game.rolls, str(error)
        changed = random.choice([suspect, random.randrange(len(start.rolls), len(kept))])
        # Most conditions compare a roll with a number, so one of the extremes suits them.
        roll = random.choice([0.0, 1 - 2**-53, random.random(), random.random()])
        rolls = [*kept[:changed], roll, *kept[changed + 1 :]]
    raise InputError(f"{fault}, however chance falls")


class PlayedRecord(Recorder):
    def __init__(self, record: Record) -> None:
        self.given, self._listed = record, record["events"]
        self.given_rolls: list[float] = record.get("rolls", [])
        self.decisions: list[Decision] = []
        self.is_done = False
        super().__init__(_dealt(record), record.get("strategies", ()), record.get("scripted", ()))

    def copy(self) -> Self:
        twin = super().copy()
        twin.decisions = list(self.decisions)
        return twin

    def play_to_next_turn(self) -> None:
        start = len(self.events)
        try:
            while True:
                if self.table.phase == BETWEEN_VISITS:
                    self._step(None)
                elif self.table.phase == GAME_OVER or not self._decide():
                    self.is_done = True
                if self.is_done or self.table.phase == TURN:
                    break
        finally:
            # An event that differs is the cause of any trouble after it.
            for index, event in enumerate(self.events[start : len(self._listed)], start):
                if cause := _difference(self._listed[index], event):
                    raise _Mismatch(index, cause)
        for event in () if self._unlisted else self._listed[len(self.events) :][:1]:
            if self.table.phase == GAME_OVER:
                raise _Mismatch(len(self.events), "the game is already over")
            if event["type"] not in TURNS:
                raise _Mismatch(len(self.events), f"it is a {event['type']}, but a turn is due")

    def agreement(self, start: int) -> float:
        """How far the events since then are the record's. A turn may differ by what follows it."""
        events, count = [*self.events[start:], *(event for event, _ in self._unlisted)], 0
        for listed, event in zip(self._listed[start:], events, strict=False):
            if event["type"] not in TURNS and _difference(listed, event | {"score": None}):
                is_due = all(listed.get(key) == event.get(key) for key in ("rule", "seat"))
                return count + (0.5 if is_due else -0.5)
            count += 1
        return count - 0.5 * (start + len(events) > len(self._listed))

    def check_results(self) -> None:
        count, found = len(self._listed), self.record()
        if "scores" not in self.given:
            del self.events[count:], self.snapshots[count + 1 :]
            return
        if "scores" not in found or len(self.events) > count:
            raise InputError("there are final scores, but the events stop before the game is over")
        if "points" in self.given:
            pairs = zip(self.given["points"], found["points"], strict=True)
            found["points"] = [{key: ruled.get(key, 0) for key in given} for given, ruled in pairs]
        for key in ("scores", "points", "wins"):
            if key in self.given and _rounded(self.given[key]) != _rounded(found[key]):
                raise InputError(
                    f"the end: the {key} are {self.given[key]}, but the rules give {found[key]}"
                )

    def _go_on(self) -> None:
        """`play_to_next_turn` does."""

    def _decide(self) -> bool:
        """Make the record's next move. False if it has none."""
        table, turn = self.table, self._unlisted[0][0] if self._unlisted else None
        index, part = len(self.events) + len(self._unlisted), 0
        if turn and table.phase != CHOOSE and turn["seat"] == table.seat + 1:
            index, part = len(self.events), 1 + len(turn["palaces"]) + len(turn["drafted"])
        if index > len(self._listed):
            return False
        seen = (self.so_far() if turn else self).snapshots[-1]
        decision = Decision(index + 1, part, self.position.copy(), seen, None)
        if index == len(self._listed):
            self.decisions.append(decision)
            return False
        try:
            event = self._listed[index]
            move = self._part_of(event, turn) if turn and part else self._move_of(event)
            why = () if part else event.get("why", ())
            if not self.make(encode(self.box, table, move), why):
                raise InputError(f"seat {decision.seat} cannot {move} now")
        except InputError as error:
            raise _Mismatch(index, str(error)) from None
        self.decisions.append(decision._replace(move=move))
        return True

    def _move_of(self, event: Event) -> Move:
        seat = self.table.seat + 1
        due = {TURN: TURNS, DRAFT: ("draft",), CHOOSE: ("choice",)}[self.table.phase]
        if event["type"] not in due:
            raise InputError(
                f"it is a {event['type']}, but seat {seat}'s {' or '.join(due)} is due"
            )
        if event["seat"] != seat:
            raise InputError(f"seat {event['seat']} moves, but it is seat {seat}'s turn")
        if event["type"] == "choice":
            return read_move(Move("choose", option=event["option"]))
        cards = event.get("drafted" if event["type"] == "draft" else "cards", ())
        return read_move(Move(event["type"], tuple(cards)))

    def _part_of(self, event: Event, so_far: Event) -> Move:
        if self.table.phase == BUILD:
            prize = SYMBOLS[steps.next_palace(self.position.rules, self.table)]
            if prize not in event["palaces"]:
                raise InputError(
                    f"seat {event['seat']} wins the {prize}, but builds no palace for it"
                )
            return Move("build", city=event["palaces"][prize])
        if len(so_far["drafted"]) == len(event["drafted"]):
            raise InputError(f"seat {event['seat']} drafts too few cards")
        return Move("draft", (event["drafted"][len(so_far["drafted"])],))

    def _dictate(self, is_move: bool) -> None:
        listed = self._listed[len(self.events) + len(self._unlisted) :]
        coming = list(takewhile(lambda event: event["type"] not in TURNS, listed))
        cards: list[tuple[str, int]] = []
        if self._unlisted:
            drawn = list(self._listed[len(self.events)].get("drawn", ()))
            for card in self._unlisted[0][0].get("drawn", ()):
                if card in drawn:
                    drawn.remove(card)
            cards += [(card, log.THE_TURN) for card in drawn]
        if not is_move:
            due = [n for n, gift in enumerate(self.box.gifts) if gift.visit == self.table.visit + 2]
            for number, event in zip(due, coming, strict=False):
                cards += [(event["card"], log.FIRST_GIFT - number)] if event.get("card") else []
            for event in coming[len(due) :][:1]:
                cards += [(card, log.THE_TURN) for card in event.get("display", ())]
        actions = (event for event in coming if event["type"] == "house_rule")
        for owner, event in zip(range(1, log.MOST_ACTIONS + 1), actions, strict=False):
            cards += [(card, owner) for key in MOVED_CARDS for card in event.get(key, ())]
        logged, cards = self._log, cards[: log.MOST_CARDS]
        logged.dictated[: len(cards)] = [self.box.card(card) for card, _ in cards]
        logged.owners[: len(cards)] = [owner for _, owner in cards]
        rolls = self.given_rolls[len(self.rolls) :][: log.MOST_ROLLS]
        logged.rolls[: len(rolls)] = rolls
        logged.dictated_count, logged.dictated_rolls = len(cards), len(rolls)


def _dealt(record: Record) -> Position:
    position = Position(box_of(record), 0, [1] * len(STREAMS))
    hands = [Counter(hand) for hand in record["hands"]]
    try:
        for seat, hand in enumerate(hands):
            if special := [card for card in hand if card.startswith("special:")]:
                raise InputError(f"{special[0]} is never dealt")
            if hand.total() != (due := position.table.hand_size[seat]):
                raise InputError(
                    f"seat {seat + 1} holds {hand.total()} cards, but the rules give {due}"
                )
        nothing = Counter[str]()
        cards = Whereabouts(hands, [nothing] * len(hands), [], nothing, nothing)
        place_cards(position, cards, Random(0))
        counters = record.get("counters", {})
        seats = counters.get("seats") or [{}] * len(hands)
        for owner, values in ((None, counters.get("table", {})), *enumerate(seats)):
            _deal_counters(position, owner, values)
        for name, counter in position.box.edition.counters.items():
            dealt = Counter(each[name] for each in seats if counter.deal and name in each)
            if not dealt <= Counter(counter.deal):
                raise InputError(f"the edition cannot deal {list(dealt.elements())} as {name}")
    except InputError as error:
        raise InputError(f"the deal: {error}") from None
    return position


def _deal_counters(position: Position, seat: int | None, values: dict[str, Any]) -> None:
    for name, value in position.counters(seat, secret=True).items():
        possible = position.box.edition.counters[name].deal or (value,)
        if values.get(name) not in possible:
            raise InputError(
                f"counters: {name} must start as one of {list(dict.fromkeys(possible))}"
            )
    position.set_counters(seat, values)


def _difference(listed: Event, logged: Event) -> str | None:
    """The first thing in which the record's event is not the engine's."""
    for key, ruled in logged.items():
        given = listed.get(key, [] if ruled == [] else None)
        if (
            key == "why"
            or (key in _OPTIONAL and key not in listed)
            or (key, ruled) == ("score", None)
        ):
            continue
        if (sorted(given or ()) != sorted(ruled)) if key in _IN_ANY_ORDER else given != ruled:
            whose = f" of seat {logged['seat']}" if "seat" in logged and key != "seat" else ""
            what = f"{key}{whose}" if key != "type" else "type"
            return f"its {what} is {given}, but the rules give {ruled}"
    return None


def _rounded(values: list[Any]) -> list[Any]:
    return [round(each, 2) if isinstance(each, float) else each for each in values]
