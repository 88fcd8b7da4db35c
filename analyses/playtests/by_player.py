"""A table with a row for each player of each game."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, zip_longest

import numpy as np

from tajsim.analyses.playtests.cells import Row, number_in
from tajsim.analyses.playtests.derived import summary_of
from tajsim.analyses.playtests.headings import is_blank, is_statistic, is_yes, means, person, plain
from tajsim.analyses.playtests.plays import NoGames, Play, Score
from tajsim.analyses.playtests.tables import Table, has_digit, is_numeric, is_word, named
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown
from tajsim.simcore.progress import watcher
from tajsim.simcore.words import SOURCES

_KEYS = ("play", "game", "date", "table")
_USUAL_SOURCES = set(SOURCES) - {"start"}


def is_by_player(table: Table) -> bool:
    """Otherwise the score is a total beside the players' columns, or there is one for each."""
    titles = Counter(plain(each) for each in table.header.cells.values() if means(each, "score"))
    if not titles or max(titles.values()) > 1:
        return False
    if table.find("player") is not None or table.find("seat") is not None:
        return True
    unknown = [
        column
        for column in table.columns()
        if not means(table.heading(column), "score", *_KEYS, *SOURCES)
        and any(map(is_numeric, table.cells(column)))
    ]
    return len(unknown) < 2 and any(table.find(key) is not None for key in _KEYS)


def plays_by_player(table: Table) -> list[Play]:
    score, player, seat, size = map(table.find, ("score", "player", "seat", "players"))
    keys = [column for column in map(table.find, _KEYS) if column is not None]
    if not keys or score is None:
        raise NoGames(
            f"row {table.header.number}: a row for each player needs a column `game` or `date`, "
            "to tell games apart"
        )
    sources = {each: column for each in SOURCES if (column := table.find(each)) is not None}
    # Alone, `start` is more likely a time, or who began.
    if plain(table.heading(sources.get("start", -1))) == "start" and len(sources) < len(SOURCES):
        del sources["start"]
    starter = table.find("starter") if table.find("starter") not in sources.values() else None
    table.rows = [row for row in table.rows if _is_of_a_player(table, row, score, player, keys)]
    games = _games(table, keys, player if seat is None else seat)
    if seat is None and player is not None:
        _drop_summaries(table, [rows for _, rows in games], score, player)
    if all(len(rows) == 1 for _, rows in games):
        raise NoGames(f"no game under the header in row {table.header.number} has two scores")

    table.check_ends([(rows[0], label) for label, rows in games])
    for _, rows in games:
        _check_one_winner(table, rows, score)

    def cell(row: Row, column: int | None) -> str:
        return "" if column is None else row.cells.get(column, "")

    plays = []
    for label, rows in games:
        names = [cell(row, player) if is_word(cell(row, player)) else "" for row in rows]
        marks = [cell(row, starter) for row in rows]
        # The column has a tick beside who started, or their name.
        starts = [folded(name) in map(folded, filter(None, marks)) for name in names]
        starts = starts if any(starts) else [is_yes(each) and ":" not in each for each in marks]
        scores = [
            table.score(row, score)._replace(name=person(name), seat=cell(row, seat), starts=first)
            for row, name, first in zip(rows, names, starts, strict=True)
        ]
        stated = number_in(cell(rows[0], size))
        what = f"{label}, in {len(rows)} rows"
        play = Play(f"row {rows[0].number}", what, rows[0].number, scores, label)
        play.sources = _sources(table, rows, score, sources)
        play.stated_players = None if stated is None else int(stated)
        plays.append(play)
    _warn_of_sums(table, score, sources)
    read = [score, player, seat, size, starter, *keys, *sources.values()]
    table.account_for_columns(read, "it is neither the score nor a source of points")
    return plays


def _is_of_a_player(
    table: Table, row: Row, score: int, player: int | None, keys: Sequence[int]
) -> bool:
    labels = [row.cells.get(column, "") for column in (*keys, player) if column is not None]
    if len(row.cells) == 1 and score not in row.cells:
        return row.cells.keys() <= {*keys, player}  # a game's name on a line of its own
    if any(map(is_statistic, labels)):
        return not table.account.leaves_out(*named(row), "its label is no player's")
    if player is not None and player not in row.cells and table.find("seat") is None:
        return not table.account.leaves_out(*named(row), "it names no player")
    return True


def _games(table: Table, keys: Sequence[int], who: int | None) -> list[tuple[str, list[Row]]]:
    """Each game's label and rows. A label is often written once, beside the first player."""

    def grouped(columns: Sequence[int]) -> dict[tuple[object, ...], tuple[str, list[Row]]]:
        games: dict[tuple[object, ...], tuple[str, list[Row]]] = {}
        cells = dict.fromkeys(columns, "")
        for row in table.rows:
            cells |= {column: row.cells[column] for column in columns if column in row.cells}
            if not any(cells.values()):
                raise InputError(f"row {row.number}: the game is missing")
            if row.cells.keys() - keys:
                key = tuple(number_in(cell) or folded(cell) for cell in cells.values())
                games.setdefault(key, (" ".join(filter(None, cells.values())), []))[1].append(row)
        return games

    # A date with the time of each entry would part the players of one game.
    keys_of_games = [each for each in keys if 2 * len(grouped([each, keys[0]])) <= len(table.rows)]
    games = []
    for label, rows in grouped(keys_of_games or keys).values():
        people = [folded(row.cells.get(-1 if who is None else who, "")) for row in rows]
        size = len(set(people))
        turns = [slice(start, start + size) for start in range(0, len(rows), size)]
        # The same people may play twice on one date.
        if size > 1 and all(set(people[each]) == set(people) for each in turns):
            games += [(label, rows[each]) for each in turns]
        elif size < len(rows) and who is not None:
            # Rows that are one after another have the same number less place.
            parts = groupby(enumerate(rows), lambda each: each[1].number - each[0])
            apart = [(label, [row for _, row in part]) for _, part in parts]
            games += apart if all(len(part) > 1 for _, part in apart) else [(label, rows)]
        else:
            games.append((label, rows))
    return games


def _check_one_winner(table: Table, rows: Sequence[Row], score: int) -> None:
    rank = table.find("rank")
    if rank is None:
        return
    winners = [row for row in rows if row.cells.get(rank) in ("1", "1.", "1st")]
    if len({number_in(row.cells.get(score, ""), True) for row in winners}) > 1:
        raise InputError(
            f"row {winners[1].number}: {table.score(winners[1], rank)} is a second winner with "
            "another score; if two games share a label, give each its own in a column `game`"
        )


def _drop_summaries(table: Table, games: Sequence[list[Row]], score: int, player: int) -> None:
    """Under one name, each game may end with the sum or mean of its scores."""
    if (
        len({rows[-1].cells.get(player) for rows in games}) > 1
        or min(map(len, games), default=0) < 3
    ):
        return
    columns = ([number_in(row.cells.get(score, "")) for row in reversed(rows)] for rows in games)
    last, *others = np.array(list(zip_longest(*columns)), float)
    name = summary_of(last, np.array(others), least=1)
    for rows in games if name and (len(games) > 1 or (name == "sum" and len(others) > 2)) else ():
        if table.account.leaves_out(*named(rows[-1]), f"it is the {name} of other rows"):
            rows.pop()


def _points(score: Score) -> int | None:
    number = number_in(score.text, is_score=True)
    if number is None and is_blank(score.text):
        return None
    if number is None or number % 1:
        raise InputError(
            f"row {score.row}: {score} is not a whole number of points; correct it, or leave the "
            "column out with --ignore"
        )
    return int(number)


def _parts(
    table: Table, row: Row, score: int, sources: dict[str, int]
) -> tuple[dict[str, int | None], float]:
    """A player's points from each source that has a column, and what they leave of the score."""
    parts = {source: _points(table.score(row, column)) for source, column in sources.items()}
    total = number_in(row.cells.get(score, ""), is_score=True) or 0
    return parts, total - sum(filter(None, parts.values()))


def _sources(
    table: Table, rows: Sequence[Row], score: int, sources: dict[str, int]
) -> dict[str, int]:
    """A blank is 0 where the rest make up the score. A source blank for all players is unknown."""
    players = [_parts(table, row, score, sources) for row in rows]
    totals = {}
    for source, column in sources.items():
        points = [
            0 if parts[source] is None and not rest else parts[source] for parts, rest in players
        ]
        if None not in points:
            totals[source] = sum(filter(None, points))
        elif any(parts[source] is not None for parts, _ in players):
            empty = table.score(rows[points.index(None)], column)
            raise InputError(
                f"row {empty.row}: {shown(empty.under)} is empty in cell {empty.cell}, which "
                "could mean 0 or unknown; fill it in, or empty it for the whole game"
            )
    return totals


def _warn_of_sums(table: Table, score: int, sources: dict[str, int]) -> None:
    absent = [source for source in SOURCES if source in _USUAL_SOURCES - sources.keys()]
    rows = [row for row in table.rows if has_digit(row.cells.get(score, ""))]
    players = [(row.number, *_parts(table, row, score, sources)) for row in rows]
    wrong = [number for number, parts, rest in players if rest and None not in parts.values()]
    if not absent and wrong:
        more = f" and {len(wrong) - 1:,} more" * (len(wrong) > 1)
        watcher().warn(f"In row {wrong[0]}{more}, the sources do not add up to the score.")
    elif absent and sources and not any(rest for _, _, rest in players):
        watcher().warn(
            f"The sources add up to every score without {', '.join(absent)}. If those points are "
            "counted in another column, it will seem too high: leave it out with --ignore."
        )
