"""What each variant changes."""

from typing import Any

import pandas as pd

from tajsim.analyses.lab.measures import CARDS
from tajsim.analyses.lab.variants import BASELINE
from tajsim.analyses.run import Run
from tajsim.reports import blocks
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.views.effects import (
    headline,
    label,
    level,
    meanings,
    moved,
    played,
    rate_cell,
    side_tables,
    starred,
    weightiest,
    widened,
)
from tajsim.reports.wording import counted, listed

LENGTH = "decisions"
KEY_METRICS = ("seat_spread", "plan_spread", "skill", "leader_after_4_wins", "mean_score", LENGTH)
_SIDE_BY_SIDE, _MOST_IN_FULL, _MOST_TOLD = 2, 8, 3
_MOST_SURPRISES, _MOST_EXPECTED = 5, 3
_SLIGHT = 0.03  # see `effects.weight`: under a percentage point, or a third of a point
_NOTE = (
    "Changes of rates are in percentage points. "
    "* Still clear of 0 after allowing for all {:,} comparisons."
)


def describe(run: Run) -> list[Text | Grid]:
    """Every measure of every variant, or the chief ones of many."""
    names = list(run.variants["variant"])
    first, *others = sentences(run)
    opening = [headline(run, first), *(Text(each, strong=True) for each in others), _who(run)]
    if len(names) > _MOST_IN_FULL:
        return [*opening, _overview(run)]
    groups = [names[start : start + _SIDE_BY_SIDE] for start in range(0, len(names), _SIDE_BY_SIDE)]
    grids = [_in_full(run, group) for group in groups]
    note = f"{_NOTE.format(len(run.effects))} {meanings(run.effects['metric'])}"
    return [*opening, *_listing(run), *grids[:-1], grids[-1]._replace(note=note), *_cards(run)]


def in_brief(run: Run) -> list[Text | Grid]:
    """For a terminal: only the largest clear changes of each variant."""
    told = blocks.describe(run)
    if not run.tables or len(names := list(run.variants["variant"])) > _MOST_IN_FULL:
        return told
    shown = [_news(run, name) for name in names]
    grids = [
        _largest(run, name, rows) for name, rows in zip(names, shown, strict=True) if len(rows)
    ]
    metrics = pd.concat(shown)["metric"]
    rest = f"{_unseen(run)} --all shows every measure."
    if grids:
        rest = (
            f"The changes' intervals are widened to allow for all {len(run.effects):,} "
            f"comparisons. Those of rates are in percentage points. {meanings(metrics)} {rest}"
        )
    opening = [block for block in told if isinstance(block, Text)]
    return [*opening, *_listing(run), *grids, *_cards(run), Text(" ".join(rest.split()))]


def sentences(run: Run) -> list[str]:
    """One for each variant, or among many, for those that change most."""
    names = list(run.variants["variant"])
    if len(names) <= _MOST_TOLD:
        return [finding(run, name) for name in names]
    clear = weightiest(run.effects, _SLIGHT).sort_values("expected", kind="stable")
    ranked = list(clear["variant"].unique())
    count = f"Of {len(names)} variants, {len(ranked) or 'none'} clearly changed the game."
    return [count, *(finding(run, name) for name in ranked[: _MOST_TOLD - 1])]


def finding(run: Run, name: str, most: int = 3) -> str:
    """What one variant does."""
    if not run.variants.set_index("variant").loc[name, "changes"]:
        return f"With {run.players} players, {name} is the same game as the baseline."
    news = _news(run, name)
    games = counted(run.games_in_each_arm, "game")
    if news.empty:
        is_slight = run.effects.loc[run.effects["variant"] == name, "clear"].any()
        return f"In {games}, {name} changes nothing {'by much' if is_slight else 'clearly'}."

    def told(rows: pd.DataFrame, count: int) -> str:
        # The seats, the plans, the cards and the points move together, so each is told once.
        families = rows["metric"].str.extract("^(seat|plan|card|points|leader|.*)")[0]
        chosen = rows[~families.duplicated()].head(count)
        return listed([moved(row, run.skill) for row in chosen.itertuples()])

    surprises, plain = news[~news["expected"]], news[news["expected"]]
    if surprises.empty:
        return (
            f"As one would expect, the variant {name} {told(plain, min(most, 2))}. "
            + f"No side effect stands out in {games}." * (most > 1)
        ).rstrip()
    sentence = f"The variant {name} {told(surprises, max(most - 1, 1))}."
    if most > 1 and len(plain):
        sentence += f" As one would expect, it {told(plain, 1)}."
    return sentence


def _news(run: Run, name: str) -> pd.DataFrame:
    """Its largest clear changes: first the side effects, and then those that go without saying."""
    clear = weightiest(run.effects[run.effects["variant"] == name], _SLIGHT)
    surprises, plain = clear[~clear["expected"]], clear[clear["expected"]]
    # Whoever changes a special card wants to know how strong it then is.
    plain = plain.sort_values("table", key=lambda table: table != CARDS, kind="stable")
    news = pd.concat([surprises.head(_MOST_SURPRISES), plain.head(_MOST_EXPECTED)])
    # Every designer wants to know of a change in the game's length, however slight or plain.
    length = run.effects.query("variant == @name and metric == @LENGTH and clear")
    return pd.concat([news, length[~length.index.isin(news.index)]])


def _largest(run: Run, name: str, news: pd.DataFrame) -> Grid:
    rows = [
        (
            label(row.metric, run.skill) + " (as expected)" * row.expected,
            *(level(row, "baseline"), level(row, "value"), widened(row)),
        )
        for row in news.itertuples()
    ]
    return Grid(f"What {name} changes most", ("Metric", "Before", "After", "Change"), rows)


def _listing(run: Run) -> list[Grid]:
    """What each variant changes, unless their names say it."""
    if all("=" in row.variant for row in run.variants.itertuples()):
        return []
    rows = [(row.variant, row.changes or "nothing") for row in run.variants.itertuples()]
    return [Grid("Variants", ("Variant", "What it changes"), rows, labels=2)]


def _unseen(run: Run) -> str:
    """How large a change these games are too few to show, so that silence is not taken for none."""
    seats = run.effects[run.effects["metric"].str.fullmatch(r"seat_\d_win_rate")]
    reach = 50 * (seats["adjusted_high"] - seats["adjusted_low"]).max()
    if reach < 1:
        return ""
    return f"A win rate could move by {counted(round(reach), 'percentage point')} and not show."


def _cards(run: Run) -> list[Grid]:
    """Whoever changes a special card wants to know how strong it then is, clear change or none."""
    if "cards" not in run.tables:
        return []
    cards = list(run.cards["card"].unique())
    is_new = len(cards) > (run.cards["variant"] == BASELINE).sum()
    if not (is_new or run.variants["changes"].str.contains("specials.", regex=False).any()):
        return []
    rows = []
    for name, own in run.cards.groupby("variant", sort=False):
        cells = {row.card: rate_cell(row) for row in own.itertuples()}
        rows.append((str(name), *(cells.get(card, "") for card in cards)))
    note = f"An even share is {100 / run.players:.3g}%."
    return [Grid("Win rate of whoever starts with each card", ("Edition", *cards), rows, note)]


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
        found = {row.variant: row for row in group.itertuples()}
        cells = [cell for name in names for cell in _cells(found.get(name))]
        before = level(next(iter(found.values())), "baseline")
        rows.append((label(str(metric), run.skill), before, *cells))
    keys, short = _shortened(names)
    headers = ("Metric", "Baseline", *(text for name in short for text in (name, "Change")))
    return Grid(f"Before and after{keys}", headers, rows)


def _cells(row: Any) -> tuple[str, str]:
    """A variant may lack a metric, as it does that of a special card which it takes out."""
    return (level(row, "value"), starred(row)) if row else ("", "")


def _overview(run: Run) -> Grid:
    effects = run.effects[run.effects["metric"].isin(KEY_METRICS)]
    firsts = list(effects.drop_duplicates("metric").itertuples())
    found = {(row.variant, row.metric): row for row in effects.itertuples()}
    names = list(run.variants["variant"])
    keys, short = _shortened(names)
    rows = [("baseline", *(level(row, "baseline") for row in firsts))]
    rows += [
        (text, *(_cells(found.get((name, row.metric)))[1] for row in firsts))
        for name, text in zip(names, short, strict=True)
    ]
    headers = ("Variant", *(label(row.metric, run.skill).capitalize() for row in firsts))
    note = f"{_NOTE.format(len(run.effects))} --out or --json gives every metric."
    return Grid(f"Changes from the baseline{keys}", headers, rows, note)
