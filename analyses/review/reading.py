"""Read a game record that a user brings. Whether it obeys the rules is for `from_record` to say."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from tajsim.analyses.loading import upgraded_record
from tajsim.simcore.box import Box, open_box
from tajsim.simcore.edition import load_edition, load_setup, parse_card
from tajsim.simcore.edition.fields import Courtier, Good, Seat, Symbol, between
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.files import check_format, plain
from tajsim.simcore.recorder import RECORD_FORMAT, Record
from tajsim.simcore.words import MAX_OPTIONS, MAX_PROVINCES

Card = Annotated[str, BeforeValidator(lambda text: ":".join(parse_card(text)))]
Score = Annotated[int, between(-(10**9), 10**9)]

_NEEDS = {
    "visit": ("number", "display"),
    "play": ("seat", "cards", "score"),
    "withdraw": ("seat", "palaces", "province_tile", "drafted", "score"),
    "special": ("seat", "card"),
    "gift": ("seat", "score"),
    "house_rule": ("seat", "rule", "score"),
    "choice": ("seat", "rule", "option"),
    "draft": ("seat", "drafted"),
}


class _Open(BaseModel):
    """A later release may add keys."""

    model_config = ConfigDict(extra="allow", defer_build=True)


class _Why(_Open):
    decision: str
    rule: str


class _Event(_Open):
    type: Literal["visit", "play", "withdraw", "special", "gift", "house_rule", "choice", "draft"]
    seat: Seat = 1
    number: Annotated[int, between(1, MAX_PROVINCES)] = 1
    rule: Annotated[int, between(1, 1000)] = 1
    option: Annotated[int, between(1, MAX_OPTIONS)] = 1
    score: Score = 0
    points: Score = 0
    card: Card | None = None
    good: Good | None = None
    token: Courtier | None = None
    display: list[Card] = []
    cards: list[Card] = []
    drawn: list[Card] = []
    drafted: list[Card] = []
    discarded: list[Card] = []
    taken_back: list[Card] = []
    given: list[Card] = []
    taken: list[Card] = []
    prizes: list[Symbol] = []
    palaces: dict[Symbol, str] = {}
    province_tile: bool = False
    why: list[_Why] = []

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for key in _NEEDS[self.type]:
            if key not in self.model_fields_set:
                raise InputError(f"this {self.type} event has no {key}")
        return self


class _Counters(_Open):
    table: dict[str, int | str] = {}
    seats: list[dict[str, int | str]] = []


class _Record(_Open):
    players: Seat
    edition: dict[str, Any]
    setup: dict[str, Any]
    hands: list[list[Card]]
    events: list[_Event]
    counters: _Counters = Field(default_factory=_Counters)
    rolls: list[Annotated[float, Field(ge=0, lt=1)]] = []
    strategies: list[str] = []
    scripted: list[Seat] = []
    scores: list[Score] = []
    wins: list[float] = []
    points: list[dict[str, Score]] = []

    @model_validator(mode="after")
    def _seats_agree(self) -> Self:
        for key in self.model_fields_set & {"hands", "strategies", "scores", "wins", "points"}:
            count = len(getattr(self, key))
            if count != self.players and (count or key != "strategies"):
                raise InputError(f"{key} has {count} entries, for {self.players} players")
        if "counters" in self.model_fields_set and len(self.counters.seats) != self.players:
            raise InputError(
                f"counters.seats must have an entry for each of {self.players} players"
            )
        for number, event in enumerate(self.events, 1):
            if event.seat > self.players:
                raise InputError(f"event {number}: there is no seat {event.seat}")
        return self


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*(\[\s*)?\{", text))


def pick_records(text: str, where: str, games: range | None) -> list[Record]:
    """Every record in a file, or those of these games, where `replay --json` wrote several."""
    records = list(_documents(text, where))
    numbers = [each.get("game") if isinstance(each, dict) else None for each in records]
    if not records:
        raise InputError(f"{where}: it is empty")
    for game in games or ():
        if game not in numbers:
            held = ", ".join(str(number) for number in numbers[:10] if number) or "no numbered game"
            raise InputError(f"{where}: it has no game {game}; it holds {held}")
    picked = records if games is None else [records[numbers.index(game)] for game in games]
    return [checked_record(record, where) for record in picked]


def pick_record(text: str, where: str, game: int | None) -> Record:
    """The one record in a file, or that of game K."""
    if game is None and (count := len(list(_documents(text, where)))) > 1:
        raise InputError(f"{where}: it holds {count} games; choose one with --game")
    return pick_records(text, where, None if game is None else range(game, game + 1))[0]


def _documents(text: str, where: str) -> Iterator[Any]:
    start, decoder = 0, json.JSONDecoder()
    while found := re.compile(r"\S").search(text, start):
        try:
            document, start = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg})"
            raise InputError(f"{where}: {cause}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{where}: it is nested too deeply, or a number is too long") from None
        yield from document if isinstance(document, list) else [document]


def checked_record(given: object, where: str) -> Record:
    """A copy of the record, with each key in its right form and spelling."""
    if not isinstance(given, Mapping) or "events" not in given:
        raise InputError(f"{where}: not a game record, such as replay --json or play writes")
    check_format(given.get("format", 1), where, RECORD_FORMAT)
    record = upgraded_record(validated(_Record, plain(given), where).model_dump(exclude_unset=True))
    try:
        setup = load_setup(record["setup"], load_edition(record["edition"]))
        if setup.province_order is None or setup.bonus_tiles is None:
            raise InputError("setup must have both province_order and bonus_tiles")
        record["setup"] = setup.model_dump(mode="json")
        box_of(record)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    return record


def box_of(record: Record) -> Box:
    edition = load_edition(record["edition"])
    return open_box(edition, record["players"], load_setup(record["setup"], edition))
