"""A position as a player types it: the table as far as it is remembered. See docs/playing.md."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from tajsim.simcore.edition import parse_card
from tajsim.simcore.edition.cards import DECK_GROUPS, bonus_tile
from tajsim.simcore.edition.fields import (
    Courtier,
    Flag,
    Good,
    Name,
    Part,
    Seat,
    SignedPoints,
    SpecialName,
    Symbol,
    between,
)
from tajsim.simcore.engine.state import MAX_DECK
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.files import check_format, normalise, normalise_keys, plain
from tajsim.simcore.words import MAX_PROVINCES, PLAYER_COUNTS


def _card(text: object) -> str:
    """Also as the viewer words it: "red monk+elephant"."""
    if isinstance(text, str) and ":" not in text:
        text = re.sub(r"\s+", ":", text.strip(), count=1)
    return ":".join(parse_card(text))  # type: ignore[arg-type]


def _tile(tile: object) -> str:
    return "none" if isinstance(tile, str) and tile.strip().lower() == "none" else bonus_tile(tile)


def _word(value: object) -> object:
    return normalise(value).replace(" ", "_") if isinstance(value, str) else value


def _seat_number(key: str) -> int | str:
    return int(key) if re.fullmatch(r"[0-9]{1,4}", key) else key


Cards = tuple[Annotated[str, BeforeValidator(_card)], ...]
Counters = dict[
    Annotated[str, BeforeValidator(_word)], Annotated[int | str, BeforeValidator(_word)]
]


class TypedSeat(Part):
    score: SignedPoints | None = None
    hand: Cards | None = None  # the deciding seat's
    hand_size: Annotated[int, between(0, MAX_DECK)] | None = None  # a rival's
    known: Cards = ()
    specials: tuple[SpecialName, ...] = ()
    played: Cards = ()
    withdrawn: Flag = False
    won: tuple[Symbol, ...] = ()
    palaces: tuple[Name, ...] = ()
    crowns: tuple[Name, ...] = ()
    goods: tuple[Good, ...] = ()
    tokens: tuple[Courtier, ...] = ()
    counters: Counters = {}  # noqa: RUF012

    @property
    def is_out(self) -> bool:
        return self.withdrawn or bool(self.won)


class TypedPosition(Part):
    edition: str | dict[str, Any] | None = None
    players: Annotated[int, between(min(PLAYER_COUNTS), max(PLAYER_COUNTS))]
    visit: Annotated[int, between(1, MAX_PROVINCES)]
    seat: Seat
    province: Name | None = None
    next_provinces: tuple[Name, ...] = ()
    bonus_tiles: dict[Name, Annotated[str, BeforeValidator(_tile)]] = {}  # noqa: RUF012
    display: Cards | None = None
    discards: Cards = ()
    counters: Counters = {}  # noqa: RUF012
    then: tuple[str, ...] = ()
    seats: dict[Annotated[Seat, BeforeValidator(_seat_number)], TypedSeat] = {}  # noqa: RUF012

    def of(self, seat: int) -> TypedSeat:
        return self.seats.get(seat) or TypedSeat()

    def leaves_out(self, seat: int, key: str) -> bool:
        """The hand of the seat to move is whole, so it tells its special cards."""
        return key not in self.of(seat).model_fields_set and (seat, key) != (self.seat, "specials")


def read_position(given: Mapping[str, Any], where: str) -> TypedPosition:
    table = normalise_keys(plain(given), where)
    check_format(table.pop("format", 1), where)
    if isinstance(seats := table.get("seats"), dict):
        table["seats"] = {
            number: normalise_keys(seat, where) if isinstance(seat, dict) else seat
            for number, seat in normalise_keys(seats, where, _without_zeros).items()
        }
    typed = validated(TypedPosition, table, where)
    for seat in (typed.seat, *typed.seats):
        if seat > typed.players:
            raise InputError(f"{where}: there is no seat {seat} among {typed.players} players")
    return typed.model_copy(update={"then": tuple(map(_move, typed.then))})


def _move(text: str) -> str:
    """Also as `advise` prints it: "play red monk+elephant with white mogul", "build on C1"."""
    if found := re.fullmatch(r"(?is)\s*(build|choose)\s+(?:on\s+|option\s+)?(.*)", text):
        return " ".join(found.groups())
    text = re.sub(
        r"(?i)(?:with\s+)?the special card\s+[“\"']?(.+?)[”\"']?\s*$", r"special:\1", text
    )
    return re.sub(rf"(?i)(?:with\s+)?\b({'|'.join(DECK_GROUPS)})(?::|\s+)", r"\1:", text)


def _without_zeros(key: str) -> str:
    return str(_seat_number(key.strip()))
