"""Plausible other decks, tiles, boards and rulings, made from the edition in force."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import dist
from typing import Any

from tajsim.analyses.editions import changes
from tajsim.analyses.lab.variants import Variant
from tajsim.simcore.edition import Edition, canonical_face
from tajsim.simcore.errors import InputError
from tajsim.simcore.words import COLOURS, COURTIERS, GOODS, SYMBOLS

Doubts = Iterator[tuple[str, dict[str, Any]]]  # a name, and the settings that make it

_PALACES_IN_THE_BOX = 20
_ROADS_IN_DOUBT = 1 / 6  # of those between provinces
_TILES_IN_DOUBT = 2


def doubts(edition: Edition, players: int) -> list[Variant]:
    """A part whose provenance is `confirmed` is not doubted."""
    parts = {"deck": _decks, "bonus_tiles": _tiles, "board": _boards, "specials": _specials}
    known = {part for part, source in edition.provenance.items() if source.status == "confirmed"}
    found = [each for part, make in parts.items() if part not in known for each in make(edition)]
    variants = []
    for name, settings in (*found, *_rulings(edition, players)):
        try:
            altered = edition.altered(settings)
        except InputError:
            continue  # The edition depends on what this would change, as a gift does on its card.
        if changes(edition, altered, players):
            variants.append(Variant(name=name, edition=altered))
    return variants


def _replacing(old: Mapping[str, int], new: Mapping[str, int]) -> dict[str, int]:
    return {**dict.fromkeys(old, 0), **new}


def _evenly(total: int, kinds: Sequence[str]) -> dict[str, int]:
    return {kind: (total + place) // len(kinds) for place, kind in enumerate(kinds)}


def _swapped(faces: Mapping[str, int], pair: tuple[str, str], *, elephants: bool) -> dict[str, int]:
    """Two symbols trade places, on the faces with an elephant or on those without."""
    other, swapped = dict(zip(pair, pair[::-1], strict=True)), Counter[str]()
    for face, count in faces.items():
        symbols = face.split("+")
        if ("elephant" in symbols) == elephants:
            symbols = [other.get(symbol, symbol) for symbol in symbols]
        swapped[canonical_face("+".join(symbols))] += count
    return _replacing(faces, swapped)


def _decks(edition: Edition) -> Doubts:
    deck = edition.deck
    rarer = {c: _swapped(deck[c], ("vizier", "mogul"), elephants=True) for c in COLOURS}
    yield "deck: vizier and mogul swapped beside elephants", {"deck": rarer}
    pairs = {
        colour: _swapped(deck[colour], ("vizier", courtier), elephants=False)
        for colour, courtier in zip(COLOURS, COURTIERS, strict=True)
    }
    yield "deck: pairs differ by colour", {"deck": pairs}
    even = _evenly(sum(deck["white"].values()), SYMBOLS)
    yield "deck: white symbols in equal numbers", {"deck.white": _replacing(deck["white"], even)}


def _tiles(edition: Edition) -> Doubts:
    bonus = edition.tiles.bonus
    goods = {tile: count for tile, count in bonus.items() if tile in GOODS}
    points = {tile: count for tile, count in bonus.items() if tile.startswith("+")}
    yield "tiles: all four goods", {"tiles.bonus": _evenly(sum(goods.values()), GOODS)}
    if goods and points:
        commonest = max(points, key=points.__getitem__)
        for name, more in (("more", _TILES_IN_DOUBT), ("fewer", -_TILES_IN_DOUBT)):
            mix = _evenly(sum(goods.values()) - more, list(goods))
            yield (
                f"tiles: {name} points tiles",
                {"tiles.bonus": {**mix, commonest: points[commonest] + more}},
            )


def _boards(edition: Edition) -> Doubts:
    """A tracing most easily invents a long road, and misses one between near cities."""
    board = edition.board
    home, joined = board.cities, set(map(frozenset, board.roads))
    place = {city: at for cities in board.provinces.values() for city, at in cities.items()}
    crossings = [pair for pair in combinations(sorted(home), 2) if home[pair[0]] != home[pair[1]]]
    crossings.sort(key=lambda pair: dist(place[pair[0]], place[pair[1]]))
    roads = [pair for pair in crossings if frozenset(pair) in joined]
    count = round(len(roads) * _ROADS_IN_DOUBT)
    longest = set(map(frozenset, roads[::-1][:count]))
    kept = [road for road in board.roads if frozenset(road) not in longest]
    yield "board: fewer roads", {"board.roads": kept}
    missed = [pair for pair in crossings if frozenset(pair) not in joined][:count]
    yield "board: more roads", {"board.roads": [*board.roads, *missed]}

    onward = {board.capital: board.capital}
    for cities in board.provinces.values():
        ring = sorted(set(cities) - {board.capital})
        onward |= dict(zip(ring, ring[1:] + ring[:1], strict=True))
    yield "board: other fortresses", {"board.fortresses": [onward[c] for c in board.fortresses]}


def _specials(edition: Edition) -> Doubts:
    other = {"vizier": "monk", "monk": "vizier"}
    prices = {
        name: {"won_with": other.get(card.won_with, card.won_with)}
        for name, card in edition.specials.items()
    }
    yield "specials: viziers and monks swapped", {"specials": prices}


def _rulings(edition: Edition, players: int) -> Doubts:
    """Each ruling the other way from how the edition has it."""
    rules = edition.rules_for(players)
    limit = 0 if rules.palace_limit else _PALACES_IN_THE_BOX
    tie_break = [] if rules.tie_break else list(range(players, 0, -1))
    # The key's other value, and its name when that is on and off.
    switches: dict[str, tuple[Any, str, str]] = {
        "palace_limit": (limit, f"a limit of {limit} palaces", "no limit on palaces"),
        "crown_first": (not rules.crown_first, "crown built first", "crown built last"),
        "holder_hands_in": (not rules.holder_hands_in, "holder pays tokens", "holder keeps tokens"),
        "end_tied_colours": (not rules.end_tied_colours, "tied colours score", "one colour scores"),
        "remember_drafts": (not rules.remember_drafts, "drafts remembered", "drafts forgotten"),
        "tie_break": (tie_break, "later seat wins ties", "ties stand"),
    }
    for key, (value, on, off) in switches.items():
        yield f"ruling: {on if value else off}", {f"players.{players}.rules.{key}": value}
