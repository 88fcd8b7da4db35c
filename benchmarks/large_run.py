"""Play, analyse and report on a hundred million games, and then delete them."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import cost_of, costs_of_a_run, machine

_BYTES_A_GAME = 60  # the target of 50, and room to spare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=lambda text: int(float(text)), default=10**8)
    parser.add_argument("--strategy", default="random")
    parser.add_argument("--place", default=".", help="a folder on the disk to use")
    options = parser.parse_args()

    needed, free = options.games * _BYTES_A_GAME, shutil.disk_usage(options.place).free
    if free < needed:
        sys.exit(f"This needs {needed / 1e9:.1f} GB, and {options.place} has {free / 1e9:.1f}.")
    print(f"{options.games:,} games of 4 × {options.strategy} on {machine()}", flush=True)
    cost_of("simulate", options.strategy, "--games", 1)  # compiles
    with tempfile.TemporaryDirectory(prefix="large-run-", dir=options.place) as place:
        costs, size = costs_of_a_run(Path(place), options.strategy, options.games)
    for command, cost in costs.items():
        print(f"{command:12}{cost.seconds:9.1f} s{cost.megabytes:7.0f} MB at the peak")
    print(f"{options.games / costs['simulate'].seconds:,.0f} games a second, start-up included")
    print(f"{size / 1e9:.2f} GB stored, {size / options.games:.1f} bytes a game, now deleted")


if __name__ == "__main__":
    main()
