"""What one chunk costs the coordinating process and the scheduler. See docs/cluster.md.

The workers hand back a chunk that was played before, at once, as a very large cluster would.
"""

import argparse
import pickle
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from distributed import Client
from measuring import machine

import tajsim
from tajsim.analyses.simulate import Simulation
from tajsim.simcore.runs.chunk import Chunk
from tajsim.simcore.runs.cluster import Cluster
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.sums import merge
from tajsim.strategies.loading import load


def milliseconds(chunk: Chunk, address: str, count: int, place: Path) -> tuple[float, float, int]:
    """Processor time for each chunk, here and in the scheduler, and the bytes that come back."""
    result = place / "result"
    result.write_bytes(pickle.dumps(chunk.play()))
    instant = SimpleNamespace(chunk=chunk, play=partial(pd.read_pickle, result))
    store, sums = Store(place), {}
    with Client(address) as client, closing(Cluster(address, None)) as cluster:
        list(cluster.play([instant] * 8))
        here, there = time.process_time(), client.run_on_scheduler(time.process_time)
        for number, played in enumerate(cluster.play([instant] * count)):
            store.write_chunk(number, played)
            sums = merge(sums, played.sums)
        here, there = time.process_time() - here, client.run_on_scheduler(time.process_time) - there
    return 1e3 * here / count, 1e3 * there / count, result.stat().st_size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", help="the address of an idle cluster on this machine")
    parser.add_argument("--chunks", type=int, default=300)
    options = parser.parse_args()

    (arm,) = tajsim.simulate("random", games=1, seed=1).arms
    trial = Simulation(arm=arm, games=10**9).trial
    chunk = Chunk(trial, (1,), *next(trial.chunks(0, trial.deals)), 1, load, stored=True)
    print(machine())
    print(f"A chunk is {chunk.stop:,} games, sent as {len(pickle.dumps(chunk)) / 1e3:.0f} kB.")
    for kind, each in {"Without": replace(chunk, stored=False), "With": chunk}.items():
        with tempfile.TemporaryDirectory() as place:
            here, there, size = milliseconds(each, options.scheduler, options.chunks, Path(place))
        print(
            f"{kind} --run: {here:.1f} ms here, {there:.1f} ms in the scheduler, "
            f"{size / 1e3:.0f} kB back."
        )


if __name__ == "__main__":
    main()
