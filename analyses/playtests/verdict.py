"""Which player the real games are like, as the facts and tables of `calibrate`."""

from collections.abc import Mapping
from math import ceil

import pandas as pd

from tajsim.analyses.experiment import Findings
from tajsim.analyses.playtests.fit import (
    Difference,
    Distances,
    Player,
    Real,
    differences,
    misfits,
)
from tajsim.analyses.playtests.measures import OF_SCORES

FITS, NONE_FITS, TOO_FEW = "fits", "none fits", "too few to tell"
# A player's standing: it differs in a measure, it is further than the closest, or neither.
DIFFERS, FURTHER, POSSIBLE = "differs", "further", "possible"


def judge(real: Real, players: Mapping[str, Player]) -> Findings:
    names, distances = list(players), Distances(real, list(players.values()))
    order = [int(each) for each in distances.means.argsort(kind="stable")]
    found = {name: differences(real, player) for name, player in players.items()}
    wrong = {name: misfits(each) for name, each in found.items()}
    closest, standings = order[0], {}
    for each in order:
        lead, name = distances.lead(closest, each), names[each]
        behind, half = lead.estimate, lead.half * (each != closest)
        standings[each] = {
            "strategy": name,
            "standing": DIFFERS if wrong[name] else FURTHER if behind > half else POSSIBLE,
            "differs_in": "+".join(wrong[name]),
            **{"behind": behind, "low": behind - half, "high": behind + half},
        }

    possible = [each for each in order if standings[each]["standing"] == POSSIBLE]
    verdict = FITS if possible == [closest] else TOO_FEW if possible else NONE_FITS
    more: int | None = 0
    if verdict == TOO_FEW:
        rivals = {closest, *possible} - {possible[0]}
        needs = [distances.lead(possible[0], rival).more_games() for rival in rivals]
        more = None if None in needs else _rounded_up(max(filter(None, needs)))
    facts = {
        "closest": names[closest],
        "verdict": verdict,
        "possible": [names[each] for each in possible],
        "more_games": more,
    }
    measures = [
        _row(measure, name, found[name][measure]) | {"differs": measure in wrong[name]}
        for measure in found[names[0]]
        for name in names
    ]
    by_size = [
        {"players": size} | _row(measure, name, each)
        for size, games in real.items()
        for name, player in players.items()
        for measure, each in differences({size: games}, player).items()
        if measure in OF_SCORES
    ]
    tables = {"standings": list(standings.values()), "measures": measures, "by_size": by_size}
    return Findings(facts, {name: pd.DataFrame(rows) for name, rows in tables.items()})


def _row(measure: str, strategy: str, found: Difference) -> dict[str, object]:
    low, high = found.bounds()
    return {
        **{"measure": measure, "strategy": strategy, "real": found.real},
        **{"simulated": found.simulated, "estimate": found.estimate, "low": low, "high": high},
        "real_games": found.games,
    }


def _rounded_up(games: int) -> int:
    """It is a forecast, and should not look exact."""
    step = 1 if games <= 10 else 5 if games <= 100 else 50
    return step * ceil(games / step)
