"""Which columns are players' scores, in a table with a row for each game and any headings."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tajsim.analyses.playtests import headings
from tajsim.analyses.playtests.cells import Row, letters, number_in
from tajsim.analyses.playtests.derived import derived_columns
from tajsim.analyses.playtests.headings import is_place, means, owner, plain
from tajsim.analyses.playtests.plays import NoGames
from tajsim.analyses.playtests.scale import Range, Scale, are_places
from tajsim.analyses.playtests.tables import FORMS, Table, has_digit, is_numeric, is_word
from tajsim.analyses.stats.intervals import Floats
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, shown

_FORGOTTEN_SCORE = re.compile(r"(?i)[\d ]*(won|win|winner|lost|dnf|\?+)[\d ]*")


def candidates(table: Table, scale: Scale) -> list[int]:
    """The columns of numbers, but for those whose headings say that they are something else."""
    numeric = _numeric(table)
    titles = {column: plain(table.heading(column)) for column in numeric}
    # Once, `score` or `total` is the game's. Beside each name, it is that player's.
    endings = Counter(title.rpartition(" ")[2] for title in titles.values())
    whys = dict.fromkeys(_details(table, titles), "it is a detail of a player who has a score")
    is_ranked = any(re.match("2nd|second", title) for title in titles.values())
    for column, title in titles.items():
        if is_ranked and headings.is_extreme(title):
            continue
        if headings.is_no_player(table.heading(column)) and not (
            means(title, "score") and endings[title.rpartition(" ")[2]] > 1
        ):
            whys[column] = "its heading is no player's"
    columns = [each for each in numeric if not table.leaves_out(each, whys.get(each, ""))]
    if len(columns) < 2:
        raise NoGames(f"found no header with scores below: {FORMS}")
    columns = _without_label(table, columns, scale)
    _check_not_of_players(table, columns)
    _check_is_one_table(table, columns)
    return columns


def _numeric(table: Table) -> list[int]:
    found: list[int] = []
    for column in table.columns():
        cells, heading = table.cells(column), table.heading(column)
        count = sum(map(is_numeric, cells))
        if found and len(cells) < len(table.rows) and not means(heading, "remark", "date"):
            # A guest must not vanish for one odd cell.
            count += sum(bool(_FORGOTTEN_SCORE.fullmatch(each)) for each in cells)
        is_label = means(heading, "play", "game", "date", "players", "starter")
        # After the first player, Day may be one too.
        can_be_player = not is_label or (found and means(heading, "date"))
        if table.keeps(column) or (count and 3 * count >= len(cells) and can_be_player):
            found.append(column)
        elif found and not (is_label or count) and any(has_digit(e) and len(e) < 10 for e in cells):
            table.account.note(*table.named(column), "it holds text, not scores")
    return found


def _details(table: Table, titles: dict[int, str]) -> list[int]:
    """In `Ann, Ann goods, Bob, Bob goods`, the same words follow several players' names."""
    owners = {column: plain(owner(table.heading(column))) for column in titles}
    endings = {
        column: title.removeprefix(f"{name} ")
        for column, title in titles.items()
        for other, name in owners.items()
        if title.startswith(f"{name} ") and (owners[column] != name or titles[other] == name)
    }
    counts = Counter(endings.values())
    return [column for column, ending in endings.items() if min(counts[ending], len(ending)) > 1]


def _without_label(table: Table, columns: list[int], scale: Scale) -> list[int]:
    """Under any heading, the first column may hold each game's number or date, such as 5.1."""
    if columns[0] != table.columns()[0] or table.keeps(columns[0]) or len(columns) < 3:
        return columns
    first, *rest = (each[np.isfinite(each)] for each in table.values(columns, scale).T)
    is_label = _why_no_scores(table, columns[0], scale) or 2 * np.sum(first % 1 > 0) > len(first)
    are_scores = any(len(each) and scale.usual.holds(np.median(each)) for each in rest)
    return columns[1:] if is_label and are_scores else columns


def _check_not_of_players(table: Table, columns: Sequence[int]) -> None:
    """Standings, or a score pad with a column for each game, have the players down the side."""
    if all(table.has_words(column - 1) for column in columns):
        return  # a name beside each score
    names = {folded(table.heading(column)) for column in columns}
    rows = [row for row in table.rows if row.cells.keys() & columns]
    side = [column for column in table.columns() if column < columns[0]]

    def is_dating(column: int) -> bool:
        cells = table.cells(column)
        are_ranks = all(1 <= (number_in(each) or 0) <= len(rows) for each in cells)
        is_plain = not are_ranks or means(table.heading(column), "play", "game", "date")
        return is_plain and 2 * sum(map(has_digit, cells)) >= len(rows)

    for column in side:
        cells, heading = [row.cells.get(column, "") for row in rows], table.heading(column)
        if names & {*map(folded, cells)}:
            continue
        is_listed = len(cells) > 1 and len(set(cells)) == len(cells) and all(map(is_word, cells))
        is_listed &= not means(heading, "game", "date", "table", "remark", "venue")
        is_listed &= all(map(headings.slot, cells)) or not any(map(is_dating, side))
        is_listed |= any(_lists_each_game(rows, each, column) for each in side if each != column)
        if is_listed or (means(heading, "player", "seat") and any(cells)):
            raise NoGames(
                f"row {rows[0].number}: is {shown(cells[0])} a player? If so, transpose the sheet, "
                "so that each game has a row, or give it the columns `game` and `score`. If it "
                "names a game, head its column `game`"
            )


def _lists_each_game(rows: Sequence[Row], label: int, column: int) -> bool:
    """Whether each label runs over several rows, and no word comes twice in a run."""
    runs: list[list[str]] = []
    last = None
    for row in rows:
        if (cell := row.cells.get(label, last)) != last or not runs:
            runs.append([])
        runs[-1].append(row.cells.get(column, ""))
        last = cell
    are_words = all(is_word(cell) and not has_digit(cell) for run in runs for cell in run)
    return last is not None and are_words and all(len(set(run)) == len(run) > 1 for run in runs)


def _check_is_one_table(table: Table, columns: Sequence[int]) -> None:
    (first, label), *rest = table.header.cells.items()
    for column in (each for each, heading in rest if heading == label):
        if first < columns[0] - 1 or (first < columns[0] and not table.has_words(first)):
            raise InputError(
                f"row {table.header.number}: {shown(label)} comes again in column "
                f"{letters(column)}, as if tables stood side by side; put one below the other"
            )


def players_among(table: Table, columns: Sequence[int], scale: Scale) -> list[int]:
    """The candidates whose numbers are like a player's scores, once only games are left."""
    columns = [each for each in columns if table.cells(each)]
    whys = {each: _why_no_scores(table, each, scale) for each in columns}
    left = [each for each in columns if not whys[each] or table.keeps(each)]
    if len(left) < 2:
        games = [[*row[np.isfinite(row)]] for row in table.values(columns, scale)]
        if not any(games):
            return columns  # so that the first cell that is no number is named
        raise NoGames(scale.why_no_games(games))
    small = table.values([each for each in columns if each not in left], scale)
    places = [[*row[np.isfinite(row)]] for row in small]
    if (
        len(left) == 2
        and small.shape[1] > 2
        and are_places([each for each in places if len(each) > 2])
    ):
        raise NoGames(scale.why_no_games(places))
    values = table.values(left, scale)
    for place, what in derived_columns(values).items():
        column = left[place]
        whys[column] = f"it is {what}"
        # In two games, one real player in a hundred is in the middle so exactly.
        is_chance = len(values) < 3 and re.search("mean|median|second", what)
        is_plain = not (is_place(table.heading(column)) or (values[:, place] % 1 > 0).any())
        if is_chance and is_plain and not table.keeps(column):
            raise _is_it_a_player(table, column, f"it could be {what}")
    people = values[:, [not is_place(table.heading(each)) for each in left]]
    for column, own in zip(left, values.T, strict=True):
        if whys[column]:
            continue
        if np.sum(own % 1 > 0) > max(np.isfinite(own).sum() / 3, 1):
            whys[column] = "its numbers have fractions"
        elif is_place(table.heading(column)) and (people == own[:, None]).any(axis=1).all():
            whys[column] = "it repeats a player's score" if people.shape[1] > 1 else ""
    left = [each for each in columns if not table.leaves_out(each, whys[each])]
    values = table.values(left, scale)
    for place, column in enumerate(left):
        if not table.keeps(column):
            check_headed(table, column)
            if doubt := _doubt(table, left, values, place, scale):
                raise _is_it_a_player(table, column, doubt)
    return left


def _is_it_a_player(table: Table, column: int, doubt: str) -> InputError:
    where, heading = table.named(column)
    return table.account.question(where, f"{doubt}. Is {shown(heading)} a player?")


def _why_no_scores(table: Table, column: int, scale: Scale) -> str:
    numbers, cells = table.values([column], scale)[:, 0], table.cells(column)
    numbers = numbers[np.isfinite(numbers)]
    steps = np.diff(numbers)
    if len(numbers) > 3 and (steps == 1).all():
        return "it counts the rows"
    if not len(numbers):
        is_formula = len(cells) > 1 and all(re.match(r"=.*\w\d+:", cell) for cell in cells)
        return "it is worked out from other cells" if is_formula else ""
    if 2 * len(cells) <= len(table.rows) and len(cells) < 3:
        return ""  # a guest's odd score is a cell to correct
    if np.mean([scale.usual.holds(each) for each in numbers]) < 1 / 3:
        return f"its numbers, {Range(numbers.min(), numbers.max())}, are no scores of this edition"
    return f"it is always {numbers[0]:g}" if len(numbers) > 3 and not steps.any() else ""


def check_headed(table: Table, column: int) -> None:
    if table.heading(column) or table.has_words(column - 1):
        return
    for row in table.rows:
        if is_numeric(cell := row.cells.get(column, "")):
            raise table.account.question(
                table.named(column)[0],
                f"{shown(cell)} in cell {letters(column)}{row.number} has no heading. "
                "Is it a player's score?",
            )


def _doubt(table: Table, columns: Sequence[int], values: Floats, place: int, scale: Scale) -> str:
    """Why a column that could be scores might as well be minutes, prices or weeks."""
    heading = table.heading(columns[place])
    is_shared = sum(owner(table.heading(each)) != table.heading(each) for each in columns) > 1
    if headings.may_be_no_player(owner(heading) if is_shared else heading):
        return "its numbers could be scores"
    rest = np.delete(values, place, axis=1)
    given = np.isfinite(values[:, place]) & np.isfinite(rest).any(axis=1)
    # Such a column lies beside the players' columns, not among them.
    if place not in (0, len(columns) - 1) or len(columns) < 3 or is_place(heading):
        return ""
    own, rest, count = values[given, place], rest[given], given.sum()
    if not count or np.nanmin(rest) <= 0:
        return ""
    best, steps = np.nanmax(rest, axis=1), np.diff(own)
    is_too_much = all(scale.excess(game[np.isfinite(game)]) > 0 for game in values[given])
    is_round = (own % 5 == 0).all() and not (rest[np.isfinite(rest)] % 5 == 0).all()
    is_week = columns[place] == table.columns()[0] and 0 < steps.max(initial=0) <= 2 * count - 3
    doubts = {
        "are all far below the others": (own < 0.4 * np.nanmean(rest, axis=1)).all(),
        "are all far above the others": (own > best * (1.2 if is_too_much else 1.7)).all(),
        "are all copies of others": count > 2 and (rest == own[:, None]).any(axis=1).all(),
        "are the record so far": count > 2 and (own == np.maximum.accumulate(best)).all(),
        "are all round": is_round and (count > 3 or (count > 1 and (own > best).all())),
        "only ever rise": (steps > 0).all() and (count > 5 or is_week),
    }
    found = (f"its numbers, {Range(own.min(), own.max())}, {key}" for key in doubts if doubts[key])
    return next(found, "")
