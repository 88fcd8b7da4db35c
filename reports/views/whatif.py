"""What each variant changes."""

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import (
    label,
    level,
    moved,
    played,
    side_tables,
    starred,
    weightiest,
)
from tajsim.reports.wording import counted, listed

KEY_METRICS = ("seat_spread", "plan_spread", "skill", "leader_after_4_wins", "mean_score")
_SIDE_BY_SIDE, _MOST_IN_FULL, _MOST_TOLD = 2, 8, 3
_NOTE = (
    "Changes of rates are in percentage points. "
    "* Still clear of 0 after allowing for all {:,} comparisons."
)


def describe(run: Run) -> list[Text | Grid]:
    names = list(run.variants["variant"])
    blocks: list[Text | Grid] = [Text(" ".join(sentences(run)), strong=True), _who(run)]
    explained = run.variants[[row.changes != row.variant for row in run.variants.itertuples()]]
    if len(names) > _MOST_IN_FULL:
        return [*blocks, _overview(run)]
    if any("=" not in name for name in explained["variant"]):
        rows = [(row.variant, row.changes or "nothing") for row in run.variants.itertuples()]
        blocks.append(Grid("Variants", ("Variant", "What it changes"), rows, labels=2))
    groups = [names[start : start + _SIDE_BY_SIDE] for start in range(0, len(names), _SIDE_BY_SIDE)]
    grids = [_in_full(run, group) for group in groups]
    note = (
        f"{_NOTE.format(len(run.effects))} The early and late leaders are those after a third and "
        "two thirds of the visits (4 and 8 of 12). A fight's length is the most cards that one "
        "player plays in a visit."
    )
    return [*blocks, *grids[:-1], grids[-1]._replace(note=note)]


def sentences(run: Run) -> list[str]:
    """One for each variant, or among many, for those that change most."""
    names = list(run.variants["variant"])
    if len(names) <= _MOST_TOLD:
        return [finding(run, name) for name in names]
    ranked = list(weightiest(run.effects)["variant"].unique())
    count = f"Of {len(names)} variants, {len(ranked) or 'none'} clearly changed the game."
    return [count, *(finding(run, name) for name in ranked[: _MOST_TOLD - 1])]


def finding(run: Run, name: str, most: int = 3) -> str:
    """What one variant does."""
    rows = run.effects[run.effects["variant"] == name]
    clear = weightiest(rows)
    if not run.variants.set_index("variant").loc[name, "changes"]:
        return f"With {run.players} players, {name} is the same game as the baseline."
    if clear.empty:
        return f"In {counted(run.games_in_each_arm, 'game')}, {name} changes nothing clearly."
    # The seats and the plans move together, so each is told once.
    told = clear[~clear["metric"].str.extract("^(seat|plan|.*)")[0].duplicated()].head(most)
    return f"The variant {name} {listed([moved(row) for row in told.itertuples()])}."


def _who(run: Run) -> Text:
    more = f" {counted(run.games_in_each_arm, 'game')} under each edition, on the same deals"
    sides = side_tables(run)
    return played(run, more + (f", as did {' and '.join(sides)}" if sides else ""))


def scored(effects: pd.DataFrame) -> pd.DataFrame:
    """Without the sources of points that nobody ever scores."""
    unused = (effects[["baseline", "value"]] == 0).all(axis=1)
    unused &= effects["metric"].str.startswith("points_")
    return effects[~unused.groupby(effects["metric"]).transform("all")]


def _shortened(names: list[str]) -> tuple[str, list[str]]:
    """Variants of the same keys need only their values, under a title that ends in the keys."""
    settings = [[part.partition("=") for part in name.split(", ")] for name in names]
    keys = {", ".join(key for key, _, _ in parts) for parts in settings}
    if len(keys) > 1 or not all(equals for parts in settings for _, equals, _ in parts):
        return "", names
    return f": {keys.pop()}", ["= " + ", ".join(part[2] for part in parts) for parts in settings]


def _in_full(run: Run, names: list[str]) -> Grid:
    effects = scored(run.effects[run.effects["variant"].isin(names)])
    rows = []
    for metric, group in effects.groupby("metric", sort=False):
        found = list(group.itertuples())
        cells = [cell for row in found for cell in (level(row, "value"), starred(row))]
        rows.append((label(str(metric)), level(found[0], "baseline"), *cells))
    keys, short = _shortened(names)
    headers = ("Metric", "Baseline", *(text for name in short for text in (name, "Change")))
    return Grid(f"Before and after{keys}", headers, rows)


def _overview(run: Run) -> Grid:
    effects = run.effects[run.effects["metric"].isin(KEY_METRICS)]
    groups = [list(group.itertuples()) for _, group in effects.groupby("variant", sort=False)]
    keys, short = _shortened([found[0].variant for found in groups])
    rows = [
        ("baseline", *(level(row, "baseline") for row in groups[0])),
        *((name, *map(starred, found)) for name, found in zip(short, groups, strict=True)),
    ]
    headers = ("Variant", *(label(row.metric).capitalize() for row in groups[0]))
    note = f"{_NOTE.format(len(run.effects))} --out or --json gives every metric."
    return Grid(f"Changes from the baseline{keys}", headers, rows, note)
