"""The tables on a sheet: their headers, and the rows and columns that are about Taj Mahal."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tajsim.analyses.playtests import headings
from tajsim.analyses.playtests.cells import Row, letters, number_in
from tajsim.analyses.playtests.headings import is_blank, is_taj_mahal, is_yes, means, plain
from tajsim.analyses.playtests.logs import note_other_games
from tajsim.analyses.playtests.plays import Account, NoGames, Score
from tajsim.analyses.playtests.scale import Scale
from tajsim.analyses.stats.intervals import Floats
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown

FORMS = (
    "one row needs the headings `seat 1`, `seat 2` and so on, or the players' names, or "
    "`game` and `score`. A sheet with a column for each game must be transposed"
)
_ROWS_AHEAD = 8
_NEARLY_A_NUMBER = re.compile(
    r"=.+|#\w+.*[!?]|\d+ ?\+[\d+*=() -]*"  # a formula, its error, or a sum
    r"|[^\w$£€]?\d+(\.|([.,]\d+)?([eE][+-]?\d+)?([^\w.]*| ?[^\Wmh]| ?\(.*\)))"  # not £5 or 90m
)
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"(?i)\d[-./]\d\d?\b|\b\d\d?\w* ({_MONTH})|\b({_MONTH})\w* \d\d?(?!\d)")
_ABANDONED = re.compile(r"(?i)\b(abandon\w*|unfinished|incomplete|aborted|abgebrochen)\b")


@dataclass
class Table:
    header: Row
    account: Account
    rows: list[Row] = field(default_factory=list)
    # By row: the line of one cell that stands above its header, and the last such below that.
    titles: dict[int, tuple[str, str]] = field(default_factory=dict)

    @property
    def is_log(self) -> bool:
        """BoardGameGeek's plays, as CSV."""
        cells = self.header.cells.values()
        return any(means(each, "play") for each in cells) and any(map(headings.slot, cells))

    def heading(self, column: int) -> str:
        return self.header.cells.get(column, "")

    def columns(self) -> list[int]:
        return sorted({column for row in self.rows for column in row.cells})

    def cells(self, column: int) -> list[str]:
        """Those that say something."""
        cells = (row.cells.get(column) for row in self.rows)
        return [cell for cell in cells if cell and not is_blank(cell)]

    def values(self, columns: Sequence[int], scale: Scale) -> Floats:
        """NaN where there is no number, or a 0 that must stand for an absent player."""
        cells = [
            [number_in(row.cells.get(each, ""), True) for each in columns] for row in self.rows
        ]
        values = np.array(cells, float).reshape(len(cells), len(columns))
        return values if scale.can_be_zero else np.where(values == 0, np.nan, values)

    def has_words(self, column: int) -> bool:
        cells = self.cells(column)
        return 2 * sum(is_word(cell) and not has_digit(cell) for cell in cells) > len(cells)

    def find(self, meaning: str) -> int | None:
        """The column with that meaning. `score` outranks `total`, and `player` outranks `name`."""
        found = [column for column, cell in self.header.cells.items() if means(cell, meaning)]
        found = [each for each in found if plain(self.heading(each)) == meaning] or found
        if len(found) > 1 and meaning in ("score", "seat", *headings.SOURCES):
            raise self.twice(found, f"the {meaning}")
        return found[0] if found else None

    def twice(self, columns: Sequence[int], what: str) -> InputError:
        first, second = (shown(self.heading(column)) for column in columns[:2])
        return InputError(
            f"row {self.header.number}: both {first} and {second} could be {what}; rename one"
        )

    def score(self, row: Row, column: int) -> Score:
        under, cell = self.heading(column), f"{letters(column)}{row.number}"
        return Score(row.cells.get(column, ""), under, row.number, cell)

    def named(self, column: int) -> tuple[str, str]:
        """A column's `where` and `what`."""
        return f"column {letters(column)}", self.heading(column)

    def keeps(self, column: int) -> bool:
        return self.account.keeps(*self.named(column))

    def leaves_out(self, column: int, why: str) -> bool:
        """Drop a column, if there is a reason and --keep does not name it."""
        if is_out := bool(why) and self.account.leaves_out(*self.named(column), why):
            self.drop(column)
        return is_out

    def check_ends(self, games: Sequence[tuple[Row, str]]) -> None:
        """Before or after all the dated games, a row could as well be a target or a record."""
        dated = [
            place for place, is_so in enumerate(are_dated([each for _, each in games])) if is_so
        ]
        if dated and 2 * len(dated) >= len(games):
            for row, _ in (*games[: dated[0]], *games[dated[-1] + 1 :]):
                where, what = named(row)
                if not self.account.keeps(where, what):
                    question = f"the other games have a date or number. Is {shown(what)} a game?"
                    raise self.account.question(where, question)

    def drop(self, column: int) -> None:
        for row in (self.header, *self.rows):
            row.cells.pop(column, None)

    def account_for_columns(self, read: Sequence[int | None], why: str) -> None:
        """Note every other column of numbers."""
        for column in self.columns():
            if column not in read and any(map(is_numeric, self.cells(column))):
                self.account.note(*self.named(column), why)


def named(row: Row) -> tuple[str, str]:
    """A row's `where` and `what`."""
    cells = list(row.cells.values())
    words = [cell for cell in cells[:2] if not is_numeric(cell) and not is_blank(cell)]
    return f"row {row.number}", words[0] if words else ", ".join(cells[:6])


@lru_cache(2**12)
def has_digit(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


@lru_cache(2**12)
def is_numeric(cell: str) -> bool:
    """A number, or one that needs mending, such as 45*: that must not make its player vanish."""
    return number_in(cell) is not None or bool(_NEARLY_A_NUMBER.fullmatch(cell))


@lru_cache(2**12)
def is_word(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]", cell)) and not is_numeric(cell) and not is_blank(cell)


def are_dated(labels: Sequence[str]) -> list[bool]:
    """Which labels are dates, or numbered as most are. `2024 average` and `last 5` are neither."""
    shapes = [re.sub(r"\d{1,3}", "9", re.sub(r"[^\W\d]+", "a", label)) for label in labels]
    counts = Counter(shape for shape in shapes if "9" in shape)
    usual = max(counts, key=counts.__getitem__, default=None)
    return [
        shape == usual or counts[shape] > 2 or bool(_DATE.search(label))
        for shape, label in zip(shapes, labels, strict=True)
    ]


def find_tables(rows: Sequence[Row], account: Account) -> list[Table]:
    """Each header starts a table, unless it repeats the last one or a better one follows it."""
    tables: list[Table] = []
    above: list[Row] = []
    outer, inner, best, is_filled = "", "", (0, 0), False
    for place, row in enumerate(rows):
        cells = list(row.cells.values())
        last = tables[-1].header if tables else None
        if len(cells) == 1 and is_word(cells[0]) and not cells[0].startswith("#"):
            inner = inner if is_taj_mahal(inner) and not is_filled else cells[0]
        is_data = is_filled and any(map(is_numeric, cells))
        if last and _repeats(row, last):
            outer, inner = inner or outer, ""
            continue
        if not is_data and (merit := _as_header(rows, place, last if is_filled else None)):
            outer, inner = inner or outer, ""
            if is_filled or not tables:
                tables.append(Table(row, account))
                best, is_filled = merit, False
            elif merit >= best:
                above.append(tables[-1].header)
                tables[-1], best = Table(row, account), merit
        elif tables:
            tables[-1].rows.append(row)
            tables[-1].titles[row.number] = (outer, inner)
            is_filled = is_filled or any(map(has_digit, cells))
        else:
            above.append(row)
    if not tables:
        raise NoGames(f"found no header with scores below: {FORMS}" if rows else "it is empty")
    for row in above:
        if any(map(is_numeric, row.cells.values())):
            account.note(*named(row), "it is above the header")
    for level in (0, 1):
        _drop_other_sections(tables, level)
    return tables


def _repeats(row: Row, header: Row) -> bool:
    cells = header.cells.items()
    return row.cells.keys() == header.cells.keys() and all(
        folded(row.cells[column]) == folded(cell) for column, cell in cells
    )


def _as_header(rows: Sequence[Row], place: int, last: Row | None) -> tuple[int, int] | None:
    """How good a header this row is: its different words over numbers, and then its cells."""
    row = rows[place]
    cells = list(row.cells.values())
    ahead = rows[place + 1 : place + 1 + _ROWS_AHEAD]
    numeric = {column for each in ahead for column, cell in each.cells.items() if is_numeric(cell)}
    over = [cell for column, cell in row.cells.items() if column in numeric and is_word(cell)]
    slots = [cell for cell in cells if headings.slot(cell) or headings.is_place(cell)]
    counted = [number_in(cell) for cell in slots if is_numeric(cell)]
    if counted and (counted != list(range(1, len(counted) + 1)) or has_digit(cells[0])):
        slots = []  # bare numbers are headings only as 1, 2, 3
    has_score = any(means(cell, "score") for cell in cells) and sum(map(is_word, cells)) > 1
    if len(over) < 2 and len(slots) < 2 and not has_score:
        return None
    numbers = [column for column, cell in row.cells.items() if is_numeric(cell)]
    if numbers and not slots:
        # A figure may stand at the end of a header, but `Club, Leeds, Season, 2024` is none.
        below = ahead[0].cells if ahead else {}
        if sum(each < numbers[0] and is_numeric(below.get(each, "")) for each in row.cells) < 2:
            return None
    if last:
        # Among games, words may only say why there are no scores.
        is_apart = row.number > rows[place - 1].number + 1 or len(rows[place - 1].cells) == 1
        is_akin = {*map(folded, cells)} & {*map(folded, last.cells.values())}
        if not (is_apart or is_akin) or (has_digit(cells[0]) and not slots):
            return None
    return len({*map(folded, over), *slots}), sum(map(is_word, cells))


def _drop_other_sections(tables: Sequence[Table], level: int) -> None:
    """Where Taj Mahal heads a section, the other such sections are of other games."""
    sections = {titles[level] for table in tables for titles in table.titles.values()}
    if not any(map(is_taj_mahal, sections)):
        return
    for table in tables:
        title, rows = "", []
        for row in table.rows:
            # A year or a date divides one game's plays.
            if not has_digit(own := table.titles[row.number][level]):
                title = own
            is_other = title and not is_taj_mahal(title) and len(row.cells) > 1
            why = f"it is under {shown(title)}, not Taj Mahal"
            if not (is_other and table.account.leaves_out(*named(row), why)):
                rows.append(row)
        table.rows = rows


def tidy_up(table: Table) -> None:
    """Drop what is ignored, remarks, standings at the side, other games and unfinished ones."""
    for column in sorted({*table.header.cells, *table.columns()}):
        if table.account.ignores(*table.named(column)):
            table.drop(column)
    table.rows = list(_of_taj_mahal(table))  # first, since a log is mostly of other games
    table.rows = [
        row for row in table.rows if not table.account.ignores(*named(row)) and not _is_remark(row)
    ]
    _drop_standings(table)
    flags = [column for column, cell in table.header.cells.items() if means(cell, "unfinished")]
    rows = []
    for row in table.rows:
        is_marked = any(is_yes(row.cells.get(column, "")) for column in flags)
        is_marked = is_marked or any(map(_ABANDONED.search, row.cells.values()))
        if not (is_marked and table.account.leaves_out(*named(row), "it is marked as unfinished")):
            rows.append(row)
    table.rows = rows
    for column in flags:
        table.drop(column)


def _is_remark(row: Row) -> bool:
    cells = list(row.cells.values()) or ["#"]
    is_units = len(cells) > 1 and all(means(cell, "score") or is_blank(cell) for cell in cells[1:])
    return (cells[0].startswith("#") or is_units) and not any(map(is_numeric, cells))


def _drop_standings(table: Table) -> None:
    """They begin with a column that lists the players, after an empty one."""
    names, columns = {*map(folded, table.header.cells.values())}, table.columns()
    for column in columns[2:]:
        cells = Counter(map(folded, table.cells(column)))
        is_apart = not {column - 1, column - 2} <= {*columns, *table.header.cells}
        if is_apart and len(cells.keys() & names) > 1 and max(cells.values()) == 1:
            beside = [each for each in columns if each >= column - 1]
            table.account_for_columns(columns[: -len(beside)], "it is in a list of the players")
            for each in beside:
                table.drop(each)
            table.rows = [row for row in table.rows if row.cells]
            return


def _of_taj_mahal(table: Table) -> Iterator[Row]:
    column = _title_column(table)
    if column is None:
        yield from table.rows
        return
    title, others, is_log = "", 0, table.is_log
    # Where the title is written out, TM is Terraforming Mars.
    is_spelt = any(map(is_taj_mahal, set(table.cells(column))))
    for row in table.rows:
        # A title is often written once, for several rows.
        if plain(cell := row.cells.get(column, "")) not in ("", "ditto", "dito", "idem", "same"):
            title = cell
        if not title or _is_our_title(title, is_spelt):
            row.cells.pop(column, None)
            if row.cells:
                yield row
        elif is_log:
            others += 1
        elif _is_remark(row):
            continue
        elif not table.account.leaves_out(named(row)[0], title, "it is not Taj Mahal"):
            yield row
    table.header.cells.pop(column, None)
    note_other_games(others, table.account)


def _is_our_title(cell: str, is_spelt: bool) -> bool:
    is_short = not is_spelt or plain(cell) == "taj"
    is_named = is_taj_mahal(cell, is_short) or "taj mahal" in plain(cell)
    return is_named or number_in(cell) == headings.BGG_ID


def _title_column(table: Table) -> int | None:
    """The column that says which game was played."""
    for column, heading in table.header.cells.items():
        if re.fullmatch("(game|object|bgg) ?id", plain(heading)) and table.is_log:
            return column
    columns = [each for each in table.columns() if not means(table.heading(each), "venue")]
    for column in columns:
        titles = set(table.cells(column))
        is_short = means(table.heading(column), "game", "title")
        if any(is_taj_mahal(title, is_short) for title in titles):
            is_label = all(has_digit(each) and is_taj_mahal(each, True) for each in titles)
            return None if is_label and len(titles) > 1 else column
    for column in columns:
        heading, cells = table.heading(column), table.cells(column)
        is_dated = table.find("date") is not None and means(heading, "game")
        are_titles = any(len(cell) > 2 for cell in cells) and not any(map(has_digit, cells))
        if means(heading, "title") or (is_dated and are_titles):
            raise NoGames(
                f"no game under {shown(heading)} is Taj Mahal; if that column holds no titles, "
                f'use --ignore "{table.named(column)[0]}"'
            )
    return None
