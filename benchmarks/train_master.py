"""Teach a master every edition, by playing itself. The recipe of the networks that ship:

    python benchmarks/train_master.py master --seed 1 --out strategies/master/networks
    python benchmarks/train_master.py master-twin --seed 2 --out strategies/master/networks

It starts from version 1's network for four, practises with every number of players at once, and
then with each alone. Every lesson is kept in --work, so the same command goes on after a stop.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import random
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from editions import draw_edition

from tajsim.simcore.box import Box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.outputs import write_atomic
from tajsim.simcore.runs.arm import first_deal
from tajsim.strategies.master.desks import Setting
from tajsim.strategies.master.edition import courtiers_roles
from tajsim.strategies.master.learning.practice import TOWERS
from tajsim.strategies.master.learning.pupil import BATCH, Pupil
from tajsim.strategies.master.learning.towers import rounded
from tajsim.strategies.master.storing import from_bytes, shipped, shipped_name, to_bytes

STEPS, EDITIONS = 1000, 300  # in a lesson
THOROUGHNESS = 1.8
TABLES = (4, 3, 5, 4, 2, 4, 5, 3, 4, 4)


class Plan(NamedTuple):
    lessons: int
    first_rate: float
    last_rate: float
    standard_share: float


TOGETHER = Plan(18, 7e-4, 7e-4, 0.3)
ALONE = {
    players: Plan(count, 5e-4, 0, 0.55) for players, count in ((4, 10), (5, 4), (3, 4), (2, 2))
}


def lesson_settings(network, tables, share, chance):
    @cache
    def standard(players):
        return Setting.of(Box(load_edition("standard@1"), players, Setup()), network)

    settings = []
    while len(settings) < EDITIONS:
        players = chance.choice(tables)
        box = Box(draw_edition(chance, players), players, Setup())
        if courtiers_roles(box.rules) == sorted(courtiers_roles(box.rules)):
            settings.append(Setting.of(box, network))
    count = round(EDITIONS * share / (1 - share))
    settings += [standard(chance.choice(tables)) for _ in range(count)]
    chance.shuffle(settings)
    return settings


def course(network, name, tables, plan, seed, work):
    rates = np.linspace(plan.first_rate, plan.last_rate, plan.lessons + 1)
    for number in range(plan.lessons):
        kept = work / f"{name}-{number + 1}.network"
        if not kept.exists():
            began, chance = time.process_time(), random.Random(f"{seed} {kept.stem}")
            deal = first_deal("tune", chance.randrange(1000, 100_000))
            pupil = Pupil(
                network,
                lesson_settings(network, tables, plan.standard_share, chance),
                seed,
                deal,
                THOROUGHNESS,
            )
            errors = np.mean(list(pupil.practise(STEPS, *rates[number : number + 2])), axis=0)
            write_atomic(kept, to_bytes(rounded(pupil.exact), tables[0]))
            told = ", ".join(
                f"{tower} {error:.3f}" for tower, error in zip(TOWERS, errors, strict=True)
            )
            seconds = time.process_time() - began
            print(f"{kept.stem}: {STEPS * BATCH:,} games, {seconds:.0f} s; {told}", flush=True)
        network = from_bytes(kept.read_bytes(), tables[0])
    return network


@click.command(help=__doc__)
@click.argument("name")
@click.option("--seed", type=int, required=True)
@click.option("--out", type=Path, required=True)
@click.option("--work", type=Path, default="out/lessons")
def main(name, seed, out, work):
    work = work / f"seed-{seed}"
    work.mkdir(parents=True, exist_ok=True)
    start = shipped(f"{name}@1", 4) | {"reads_rules": np.array(1.0)}
    shared = course(start, "together", TABLES, TOGETHER, seed, work)
    for players, plan in ALONE.items():
        own = course(shared, f"for-{players}", (players,), plan, seed, work)
        write_atomic(out / shipped_name(f"{name}@2", players), to_bytes(own, players))


if __name__ == "__main__":
    main()
