"""Which rows are games, in a table that has a row for each. The others sum them up."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tajsim.analyses.playtests.cells import Row, number_in
from tajsim.analyses.playtests.derived import summary_of
from tajsim.analyses.playtests.headings import is_blank, is_statistic, means
from tajsim.analyses.playtests.scale import Scale
from tajsim.analyses.playtests.tables import Table, are_dated, has_digit, is_word, named
from tajsim.analyses.stats.intervals import Floats
from tajsim.simcore.files import folded

_MOST_SUSPECTS = 500


def keep_games(table: Table, columns: Sequence[int], scale: Scale) -> None:
    """`columns` are those that may hold scores."""
    side = [
        each
        for each in table.columns()
        if each < min(columns) or means(table.heading(each), "game", "date")
    ]
    dates = max(side, key=lambda each: sum(map(has_digit, table.cells(each))), default=-1)
    is_dated = any(map(has_digit, table.cells(dates)))

    def is_game(row: Row) -> bool:
        is_undated = is_dated and not has_digit(row.cells.get(dates, ""))
        why = _why_no_game(table, row, columns, dates, is_undated, scale)
        has_numbers = any(map(has_digit, row.cells.values()))
        return not why or (has_numbers and not table.account.leaves_out(*named(row), why))

    rows = list(filter(is_game, table.rows))
    table.rows, labels = rows, [row.cells.get(dates, "") for row in rows]
    values = table.values(columns, scale)
    summaries = dict(_summaries(values, labels))
    if not any(labels) and len(summaries) < len(rows):
        # Amid unlabelled games, a match is chance.
        others = [place for place in range(len(rows)) if place not in summaries]
        summaries = {key: why for key, why in summaries.items() if not others[0] < key < others[-1]}
    left_out = {
        place
        for place, why in summaries.items()
        if table.account.leaves_out(*named(rows[place]), why)
    }
    games = [place for place in range(len(rows)) if place not in left_out]
    table.rows = [rows[place] for place in games]
    table.check_ends(
        [
            (rows[place], labels[place])
            for place in games
            if scale.usual.holds(float(np.nan_to_num(values[place]).max()))
            and (labels[place] or (min(rows[place].cells) < min(columns)))
        ]
    )


def _why_no_game(
    table: Table, row: Row, columns: Sequence[int], dates: int, is_undated: bool, scale: Scale
) -> str:
    cells = [cell for each in columns if not is_blank(cell := row.cells.get(each, ""))]
    labels = [cell for each, cell in row.cells.items() if each < min(columns)]
    numbers = [each for each in map(number_in, cells) if each is not None]
    is_nil = not scale.can_be_zero and all(number_in(cell) == 0 for cell in cells)
    if not cells or is_nil or (len(set(cells)) == 1 and is_word(cells[0])):
        return "it has no scores"
    date = row.cells.get(dates, "")
    if any(map(is_statistic, [date] if has_digit(date) else labels)):
        return "its label is no game's"
    if not numbers and all(re.match(r"=.*\w\d+:", cell) for cell in cells):
        return "it is worked out from other cells"
    if is_undated and labels and folded(labels[0]) in map(folded, map(table.heading, columns)):
        return "it is about one player"
    if is_undated and (len(cells) < 2 if labels else not any(map(has_digit, cells))):
        return "it has no date, and too few scores"
    return "it holds percentages" if all(cell.endswith("%") for cell in cells) else ""


def _summaries(values: Floats, labels: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each row that is not labelled as most games are, and holds a statistic of others."""
    is_dated = np.array(are_dated(labels), bool)
    places, is_game = np.arange(len(labels)), np.ones(len(labels), bool)
    is_apart = ~is_dated & (np.array([*map(bool, labels)], bool) | is_dated.any())
    # `3 games` looks like `5 Jan`, so the last label is doubted too if its words are new.
    words = [re.sub(r"[\d\W]", "", label) for label in labels]
    ends = {*places[:2], *places[-4:]} if not is_dated.any() else set()
    ends |= {each for each in places[-1:] if words[each] and words[each] not in words[:-1]}
    suspects = [each for each in places if is_apart[each] or each in ends]
    for place in suspects[-_MOST_SUSPECTS:]:
        above, below = is_game & (places < place), is_game & (places > place)
        last = places[above].max(initial=0)
        recent = above & (places > places[:last][~is_game[:last]].max(initial=-1))
        # With nothing to set the row apart, two columns could match by chance.
        least = 2 if is_apart[place] else 3
        groups = (above, recent, below, is_dated & (places != place))
        found = filter(None, (summary_of(values[place], values[each], least) for each in groups))
        if name := next(found, ""):
            why = f"it is the {name} of other rows"
        elif not is_dated[place] and np.sum(values[place] % 1 > 0) > 1:
            why = "its numbers have fractions"
        elif (
            is_apart[place]
            and is_dated[place - 1]
            and place
            and np.array_equal(values[place], values[place - 1], equal_nan=True)
        ):
            why = "it repeats the row above"
        else:
            continue
        is_game[place] = False
        yield int(place), why
