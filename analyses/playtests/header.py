"""Which row of a score sheet is its header, and what each of its columns holds."""

import re
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from tajsim.analyses.playtests.cells import Row, whole
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown
from tajsim.simcore.words import SOURCES

FORMS = (
    "one row needs the headings `seat 1`, `seat 2` and so on, or the players' names, or "
    "`game` and `score`. A sheet with a column for each game must be transposed"
)
_SEARCHED_ROWS = 100
_OF_A_PLAYER = ("player", "player name", "seat", "goods", "palaces", "connections")
_UNLIKE = 4  # times the usual score
_POINTS = "(?:score|points?|pts|vps?)"
_NUMBER = "(?: ?(?:no|nr|num|number|id))?"
_MEANINGS = {
    "game": f"(?:game|match|play){_NUMBER}",
    "score": f"(?:(?:final|total|victory|end) ?)?{_POINTS}|total|final",
    "seat": f"seat{_NUMBER}",
    "player": "(?:player ?)?name|player|who",
    "players": "(?:(?:n|no|nr|num|number) (?:of )?)?players|player count",
    **{
        source: f"(?:{_POINTS} )?{source.removesuffix('s') if source != 'bonus' else source}"
        f"(?:s|es|ing| tiles?| cards?)?(?: {_POINTS})?"
        for source in SOURCES
    },
}
_SEAT = re.compile(rf"({_POINTS} )?seat ?(\d{{1,2}})( {_POINTS})?")
_A_PLAYER = re.compile(r"(seat|player|p) ?\d|\D+")
_NEARLY_A_SCORE = re.compile(r"\d+([.,]\d+)?([eE][+-]?\d+)?(\W*| ?\(.*\))")
# Among players' names, a heading with one of these words is no player.
_NO_NAME = re.compile(
    r"\b(?:games?|match|date|day|week|month|year|time|timestamp|minutes|mins|hours|duration|length|"
    r"round|session|table|group|event|id|no|nr|number|index|unnamed|players|count|visits|seed|"
    r"winner|winning|margin|spread|total|sum|average|avg|mean|best|worst|highest|lowest|rating|"
    r"notes?|comments?|remarks?|place|rank|location|venue|edition|version|variant|source|credit|"
    r"playtime|gap|diff|difference|range)\b"
)


class Header(NamedTuple):
    row: Row
    form: str  # "seats" and "names" have a row for each game, and "players" one for each player
    scores: list[int]  # columns, in the order of the seats where those are known
    others: dict[str, int]  # columns, by their key in _MEANINGS

    def title(self, column: int) -> str:
        return shown(self.row.cells[column])


def plain(heading: str) -> str:
    """A heading without its case, punctuation or anything in brackets."""
    return " ".join(re.sub(r"\(.*?\)|\[.*?\]|[\W_]", " ", folded(heading)).split())


def find_header(rows: Sequence[Row], ignored: Collection[str]) -> Header | None:
    """The first row with the headings of a form; or else the names above the first scores."""
    skipped = set(map(folded, ignored))
    headings = [
        {column: plain(cell) for column, cell in row.cells.items() if folded(cell) not in skipped}
        for row in rows[:_SEARCHED_ROWS]
    ]
    for place, words in enumerate(headings):
        if found := _of_seats(rows[place], words) or _of_players(rows[place:], words):
            return found
    for place, row in enumerate(rows[:_SEARCHED_ROWS]):
        numbers = [column for column, cell in row.cells.items() if whole(cell) is not None]
        for above in reversed(range(place if len(numbers) > 1 else 0)):
            names = {headings[above].get(column, "") for column in numbers}
            if sum(map(_is_name, names)) > 1:
                return _of_names(rows[above:], headings[above])
    return None


def _meanings(row: Row, words: dict[int, str], wanted: Collection[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for meaning in wanted:
        columns = [each for each, word in words.items() if re.fullmatch(_MEANINGS[meaning], word)]
        # `score` itself outranks `total` or `points`, and `player` outranks `name`.
        columns = [each for each in columns if words[each] == meaning] or columns
        if len(columns) > 1 and meaning not in ("player", "players"):
            raise _twice(row, columns, f"the {meaning}")
        if columns:
            found[meaning] = columns[0]
    return found


def _twice(row: Row, columns: Sequence[int], what: str) -> InputError:
    first, second = (shown(row.cells[column]) for column in columns[:2])
    return InputError(f"row {row.number}: both {first} and {second} could be {what}; rename one")


def _of_seats(row: Row, words: dict[int, str]) -> Header | None:
    matches = {column: found for column, word in words.items() if (found := _SEAT.fullmatch(word))}
    # Beside `seat 1 score`, a bare `seat 1` says who sat there.
    matches = {column: each for column, each in matches.items() if each[1] or each[3]} or matches
    seats = {column: int(found[2]) for column, found in matches.items()}
    if len(seats) < 2:
        return None
    columns = sorted(seats, key=seats.__getitem__)
    for seat, column in enumerate(columns, 1):
        if 0 < seats[column] < seat:
            raise _twice(row, columns[seat - 2 :], f"seat {seats[column]}")
        if seats[column] != seat:
            raise InputError(
                f"row {row.number}: the seats must run from `seat 1` without a gap, but "
                f"{shown(row.cells[column])} stands for seat {seat}"
            )
    return Header(row, "seats", columns, _meanings(row, words, ("game", "players")))


def _of_players(rows: Sequence[Row], words: dict[int, str]) -> Header | None:
    def has(meaning: str) -> bool:
        return any(re.fullmatch(_MEANINGS[meaning], word) for word in words.values())

    row, names_one = rows[0], has("seat") or has("player")
    if not (has("score") and (has("game") or names_one)):
        return None
    if not has("game"):
        raise InputError(
            f"row {row.number}: a row for each player needs a column `game`, to tell games apart"
        )
    others = _meanings(row, words, _MEANINGS)
    labels = [each.cells.get(others["game"]) for each in rows[1:]]
    if not names_one and len(set(labels)) == len(labels) and None not in labels[:-1]:
        return None  # a row for each game, with a total beside the players' names
    # Alone, `start` is more likely a time, or who began.
    if words.get(others.get("start", -1)) == "start" and not others.keys() >= set(SOURCES):
        del others["start"]
    return Header(row, "players", [others.pop("score")], others)


def _is_name(word: str) -> bool:
    is_other = _NO_NAME.search(word) or re.fullmatch(_MEANINGS["score"], word)
    return bool(re.search(r"[^\W\d]", word)) and not is_other


def _of_names(rows: Sequence[Row], words: dict[int, str]) -> Header:
    row, others = rows[0], _meanings(rows[0], words, ("game", "players"))
    scores: dict[str, int] = {}
    values: dict[int, list[int]] = {}
    for column, word in words.items():
        if word in _OF_A_PLAYER:
            raise InputError(
                f"row {row.number}: {shown(row.cells[column])} suggests a row for each player, "
                "which needs the columns `game` and `score`; add them, or use --ignore"
            )
        if not _is_name(word) or column in others.values():
            continue
        cells = [each.cells[column] for each in rows[1:] if column in each.cells]
        numbers = [number for number in map(whole, cells) if number is not None]
        counts_rows = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
        # `45*` is a score that needs mending, and must not make its player vanish.
        has_scores = numbers or any(map(_NEARLY_A_SCORE.fullmatch, cells))
        if has_scores and not counts_rows:
            name = folded(row.cells[column])
            if scores.setdefault(name, column) != column:
                raise _twice(row, (scores[name], column), "one player")
            values[column] = numbers
    _check_not_transposed(rows, words, list(values))
    _check_alike(row, values)
    _check_no_sum(rows, list(values))
    return Header(row, "names", list(scores.values()), others)


def _check_not_transposed(rows: Sequence[Row], words: dict[int, str], scores: list[int]) -> None:
    """On a score pad each game has a column, which would pass for a player's."""
    row, scored = rows[0], [each for each in rows[1:] if each.cells.keys() & scores]
    for column in range(min(scores, default=0) if len(scored) > 1 else 0):
        if column in row.cells and not re.fullmatch(
            f"{_MEANINGS['player']}|names", words.get(column, "")
        ):
            continue
        labels = [each.cells.get(column, "") for each in scored]
        if all(_A_PLAYER.fullmatch(plain(label)) for label in labels):
            raise InputError(
                f"row {scored[0].number}: is {shown(labels[0])} a player? If so, transpose the "
                "sheet, so that each game has a row. If it names a game, head its column `game`"
            )


def _check_no_sum(rows: Sequence[Row], scores: list[int]) -> None:
    games = [
        {column: whole(each.cells.get(column, "")) or 0 for column in scores} for each in rows[1:]
    ]
    games = [game for game in games if any(game.values())]
    for column in scores if len(games) > 1 and len(scores) > 2 else ():
        if all(2 * game[column] == sum(game.values()) for game in games):
            raise InputError(
                f"row {rows[0].number}: {shown(rows[0].cells[column])} is the sum of the other "
                "columns, so it is no player; leave it out with --ignore"
            )


def _check_alike(row: Row, values: dict[int, list[int]]) -> None:
    """Only its numbers show that a column with an unknown heading is no player's."""
    usual = median([number for numbers in values.values() for number in numbers] or [0])
    for column, numbers in values.items():
        if len(numbers) > 1 and usual > 0:
            low, high = min(numbers), max(numbers)
            if high * _UNLIKE < usual or low > usual * _UNLIKE:
                raise InputError(
                    f"row {row.number}: is {shown(row.cells[column])} a player? Its numbers, {low} "
                    f"to {high}, are unlike the others. Leave it out with --ignore, or use the "
                    "headings `seat 1` and so on, or `game` and `score`"
                )
