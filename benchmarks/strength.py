"""The figures of docs/strength.md: `python benchmarks/strength.py [PART...]`."""

import tempfile
from functools import partial
from pathlib import Path

import click
from editions import EXAMPLES, HELD_OUT, TENFOLD

import tajsim
from tajsim.simcore.words import PLAYER_COUNTS, PUBLISHED_COUNTS

SEED = 2026
PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")
DEEP = "search:playouts=4000"


def percent(rate, low, high):
    return f"{rate:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def row(label, cell, counts=PUBLISHED_COUNTS):
    print(f"| {label} | {' | '.join(map(cell, counts))} |", flush=True)


def one_seat(strategy, rivals, games, counts=PUBLISHED_COUNTS):
    def cell(players):
        run = tajsim.simulate(strategy, *[rivals] * (players - 1), games=games, seed=SEED)
        return percent(*run.win_rates.iloc[0][["win_rate", "low", "high"]])

    row(f"`{strategy}` | `{rivals}` | {games:,}", cell, counts)


def master():
    one_seat("master", "expert", 6000, PLAYER_COUNTS)
    one_seat("master-twin", "expert", 3000, PLAYER_COUNTS)
    one_seat("master:rival_plain=0", "expert", 6000, PLAYER_COUNTS)
    one_seat("master", "greedy", 1500, PLAYER_COUNTS)


def versions():
    for name in ("master@2", "master-twin@2"):
        one_seat(name, "master@1", 6000, PLAYER_COUNTS)
    one_seat("master@2:effort=2", "master@1", 8000, [4])


def _among(player, rivals, games, **edition):
    run = tajsim.simulate(player, *[rivals] * 3, games=games, seed=SEED, **edition)
    return percent(*run.win_rates.iloc[0][["win_rate", "low", "high"]])


def _specialist(folder, **edition):
    path = Path(folder, "specialist.toml")
    tajsim.train("master:adapt=0", out=path, seed=1, **edition)
    return str(path)


def unmet():
    """A specialist among masters as they ship and as they adapt, on editions held out."""
    for settings in HELD_OUT:
        with tempfile.TemporaryDirectory() as folder:
            specialist = _specialist(folder, set=settings)
            masters = "master:adapt=0", "master"
            found = [_among(specialist, each, 6000, set=settings) for each in masters]
        print(f"| {', '.join(settings)} | {' | '.join(found)} |", flush=True)


def house_rules():
    """A specialist among masters who have adapted as they do by default."""
    for path in sorted(EXAMPLES.glob("*.toml")):
        if "[[house_rules]]" in path.read_text("utf-8"):
            with tempfile.TemporaryDirectory() as folder:
                found = _among(_specialist(folder, edition=path), "master", 6000, edition=path)
            print(f"| {path.stem} | {found} |", flush=True)


def far():
    """Among experts who are tuned for the edition: master as it ships, and a specialist."""
    print(
        f"| every point worth ten | {_among('master:adapt=0', 'expert', 6000, edition=TENFOLD)} |"
    )
    for setting in ("rules.palace_points=100", "rules.visits=6", "rules.blind_draft=true"):
        with tempfile.TemporaryDirectory() as folder:
            experts = str(Path(folder, "tuned.toml"))
            tajsim.tune("expert", set=setting, out=experts, games=300_000, seed=1)
            players = "master:adapt=0", _specialist(folder, set=setting)
            found = (_among(each, experts, 6000, set=setting) for each in players)
            print(f"| {setting} | {' | '.join(found)} |", flush=True)


def rivals():
    for plan in PLANS:
        one_seat("master", plan, 1500, [4])
    one_seat("master", "search:playouts=100", 800, [4])
    one_seat("master-twin", "master", 4000, [4])


def efforts():
    for effort, games in ((0, 2000), (0.25, 2000), (4, 2000), (16, 2000), (64, 1000)):
        one_seat(f"master:effort={effort}", "master", games, [4])


def expert():
    for others in ("greedy", *PLANS):
        one_seat("expert", others, 30_000)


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
    def cell(player, games, players):
        run = tajsim.simulate(player, players=players, games=games, seed=SEED)
        mean, low, high = run.win_rates.iloc[0][["mean_score", "score_low", "score_high"]]
        return f"{mean:.1f} ({low:.1f} to {high:.1f})"

    row("`expert`", partial(cell, "expert", 20_000))
    row("`master`", partial(cell, "master", 1000))


def habits():
    """A seat's means for a game: of one master among experts, and at tables of one kind."""
    for lineup in (["master", "expert", "expert", "expert"], ["expert"], ["master"]):
        run = tajsim.simulate(*lineup, games=2000, seed=SEED)
        for table in (run.scoring.rename(columns={"source": "measure"}), run.style):
            for each in table.itertuples():
                mean = f"{each.mean:.1f} ± {(each.high - each.low) / 2:.2f}"
                print(f"{len(lineup)} named | {each.strategy} | {each.measure} | {mean}")


PARTS = {
    part.__name__: part
    for part in (
        master,
        versions,
        unmet,
        house_rules,
        far,
        rivals,
        efforts,
        expert,
        search,
        challenger,
        scores,
        habits,
    )
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    for part in parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
