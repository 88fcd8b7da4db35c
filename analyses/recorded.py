"""Where a record's events leave the cards and pieces. It follows them, and checks no rule."""

import copy
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tajsim.simcore.edition import Edition, parse_card
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS

Record = dict[str, Any]
Event = dict[str, Any]

TAJ_MAHAL = "Taj Mahal"
TURNS = ("play", "withdraw")


def read_card(text: str) -> str:
    """One spelling for each face, since a record may give its symbols in any order."""
    return ":".join(parse_card(text))


def read_cards(event: Event, key: str) -> list[str]:
    return [read_card(text) for text in event.get(key, ())]


def is_special(card: str) -> bool:
    return card.startswith("special:")


def symbols_on(card: str, edition: Edition) -> list[str]:
    face = card.partition(":")[2]
    return list(edition.specials[face].symbols) if is_special(card) else face.split("+")


def prizes_won(withdrawal: Event) -> list[str]:
    """A record without `prizes` shows them by its palaces and its province tile."""
    evident = [*withdrawal["palaces"], *(["elephant"] if withdrawal["province_tile"] else [])]
    return sorted(withdrawal.get("prizes", evident), key=SYMBOLS.index)


@dataclass
class RecordedSeat:
    score: int
    hand: Counter[str]
    known: Counter[str] = field(default_factory=Counter)
    """The part of the hand that rivals have seen, counted by faces and not by copies."""
    played: list[list[str]] = field(default_factory=list)
    """Each turn's cards in this visit. They are kept after a withdrawal, for the telling."""
    tokens: Counter[str] = field(default_factory=Counter)
    goods: Counter[str] = field(default_factory=Counter)
    withdrawn: bool = False
    drafted: tuple[str, ...] = ()  # on its last withdrawal

    def copy(self) -> Self:
        counts = {name: vars(self)[name].copy() for name in ("hand", "known", "tokens", "goods")}
        return replace(self, played=list(map(list, self.played)), **counts)

    def give_up(self, cards: list[str]) -> None:
        self.hand -= Counter(cards)
        self.known -= Counter(cards)


class RecordedTable:
    """Seats and visits count from 1, as in a record.

    It also follows a withdrawal that is under way: its `unfinished` is "build" or "draft".
    """

    def __init__(self, record: Record, edition: Edition) -> None:
        self.edition, self.rules = edition, edition.rules_for(record["players"])
        self.province_tiles = list(map(list, edition.province_tiles(record["players"])))
        *order, last = record["setup"]["province_order"]
        self.provinces: list[str] = [*order[: len(self.province_tiles) - 1], last]
        self.bonus_tiles = {**record["setup"]["bonus_tiles"], edition.board.capital: TAJ_MAHAL}
        self.seats = [
            RecordedSeat(self.rules.starting_points[index], Counter(map(read_card, hand)))
            for index, hand in enumerate(record["hands"])
        ]
        self.visit = 0
        self.opening = True  # the next visit's display is not up yet
        self.next_starter: int | None = None  # by a house rule
        self.display: list[str] = []
        self.prize_winners: dict[str, int] = {}
        self.palaces: list[tuple[str, int, bool]] = []  # city, seat, whether it is the crown's
        self.discarded: list[str] = []  # in the whole game, oldest first

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name in ("bonus_tiles", "display", "prize_winners", "palaces", "discarded"):
            setattr(twin, name, getattr(self, name).copy())
        twin.seats = [seat.copy() for seat in self.seats]
        return twin

    @property
    def province(self) -> str:
        return self.provinces[self.visit - 1]

    @property
    def province_tile(self) -> list[str]:
        return self.province_tiles[self.visit - 1]

    @property
    def between_visits(self) -> bool:
        return self.visit == 0 or all(seat.withdrawn for seat in self.seats)

    def holder(self, card: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats, 1) if card in seat.hand), None)

    def cities_of(self, seat: int) -> list[str]:
        return [city for city, owner, _ in self.palaces if owner == seat]

    def cards_on_table(self) -> Counter[str]:
        seats = (seat for seat in self.seats if not seat.withdrawn)
        return Counter(card for seat in seats for cards in seat.played for card in cards)

    def bids(self) -> dict[int, Counter[str]]:
        """The symbols that each seat still in the visit has played."""
        return {n: self.bid(n) for n, seat in enumerate(self.seats, 1) if not seat.withdrawn}

    def bid(self, seat: int) -> Counter[str]:
        cards = (card for cards in self.seats[seat - 1].played for card in cards)
        return Counter(symbol for card in cards for symbol in symbols_on(card, self.edition))

    def follow(self, event: Event) -> None:
        # A gift belongs to the visit that is about to open.
        if event["type"] in ("visit", "gift") and self.between_visits:
            self._begin_visit()
        if event["type"] == "visit":
            self.visit, self.display = event["number"], read_cards(event, "display")
            self.opening, self.next_starter = False, None
            return
        seat = self.seats[event["seat"] - 1]
        seat.score = self.score_after(event)
        seat.hand.update(read_cards(event, "drawn"))
        match event["type"]:
            case "play":
                seat.played.append(read_cards(event, "cards"))
                seat.give_up(seat.played[-1])
            case "withdraw":
                self._take_prizes(seat, event)
                if event.get("unfinished") != "build":
                    self._clear_and_draft(seat, event)
            case "special":
                special = self.edition.specials[event["card"].removeprefix("special:")]
                seat.tokens -= Counter({special.won_with: special.tokens})
                self._move_special(seat, event["card"])
            case "gift":
                self._take_gift(seat, event)
            case "house_rule":
                self._apply_house_rule(seat, event)

    def score_after(self, event: Event) -> int:
        """Without the points for the hand, which an event after the last visit already counts."""
        seat = self.seats[event["seat"] - 1]
        if event.get("on") != "game_ends":
            return int(event.get("score", seat.score))
        for_good = seat.goods[event["good"]] + 1 if event.get("good") else 0
        return int(seat.score + event.get("points", 0) + for_good)

    def _begin_visit(self) -> None:
        self.visit += 1
        self.prize_winners = {}
        for seat in self.seats:
            seat.withdrawn, seat.played = False, []

    def _take_openly(self, seat: RecordedSeat, card: str) -> None:
        seat.hand[card] += 1
        if self.rules.remember_drafts or is_special(card):
            seat.known[card] += 1

    def _take_prizes(self, seat: RecordedSeat, event: Event) -> None:
        for prize in prizes_won(event):
            self.prize_winners[prize] = event["seat"]
            if prize in COURTIERS:
                seat.tokens[prize] += 1
        for prize, city in event["palaces"].items():
            self.palaces.append((city, event["seat"], prize == "mogul"))
            if prize != "mogul" and (tile := self.bonus_tiles.pop(city, None)) in GOODS:
                seat.goods[tile] += 1
        if event["province_tile"] and event.get("unfinished") != "build":
            seat.goods.update(self.province_tile)

    def _clear_and_draft(self, seat: RecordedSeat, event: Event) -> None:
        seat.withdrawn = True
        for card in (card for cards in seat.played for card in cards):
            if not is_special(card):
                self.discarded.append(card)
            elif self.edition.specials[card.removeprefix("special:")].returns:
                self._take_openly(seat, card)
        seat.drafted = tuple(read_cards(event, "drafted"))
        for card in seat.drafted:
            self.display.remove(card)
            self._take_openly(seat, card)
        if self.between_visits and "unfinished" not in event:
            self.discarded += self.display
            self.display, self.opening = [], True

    def _move_special(self, taker: RecordedSeat, card: str) -> None:
        for seat in self.seats:
            seat.give_up([card])
        self._take_openly(taker, card)

    def _take_gift(self, seat: RecordedSeat, event: Event) -> None:
        card = event.get("card")
        if card and is_special(card):
            self._move_special(seat, card)
        elif card:
            self._take_openly(seat, read_card(card))
        elif event.get("good"):
            seat.goods[event["good"]] += 1
        elif event.get("token"):
            seat.tokens[event["token"]] += 1

    def _apply_house_rule(self, seat: RecordedSeat, event: Event) -> None:
        self._take_gift(seat, event)
        # Such a rule is listed after the draft, but applied before it.
        later = Counter(seat.drafted if event.get("on") == "withdraw" else ()) & seat.known
        seat.known -= later
        seat.give_up(read_cards(event, "discarded"))
        seat.known += later
        self.discarded += read_cards(event, "discarded")
        for card in read_cards(event, "taken_back"):
            for cards in [cards for cards in seat.played if card in cards][-1:]:
                cards.remove(card)
            if seat.withdrawn and card in self.discarded:
                del self.discarded[-1 - self.discarded[::-1].index(card)]
            self._take_openly(seat, card)
        if event.get("starts"):
            self.next_starter = event["seat"]
