"""Ranking editions by what clearly got better and worse."""

import pandas as pd

from tajsim.analyses.lab.measures import metric_of
from tajsim.analyses.lab.questions import CARD_GAP, FAIR_SPREAD

# The metrics of `whatif` by which editions are judged, and the change in each that counts as 1.
MERITS = {
    "seat_spread": FAIR_SPREAD,
    "plan_spread": 0.10,
    "card_spread": CARD_GAP,
    "leader_after_4_wins": 0.10,
    "skill": 0.10,
    "decisiveness": 0.10,
}


def with_clear_gaps(effects: pd.DataFrame) -> pd.DataFrame:
    """A gap's change is also clear if its plain interval is, and one of its rates clearly moved.

    A gap's own allowance for all the comparisons is so wide that it would hide such a change.
    """
    is_gap = effects["metric"].str.endswith("_spread")
    family = effects["metric"].str.extract("^(seat|plan|card)_")[0].fillna("")
    moved = (effects["clear"] & ~is_gap).groupby([effects["variant"], family]).transform("any")
    is_plain = (effects["low"] > 0) | (effects["high"] < 0)
    return effects.assign(clear=effects["clear"] | (is_gap & moved & is_plain))


def judged(effects: pd.DataFrame) -> pd.DataFrame:
    """The effects on the merits, each with its `gain` in units."""
    rows = effects[effects["metric"].isin(MERITS)]
    weights = [metric_of(key).better / MERITS[key] for key in rows["metric"]]
    return rows.assign(gain=rows["estimate"] * weights)


def ranking(baseline: str, effects: pd.DataFrame) -> pd.DataFrame:
    """A row for each edition, from the best. Its `score` adds up its clear gains and losses.

    Among equal scores the game as it is comes first, since a change must earn its place. The
    rest go by all their gains, clear or not.
    """
    rows = [(baseline, True, 0.0, "", "", 0.0)]
    for name, own in judged(effects).groupby("variant", sort=False):
        clear = own[own["clear"]].sort_values("gain", key=abs, ascending=False)
        sides = ("; ".join(clear["metric"][side * clear["gain"] > 0]) for side in (1, -1))
        rows.append((str(name), False, clear["gain"].sum(), *sides, own["gain"].sum()))  # type: ignore[arg-type]
    columns = ["edition", "is_baseline", "score", "better", "worse", "leaning"]
    table = pd.DataFrame(rows, columns=columns)
    table = table.sort_values(["score", "is_baseline", "leaning"], ascending=False, kind="stable")
    table.insert(1, "rank", range(1, len(table) + 1))
    return table.drop(columns="leaning").reset_index(drop=True)
