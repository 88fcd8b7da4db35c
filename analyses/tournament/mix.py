"""The equilibrium mix of a field, as facts and tables."""

import numpy as np
import pandas as pd

from tajsim.analyses.results import Findings
from tajsim.analyses.stats.equilibrium import Equilibrium, equilibrium
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.payoffs import fit_payoffs
from tajsim.analyses.tournament.standings import companies
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm

# The model of a field has a term for each pair, so a larger one is cut to its best by win rate.
MOST_CONTENDERS = 30


def mix_findings(arm: Arm, sums: Array, win_rates: Array) -> Findings:
    names = np.array([strategy.name for strategy in arm.lineup], dtype=object)
    contenders = np.sort(np.argsort(-win_rates, kind="stable")[:MOST_CONTENDERS])
    found = _solve(arm, sums, contenders)
    table = pd.DataFrame({"strategy": names, "share": 0.0, "low": 0.0, "high": 1.0})
    table.loc[contenders, ["share", "low", "high"]] = np.column_stack(found.share)
    table["support"] = pd.Series(found.support, index=contenders)
    others = [
        (number, name, share)
        for number, mix in enumerate(found.others, 2)
        for name, share in zip(names[contenders], mix, strict=True)
        if share > 0
    ]
    gain = dict(zip(("estimate", "low", "high"), map(float, found.gain), strict=True))
    facts = {
        "equilibria": 1 + len(found.others),
        "stability": found.stability,
        "resamples": found.resamples,
        "best_reply": names[contenders[found.best_reply]],
        "best_reply_gain": gain,
        "measured": found.measured,
        "contenders": len(contenders),
    }
    rest = pd.DataFrame(others, columns=["equilibrium", "strategy", "share"])
    return Findings(facts, {"equilibrium": table, "other_equilibria": rest})


def _solve(arm: Arm, sums: Array, contenders: Array) -> Equilibrium:
    if len(contenders) == 1:
        one = np.ones(1)
        return Equilibrium(Estimate(one, one, one), one, 1.0, Estimate(*np.zeros(3)), 0, [], 1.0, 0)
    members = companies(arm.tables).members
    kept = np.isin(members, contenders).all(axis=1)
    tables = np.searchsorted(contenders, members[kept])
    return equilibrium(fit_payoffs(tables, sums[kept], len(contenders), scale=WHOLE_WIN))
