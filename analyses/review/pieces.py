"""The board of a typed position: its order of visits, its palaces and its bonus tiles."""

from collections import Counter
from collections.abc import Iterable
from random import Random

import numpy as np

from tajsim.analyses.review.typed import TypedPosition
from tajsim.simcore.box import Box, tile_code
from tajsim.simcore.engine.state import NO_TILE
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import folded
from tajsim.simcore.position import Position
from tajsim.simcore.words import COURTIERS


def _spelt(kind: str, name: str, known: Iterable[str]) -> str:
    spelling = {folded(each): each for each in known}
    if folded(name) not in spelling:
        raise InputError(unknown(kind, name, spelling.values()))
    return spelling[folded(name)]


class TypedBoard:
    def __init__(self, typed: TypedPosition, box: Box) -> None:
        self.typed, self.box, self.board = typed, box, box.edition.board
        self.assumed: list[str] = []
        self.palaces = {n: list(map(self.city, each.palaces)) for n, each in typed.seats.items()}
        self.crowns = {n: list(map(self.city, each.crowns)) for n, each in typed.seats.items()}
        self.occupied = [city for cities in self.palaces.values() for city in cities]
        self._read_order()
        self._check_palaces()
        self._read_tiles()

    def city(self, name: str) -> str:
        return _spelt("city", name, self.box.cities)

    def _read_order(self) -> None:
        typed, visits = self.typed, int(self.box.rules.visits)
        last, home = self.box.edition.capital_province, self.board.cities
        if typed.visit > visits:
            raise InputError(f"visit: the game has {visits} visits, not {typed.visit}")
        if typed.province is None and typed.visit < visits:
            raise InputError("province is missing: name the one that is being visited")
        given = (typed.province or last, *typed.next_provinces)
        self.ahead = [_spelt("province", name, self.box.provinces) for name in given]
        for visit, name in enumerate(self.ahead, typed.visit):
            if self.ahead.count(name) > 1:
                raise InputError(f"province {name} is visited twice")
            if visit > visits:
                raise InputError(f"next_provinces: the game ends with visit {visits}")
            if (name == last) != (visit == visits):
                raise InputError(
                    f"visit {visit} cannot be to province {name}: "
                    f"the last visit, and no other, is to {last}"
                )
        if self.ahead[-1] == last:
            self.ahead.pop()

        cities = [*self.occupied, *(city for each in self.crowns.values() for city in each)]
        self.province = (*self.ahead, last)[0]
        self.behind = sorted({home[city] for city in cities} - {self.province})
        for name in set(self.behind) & {*self.ahead, last}:
            raise InputError(f"province {name} has a palace, but its visit is still to come")
        if len(self.behind) >= typed.visit:
            raise InputError(
                f"there are palaces in {len(self.behind)} other provinces, "
                f"but only {typed.visit - 1} have been visited"
            )
        self.unplaced = sorted(set(self.box.provinces) - {*self.behind, *self.ahead, last})
        if (open_visits := visits - typed.visit - len(self.ahead)) > 0 and len(self.unplaced) > 1:
            self.assumed.append(
                f"{open_visits} of the visits to come go at random to provinces without a palace."
            )

    def _check_palaces(self) -> None:
        home, typed = self.board.cities, self.typed
        for city, count in Counter(self.occupied).items():
            if count > 1:
                raise InputError(f"{city} has {count} palaces; a crown palace goes under crowns")
        crowns = Counter(home[city] for cities in self.crowns.values() for city in cities)
        for most, built in ((1, crowns), (len(COURTIERS), Counter(map(home.get, self.occupied)))):
            for province, count in built.items():
                if count > most:
                    kind = "crown" if most == 1 else "courtiers'"
                    raise InputError(f"province {province} has {count} {kind} palaces, of {most}")
        for number, seat in typed.seats.items():
            courtiers = sum(prize in COURTIERS for prize in seat.won)
            for key, cities, won in (
                ("palaces", self.palaces[number], courtiers),
                ("crowns", self.crowns[number], seat.won.count("mogul")),
            ):
                if (here := sum(home[city] == self.province for city in cities)) > won:
                    raise InputError(
                        f"seats.{number}.{key}: it has {here} in province {self.province}, "
                        f"but has won only {won} there; list its prizes as won"
                    )
                if here < won:
                    self.assumed.append(
                        f"Seat {number}'s unlisted {key} here are not on the board."
                    )

    def _read_tiles(self) -> None:
        self.tiles = {self.city(city): tile for city, tile in self.typed.bonus_tiles.items()}
        for city, tile in self.tiles.items():
            if city not in self.box.fortresses:
                is_capital = city == self.board.capital
                cause = "always holds the Taj Mahal" if is_capital else "is not a fortress"
                raise InputError(f"bonus_tiles: {city} {cause}")
            if city in self.occupied and tile != "none":
                raise InputError(f"bonus_tiles: the palace on {city} has taken its tile")
        boxed, laid = Counter(self.box.edition.tiles.bonus), Counter(self.tiles.values())
        for tile in laid.keys() - {"none"}:
            if laid[tile] > boxed[tile]:
                cause = f"{laid[tile]} are {tile}, but the box holds {boxed[tile]}"
                raise InputError(f"bonus_tiles: {cause}")
        self.spare_tiles = list((boxed - laid).elements())
        self.unsaid = [c for c in self.box.fortresses if c not in (*self.tiles, *self.occupied)]
        if count := sum(self.board.cities[city] not in self.behind for city in self.unsaid):
            self.assumed.append(f"The bonus tiles of {count} fortresses are drawn at random.")

    def lay_order(self, position: Position, random: Random) -> None:
        unplaced = random.sample(self.unplaced, len(self.unplaced))
        earlier = self.typed.visit - 1 - len(self.behind)
        order = [*self.behind, *unplaced[:earlier], *self.ahead, *unplaced[earlier:]]
        order.insert(self.box.rules.visits - 1, self.box.edition.capital_province)
        position.table.order[: len(order)] = [self.box.provinces.index(name) for name in order]

    def lay_pieces(self, position: Position, guessed: dict[int, list[str]], random: Random) -> None:
        """`guessed` has each seat's palaces beyond those typed, in provinces that are behind."""
        table, box = position.table, self.box
        drawn = zip(self.unsaid, random.sample(self.spare_tiles, len(self.unsaid)), strict=True)
        occupied = [*self.occupied, *(city for cities in guessed.values() for city in cities)]
        for city, tile in (*drawn, *self.tiles.items(), *((c, "none") for c in occupied)):
            table.tiles[box.city(city)] = NO_TILE if tile == "none" else tile_code(tile)
        table.occupied = self._set_of(occupied)
        for seat, more in guessed.items():
            built = [*self.palaces.get(seat, ()), *self.crowns.get(seat, ()), *more]
            table.palaces[seat - 1], table.palace_count[seat - 1] = self._set_of(built), len(built)

    def _set_of(self, cities: list[str]) -> int:
        return int(np.uint64(sum(1 << self.box.city(city) for city in set(cities))).view(np.int64))
