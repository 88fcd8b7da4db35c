"""From a CSV file, a workbook or a DataFrame to rows of text. Nothing here knows the game."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath, folded, read_text, tidy
from tajsim.simcore.guard import note_input

MAX_ROWS, MAX_COLUMNS = 100_000, 256
# A workbook is zipped XML, so its size says little of the memory that it needs.
MAX_UNPACKED_BYTES, MAX_TAGS = 32_000_000, 500_000
_SEPARATORS = "\t;|,"
_LONGEST_CELL, _EXCEL_ROWS = 200, 2**20
_WORKBOOKS, _UNREADABLE = (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")
_WHOLE = re.compile(r"'?([+-]?\d{1,15})(?:[.,]0{1,2})? ?(?:p|pts?|points?|vps?)?\.?")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[int, str]  # those that are filled, by column from 0


def whole(cell: str) -> int | None:
    """The number in 45, 45.0 or `45 pts`. 1.000 is none: it is 1 to some, and 1,000 to others."""
    found = _WHOLE.fullmatch(re.sub("[−–]", "-", folded(cell)))
    return int(found[1]) if found else None


def read_sheets(source: FilePath | pd.DataFrame) -> dict[str, list[Row]]:
    """The filled rows of each visible sheet, by name. Only a workbook's sheets have names."""
    if isinstance(source, pd.DataFrame):
        table = source.reset_index() if all(source.index.names) else source
        table = table.head(MAX_ROWS).astype(object)
        values = table.where(table.notna(), None).itertuples(index=False)
        return {"": _rows([list(table), *values], "score sheet")}
    ending = Path(source).suffix.lower()
    if ending in _UNREADABLE:
        raise InputError(f"score sheet file {source}: save it as .xlsx or CSV, not {ending}")
    if ending in _WORKBOOKS:
        return _workbook(source)
    return {"": _separated(read_text(source, "score sheet"), f"score sheet file {source}")}


def _rows(records: Iterable[Sequence[object]], where: str) -> list[Row]:
    rows = []
    for number, record in enumerate(records, 1):
        texts = (
            (column, tidy(str(value)[:_LONGEST_CELL]))
            for column, value in enumerate(record)
            if value is not None
        )
        if cells := {column: text for column, text in texts if text}:
            if number > MAX_ROWS or max(cells) >= MAX_COLUMNS:
                raise InputError(
                    f"{where}: row {number}: beyond the limit of {MAX_ROWS:,} rows and "
                    f"{MAX_COLUMNS} columns"
                )
            rows.append(Row(number, cells))
    return rows


def _separated(text: str, where: str) -> list[Row]:
    lines = text.split("\n")

    def numbers(separator: str) -> int:
        """csv.Sniffer is misled by a title, but the right separator frees the most numbers."""
        filled = islice(filter(str.strip, lines), 200)
        cells = (cell for line in filled for cell in line.split(separator, MAX_COLUMNS))
        return sum(whole(cell.strip('" ')) is not None for cell in cells)

    declared = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    separator = declared[1] if declared and declared[1] in _SEPARATORS else ""
    separator = separator or max(_SEPARATORS, key=lambda each: (numbers(each), text.count(each)))
    # Strictly, since a quotation mark that is left open would swallow the games below it.
    trimmed = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(trimmed), delimiter=separator, skipinitialspace=True, strict=True
    )
    records: list[list[str]] = []
    try:
        for record in reader:
            records.append(record)
    except csv.Error as error:
        raise InputError(
            f"{where}: row {len(records) + 1}: not valid CSV ({error}); check its quotation marks"
        ) from None
    return _rows(records, where)


def _workbook(path: FilePath) -> dict[str, list[Row]]:
    import openpyxl

    where, file = f"score sheet file {path}", Path(path).expanduser()
    try:
        if not file.is_file():
            raise InputError(f"{where}: {'not a file' if file.exists() else 'no such file'}")
        note_input(file, f"the {where}")
        _check_size(file, where)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                sheets = {}
                for sheet in book.worksheets:
                    if sheet.sheet_state == "visible":
                        sheet.reset_dimensions()  # some programs state them wrongly
                        records = sheet.iter_rows(max_col=MAX_COLUMNS + 1, values_only=True)
                        sheets[sheet.title] = _rows(_without_padding(records), where)
                return sheets
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{where}: cannot be read: {error.strerror}") from None
    except Exception as error:  # a damaged workbook can fail anywhere in zip, XML or openpyxl
        raise InputError(
            f"{where}: not a workbook that can be read ({str(error)[:100]}); "
            "save it again as .xlsx or CSV, without a password"
        ) from None


def _without_padding(records: Iterable[Sequence[object]]) -> Iterable[Sequence[object]]:
    """openpyxl makes up the rows before a far one, however far it claims to be."""
    for record in islice(records, _EXCEL_ROWS):
        yield () if record.count(None) == len(record) else record


def _check_size(file: Path, where: str) -> None:
    if file.stat().st_size <= MAX_UNPACKED_BYTES:
        with zipfile.ZipFile(file) as archive:
            parts = archive.infolist()
            fits = sum(part.file_size for part in parts) <= MAX_UNPACKED_BYTES
            if fits and sum(archive.read(part).count(b"<") for part in parts) <= MAX_TAGS:
                return
    raise InputError(
        f"{where}: larger than the limit of {MAX_UNPACKED_BYTES:,} bytes unpacked, or about "
        f"{MAX_TAGS // 5:,} cells; save the sheet of scores alone"
    )
