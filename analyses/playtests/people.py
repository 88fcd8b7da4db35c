"""How each person who is named has fared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tajsim.analyses.playtests.games import RealGame
from tajsim.analyses.stats.intervals import rate_interval, ratio_sums, t_quantile
from tajsim.simcore.files import folded

_COLUMNS = ("person", "games", "wins", "win_rate", "low", "high", "even_share")
_COLUMNS_OF_LEAD = ("lead", "lead_low", "lead_high")


def people_table(games: Sequence[RealGame], least_deviation: float) -> pd.DataFrame:
    """A lead is a score less the best rival's. Tied winners share the win.

    A few leads can be alike by chance, so they are taken to vary by `least_deviation` at least.
    """
    results: dict[str, tuple[str, list[tuple[float, float, float]]]] = {}
    for game in games:
        second, best = sorted(game.scores)[-2:]
        names = [folded(name) for name in game.people]
        for name, key, score in zip(game.people, names, game.scores, strict=False):
            if name and names.count(key) == 1:  # several may be called Guest
                win = (score == best) / game.scores.count(best)
                lead = score - (second if score == best else best)
                results.setdefault(key, (name, []))[1].append((win, lead, 1 / len(game.scores)))
    rows = []
    for name, own in sorted(results.values(), key=lambda each: -len(each[1])):
        wins, leads, shares = np.array(own).T
        deviation = max(leads.std(ddof=len(own) > 1), least_deviation)
        half = t_quantile(len(own), 0.95) * deviation / len(own) ** 0.5
        rate = map(float, rate_interval(ratio_sums(wins)))
        mean = leads.mean()
        rows.append(
            (name, len(own), wins.sum(), *rate, shares.mean(), mean, mean - half, mean + half)
        )
    return pd.DataFrame(rows, columns=[*_COLUMNS, *_COLUMNS_OF_LEAD])
