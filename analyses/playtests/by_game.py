"""A table with a row for each game: whose each score is, in which seat, and who started."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tajsim.analyses.playtests import headings
from tajsim.analyses.playtests.cells import Row, letters, number_in
from tajsim.analyses.playtests.game_rows import keep_games
from tajsim.analyses.playtests.headings import is_blank, is_place, means, owner, person, plain
from tajsim.analyses.playtests.player_columns import candidates, check_headed, players_among
from tajsim.analyses.playtests.plays import Play, Score
from tajsim.analyses.playtests.scale import Scale
from tajsim.analyses.playtests.tables import Table, is_numeric, named
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown

_NAME_AND_SCORE = re.compile(r"([^\W\d][^\d(:=]*?)[ :=(]+(?:[-–] )?(\d+)\)?")


class Player(NamedTuple):
    """The columns of one player, seat or place."""

    score: int
    name: str = ""  # where the heading is a person's
    names: tuple[int, ...] = ()  # where a name may stand
    seat: str = ""
    seats: int | None = None
    number: int = 0  # as in `player 2`


def plays_by_game(table: Table, scale: Scale) -> list[Play]:
    inline = _split_names_from_scores(table)
    players = _numbered(table)
    columns = [each.score for each in players] or candidates(table, scale)
    keep_games(table, columns, scale)
    if not table.rows:
        return []
    players = players or _named(table, players_among(table, columns, scale))
    starter, size = _starter_column(table, players), table.find("players")
    plays = []
    for row in table.rows:
        scores = list(_scores(table, row, players, inline))
        if starter is not None:
            scores = _with_starter(scores, table.score(row, starter), players)
        stated = number_in(row.cells.get(-1 if size is None else size, ""))
        label = " ".join(cell for column, cell in row.cells.items() if column < min(columns))
        play = Play(*named(row), row.number, scores, label, is_logged=table.is_log)
        play.stated_players = None if stated is None else int(stated)
        plays.append(play)
    read = [column for each in players for column in (each.score, each.seats, *each.names)]
    labels = map(table.find, ("play", "game", "date"))
    table.account_for_columns([*read, *labels, starter, size], "it is no player's score")
    return plays


def _split_names_from_scores(table: Table) -> dict[tuple[int, int], str]:
    """`Ann 51`, under a place, a seat or `guest`. Gives the names, by row and column."""
    found = {
        (row.number, column): match
        for column, heading in table.header.cells.items()
        if is_place(heading)
        or means(heading, "guest")
        or ((slot := headings.slot(heading)) and not slot[2])
        for row in table.rows
        if (match := _NAME_AND_SCORE.fullmatch(row.cells.get(column, "")))
    }
    columns = {column for _, column in found}
    if len(columns) == 1 and is_place(table.heading(*columns)):
        return {}  # the winner, beside a column for each player
    cells = dict(table.rows)
    for (number, column), match in found.items():
        cells[number][column] = match[2]
    return {place: match[1].strip() for place, match in found.items()}


def _numbered(table: Table) -> list[Player]:
    """From headings such as `seat 1` or `player 1 score`. Empty if scores are under no such."""
    parts: dict[int, dict[str, int]] = {}
    is_seated = False
    for column, heading in table.header.cells.items():
        if slot := headings.slot(heading):
            number, is_seat, part = slot
            is_seated |= is_seat
            part = next((each for each in ("score", "player", "seat") if means(part, each)), part)
            if (first := parts.setdefault(number, {}).setdefault(part, column)) != column:
                raise table.twice((first, column), f"{'seat' if is_seat else 'player'} {number}")
    key = "score" if any("score" in each for each in parts.values()) else ""
    players = []
    for number, own in sorted(parts.items()):
        if key in own:
            names = tuple(
                own[part] for part in ("player", "", "username") if part in own and part != key
            )
            seat = str(number) if is_seated else ""
            players.append(Player(own[key], "", names, seat, own.get("seat"), number))
    cells = (cell for each in players for cell in table.cells(each.score))
    if len(players) < 2 or (not key and table.rows and not any(map(is_numeric, cells))):
        return []
    has_guests = any(means(each, "guest") for each in table.header.cells.values())
    if not (key or is_seated) and (players[0].number > 1 or has_guests):
        return []  # as in `Me, player 2, player 3`
    for place, each in enumerate(players, 1):
        if is_seated and each.number != place:
            raise InputError(
                f"row {table.header.number}: the seats must run from `seat 1` without a gap, but "
                f"{shown(table.heading(each.score))} stands for seat {place}"
            )
    scores = [each.score for each in players]
    for column in (each for each in table.columns() if each not in scores):
        if table.keeps(column):
            players.append(Player(column))
        elif column - 1 in scores:
            check_headed(table, column)
    return players


def _named(table: Table, columns: Sequence[int]) -> list[Player]:
    """The headings are people, unless they are places or differ only in a number."""
    titles = [table.heading(column) for column in columns]
    is_alike = len({re.sub(r"[\d ]", "", plain(title)) for title in titles}) == 1
    rows = [[number_in(row.cells.get(each, "")) for each in columns] for row in table.rows]
    games = [[each for each in row if each is not None] for row in rows]
    is_ranked = sum(len(game) - 1 for game in games) > 7
    is_ranked &= all(game == sorted(game, reverse=True) for game in games)
    if len(columns) == 2 and not table.keeps(columns[1]) and headings.is_last(titles[1]):
        question = f"others may have finished above {shown(titles[1])}. Did only two play?"
        raise table.account.question(table.named(columns[1])[0], question)
    if is_alike or is_ranked or sum(map(is_place, titles)) > 1:
        if not all(table.has_words(column - 1) for column in columns):
            return [Player(column) for column in columns]
        slots = [headings.slot(table.heading(column - 1)) for column in columns]
        return [
            Player(column, "", (column - 1,), str(slot[0]) if slot and slot[1] else "")
            for column, slot in zip(columns, slots, strict=True)
        ]
    seen: dict[str, int] = {}
    for column, title in zip(columns, titles, strict=True):
        if person(title) and (first := seen.setdefault(folded(title), column)) != column:
            raise table.twice((first, column), "one player")
    return [Player(column, owner(title)) for column, title in zip(columns, titles, strict=True)]


def _scores(
    table: Table, row: Row, players: Sequence[Player], inline: dict[tuple[int, int], str]
) -> Iterator[Score]:
    """A score with no text is that of a player who was there."""
    for each in players:
        score = table.score(row, each.score)
        names = [row.cells[column] for column in each.names if column in row.cells]
        names = [name for name in names if not is_blank(name)]
        if is_blank(score.text) and not names:
            continue
        name = next(iter(names), inline.get((row.number, each.score), each.name))
        seat = each.seat if each.seats is None else row.cells.get(each.seats, "")
        is_kept = table.keeps(each.score)
        yield score._replace(name=person(name), seat=seat, is_kept=is_kept)


def _starter_column(table: Table, players: Sequence[Player]) -> int | None:
    """`start` may be a time, and `first` the winner."""
    for column, heading in table.header.cells.items():
        is_first = plain(heading) == "first" and column not in (each.score for each in players)
        if not (is_first or means(heading, "starter")):
            continue
        starters = []
        for row in table.rows:
            scores = list(_scores(table, row, players, {}))
            best = max((number_in(each.text) or 0 for each in scores), default=0)
            found = _starters(scores, row.cells.get(column, ""), players)
            starters += [number_in(each.text) != best for each in found]
        if any(starters) or (starters and not is_first) or plain(heading) not in ("first", "start"):
            return column
    return None


def _starters(scores: Sequence[Score], cell: str, players: Sequence[Player]) -> list[Score]:
    """Those whom a cell names: in full, by their first letters, or as `player 2` or 2."""
    wanted, slot = folded(cell).rstrip("."), headings.slot(cell)
    number = slot[0] if slot else number_in(cell)
    numbered = [letters(each.score) for each in players if each.number and each.number == number]
    return (
        [each for each in scores if wanted and folded(each.name) == wanted]
        or [each for each in scores if wanted and folded(each.name).startswith(wanted)]
        or [each for each in scores if each.cell.rstrip("0123456789") in numbered]
    )


def _with_starter(scores: list[Score], cell: Score, players: Sequence[Player]) -> list[Score]:
    found = _starters(scores, cell.text, players)
    if len(found) != 1 and not is_blank(cell.text.strip("?")):
        raise InputError(
            f"row {cell.row}: {cell} is not one of that game's players; correct it, or leave the "
            "column out with --ignore"
        )
    return [each._replace(starts=each in found) for each in scores]
