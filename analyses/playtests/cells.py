"""From CSV, a workbook or a DataFrame to rows of text, and from a cell's text to its number."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

import pandas as pd

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, tidy

MAX_ROWS, MAX_COLUMNS = 2**20, 256
# A workbook is zipped XML, so its size says little of the memory that it needs.
MAX_UNPACKED_BYTES, MAX_TAGS = 32_000_000, 500_000
_LONGEST_CELL, _SNIFFED_CHARACTERS = 200, 20_000
_NUMBER = re.compile(
    r"'?([+-]?\d{1,15}(?:[.,](?:\d\d?|\d{4,}))?) ?(?:p|pts?|pkte?|points?|vps?)?\.?"
)
_SUM = re.compile(r"'?=?([+-]?\d{1,6}(?:[-+*]\d{1,6})*)\+?(?:=(-?\d{1,6}))?")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[int, str]  # those that are filled, by column from 0


class Worksheet(NamedTuple):
    title: str  # only a workbook's sheets have one
    rows: list[Row]
    is_hidden: bool = False


@lru_cache(2**14)
def number_in(cell: str, is_score: bool = False) -> float | None:
    """The number in 45, 49,7, `45 pts` or 48+14. 1.000 is none: it is 1 to some, 1,000 to others.

    12-1 could be a date, so it is a sum only in a cell that `is_score`.
    """
    text = re.sub("[−–]", "-", folded(cell))
    if found := _NUMBER.fullmatch(text):
        return float(found[1].replace(",", "."))
    found = _SUM.fullmatch(re.sub(r" ?([-+*=]) ?", r"\1", text))
    could_be_date = re.fullmatch(r"(\d{4}|[0-2]?\d|3[01])(-\d{1,4}){1,2}", text)
    if not found or (could_be_date and not (is_score and re.fullmatch(r"\d\d-[1-9]", text))):
        return None
    terms = re.findall(r"[+-]?[\d*]+", found[1])
    total = sum(prod(map(int, term.split("*"))) for term in terms)
    return float(total) if int(found[2] or total) == total else None


def letters(column: int) -> str:
    """A column's name in a spreadsheet."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def frame_rows(frame: pd.DataFrame) -> list[Row]:
    table = frame.reset_index() if all(frame.index.names) else frame
    table = table.head(MAX_ROWS).astype(object)
    values = table.where(table.notna(), None).itertuples(index=False)
    return _rows([list(table), *values])


def csv_rows(text: str) -> list[Row]:
    import clevercsv

    dialect = clevercsv.Detector().detect(text[:_SNIFFED_CHARACTERS], delimiters=list(",;\t|"))
    separator = (dialect and dialect.delimiter) or ","
    # Strictly, since a quotation mark that is left open would swallow the games below it.
    trimmed = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(trimmed), delimiter=separator, skipinitialspace=True, strict=True
    )

    def records() -> Iterator[list[str]]:
        done = 0
        try:
            for record in reader:
                done += 1
                yield record
        except csv.Error as error:
            raise InputError(
                f"row {done + 1}: not valid CSV ({error}); check its quotation marks"
            ) from None

    return _rows(records())


def _rows(records: Iterable[Sequence[object]]) -> list[Row]:
    rows, cleaned = [], lru_cache(2**14)(lambda text: tidy(text[:_LONGEST_CELL]))
    for number, record in enumerate(records, 1):
        cells = {
            column: text
            for column, value in enumerate(record)
            if value not in (None, "") and (text := cleaned(str(value)))
        }
        if cells:
            if number > MAX_ROWS or max(cells) >= MAX_COLUMNS:
                raise InputError(
                    f"row {number}: beyond the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
                )
            rows.append(Row(number, cells))
    return rows


def worksheets(data: bytes) -> list[Worksheet]:
    """A formula stands as its stored value, or as its own text if it has none."""
    import openpyxl

    def opened(data_only: bool) -> "closing[Any]":
        stream = io.BytesIO(data)
        return closing(openpyxl.load_workbook(stream, True, data_only=data_only, keep_links=False))

    try:
        _check_size(data)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            with opened(data_only=True) as stored, opened(data_only=False) as typed:
                return [
                    Worksheet(
                        sheet.title,
                        _unmerged(_rows(_values(sheet, typed[sheet.title])), sheet),
                        sheet.sheet_state != "visible",
                    )
                    for sheet in stored.worksheets
                ]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in zip, XML or openpyxl
        raise InputError(
            f"not a workbook that can be read ({str(error)[:100]}); "
            "save it again as .xlsx or CSV, without a password"
        ) from None


def _values(stored: Any, typed: Any) -> Iterator[Sequence[object]]:
    def value(cell: Any, formula: object) -> object:
        # Some programs store 0 for every formula. A stored empty text has the type `str`.
        is_sum = isinstance(formula, str) and number_in(formula) is not None
        if is_sum or (cell.value is None and cell.data_type != "str"):
            return getattr(formula, "text", formula)
        return cell.value

    for sheet in (stored, typed):
        sheet.reset_dimensions()  # some programs state them wrongly
    rows = zip(stored.iter_rows(), typed.iter_rows(values_only=True), strict=True)
    # openpyxl makes up the rows before a far one, however far it claims to be.
    for cells, formulas in islice(rows, MAX_ROWS):
        yield [*map(value, cells, formulas)]


def _unmerged(rows: list[Row], sheet: Any) -> list[Row]:
    """A merged number is in each of its cells, as for a tie. Text only fills its column."""
    from openpyxl.utils import range_boundaries

    # A workbook that is read in little memory does not tell its merged cells.
    with sheet._get_source() as source:
        merged = re.findall(rb"mergeCell [^>]*?ref=.([A-Z]+\d+:[A-Z]+\d+)", source.read())
    cells = dict(rows)
    for left, top, right, bottom in (range_boundaries(each.decode()) for each in merged):
        if text := cells.get(top, {}).get(left - 1):
            right = left if number_in(text) is None else right
            lines, columns = range(top, bottom + 1)[:100], range(left - 1, right)[:8]
            for line, column in product(lines, columns):
                if line in cells:
                    cells[line][column] = text
    return [Row(number, dict(sorted(own.items()))) for number, own in cells.items()]


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        fits = sum(part.file_size for part in parts) <= MAX_UNPACKED_BYTES
        if not fits or sum(archive.read(part).count(b"<") for part in parts) > MAX_TAGS:
            raise InputError(
                f"larger than the limit of {MAX_UNPACKED_BYTES:,} bytes unpacked, or about "
                f"{MAX_TAGS // 5:,} cells; save the sheet of scores alone"
            )
