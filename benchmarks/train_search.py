"""Train the network with which `search` evaluates a position, on games between experts.

    python benchmarks/train_search.py --players 4 --out strategies/search/network-4.npz

It learns each seat's final score less the table's mean, by TD(lambda) with Adam, and sees each
game once. It plays deals from the range for tuning, which no report uses.
"""

import time
from pathlib import Path
from typing import Annotated

import click
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from tajsim.simcore.box import Box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.simcore.engine.machine import Deal, go_on, set_up, take_seat
from tajsim.simcore.engine.state import Rules
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.words import MAX_PROVINCES, MAX_SEATS
from tajsim.strategies.catalogue import EXPERT
from tajsim.strategies.search.evaluation import NARROW, WIDE
from tajsim.strategies.search.features import FEATURE_COUNT, Everyone, describe
from tajsim.strategies.search.playouts import UNCHOSEN, Playout, finish_visit

BATCH, LAMBDA, RATE, UNIT = 32, 0.5, 0.003, 5.0


@entry
def play(
    rules: Rules,
    playout: Playout,
    deal: Deal,
    features: Annotated[Array, array_type(Everyone, 2)],  # game, visit but the last
    scores: Annotated[Array, array_type(np.float32, 3)],  # game, visit, seat
) -> None:
    table, secrets = playout.table, playout.secrets
    for game in range(len(scores)):
        for stream in range(len(deal.indices)):
            deal.indices[stream] += 1
        set_up(rules, table, secrets, deal)
        for seat in range(rules.players):
            take_seat(playout.experts[seat], seat, deal)
        for visit in range(rules.visits):
            go_on(rules, table, secrets)
            finish_visit(rules, playout, UNCHOSEN)
            if visit + 1 < rules.visits:
                describe(rules, table, secrets, features[game, visit])
            else:
                go_on(rules, table, secrets)
            for seat in range(rules.players):
                scores[game, visit, seat] = table.score[seat]


def dealer(players, seed):
    """A function that plays so many more games, and returns their features and scores."""
    rules, playout, deal = Box(load_edition(), players, Setup()).rules, Playout.new(), Deal.new()
    playout.experts[:] = EXPERT.mind({}, players)
    deal.seed, deal.indices[:] = seed, first_deal("tune")

    def games(count):
        features = np.empty((count, rules.visits - 1), Everyone.dtype)
        scores = np.empty((count, rules.visits, players), np.float32)
        play(rules, playout, deal, features, scores)
        values = features.view(np.float32).reshape(count, -1, MAX_SEATS, FEATURE_COUNT)
        return values[:, :, :players], scores

    return games


def centred(scores):
    return scores - scores.mean(axis=-1, keepdims=True)


def forward(layers, inputs, scores):
    first, first_bias, second, second_bias, last = layers
    wide = np.maximum(inputs @ first + first_bias, 0)
    narrow = np.maximum(wide @ second + second_bias, 0)
    so_far = scores[:, :-1]
    return wide, narrow, centred(so_far + UNIT * (narrow @ last).reshape(so_far.shape))


def gradients(layers, inputs, scores):
    wide, narrow, predicted = forward(layers, inputs, scores)
    targets = np.empty_like(predicted)
    targets[:, -1] = centred(scores[:, -1])
    for visit in range(targets.shape[1] - 2, -1, -1):
        targets[:, visit] = LAMBDA * targets[:, visit + 1] + (1 - LAMBDA) * predicted[:, visit + 1]
    error = (predicted - targets).ravel() / len(inputs)
    at_narrow = np.outer(error, layers[4]) * (narrow > 0)
    at_wide = at_narrow @ layers[2].T * (wide > 0)
    ones = np.ones_like(error)
    return inputs.T @ at_wide, ones @ at_wide, wide.T @ at_narrow, ones @ at_narrow, error @ narrow


def train(games, count, standardise, rng):
    shapes = [(FEATURE_COUNT, WIDE), (WIDE,), (WIDE, NARROW), (NARROW,), (NARROW,)]
    layers = [np.float32(rng.standard_normal(shape) / shape[0] ** 0.5 / 2) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = count // BATCH
    for step in range(1, steps + 1):
        features, scores = games(BATCH)
        slopes = gradients(layers, standardise(features), scores)
        rate = RATE * min(step / 200, 1 - step / steps)
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.001, 1 / step) * (slope * slope + 1e-16 - square)
            mean[abs(mean) < 1e-20] = 0  # subnormal numbers are slow
            layer -= rate * mean / np.sqrt(square)
    return layers


def fit_doubt(predicted, final):
    """For each number of visits to come, the scale that best turns predictions into wins."""
    won = final == final.max(axis=1, keepdims=True)
    won = won / won.sum(axis=1, keepdims=True)
    doubt = np.ones(MAX_PROVINCES)
    for later in range(1, predicted.shape[1] + 1):
        doubt[later:] = minimize_scalar(
            lambda scale, at=predicted[:, -later]: -(won * log_softmax(at / scale, axis=1)).sum(),
            bounds=(0.5, 30),
        ).x
    return doubt


@click.command()
@click.option("--players", type=int, required=True)
@click.option("--games", "count", default=1_000_000)
@click.option("--seed", default=1)
@click.option("--out", type=Path, required=True)
def main(players, count, seed, out):
    games, started = dealer(players, seed), time.process_time()
    features, scores = games(10_000)
    rows = features.reshape(-1, FEATURE_COUNT)
    middle = np.float32(rows.mean(axis=0, dtype=float))
    spread = np.float32(np.maximum(rows.std(axis=0, dtype=float), 0.25))

    def standardise(values):
        return ((values - middle) / spread).reshape(-1, FEATURE_COUNT)

    layers = train(games, count, standardise, np.random.default_rng(seed))
    predicted = forward(layers, standardise(features), scores)[2]
    first, first_bias, second, second_bias, last = layers
    np.savez(
        out,
        first=first / spread[:, None],
        first_bias=first_bias - middle / spread @ first,
        second=second,
        second_bias=second_bias,
        last=UNIT * last,
        doubt=np.float32(fit_doubt(predicted, scores[:, -1])),
    )
    errors = (predicted - centred(scores[:, -1:])).std(axis=(0, 2))
    print(f"{time.process_time() - started:.0f} s; error after each visit: {errors.round(2)}")


if __name__ == "__main__":
    main()
