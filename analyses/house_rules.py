"""How often each house rule applied, in any run."""

import pandas as pd

from tajsim.analyses.stats.intervals import mean_interval, rate_interval
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.applied import APPLIED
from tajsim.simcore.runs.arm import purpose_of
from tajsim.simcore.runs.trial import Outcomes

_COLUMNS = [
    *("arm", "name", "players", "strategies", "rule", "text", "games", "applied"),
    *("per_game", "low", "high", "share", "share_low", "share_high"),
]


def house_rule_tables(outcomes: Outcomes) -> dict[str, pd.DataFrame]:
    """A row for each rule in each arm that is reported on; no table if there are no such rules.

    `per_game` counts all seats together. `share` is of the games in which it applied at all.
    """
    arms = [
        each
        for outcome in outcomes.values()
        for each in zip(outcome.numbers, outcome.arms, outcome.sums.get(APPLIED, ()), strict=False)
    ]
    # A search has hundreds of arms, which are of interest only where nothing came of it.
    reported = [each for each in arms if purpose_of(each[1].first_deal) not in ("tune", "select")]
    rows = []
    for number, arm, sums in reported or arms:
        who = number, arm.name, arm.players, ", ".join(each.name for each in arm.lineup)
        for place, text in enumerate(arm.edition.rule_sentences):
            times, at_all = sums[place]
            mean, low, high = map(float, mean_interval(times))
            share = rate_interval(at_all)
            counts = int(times[2]), int(times[1]), mean, max(low, 0.0), high
            rows.append((*who, place + 1, text, *counts, *map(float, share)))
    return {"house_rules": pd.DataFrame(rows, columns=_COLUMNS)} if rows else {}


def warn_of_idle_rules(tables: dict[str, pd.DataFrame]) -> None:
    if "house_rules" not in tables:
        return
    totals = tables["house_rules"].groupby(["rule", "text"], sort=False)[["applied", "games"]].sum()
    for (rule, text), games in totals.query("applied == 0")["games"].items():
        watcher().warn(f"House rule {rule} never applied in {games:,} games: {text}")
