"""Moves as the numbers of a fixed list, and a seat's view as a row of numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.moves import DECISIONS, Move
from tajsim.simcore.words import COLOURS, GOODS, MAX_POINTS, SYMBOLS

View = dict[str, Any]
Part = tuple[str, Sequence[float]]

# No edition can reach this score, and a float32 holds every whole number up to it.
MOST_SCORE = 2**24


def _counts(names: Iterable[str | None], places: dict[str, int]) -> list[int]:
    counts = [0] * len(places)
    for name in names:
        if name is not None:
            counts[places[name]] += 1
    return counts


def _places(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


_SYMBOLS, _COLOURS, _GOODS = map(_places, (SYMBOLS, COLOURS, GOODS))


class Encoding:
    """It is given views and never a game, so an observation cannot hold a hidden card."""

    def __init__(self, edition: Edition, any_view: View) -> None:
        deck = [f"{group}:{face}" for group, faces in edition.deck.items() for face in faces]
        specials = [f"special:{name}" for name in edition.specials]
        self.cards, self._specials = _places(deck + specials), _places(specials)
        self.cities = _places(sorted(edition.board.cities))
        self._provinces = _places(sorted(edition.board.provinces))
        self._fortresses = sorted(edition.board.fortresses)
        self._by_score = edition.rules_for(len(any_view["seats"])).turn_order != "clockwise"
        # Choices and counters add to an observation only where an edition has them.
        choices = [len(rule.choose or ()) for rule in edition.house_rules]
        self._choosers = [number for number, count in enumerate(choices, 1) if count]
        self._decisions = _places(DECISIONS if self._choosers else DECISIONS[:-1])
        self._counters = edition.counters

        coloured = [card for card in deck if not card.startswith("white:")]
        extras = [(), *((card,) for card in self.cards if card not in coloured)]
        self.moves = (
            Move("withdraw"),
            *(Move("play", (card, *extra)) for card in coloured for extra in extras),
            *(Move("build", city=city) for city in self.cities),
            *(Move("draft", (card,)) for card in deck),
            *(Move("choose", option=number + 1) for number in range(max(choices, default=0))),
        )
        self._actions = {move: action for action, move in enumerate(self.moves)}

        self.fields: dict[str, slice] = {}
        size = 0
        for name, values in self._parts(any_view):
            self.fields[name] = slice(size, size + len(values))
            size += len(values)
        self.low, self.high = np.zeros(size, np.float32), np.full(size, MAX_POINTS, np.float32)
        for name, field in self.fields.items():
            if name.endswith("score") and "counters." not in name:
                self.low[field], self.high[field] = -MOST_SCORE, MOST_SCORE
            elif "counters." in name:
                self.low[field] = -MAX_POINTS

    def mask(self, legal: Iterable[Move]) -> Array:
        mask = np.zeros(len(self.moves), np.int8)
        mask[[self._actions[move] for move in legal]] = 1
        return mask

    def row(self, view: View) -> Array:
        row: list[float] = []
        for _, values in self._parts(view):
            row += values
        return np.array(row, np.float32)

    def _parts(self, view: View) -> Iterator[Part]:
        yield "seat", [view["seat"]]
        yield "visit", [view["visit"]]
        yield "decision", _counts([view["decision"]], self._decisions)
        if self._choosers:
            yield "choosing", [view["choosing"] == number for number in self._choosers]
        yield from self._counter_parts(view["counters"])
        yield "building", _counts([view["building"]], _SYMBOLS)
        yield "to_build", _counts(view["to_build"], _SYMBOLS)
        yield "to_draft", [view["to_draft"]]
        yield "open_prizes", _counts(view["open_prizes"], _SYMBOLS)
        yield "province", _counts([view["province"]], self._provinces)
        visits = {province: visit for visit, province in enumerate(view["province_order"], 1)}
        yield "province_order", [visits.get(province, 0) for province in self._provinces]
        yield "province_tile", _counts(view["province_tile"], _GOODS)
        yield "free_cities", _counts(view["free_cities"], self.cities)
        tiles = [view["bonus_tiles"].get(city, "") for city in self._fortresses]
        for kind in (*GOODS, "card"):
            yield f"bonus_tiles.{kind}", [tile == kind for tile in tiles]
        yield "bonus_tiles.points", [int(tile) if tile[:1] == "+" else 0 for tile in tiles]
        yield "deck", [view["deck"]]
        for pile in ("hand", "display", "discards"):
            yield pile, _counts(view[pile], self.cards)

        # The observer comes first, so that one policy can serve every seat.
        players = len(view["seats"])
        for step in range(players):
            seat = (view["seat"] - 1 + step) % players + 1
            for name, values in self._seat_parts(view, seat):
                yield f"{f'rival_{step}' if step else 'own'}.{name}", values

    def _seat_parts(self, view: View, seat: int) -> Iterator[Part]:
        facts = view["seats"][seat - 1]
        for role in ("to_move", "starter"):
            yield role, [view[role] == seat]
        if self._by_score:
            yield "turn_order", [view["turn_order"].index(seat) + 1]
        for name in ("staying", "score", "hand_size", "palaces_built"):
            yield name, [facts[name]]
        yield "colour", _counts([facts["colour"]], _COLOURS)
        for name in ("symbols", "tokens", "goods"):
            yield name, list(facts[name].values())
        yield "special_cards", _counts(facts["special_cards"], self._specials)
        for pile in ("played", "known_cards"):
            yield pile, _counts(facts[pile], self.cards)
        yield "palaces", _counts(facts["palaces"], self.cities)
        yield from self._counter_parts(facts["counters"])

    def _counter_parts(self, counters: dict[str, Any]) -> Iterator[Part]:
        for name, value in counters.items():
            names = self._counters[name].names
            yield f"counters.{name}", [value == each for each in names] or [value]
