"""A user's own metric, with an interval that treats a deal as one observation."""

from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.stats.intervals import mean_interval, rate_interval
from tajsim.simcore.errors import InputError, unknown

# Marks `run.deals` and its columns, whose index would otherwise pass for that of `run.games`.
OF_DEALS = "tajsim.deals"


def _column(rows: pd.DataFrame, given: Any, what: str) -> pd.Series:
    if isinstance(given, str):
        if given not in rows:
            raise InputError(unknown("column", given, rows.columns))
        return rows[given]
    if not isinstance(given, pd.Series):
        if np.shape(given) != (len(rows),):
            raise InputError(f"{what} needs one value for each of the {len(rows):,} rows")
        return pd.Series(given, index=rows.index)
    if given.attrs.get(OF_DEALS):
        raise InputError(
            f'{what} has a value for each deal; take it from run.games.merge(run.deals, how="left")'
        )
    index = given.index
    if index.name != rows.index.name or not (index.is_unique and index.isin(rows.index).all()):
        raise InputError(f"{what} must keep the index of run.games or run.visits")
    return given


def estimate(rows: pd.DataFrame, observations: pd.DataFrame, metric: Any, by: Any) -> pd.DataFrame:
    """Rows whose metric is missing are left out."""
    try:
        values = _column(rows, metric, "the metric").dropna().astype(float)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"the metric must be numbers or true and false: {error}") from None
    if values.empty or not np.isfinite(values).all():
        raise InputError("the metric must have at least one value, and no infinite one")

    given = [] if by is None else by if isinstance(by, list | tuple) else [by]
    groups = [_column(rows, each, "`by`").reindex(values.index) for each in given]
    names = [str(group.name or f"by_{number}") for number, group in enumerate(groups, 1)]
    keys = groups or [pd.Series(0, index=values.index)]
    clusters = [observations[column].reindex(values.index) for column in observations]

    totals = values.groupby([*keys, *clusters], observed=True).agg(y="sum", n="size")
    y, n = totals["y"], totals["n"]
    terms = pd.DataFrame({"count": 1, "y": y, "n": n, "yy": y * y, "yn": y * n, "nn": n * n})
    sums = terms.groupby(level=list(range(len(keys))), observed=True).sum()

    is_rate = values.between(0, 1).all()
    bounds = (values.min(), values.max())
    found = rate_interval(sums) if is_rate else mean_interval(sums, bounds=bounds)
    table = pd.DataFrame(found._asdict(), index=sums.index)
    table = table.assign(rows=sums["n"], observations=sums["count"])
    return table.rename_axis(names).reset_index() if groups else table.reset_index(drop=True)
