"""What the benchmarks of speed and size share."""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 1e6
_TAJSIM = Path(sys.executable).with_name("tajsim")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory
    said: str  # on standard error


def cost_of(*arguments: object, cache: Path | None = None) -> Cost:
    """Run `tajsim ARGUMENTS` in a new process, on Linux or macOS.

    A child's peak memory starts from its parent's, so call this before importing anything large.
    """
    command = [_TAJSIM, *map(str, arguments)]
    environment = os.environ | ({"TAJSIM_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read()
    if child.returncode:
        raise RuntimeError(f"`tajsim {arguments[0]}` exited with {child.returncode}:\n{said}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_maxrss * unit / MEGABYTE, said)


def seconds_to_stop(run: Path) -> float:
    """From Ctrl-C, in the middle of an endless run, to the end of the process."""
    with subprocess.Popen(
        [_TAJSIM, "simulate", "expert", "--games", "1e9", "--run", run],
        stderr=subprocess.DEVNULL,
        # A job in the background ignores Ctrl-C, and so would its child.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        while child.poll() is None and not any(run.glob("games/*.parquet")):
            time.sleep(0.05)
        time.sleep(random.random())
        began = time.perf_counter()
        child.send_signal(signal.SIGINT)
        if child.wait() != 130:
            raise RuntimeError(f"`tajsim simulate` exited with {child.returncode} after Ctrl-C")
        return time.perf_counter() - began


def bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def costs_of_a_run(place: Path, strategy: str, games: int) -> tuple[dict[str, Cost], int]:
    """What it takes to simulate, analyse and report on one stored run, and its size in bytes."""
    run = place / f"{strategy}-{games}"
    costs = {
        "simulate": cost_of("simulate", strategy, "--games", games, "--seed", 1, "--run", run),
        "analyse": cost_of("analyse", run),
        "report RUN": cost_of("report", run, "--out", place / "report.pdf"),
    }
    return costs, bytes_in(run)


def machine() -> str:
    import platform

    processor, details = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    if details.exists():
        models = [line for line in details.read_text().splitlines() if "model name" in line]
        processor = models[0].partition(": ")[2] if models else processor
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {system}"
