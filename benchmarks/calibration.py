"""Confirms on real games what the tests show on synthetic ones. See docs/methods.md.

python benchmarks/calibration.py [--scale 10] [--jobs 2] [PART...]
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

import tajsim
from tajsim.analyses.comparison import Comparison
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.tournament import Tournament
from tajsim.analyses.tournament.standings import Standings, field_sums
from tajsim.simcore.edition import load_edition
from tajsim.simcore.progress import Watcher, set_watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.runs.sums import Sums, as_sums, merge
from tajsim.simcore.runs.trial import Outcome, Outcomes
from tajsim.strategies.loading import load, resolve

# The truth comes from a seed that no repeat uses.
TRUTH_SEED = 10**9
MILLION, CHUNK = 1_000_000, 25_000
PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")
SLEEPER = 'format = 1\nextends = "greedy"\n[[rules]]\nwhen = "visit < 3"\ndo = "pass"'


class Quiet(Watcher):
    """A kind of its own, so that no progress bar takes its place."""


def share(events: Sequence[bool]) -> str:
    low, high = binomtest(int(sum(events)), len(events)).proportion_ci(method="wilson")
    return f"{np.mean(events):.1%} ({low:.1%} to {high:.1%}) of {len(events):,}"


def equals(strategy: str, repeats: float, **options: Any) -> list[tajsim.Run]:
    """One strategy with two decision streams, so that the true difference is 0."""
    return [
        tajsim.compare(strategy, strategy, own_stream=True, seed=seed, **options)
        for seed in range(round(repeats))
    ]


def covers_zero(runs: Sequence[tajsim.Run]) -> str:
    return share([run.difference["low"] <= 0 <= run.difference["high"] for run in runs])


def fixed(scale: float, jobs: int) -> Iterator[str]:
    for games in (200, 2000):
        runs = equals("random", 1000 * scale, games=games, against="random", jobs=jobs)
        yield f"Difference between equals, {games:,} games: covered in {covers_zero(runs)}"
        rates = [run.win_rates.iloc[1] for run in runs]
        covered = share([rate["low"] <= 1 / 4 <= rate["high"] for rate in rates])
        yield f"Win rate of 25%, {games:,} games: covered in {covered}"


def rare(scale: float, jobs: int) -> Iterator[str]:
    table: dict[str, Any] = {"against": ["greedy", "random"], "players": 4, "jobs": jobs}
    (truth,) = (
        tajsim.compare("random", "random", games=round(200_000 * scale), seed=TRUTH_SEED, **table)
        .win_rates["win_rate"]
        .unique()
    )
    runs = equals("random", 400 * scale, games=1000, **table)
    rates = [run.win_rates.iloc[0] for run in runs]
    covered = share([rate["low"] <= truth <= rate["high"] for rate in rates])
    yield f"Win rate of {truth:.1%}, 1,000 games: covered in {covered}"
    yield f"Difference between equals at that rate: covered in {covers_zero(runs)}"


def stopping(scale: float, jobs: int) -> Iterator[str]:
    # With no margin, no run stops as equal, and so each takes every chance to name a winner.
    runs = equals("random", 400 * scale, margin=0, cap=10_000, against="random", jobs=jobs)
    named = share([run.verdict in ("first", "second") for run in runs])
    yield f"Self-stopping, margin 0, cap 10,000: named a winner in {named}"


def field(scale: float, jobs: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "sleeper.toml")
        script.write_text(SLEEPER)
        lineup = resolve(["greedy", "random", script])
    arm = Tournament.of(lineup, edition=load_edition(None), players=3).arm

    def greedy(deals: int, seed: int) -> dict[str, Any]:
        sums: Sums = {}
        for start in range(0, deals, CHUNK):
            games = play_games(Games(arm, start, min(start + CHUNK, deals)), seed, load)
            sums = merge(sums, as_sums(field_sums([games])))
        standings = Standings(arm, sums)
        return {"win_rate": standings.win_rates().iloc[0], "rating": standings.ratings().iloc[0]}

    truth = greedy(round(3000 * scale) * len(arm.tables), TRUTH_SEED)
    found = [greedy(200, seed) for seed in range(round(400 * scale))]
    for name, row in truth.items():
        covered = share([each[name]["low"] <= row[name] <= each[name]["high"] for each in found])
        yield f"Tournament of 600 games, greedy's {name} of {row[name]:.2f}: covered in {covered}"


def cost(scale: float, jobs: int) -> Iterator[str]:
    """Playing and reducing are timed on one chunk and scaled up; the findings are made once."""
    expert, *plans = resolve(["expert", *PLANS])
    edition = load_edition(None)
    table: dict[str, Any] = {"edition": edition, "players": 4, "games": CHUNK}
    simulation = Simulation(arm=Arm.seated([expert] * 4, name="all", edition=edition), games=CHUNK)
    comparison = Comparison.of(expert, plans[0], against=[expert], **table | {"games": CHUNK // 2})
    tournament = Tournament.of([expert, *plans], **table)
    for experiment, trial in (
        (simulation, simulation.trial),
        (comparison, comparison.trial()),
        (tournament, tournament.trial),
    ):
        trial.reduce([play_games(Games(arm, 0, 1), 1, load) for arm in trial.arms])
        start = time.process_time()
        played = [play_games(Games(arm, 0, trial.deals), 1, load) for arm in trial.arms]
        playing = time.process_time()
        outcome = Outcome(trial.arms, (1, 2), trial.deals, as_sums(trial.reduce(played)))
        reducing = time.process_time()
        experiment.findings(Outcomes({trial.label: outcome}))
        chunks = MILLION / outcome.games
        analysis = chunks * (reducing - playing) + time.process_time() - reducing
        whole = chunks * (playing - start)
        yield (
            f"{experiment.command}, a million games: {whole:.0f} s of play and {analysis:.1f} s "
            f"of analysis, which is {analysis / whole:.1%}"
        )


PARTS = {part.__name__: part for part in (fixed, rare, stopping, field, cost)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of repeats")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    if not set(given.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if given.scale < 0.01:
        parser.error("the scale must be 0.01 or more")
    set_watcher(Quiet())
    for name in given.parts or PARTS:
        for line in PARTS[name](given.scale, given.jobs):
            print(line, flush=True)


if __name__ == "__main__":
    main()
