"""Teach a master from nothing, by playing itself. These made the networks that ship:

    python benchmarks/train_master.py master@1 --seed 1 --out strategies/master/networks
    python benchmarks/train_master.py master-twin@1 --seed 2 --out strategies/master/networks

Each takes about an hour on one core. It practises with every number of players at once, and
then with each alone. Every lesson is kept in --work, so the same command goes on after a stop.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import time
from pathlib import Path

import click
import numpy as np

from tajsim.simcore.box import open_box
from tajsim.simcore.edition import Setup, load_edition
from tajsim.simcore.outputs import write_atomic
from tajsim.simcore.runs.arm import first_deal
from tajsim.strategies.master.learning.practice import TOWERS
from tajsim.strategies.master.learning.pupil import BATCH, Pupil, blank_network, graduated
from tajsim.strategies.master.storing import from_bytes, shipped_name, to_bytes

TABLES = (4, 3, 5, 4, 2, 4, 5, 3)
# Steps in each lesson. The first are short, since a lesson measures its inputs only as it begins.
TOGETHER = (100, 400, *[1000] * 26)
FIRST_RATE, PARTING_RATE = 2e-3, 5e-4
# Then each number of players has courses of so many lessons, whose rate falls from this to 0.
ALONE = {
    4: ((14, PARTING_RATE), (12, 3e-4)),
    3: ((8, PARTING_RATE),),
    5: ((8, PARTING_RATE),),
    2: ((2, PARTING_RATE),),
}


def course(network, name, tables, lessons, rates, seed, work):
    """The network after these lessons. The rate falls evenly from the first to the last."""
    boxes = [open_box(load_edition("standard@1", ()), players, Setup()) for players in tables]
    rate_at = np.interp(np.cumsum([0, *lessons]), [0, sum(lessons)], rates)
    part = 0 if len(tables) > 1 else tables[0]
    for number, steps in enumerate(lessons):
        kept = work / f"{name}-{number + 1}.network"
        if not kept.exists():
            began = time.process_time()
            deal = first_deal("tune", part) + BATCH * sum(lessons[:number])
            pupil = Pupil(network or blank_network(), boxes, seed, deal)
            if network is None:
                pupil.start_afresh(seed)
            errors = np.mean(list(pupil.practise(steps, *rate_at[number : number + 2])), axis=0)
            write_atomic(kept, to_bytes(graduated(pupil.exact, boxes[0]), tables[0]))
            told = ", ".join(
                f"{tower} {error:.3f}" for tower, error in zip(TOWERS, errors, strict=True)
            )
            print(f"{kept.stem}: {time.process_time() - began:.0f} s; {told}", flush=True)
        network = from_bytes(kept.read_bytes(), tables[0])
    return network


@click.command(help=__doc__)
@click.argument("pinned")
@click.option("--seed", type=int, required=True)
@click.option("--out", type=Path, required=True)
@click.option("--work", type=Path, default="out/lessons")
def main(pinned, seed, out, work):
    work = work / f"seed-{seed}"
    work.mkdir(parents=True, exist_ok=True)
    shared = course(None, "together", TABLES, TOGETHER, (FIRST_RATE, PARTING_RATE), seed, work)
    for players, courses in ALONE.items():
        own = shared
        for number, (lessons, rate) in enumerate(courses, 1):
            name = f"for-{players}-course-{number}"
            own = course(own, name, (players,), (1000,) * lessons, (rate, 0), seed, work)
        write_atomic(out / shipped_name(pinned, players), to_bytes(own, players))


if __name__ == "__main__":
    main()
