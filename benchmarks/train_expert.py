"""Tune all of the expert's weights at once against a mixed field.

    python benchmarks/train_expert.py --players 4 --generations 200 --out tuned.toml

`tajsim tune` puts one candidate in a game, against fixed rivals. With over a hundred weights it
is quicker to fill most seats with candidates, so this is an evolution strategy in self-play with
mirrored pairs. The other seats go to `greedy`, to earlier experts and to experts with a bias.
It plays deals from the range for tuning, which no report uses.
"""

import time
import tomllib
from pathlib import Path

import click
import numpy as np

from tajsim.simcore.edition import load_edition
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.simcore.words import PUBLISHED_COUNTS
from tajsim.strategies.catalogue import BUILT_INS

BUILT_IN = {each.name: each for each in BUILT_INS}
NAMES = [weight.name for weight in BUILT_IN["expert"].weights]
CANDIDATES, SEATS_EACH, ALONE_WITH_GREEDY = 512, 20, 2
# The share of seats for candidates, greedy, earlier experts and biased experts.
SHARES = (0.78, 0.05, 0.09, 0.08)
BIASES = (
    {"goods_taste": 1.6},
    {"connection_taste": 1.8},
    {"token_taste": 1.8},
    {"pass_bonus": 1.5},
    {"stay_bonus": 1.0, "card_taste": 0.7},
)
HEADING = "# Written by benchmarks/train_expert.py: values with 3, 4 and 5 players, and a step."
MARGIN_SCALE = 5  # points; a logistic of the winning margin is far less noisy than a win
PACE, STEP_PACE, LOSS_PER_WEIGHT = 150, 20, 0.00025


def fitness(weights, others, tables, first, seed):
    """The mean fitness of each row of `weights`. `others` follow them in the line-up."""
    players = len(tables[0])
    minds = np.repeat(np.array([BUILT_IN["expert"].mind({}, players)]), len(weights))
    minds["weights"][:, : len(NAMES)] = weights
    brains = [Brain(mind) for mind in (*minds, *others)]
    lineup = tuple(Strategy(name=str(n), definition={}, cost=20) for n in range(len(brains)))
    arm = Arm(name="", edition=load_edition(), lineup=lineup, tables=tables, first_deal=first)
    games = play_games(Games(arm, 0, len(tables)), seed, lambda each, _: brains[int(each.name)])
    scores = games["score"]
    second, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    margin = scores - np.where(scores == best, second, best)
    values = 1 / (1 + np.exp(-margin / MARGIN_SCALE))
    seats = games.seating.ravel()
    totals = np.bincount(seats, values.ravel(), len(brains))
    return (totals / np.maximum(np.bincount(seats, minlength=len(brains)), 1))[: len(weights)]


def draw_tables(rng, players, earlier):
    """Mixed tables, and some where one candidate meets a whole table of `greedy`."""
    sizes = (1, earlier, len(BIASES))
    kinds = np.repeat(np.divide(SHARES[1:], sizes), sizes)
    games = round(CANDIDATES * SEATS_EACH / SHARES[0] / players)
    fill = games * players - CANDIDATES * SEATS_EACH
    others = CANDIDATES + rng.choice(len(kinds), fill, p=kinds / kinds.sum())
    seats = rng.permutation(np.concatenate([np.arange(CANDIDATES).repeat(SEATS_EACH), others]))
    alone = np.full((CANDIDATES * ALONE_WITH_GREEDY, players), CANDIDATES)
    alone[:, 0] = np.arange(CANDIDATES).repeat(ALONE_WITH_GREEDY)
    tables = [*seats.reshape(games, players).tolist(), *rng.permuted(alone, axis=1).tolist()]
    return tuple(map(tuple, tables))


def train(mean, steps, players, generations, seed, pace):
    rng = np.random.default_rng(seed)
    history, widest = [mean], 1.5 * steps

    def expert(values, bias):
        return BUILT_IN["expert"].mind(dict(zip(NAMES, values, strict=True)) | bias, players)

    for generation in range(generations):
        earlier = [history[index] for index in rng.integers(len(history), size=4)]
        others = [BUILT_IN["greedy"].mind({}, players)]
        others += [expert(values, {}) for values in earlier]
        others += [expert(mean, bias) for bias in BIASES]
        tables = draw_tables(rng, players, len(earlier))
        first = first_deal("tune") + generation * len(tables)
        noise = rng.standard_normal((CANDIDATES, len(mean)))
        up, down = (
            fitness(mean + sign * steps * noise, others, tables, first, seed) for sign in (1, -1)
        )
        slope = noise.T @ (up - down) / (2 * CANDIDATES)
        both = (up + down) / 2
        curvature = (noise**2 - 1).T @ (both - both.mean()) / (2 * CANDIDATES)
        mean = mean + pace * PACE * steps * slope
        # Each step grows or shrinks until it costs as much fitness as any other.
        steps = steps * np.exp(pace * STEP_PACE * (curvature + LOSS_PER_WEIGHT))
        # Left alone, the steps of weights that hardly matter would grow without limit.
        steps = np.minimum(steps, widest)
        history.append(mean)
    return np.mean(history[len(history) // 2 :], axis=0), steps


@click.command()
@click.option("--players", type=int, required=True)
@click.option("--generations", default=200)
@click.option("--seed", default=1)
@click.option("--pace", default=1.0, help="Lower it to refine weights that are nearly right.")
@click.option("--out", type=Path, required=True, help="Read first if it exists, then updated.")
def main(players, generations, seed, pace, out):
    def current():
        if out.exists():
            return tomllib.loads(out.read_text())
        weights = BUILT_IN["expert"].weights
        return {
            each.name: {"values": list(map(each.default, PUBLISHED_COUNTS)), "step": each.step}
            for each in weights
        }

    column, started = PUBLISHED_COUNTS.index(players), time.process_time()
    start = [current()[name] for name in NAMES]
    mean = np.array([entry["values"][column] for entry in start])
    steps = np.array([entry["step"] for entry in start])
    mean, steps = train(mean, steps, players, generations, seed, pace)
    lines, latest = [HEADING], current()
    for name, value, step in zip(NAMES, mean.round(4).tolist(), steps.round(4), strict=True):
        latest[name]["values"][column] = value
        lines.append(f"{name} = {{ values = {latest[name]['values']}, step = {step} }}")
    out.write_text("\n".join([*lines, ""]))
    print(f"{time.process_time() - started:.0f} s")


if __name__ == "__main__":
    main()
