"""What one chunk costs the coordinating process and the scheduler. See docs/cluster.md."""

import argparse
import pickle
import tempfile
import time
from pathlib import Path

import psutil
from distributed import Client
from measuring import bytes_in, machine

import tajsim
from tajsim.simcore.runs.chunk import Chunk
from tajsim.strategies.loading import load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", help="the address of a cluster that is otherwise idle")
    parser.add_argument("--strategy", default="random")
    parser.add_argument("--chunks", type=int, default=60)
    options = parser.parse_args()

    experiment = tajsim.simulate(options.strategy, games=1, seed=1)._experiment
    trial = experiment.extended(10**9).trial
    _, games = next(trial.chunks(0, trial.deals))
    chunk = Chunk(trial, (1,), 0, games, 1, load, stored=True)
    began = time.process_time()
    played = chunk.play()
    print(machine())
    print(f"A chunk is {games:,} games, and takes a worker {time.process_time() - began:.2f} s.")
    print(f"It is sent as {len(pickle.dumps(chunk)) / 1e3:.0f} kB.")
    print(f"Its sums are {len(pickle.dumps(played.sums)) / 1e3:.0f} kB.")

    with Client(options.scheduler) as client, tempfile.TemporaryDirectory() as place:

        def costs(chunks: int, run: Path | None) -> tuple[float, float]:
            here = time.process_time()
            there = client.run_on_scheduler(lambda: sum(psutil.Process().cpu_times()[:2]))
            settings = {"seed": 1, "scheduler": options.scheduler, "run": run}
            tajsim.simulate(options.strategy, games=chunks * games, **settings)
            now = client.run_on_scheduler(lambda: sum(psutil.Process().cpu_times()[:2]))
            return time.process_time() - here, now - there

        costs(2, Path(place, "first"))
        for run in (None, Path(place, "run")):
            here, there = (1e3 * each / options.chunks for each in costs(options.chunks, run))
            size = f", and {bytes_in(run) / options.chunks / 1e3:.0f} kB" if run else ""
            kind = "With" if run else "Without"
            print(f"{kind} --run: {here:.1f} ms here, {there:.1f} ms in the scheduler{size}.")


if __name__ == "__main__":
    main()
