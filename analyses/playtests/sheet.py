"""The games on a score sheet. What could be read in two ways is refused, with its row."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator

from tajsim.analyses.playtests.cells import Row, read_sheets, whole
from tajsim.analyses.playtests.header import FORMS, Header, find_header, plain
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath, folded, shown
from tajsim.simcore.progress import watcher
from tajsim.simcore.words import PLAYER_COUNTS, PLAYER_RANGE, SOURCES

MAX_SCORE = 9_999  # a date that a spreadsheet shows as a number is more
_BLANKS = {"", "na", "n a", "nan", "null", "none", "x", "dnp", "absent"}
_UNITS = {"pts", "points", "vp", "score"}
_SUMMARY = re.compile(r"(grand |sub ?)?(total|sum|average|avg|mean|median|wins)s?\b")
_USUAL_SOURCES = set(SOURCES) - {"start"}

Points = Annotated[int, Field(ge=-MAX_SCORE, le=MAX_SCORE)]


class RealGame(BaseModel):
    model_config = ConfigDict(frozen=True)

    row: int  # its first
    scores: tuple[Points, ...]
    seated: bool  # the scores are in the order of the seats
    sources: dict[str, int] = {}  # all players' points together, from each source that is given

    @model_validator(mode="after")
    def _is_a_game(self) -> Self:
        if len(self.scores) not in PLAYER_COUNTS or not self.sources.keys() <= set(SOURCES):
            raise ValueError(f"must have {PLAYER_RANGE}, and known sources")
        return self


class ScoreSheet(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    games: tuple[RealGame, ...] = Field(min_length=1)
    columns: tuple[str, ...]  # the headings that scores were read under


def read_score_sheet(
    source: FilePath | pd.DataFrame, sheet: str | None = None, ignore: Sequence[str] = ()
) -> ScoreSheet:
    """`sheet` picks one of a workbook's, and `ignore` names columns that hold no scores."""
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"score sheets must be a file or a DataFrame, not {shown(source)}")
    is_table = isinstance(source, pd.DataFrame)
    where = "score sheet" if is_table else f"score sheet file {source}"
    sheets = read_sheets(source)
    try:
        title, header = _choose(sheets, sheet, ignore)
        where += f", sheet {shown(title)}" * (len(sheets) > 1)
        known = {folded(cell) for cell in header.row.cells.values()}
        for column in (each for each in ignore if folded(each) not in known):
            raise InputError(unknown("column", column, header.row.cells.values()))
        rows = list(_scored_rows(sheets[title], header))
        if not rows:
            raise InputError(f"there are no scores under the header in row {header.row.number}")
        read = _games_by_player if header.form == "players" else _games_by_row
        games = tuple(read(rows, header))
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    _warn_of_places(games)
    _warn_of_zeros(games)
    name = "the table" if is_table else Path(source).name.encode(errors="replace").decode()
    columns = tuple(header.row.cells[column] for column in header.scores)
    return ScoreSheet(name=name, games=games, columns=columns)


def _choose(
    sheets: dict[str, list[Row]], wanted: str | None, ignore: Sequence[str]
) -> tuple[str, Header]:
    if wanted is not None:
        if "" in sheets:
            raise InputError("--sheet is for a workbook")
        titles = [title for title in sheets if folded(title) == folded(wanted)]
        if not titles:
            raise InputError(unknown("sheet", wanted, sheets))
        sheets = {titles[0]: sheets[titles[0]]}
    headers = {}
    for title, rows in sheets.items():
        try:
            if header := find_header(rows, ignore):
                headers[title] = header
        except InputError as error:
            raise InputError(f"sheet {shown(title)}: {error}" if title else error) from None
    if len(headers) > 1:
        names = ", ".join(map(shown, list(headers)[:8]))
        raise InputError(f"the sheets {names} could each hold scores; choose one with --sheet")
    if not headers:
        empty = not any(sheets.values())
        raise InputError("it is empty" if empty else f"found no header with scores below: {FORMS}")
    return headers.popitem()


def _is_blank(cell: str) -> bool:
    return plain(cell) in _BLANKS and not re.search(r"[?(\[\d]", cell)


def _points(row: Row, column: int, header: Header) -> int | None:
    cell = row.cells.get(column, "")
    number = whole(cell)
    if number is None and _is_blank(cell):
        return None
    if number is None or abs(number) > MAX_SCORE:
        can_ignore = header.form == "names" or column not in header.scores
        raise InputError(
            f"row {row.number}: {shown(cell)} under {header.title(column)} is not a whole number "
            f"of points; correct it{', or leave the column out with --ignore' * can_ignore}"
        )
    return number


def _scored_rows(rows: Sequence[Row], header: Header) -> Iterator[Row]:
    """Without remarks, repeated headers and totals."""
    below = [row for row in rows if row.number > header.row.number]
    totals, count = Counter[int](), 0
    for row in below:
        first = next(iter(row.cells.values()))
        scores = [row.cells[column] for column in header.scores if column in row.cells]
        repeats = all(
            folded(row.cells.get(column, "")) == folded(header.row.cells[column])
            for column in header.scores
        )
        is_remark = first.startswith("#") or len(row.cells) == 1
        is_remark &= not any(re.match(r"\W?\d", cell) for cell in scores)
        if repeats or is_remark or (scores and all(plain(cell) in _UNITS for cell in scores)):
            continue
        if _SUMMARY.match(plain(first)):
            watcher().note(f"Row {row.number} is left out: {shown(first)} is no game.")
            continue
        points = {column: _points(row, column, header) for column in header.scores}
        if all(each is None for each in points.values()):
            if header.form == "players" and not all(map(_is_blank, row.cells.values())):
                raise InputError(
                    f"row {row.number}: the score is missing; give it, or drop the row"
                )
            if row.cells.keys() - header.scores and header.form != "players":
                watcher().note(f"Row {row.number} is left out: it has no scores.")
            continue
        sums_up = count > 2 and all((each or 0) == totals[key] for key, each in points.items())
        is_labelled = any(header.others.get(key) in row.cells for key in ("seat", "player"))
        is_labelled |= whole(row.cells.get(header.others.get("game", -1), "")) is not None
        if sums_up and row is below[-1] and not is_labelled:
            watcher().note(f"Row {row.number} is left out: it is the sum of those above.")
            continue
        totals.update({column: each or 0 for column, each in points.items()})
        count += 1
        yield row


def _check_size(count: int, row: Row, header: Header, what: str, hint: str) -> None:
    found = f"row {row.number}: {what} has {count} score{'s' * (count != 1)}"
    if count not in PLAYER_COUNTS:
        raise InputError(f"{found}, but a game has {PLAYER_RANGE}{hint}")
    stated = whole(row.cells.get(header.others.get("players", -1), ""))
    if stated not in (None, count):
        raise InputError(f"{found}, but {header.title(header.others['players'])} says {stated}")


def _games_by_row(rows: Sequence[Row], header: Header) -> Iterator[RealGame]:
    seen: dict[tuple[object, ...], int] = {}
    seated = header.form == "seats"
    for row in rows:
        for column, cell in row.cells.items():
            is_stray = column > min(header.scores) and column not in header.row.cells
            if is_stray and whole(cell) is not None:
                raise InputError(
                    f"row {row.number}: {shown(cell)} in column {column + 1} has no heading; "
                    "give it one, or delete it"
                )
        points = [_points(row, column, header) for column in header.scores]
        scores = tuple(each for each in points if each is not None)
        if seated and None in points[: len(scores)]:
            raise InputError(
                f"row {row.number}: seat {points.index(None) + 1} has no score, but a later seat "
                "has; give it, or close the gap"
            )
        titles = ", ".join(header.title(each) for each in header.scores if each in row.cells)
        too_many = not seated and len(scores) > max(PLAYER_COUNTS)
        hint = f"; of {titles}, name with --ignore each that is no player" * too_many
        _check_size(len(scores), row, header, "the game", hint)
        label = row.cells.get(header.others.get("game", -1), "")
        first = seen.setdefault((label, *points), row.number)
        if first != row.number and re.search(r"\d", label):
            raise InputError(f"row {row.number} repeats game {shown(label)} of row {first}")
        yield RealGame(row=row.number, scores=scores, seated=seated)


def _games_by_player(rows: Sequence[Row], header: Header) -> Iterator[RealGame]:
    games: dict[object, list[Row]] = {}
    key: object = None
    for row in rows:
        # A game's name is often written once, beside its first player.
        if label := row.cells.get(header.others["game"]):
            key = folded(label) if whole(label) is None else whole(label)
        elif key is None:
            raise InputError(f"row {row.number}: the game is missing")
        games.setdefault(key, []).append(row)
    for own in games.values():
        what = f"game {shown(own[0].cells[header.others['game']])}"
        _check_distinct(own, header, what)
        hint = "; give each game a name of its own" * (len(own) > 1)
        _check_size(len(own), own[min(len(own) - 1, max(PLAYER_COUNTS))], header, what, hint)
        in_order = _by_seat(own, header, what)
        scores = tuple(_points(row, header.scores[0], header) or 0 for row in in_order or own)
        sources = _sources(own, header)
        yield RealGame(row=own[0].number, scores=scores, seated=bool(in_order), sources=sources)
    _warn_of_sums(rows, header)


def _check_distinct(rows: Sequence[Row], header: Header, what: str) -> None:
    """Seats say it best: a table of programs has one name several times."""
    key = "seat" if "seat" in header.others else "player"
    seen: dict[str, int] = {}
    for row in rows:
        cell = row.cells.get(header.others.get(key, -1), "")
        if not _is_blank(cell) and seen.setdefault(folded(cell), row.number) != row.number:
            raise InputError(
                f"row {row.number}: {what} already has the {key} {shown(cell)}, in row "
                f"{seen[folded(cell)]}; correct one, or give each game a name of its own"
            )


def _by_seat(rows: Sequence[Row], header: Header, what: str) -> list[Row]:
    """Empty if the game's seats are not given."""
    cells = [row.cells.get(header.others.get("seat", -1), "") for row in rows]
    if all(map(_is_blank, cells)):
        return []
    seats: dict[int, Row] = {}
    for row, cell in zip(rows, cells, strict=True):
        seat = whole(re.sub(r"^seat ?|(st|nd|rd|th)$", "", folded(cell))) or 0
        if not 0 < seat <= len(rows) or seats.setdefault(seat, row) is not row:
            raise InputError(
                f"row {row.number}: {what} has {len(rows)} players, so its seats must be 1 to "
                f"{len(rows)}, once each; this one is {shown(cell) if cell else 'empty'}"
            )
    return [seats[seat] for seat in sorted(seats)]


def _parts(row: Row, header: Header) -> tuple[dict[str, int | None], int]:
    """A player's points from each source that has a column, and what they leave of the score."""
    columns = {source: header.others[source] for source in SOURCES if source in header.others}
    parts = {source: _points(row, column, header) for source, column in columns.items()}
    return parts, (_points(row, header.scores[0], header) or 0) - sum(filter(None, parts.values()))


def _sources(rows: Sequence[Row], header: Header) -> dict[str, int]:
    """A blank is 0 where the rest make up the score. A source blank for all players is unknown."""
    players = [_parts(row, header) for row in rows]
    totals = {}
    for source in players[0][0]:
        points = [
            0 if parts[source] is None and not rest else parts[source] for parts, rest in players
        ]
        if None not in points:
            totals[source] = sum(filter(None, points))
        elif any(parts[source] is not None for parts, _ in players):
            raise InputError(
                f"row {rows[points.index(None)].number}: {header.title(header.others[source])} is "
                "empty, which could mean 0 or unknown; fill it in, or empty it for the whole game"
            )
    return totals


def _warn_of_sums(rows: Sequence[Row], header: Header) -> None:
    absent = [source for source in SOURCES if source in _USUAL_SOURCES - header.others.keys()]
    players = [(row.number, *_parts(row, header)) for row in rows]
    wrong = [number for number, parts, rest in players if rest and None not in parts.values()]
    if not absent and wrong:
        more = f" and {len(wrong) - 1:,} more" * (len(wrong) > 1)
        watcher().warn(f"In row {wrong[0]}{more}, the sources do not add up to the score.")
    elif absent and not any(rest for _, _, rest in players):
        watcher().warn(
            f"The sources add up to every score without {', '.join(absent)}. If those points are "
            "counted in another column, it will seem too high: leave it out with --ignore."
        )


def _warn_of_places(games: Sequence[RealGame]) -> None:
    seated = [game.scores for game in games if game.seated and len(game.scores) > 2]
    if len(seated) > 2 and all(list(each) == sorted(each, reverse=True) for each in seated):
        watcher().warn(
            "In every game the scores fall from seat 1 on. If these are finishing places, not "
            "seats, call them `player 1` and so on, or leave out the column `seat`."
        )


def _warn_of_zeros(games: Sequence[RealGame]) -> None:
    if rows := [game.row for game in games if 0 in game.scores]:
        more = f", as do {len(rows) - 1:,} more" * (len(rows) > 1)
        watcher().warn(
            f"The game in row {rows[0]} has a score of 0{more}. It counts as a player's: "
            "for one who was absent, leave the cell empty."
        )
