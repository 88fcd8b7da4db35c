"""The figures of docs/strength.md: `python benchmarks/strength.py [PART...]`."""

import click

import tajsim
from tajsim.simcore.words import PUBLISHED_COUNTS

SEED = 2026
PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")
DEEP = "search:playouts=4000"


def percent(rate, low, high):
    return f"{rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def row(label, cell):
    print(f"| {label} | {' | '.join(map(cell, PUBLISHED_COUNTS))} |", flush=True)


def one_seat(strategy, rivals, games):
    def cell(players):
        run = tajsim.simulate(strategy, *[rivals] * (players - 1), games=games, seed=SEED)
        return percent(*run.win_rates.iloc[0][["win_rate", "low", "high"]])

    row(f"`{strategy}` | `{rivals}` | {games:,}", cell)


def expert():
    for rivals in ("greedy", *PLANS):
        one_seat("expert", rivals, 30_000)


def search():
    one_seat("search:playouts=100", "expert", 600)
    one_seat("search", "expert", 300)
    one_seat(DEEP, "expert", 120)
    one_seat("search:playouts=100", "greedy", 600)
    one_seat("expert", "search:playouts=100", 240)


def challenger():
    def cell(players):
        run = tajsim.tune("expert", players=players, games=1_000_000, seed=SEED)
        return percent(run.win_rate, run.low, run.high)

    row("a challenger | `expert` | 1,000,000", cell)


def scores():
    def cell(players):
        run = tajsim.simulate("expert", players=players, games=20_000, seed=SEED)
        mean, low, high = run.win_rates.iloc[0][["mean_score", "score_low", "score_high"]]
        return f"{mean:.1f} ({low:.1f} to {high:.1f})"

    row("mean score", cell)


PARTS = {part.__name__: part for part in (expert, search, challenger, scores)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
