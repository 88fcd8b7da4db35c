"""A user's own metric, with an interval that treats a deal as one observation."""

from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval
from tajsim.simcore.errors import InputError, unknown

# Marks `run.deals` and its columns, whose index would otherwise pass for that of `run.games`.
OF_DEALS = "tajsim.deals"
# Marks the index of `run.games`. Filtering and sorting keep this type. `merge` and `reset_index`
# number the rows afresh, as int64, and those numbers would pick the wrong rows.
GAMES_INDEX = np.int32
# A Series that is indexed by some of these, as from `groupby("game")`, has a value for each group.
_KEYS = {"seed", "arm", "variant", "deal", "game", "visit", "seat"}


def estimate(rows: pd.DataFrame, observations: pd.DataFrame, metric: Any, by: Any) -> pd.DataFrame:
    """Rows whose metric is missing are left out."""
    metric = _labelled(rows, metric)
    try:
        given_values = _column(rows, metric, "the metric").dropna()
        values = given_values.astype(float)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"the metric must be numbers or true and false: {error}") from None
    if values.empty or not np.isfinite(values).all():
        raise InputError("the metric must have at least one value, and no infinite one")

    given = [] if by is None else by if isinstance(by, list | tuple) else [by]
    groups = [_column(rows, _labelled(rows, each), "`by`").reindex(values.index) for each in given]
    names = [str(group.name or f"by_{number}") for number, group in enumerate(groups, 1)]
    keys = groups or [pd.Series(0, index=values.index)]
    clusters = [observations[column].reindex(values.index) for column in observations]
    if units := keys_of(metric):
        once = _first_of_each(rows.loc[values.index, units], clusters, groups)
        values, keys, clusters = values[once], [k[once] for k in keys], [c[once] for c in clusters]

    totals = values.groupby([*keys, *clusters], observed=True).agg(y="sum", n="size")
    y, n = totals["y"], totals["n"]
    terms = pd.DataFrame({"count": 1, "y": y, "n": n, "yy": y * y, "yn": y * n, "nn": n * n})
    sums = terms.groupby(level=list(range(len(keys))), observed=True).sum()

    found = _interval(sums, values, is_rate=given_values.name == "win" or _is_flag(given_values))
    table = pd.DataFrame(found._asdict(), index=sums.index)
    table = table.assign(rows=sums["n"], observations=sums["count"])
    return table.rename_axis(names).reset_index() if groups else table.reset_index(drop=True)


def _is_flag(values: pd.Series) -> bool:
    return bool(pd.api.types.infer_dtype(values) == "boolean")


def _interval(sums: pd.DataFrame, values: pd.Series, *, is_rate: bool) -> Estimate:
    """The values seen set no limit to the others, so only a rate's interval stops at 0 and 1."""
    span = values.max() - values.min()
    found = mean_interval(sums, bounds=(values.min() - span, values.max() + span))
    if not values.between(0, 1).all():
        return found
    rate = rate_interval(sums)
    if is_rate:
        return rate
    # It may be a rate in other clothes, and a rare one needs Wilson's longer upper arm.
    low, high = np.minimum(found.low, rate.low), np.maximum(found.high, rate.high)
    return Estimate(found.estimate, low, high)


def keys_of(given: Any) -> list[str]:
    """The columns that index a Series with a value for each game or deal; else none."""
    names = list(given.index.names) if isinstance(given, pd.Series) else []
    return names if {"game", "deal"} & set(names) and set(names) <= _KEYS else []


def _labelled(rows: pd.DataFrame, given: Any) -> Any:
    """A plain list with a value for each game, as a Series that says so."""
    if isinstance(given, str | pd.Series) or np.ndim(given) != 1 or len(given) == len(rows):
        return given
    games = rows[[key for key in ("seed", "arm", "game") if key in rows]].drop_duplicates()
    # With several arms or seeds, nothing says in which order the list has them.
    if "game" in games and len(given) == len(games) and games["game"].is_unique:
        return pd.Series(given, index=pd.Index(games["game"]))
    return given


def _column(rows: pd.DataFrame, given: Any, what: str) -> pd.Series:
    if isinstance(given, str):
        if given not in rows:
            raise InputError(unknown("column", given, rows.columns))
        return rows[given]
    if not isinstance(given, pd.Series):
        if np.shape(given) != (len(rows),):
            raise InputError(
                f"{what} needs one value for each of the {len(rows):,} rows, "
                'or a Series with one for each game, as from groupby("game")'
            )
        return pd.Series(given, index=rows.index)
    if keys := keys_of(given):
        return _spread(rows, given, keys, what)
    if given.attrs.get(OF_DEALS) and not rows.attrs.get(OF_DEALS):
        raise InputError(
            f'{what} has a value for each deal; take it from run.games.merge(run.deals, how="left")'
        )
    index = given.index
    fits = index.names == rows.index.names and index.is_unique and index.isin(rows.index).all()
    if not fits or _is_renumbered(rows, given):
        raise InputError(
            f"{what} must keep the index of run.games or run.visits, which merge and reset_index "
            "replace. Name the table that it came from as well: run.estimate(..., rows=TABLE)"
        )
    return given


def _is_renumbered(rows: pd.DataFrame, given: pd.Series) -> bool:
    """Whether nothing shows that a label of `given` still means that row of `run.games`."""
    if rows.index.dtype != GAMES_INDEX or given.index.dtype == GAMES_INDEX:
        return False
    own = rows[given.name].reindex(given.index) if given.name in rows else None
    is_copy = own is not None and np.array_equal(own, given)
    if len(given) < len(rows):
        return not is_copy or given.index.equals(pd.RangeIndex(len(given)))
    # A whole column is taken in order, as a list would be, unless it is plainly a shuffled one.
    if own is None or is_copy or own.dtype != given.dtype:
        return False
    return bool(np.array_equal(own.sort_values(), given.sort_values()))


def _spread(rows: pd.DataFrame, given: pd.Series, keys: list[str], what: str) -> pd.Series:
    """Each row gets the value of its game, or of whatever the keys name."""
    for key in set(keys) - set(rows):
        raise InputError(f"{what} is indexed by {key}, which these rows lack")
    wanted = rows[keys].set_index(keys).index
    if not (given.index.is_unique and given.index.isin(wanted).all()):
        raise InputError(f"{what} must have at most one value for each {' and '.join(keys)} played")
    return given.reindex(wanted).set_axis(rows.index)


def _first_of_each(
    units: pd.DataFrame, clusters: list[pd.Series], groups: list[pd.Series]
) -> pd.Series:
    """Which rows stand for their game, so that its value counts once."""
    first, unit = ~units.duplicated(), " and ".join(units)

    def varies(column: pd.Series) -> bool:
        return bool((~units.assign(other=column).duplicated()).sum() > first.sum())

    if any(map(varies, clusters)):
        keys = ["seed"] * (len(clusters) > 1) + ["arm", "game"]
        raise InputError(f"one {unit} stands for several deals in this run; group by {keys}")
    for group in filter(varies, groups):
        raise InputError(
            f"the metric has one value for each {unit}, but {group.name or '`by`'} has several"
        )
    return first
