"""A group's games, from a score sheet or a log, with an account of all that was left out."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from tajsim.analyses.playtests.by_game import plays_by_game
from tajsim.analyses.playtests.by_player import is_by_player, plays_by_player
from tajsim.analyses.playtests.cells import Row, Worksheet, csv_rows, frame_rows, worksheets
from tajsim.analyses.playtests.games import RealGame, real_games
from tajsim.analyses.playtests.headings import is_taj_mahal
from tajsim.analyses.playtests.logs import is_log, logged_plays
from tajsim.analyses.playtests.plays import Account, LeftOut, NoGames, Play
from tajsim.analyses.playtests.scale import Scale
from tajsim.analyses.playtests.tables import Table, find_tables, is_numeric, tidy_up
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath, folded, read_bytes, read_text, shown

MAX_BYTES = 50 * 2**20
_WORKBOOKS, _UNREADABLE = (".xlsx", ".xlsm"), (".xls", ".xlsb", ".ods", ".numbers")

Names = str | Sequence[str]
Found = tuple[list[RealGame], list[str]]  # with the headings that their scores are under


class ScoreSheet(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    games: tuple[RealGame, ...] = Field(min_length=1)
    columns: tuple[str, ...]  # the headings that scores were read under
    left_out: tuple[LeftOut, ...] = ()


def read_score_sheet(
    source: FilePath | pd.DataFrame,
    edition: Edition,
    sheet: str | None = None,
    ignore: Names = (),
    keep: Names = (),
) -> ScoreSheet:
    """`sheet` picks one of a workbook's. `ignore` and `keep` overrule what is left out."""
    content: bytes | str | pd.DataFrame
    if isinstance(source, pd.DataFrame):
        name, where, content = "the table", "score sheet", source
    elif isinstance(source, str | os.PathLike):
        name = Path(source).name.encode(errors="replace").decode()
        where, ending = f"score sheet file {source}", Path(source).suffix.lower()
        if ending in _UNREADABLE:
            raise InputError(f"{where}: save it as .xlsx or CSV, not {ending}")
        read = read_bytes if ending in _WORKBOOKS else read_text
        content = read(source, "score sheet", MAX_BYTES)
    else:
        raise InputError(f"score sheets must be a file or a DataFrame, not {shown(source)}")
    account = Account(_listed(ignore), _listed(keep))
    try:
        games, columns = _read(content, sheet, Scale(edition), account)
        account.check_names()
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    left_out = sorted(account.left_out, key=_place)
    return ScoreSheet(
        name=name, games=tuple(games), columns=tuple(columns), left_out=tuple(left_out)
    )


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _place(entry: LeftOut) -> list[object]:
    """Row 9 before row 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", entry.where)]


def _read(
    content: bytes | str | pd.DataFrame, sheet: str | None, scale: Scale, account: Account
) -> Found:
    if isinstance(content, bytes):
        return _of_workbook(worksheets(content), sheet, scale, account)
    if sheet is not None:
        raise InputError("--sheet is for a workbook")
    if isinstance(content, pd.DataFrame):
        return _of_rows(frame_rows(content), scale, account)
    if not is_log(content):
        return _of_rows(csv_rows(content), scale, account)
    games = real_games(logged_plays(content, account), scale, account)
    if not games:
        raise _all_left_out(account.left_out)
    return games, []


def _all_left_out(left_out: Sequence[LeftOut]) -> NoGames:
    reasons = [f"{each.where}: {each.why}" for each in left_out if each.where[:3] != "col"]
    return NoGames("; ".join(["it has no game of Taj Mahal with scores", *reasons[:3]]))


def _of_rows(rows: Sequence[Row], scale: Scale, account: Account) -> Found:
    """The games of the tables on one sheet. The longest is read first, as the others' model."""
    games: list[RealGame] = []
    columns, refusals, known = [], [], set[str]()
    for table in sorted(find_tables(rows, account), key=lambda each: -len(each.rows)):
        noted, titles = len(account.left_out), list(table.header.cells.values())
        where = f"rows {table.header.number} to {[table.header, *table.rows][-1].number}"
        what, is_empty = ", ".join(titles), not table.rows
        if account.ignores(where):
            continue
        try:
            if known and known.isdisjoint(map(folded, titles)) and not account.keeps(where):
                raise NoGames("it shares no heading with the games")
            tidy_up(table)
            if is_empty:
                raise NoGames(f"there are no scores under the header in row {table.header.number}")
            plays = _plays(table, scale) if table.rows else []
            if not (found := real_games(plays, scale, account)):
                raise _all_left_out(account.left_out)
        except NoGames as refusal:
            refusals.append(refusal)
            if not is_empty:
                del account.left_out[noted:]
                account.note(where, what, _brief(refusal))
            continue
        games += found
        known |= {*map(folded, titles)}
        read = {each.under for play in plays for each in play.scores}
        columns += [each for each in titles if each in read]
    if not games:
        raise refusals[0] if refusals else _all_left_out(account.left_out)
    return sorted(games, key=lambda game: game.row), list(dict.fromkeys(columns))


def _plays(table: Table, scale: Scale) -> list[Play]:
    return plays_by_player(table) if is_by_player(table) else plays_by_game(table, scale)


def _brief(refusal: NoGames) -> str:
    """Its cause, where that needs no advice."""
    cause = str(refusal).partition(";")[0]
    return "it is no table of games" if re.search("[:?]", cause) else cause


def _of_workbook(
    sheets: Sequence[Worksheet], wanted: str | None, scale: Scale, account: Account
) -> Found:
    titles = [each.title for each in sheets]
    if wanted is not None and folded(wanted) not in map(folded, titles):
        raise InputError(unknown("sheet", wanted, titles))
    if wanted is None and len(ours := [each for each in titles if is_taj_mahal(each)]) == 1:
        wanted = ours[0]
    found: dict[str, Found] = {}
    chosen, refusals = [], []
    for title, rows, is_hidden in sheets:
        where, noted = f"sheet {title}", len(account.left_out)
        is_kept = account.keeps(where, title)
        why = "it is hidden" if is_hidden else ""
        if wanted is not None:
            why = "" if folded(title) == folded(wanted) else f"sheet {wanted} is read instead"
        if account.ignores(where, title):
            continue
        has_numbers = any(is_numeric(cell) for row in rows for cell in row.cells.values())
        if is_kept or not why:
            account.sheet = f"{title} " if is_kept else ""
            try:
                found[title] = _of_rows(rows, scale, account)
                chosen += [] if is_kept else [title]
                continue
            except InputError as error:
                named = InputError(f"sheet {shown(title)}: {error}")
                if is_kept or not isinstance(error, NoGames):
                    raise named from None
                refusals.append((not has_numbers, named))
                why = _brief(error)
                del account.left_out[noted:]
            finally:
                account.sheet = ""
        if has_numbers:
            account.note(where, title, why)
    if len(chosen) > 1:
        raise InputError(
            f"the sheets {', '.join(map(shown, chosen[:8]))} each hold games; choose one with "
            f'--sheet, and add any other with --keep "sheet {chosen[1]}"'
        )
    if not found:
        raise min(refusals, key=lambda each: each[0])[1] if refusals else InputError("it is empty")
    games = [game for each, _ in found.values() for game in each]
    return games, list(dict.fromkeys(column for _, each in found.values() for column in each))
