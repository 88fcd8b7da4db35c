"""What is in the box: special cards, the deck, the tiles and the board."""

from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictStr,
    ValidationInfo,
    field_validator,
)

from tajsim.simcore.edition.cards import DECK_GROUPS, MAX_SYMBOLS, face_order, tile_order
from tajsim.simcore.edition.fields import (
    MAX_NAME,
    Courtier,
    Flag,
    Good,
    Name,
    Part,
    Points,
    SpecialName,
    Symbol,
    between,
    one_of,
)
from tajsim.simcore.edition.rules import MAX_DRAW
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import folded, shown
from tajsim.simcore.words import (
    COLOURS,
    COURTIERS,
    MAX_CITIES,
    MAX_GROUP_CARDS,
    MAX_PROVINCES,
    MAX_TILE_GOODS,
)

MAX_TOKENS = 16
MAX_COORDINATE = 1_000_000
STATUSES = ("confirmed", "approximate", "assumed")


class Provenance(Part):
    """How well one part of an edition is known."""

    status: Annotated[str, one_of("status", STATUSES)]
    note: StrictStr = ""


class Special(Part):
    """A special card: its price in tokens, and what playing it does."""

    won_with: Courtier
    tokens: Annotated[int, between(1, MAX_TOKENS)] = 2
    symbols: Annotated[tuple[Symbol, ...], Field(max_length=MAX_SYMBOLS)] = ()
    points: Points = 0
    draw: Annotated[int, between(0, MAX_DRAW)] = 0
    any_colour: Flag = False
    returns: Flag = True


def without_removed(specials: dict[str, Any]) -> dict[str, Any]:
    """A table of special cards without those whose `tokens` has been set to 0."""

    def removed(card: Any) -> bool:
        tokens = card.get("tokens") if isinstance(card, dict) and "won_with" in card else None
        return type(tokens) is int and tokens == 0

    return {name: card for name, card in specials.items() if not removed(card)}


def _in_the_box(specials: Any) -> Any:
    if not isinstance(specials, dict):
        return specials
    cards = {name: card for name, card in specials.items() if isinstance(card, dict)}
    known = [name for name, card in cards.items() if "won_with" in card]
    for name, card in cards.items():
        # A change to a mistyped name arrives as a new card that nothing wins.
        if "won_with" not in card and set(card) <= set(Special.model_fields):
            guess = unknown("special card", name[:MAX_NAME], known)
            raise InputError(f"{guess} (a new one needs won_with)")
    return without_removed(specials)


def _one_for_each_courtier(specials: dict[str, Special]) -> dict[str, Special]:
    names: dict[str, str] = {}
    for name, card in specials.items():
        other = names.setdefault(card.won_with, name)
        if other != name:
            raise InputError(
                f"{other!r} and {name!r} are both won with the {card.won_with}, and a courtier has "
                f"at most one special card; remove one with specials.{other}.tokens=0"
            )
    return {names[who]: specials[names[who]] for who in COURTIERS if who in names}


def _sorted_deck(deck: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    # One order, however a file lists the faces, so that equal editions play equal games.
    groups = {}
    for group in DECK_GROUPS:
        faces = deck.get(group, {})
        if (cards := sum(faces.values())) > MAX_GROUP_CARDS:
            raise InputError(f"{group} has {cards} cards, and the limit is {MAX_GROUP_CARDS}")
        groups[group] = {face: faces[face] for face in sorted(faces, key=face_order) if faces[face]}
    if not any(groups[colour] for colour in COLOURS):
        raise InputError("there is no coloured card, so nobody could ever play")
    return groups


Specials = Annotated[
    dict[SpecialName, Special],
    BeforeValidator(_in_the_box),
    AfterValidator(_one_for_each_courtier),
]
Deck = Annotated[
    dict[str, dict[str, Annotated[int, between(0, MAX_GROUP_CARDS)]]], AfterValidator(_sorted_deck)
]


class Tiles(Part):
    """The goods on each province tile, and how many there are of each bonus tile."""

    province: tuple[Annotated[tuple[Good, ...], Field(max_length=MAX_TILE_GOODS)], ...]
    bonus: dict[str, Annotated[int, between(0, MAX_CITIES)]] = {}  # noqa: RUF012

    @field_validator("bonus")
    @classmethod
    def _sorted(cls, bonus: dict[str, int]) -> dict[str, int]:
        return {tile: bonus[tile] for tile in sorted(bonus, key=tile_order) if bonus[tile]}


def _position(value: Any) -> Any:
    if not (
        isinstance(value, list | tuple)
        and len(value) == 2
        and all(type(part) in (int, float) and abs(part) <= MAX_COORDINATE for part in value)
    ):
        raise InputError(
            f"a city's position is [x, y], each within ±{MAX_COORDINATE:,}, not {shown(value)}"
        )
    return value


def _two_ends(road: Any) -> Any:
    if not isinstance(road, list | tuple) or len(road) != 2:
        raise InputError(f'a road is two cities, such as ["A1", "A2"], not {shown(road)}')
    return road


Position = Annotated[tuple[float, float], BeforeValidator(_position)]
Provinces = dict[str, dict[str, Position]]


class Board(Part):
    """Provinces and their cities, in the order of their definition, and the roads between them."""

    # First, because the other keys are checked against it.
    provinces: dict[Name, dict[Name, Position]]
    capital: Name
    fortresses: tuple[Name, ...]
    roads: tuple[Annotated[tuple[Name, Name], BeforeValidator(_two_ends)], ...]

    @property
    def cities(self) -> dict[str, str]:
        """Each city's province."""
        return {city: name for name, cities in self.provinces.items() for city in cities}

    @field_validator("provinces")
    @classmethod
    def _fit_the_engine(cls, provinces: Provinces) -> Provinces:
        if not 1 <= len(provinces) <= MAX_PROVINCES:
            raise InputError(f"a board has 1 to {MAX_PROVINCES} provinces, not {len(provinces)}")
        homes: dict[str, str] = {}
        for name, cities in provinces.items():
            if len(cities) < len(COURTIERS):
                raise InputError(
                    f"province {name!r} has {len(cities)} cities, "
                    f"and needs at least {len(COURTIERS)}: one for each courtier's palace"
                )
            for city in cities:
                if (home := homes.setdefault(folded(city), name)) != name:
                    raise InputError(f"city {city!r} is in both {home!r} and {name!r}")
        if len(homes) > MAX_CITIES:
            raise InputError(f"there are {len(homes)} cities, and the limit is {MAX_CITIES}")
        return provinces

    @field_validator("capital", "fortresses", "roads")
    @classmethod
    def _as_defined(cls, value: Any, info: ValidationInfo) -> Any:
        """Spell each city as its province does."""
        if "provinces" not in info.data:
            return value
        known = {folded(city): city for part in info.data["provinces"].values() for city in part}

        def respelt(item: Any) -> Any:
            if isinstance(item, tuple):
                return tuple(map(respelt, item))
            if folded(item) not in known:
                raise InputError(unknown("city", item, known.values()))
            return known[folded(item)]

        return respelt(value)

    @field_validator("fortresses")
    @classmethod
    def _once_each(cls, fortresses: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        seen = set()
        for city in fortresses:
            if city in seen:
                raise InputError(f"{city!r} is listed twice")
            seen.add(city)
        if "capital" in info.data and info.data["capital"] not in seen:
            raise InputError(f"the capital {info.data['capital']!r} must be a fortress")
        return fortresses

    @field_validator("roads")
    @classmethod
    def _join_two_cities(cls, roads: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
        # A road runs both ways, so listing it from both ends adds nothing.
        distinct: dict[frozenset[str], tuple[str, str]] = {}
        for start, end in roads:
            if start == end:
                raise InputError(f"a road joins {start!r} to itself")
            distinct.setdefault(frozenset((start, end)), (start, end))
        return tuple(distinct.values())
