"""Strength for the time spent: each player's win rate among three masters, against its cost."""

import time
from pathlib import Path

import pandas as pd

import tajsim
from tajsim.reports.figures.marks import even_share, titled
from tajsim.reports.figures.style import save_figure, strategy_colours, styled

LADDERS = {
    "greedy": ["greedy"],
    "expert": ["expert"],
    "search": [f"search:playouts={playouts}" for playouts in (12, 100, 1000)],
    "master": [f"master:effort={effort}" for effort in (0, 0.25, 1, 4, 16)],
}
PLAYERS, SEED = 4, 2026


def _seconds_a_game(strategy: str, seconds: float) -> float:
    """Of one core, at a table of four such players."""

    def took(games: int) -> float:
        began = time.process_time()
        tajsim.simulate(strategy, games=games, seed=SEED, jobs=1)
        return time.process_time() - began

    took(games := 1)
    overhead = took(games)
    while (spent := took(games := 4 * games)) < overhead + seconds / 4:
        pass
    return (spent - overhead) / (games - 1)


def measure(seconds: float) -> pd.DataFrame:
    """Each win rate gets about so many seconds of one core."""
    rows, masters = [], _seconds_a_game("master", seconds / 10) * (PLAYERS - 1) / PLAYERS
    for ladder, strategies in LADDERS.items():
        for strategy in strategies:
            cost = _seconds_a_game(strategy, seconds / 10)
            games = max(int(seconds / (masters + cost / PLAYERS)), PLAYERS)
            run = tajsim.simulate(strategy, *["master"] * (PLAYERS - 1), games=games, seed=SEED)
            rate = run.win_rates.iloc[0][["win_rate", "low", "high"]]
            rows.append((ladder, strategy, 1 / cost, *rate))
            shown = "{:.1%} ({:.1%} to {:.1%})".format(*rate)
            print(f"{strategy:24}{1 / cost:10,.1f} games/s    wins {shown}", flush=True)
    return pd.DataFrame(rows, columns=["ladder", "strategy", "speed", "win_rate", "low", "high"])


@styled()
def draw(curve: pd.DataFrame, path: Path) -> None:
    figure = titled("Strength for the time spent: one seat's wins among three masters", 3.2)
    axes, colours = figure.subplots(), strategy_colours(list(LADDERS))
    for ladder, rows in curve.groupby("ladder", sort=False):
        cost, colour = 1000 / rows["speed"], colours[ladder]
        axes.vlines(cost, rows["low"], rows["high"], colors=colour, linewidth=1.2)
        axes.plot(cost, rows["win_rate"], marker="o", markersize=4, color=colour, label=ladder)
        for strategy, *place in zip(rows["strategy"], cost, rows["high"], strict=True):
            label = strategy.rpartition(":")[2].replace("=", " ")
            axes.annotate(label, place, (0, 3), textcoords="offset points", ha="center", size=7)
    even_share(axes, PLAYERS, "y")
    axes.set(xscale="log", ylabel="Win rate, 95% interval (dashed: even)")
    axes.set_xlabel("Milliseconds for a game between four such players, on one core")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.legend(loc="upper left")
    save_figure(figure, path)
