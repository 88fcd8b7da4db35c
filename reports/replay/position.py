"""Where a record's events leave the cards and pieces. It follows them, and applies no rule."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tajsim.simcore.edition import Edition, parse_card
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS

Record = dict[str, Any]
Event = dict[str, Any]

TAJ_MAHAL = "Taj Mahal"


def read_card(text: str) -> str:
    """One spelling for each face, since a record may give its symbols in any order."""
    return ":".join(parse_card(text))


def read_cards(event: Event, key: str) -> list[str]:
    return [read_card(text) for text in event.get(key, ())]


def prizes_won(withdrawal: Event) -> list[str]:
    """A record without `prizes` shows them by its palaces and its province tile."""
    evident = [*withdrawal["palaces"], *(["elephant"] if withdrawal["province_tile"] else [])]
    return sorted(withdrawal.get("prizes", evident), key=SYMBOLS.index)


@dataclass
class Seat:
    score: int
    hand: Counter[str]
    known: Counter[str] = field(default_factory=Counter)
    """The part of the hand that rivals have seen, counted by faces and not by copies."""
    played: list[list[str]] = field(default_factory=list)
    tokens: Counter[str] = field(default_factory=Counter)
    goods: Counter[str] = field(default_factory=Counter)
    withdrawn: bool = False

    def take_openly(self, cards: list[str]) -> None:
        self.hand.update(cards)
        self.known.update(cards)

    def give_up(self, cards: list[str]) -> None:
        self.hand -= Counter(cards)
        self.known -= Counter(cards)


class Position:
    def __init__(self, record: Record, edition: Edition) -> None:
        self.edition = edition
        self.province_order: list[str] = record["setup"]["province_order"]
        self.bonus_tiles = {**record["setup"]["bonus_tiles"], edition.board.capital: TAJ_MAHAL}
        points = edition.rules_for(record["players"]).starting_points
        self.seats = [
            Seat(points[index], Counter(map(read_card, hand)))
            for index, hand in enumerate(record["hands"])
        ]
        self.visit = 0
        self.display: list[str] = []
        self.prize_winners: dict[str, int] = {}
        self.palaces: list[tuple[str, int, bool]] = []  # city, seat, whether it is the crown's

    @property
    def province(self) -> str:
        return self.province_order[self.visit - 1]

    @property
    def province_tile(self) -> list[str]:
        return list(self.edition.tiles.province[self.visit - 1])

    def holder(self, card: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats, 1) if card in seat.hand), None)

    def follow(self, event: Event) -> None:
        if event["type"] == "visit":
            self._begin_visit(event)
            return
        seat = self.seats[event["seat"] - 1]
        seat.score = event.get("score", seat.score)
        seat.hand.update(read_cards(event, "drawn"))
        match event["type"]:
            case "play":
                seat.played.append(read_cards(event, "cards"))
                seat.give_up(seat.played[-1])
            case "withdraw":
                self._take_prizes(seat, event)
                self._clear_and_draft(seat, event)
            case "special":
                special = self.edition.specials[event["card"].removeprefix("special:")]
                seat.tokens -= Counter({special.won_with: special.tokens})
                self._move_special(seat, event["card"])
            case "gift":
                self._take_gift(seat, event)

    def _begin_visit(self, event: Event) -> None:
        self.visit = event["number"]
        self.display = read_cards(event, "display")
        self.prize_winners = {}
        for seat in self.seats:
            seat.withdrawn = False

    def _take_prizes(self, seat: Seat, event: Event) -> None:
        for prize in prizes_won(event):
            self.prize_winners[prize] = event["seat"]
            if prize in COURTIERS:
                seat.tokens[prize] += 1
        for prize, city in event["palaces"].items():
            self.palaces.append((city, event["seat"], prize == "mogul"))
            if prize != "mogul" and (tile := self.bonus_tiles.pop(city, None)) in GOODS:
                seat.goods[tile] += 1
        if event["province_tile"]:
            seat.goods.update(self.province_tile)

    def _clear_and_draft(self, seat: Seat, event: Event) -> None:
        for cards in seat.played:
            group, _, name = cards[-1].partition(":")
            if group == "special" and self.edition.specials[name].returns:
                seat.take_openly(cards[-1:])
        seat.played = []
        seat.withdrawn = True
        for card in read_cards(event, "drafted"):
            self.display.remove(card)
            seat.take_openly([card])

    def _move_special(self, taker: Seat, card: str) -> None:
        for seat in self.seats:
            seat.give_up([card])
        taker.take_openly([card])

    def _take_gift(self, seat: Seat, event: Event) -> None:
        card = event.get("card")
        if card and card.startswith("special:"):
            self._move_special(seat, card)
        elif card:
            seat.hand[read_card(card)] += 1
        elif "good" in event:
            seat.goods[event["good"]] += 1
        elif "token" in event:
            seat.tokens[event["token"]] += 1
