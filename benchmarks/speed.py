"""Speed, memory, size and start-up, each beside its target.

H is the games a second of OpenSpiel's C++ Hearts between its uniform random bots, on one core.
What is compared is timed in turns, and the best of each counts. Speeds are of `simulate` with
four players and a stored run, after a first call has loaded everything.
"""

import argparse
import math
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import cost_of, costs_of_a_run, machine, seconds_to_stop

EXAMPLES = Path(__file__).parents[1] / "examples/plugins"
PLUGINS = {"random": EXAMPLES / "any_move.py", "greedy": EXAMPLES / "plain_greedy.py"}
CURVE = Path("out/strength.png")
Pace = Callable[[int], float]  # from a number of games to the seconds that they took


class Bench:
    """Each part is a method. `scale` shortens them all, for a trial of the script itself."""

    def __init__(self, place: Path, scale: float) -> None:
        self.place, self.scale = place, scale
        self.cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []

    def speed(self) -> None:
        self._pin(1)
        targets = {"random": 4.5, "greedy": 2, "expert": 0.6, "master": 0.03}
        paces = {name: partial(self._simulate, [name], 1) for name in targets}
        speeds = self._in_turns({"H": _hearts, **paces}, seconds=3)
        print(f"{'H':48}{speeds['H']:9,.0f} games/s")
        for name, least in targets.items():
            detail = f"{speeds[name]:,.0f} games/s"
            show(f"{name}, one core", speeds[name] / speeds["H"], "H", least=least, detail=detail)

    def scaling(self) -> None:
        def on(cores: int, games: int) -> float:
            self._pin(cores)
            return self._simulate(["random"], cores, games)

        if (len(self.cores) or os.cpu_count() or 1) < 2:
            print("two cores against one: not measured, as there is only one")
            return
        speeds = self._in_turns({"one": partial(on, 1), "two": partial(on, 2)}, seconds=4)
        detail = f"{speeds['two']:,.0f} and {speeds['one']:,.0f} games/s"
        ratio = speeds["two"] / speeds["one"]
        show("random, two cores against one", ratio, "×", least=1.85, detail=detail)

    def plugin(self) -> None:
        self._pin(1)
        for name, file in PLUGINS.items():
            paces = {each: partial(self._simulate, [each], 1) for each in (str(file), name)}
            plugged, built_in = self._in_turns(paces, seconds=1.5).values()
            what, ratio = f"{name} as a plug-in, against built in", plugged / built_in
            show(what, ratio, "×", least=0.9, detail=f"{plugged:,.0f} and {built_in:,.0f} games/s")

    def search(self) -> None:
        self._pin(1)
        pace = partial(self._simulate, ["search", "expert", "expert", "expert"], 1)
        speed = self._in_turns({"search": pace}, seconds=3, step=4)["search"]
        show("one search among three experts, one core", speed, "games/s", least=2)

    def curve(self) -> None:
        import curve

        CURVE.parent.mkdir(exist_ok=True)
        curve.draw(curve.measure(12 * self.scale), CURVE)
        print(f"Drew {CURVE}.")

    def analysis(self) -> None:
        """In processor time. Analysis is the reduction of each chunk, and then `analyse`."""
        import tajsim
        from tajsim.analyses.summary import summarise
        from tajsim.simcore.runs.games import Games, play_games
        from tajsim.strategies.loading import load

        games, sample = self._games(10**6), self._games(10**4)
        (arm,) = tajsim.simulate("expert", games=1, seed=1, run=self.place / "first").arms
        played = [play_games(Games(arm, 0, sample), 1, load)]
        reducing = _processor_time(lambda: summarise(played)) * games / sample
        run = self.place / "run"
        whole = _processor_time(lambda: tajsim.simulate("expert", games=games, seed=1, run=run))
        analysing = reducing + _processor_time(lambda: tajsim.analyse(run))
        playing = whole - reducing
        what = f"analysis against play, {games:,} expert games"
        detail = f"{analysing:.2f} s and {playing:.1f} s"
        show(what, analysing / playing, "×", most=0.1, detail=detail)

    def memory(self) -> None:
        games = self._games(10**6)
        cost_of("simulate", "random", "--games", 1)
        few, size = costs_of_a_run(self.place, "random", games)
        many, _ = costs_of_a_run(self.place, "random", 10 * games)
        for command in few:
            most, peaks = 500 if command == "simulate" else 600, (few[command], many[command])
            for count, peak in zip((games, 10 * games), peaks, strict=True):
                show(f"peak memory of {command}, {count:,} games", peak.megabytes, "MB", most=most)
            show(
                "  the second against the first",
                peaks[1].megabytes / peaks[0].megabytes,
                "×",
                most=1.2,
            )
        show("stored size", size / games, "bytes/game", most=50)
        cost_of("simulate", "master", "--games", 1)
        for count in (self._games(1000), self._games(10_000)):
            peak = cost_of("simulate", "master", "--games", count, "--run", self.place / str(count))
            show(f"peak memory of {count:,} games of master", peak.megabytes, "MB", most=600)

    def interruption(self) -> None:
        cost_of("simulate", "expert", "--games", 1)
        seconds = max(seconds_to_stop(self.place / f"run-{turn}") for turn in range(3))
        show("Ctrl-C to exit, the slowest of three", seconds, "s", most=2)

    def start(self) -> None:
        """With an empty cache, for the yardsticks, the default player and then the strong one."""
        for lineup in (("greedy", "random", "random"), ("expert",)):
            cache, names = self.place / lineup[0], " and ".join(dict.fromkeys(lineup))
            first = cost_of("simulate", *lineup, "--games", 1, cache=cache)
            detail = "says why" if "Compiling" in first.said else "DOES NOT SAY WHY"
            show(f"first compile, {names}", first.seconds, "s", most=30, detail=detail)
        first = cost_of("simulate", "master", "--games", 1, cache=cache)
        show("first compile, master after expert", first.seconds, "s", most=30)
        later = partial(cost_of, "simulate", "expert", "--games", 1, cache=cache)
        best = min(later("--run", self.place / f"run-{turn}").seconds for turn in range(3))
        show("later starts (a stored run of one game)", best, "s", most=3)
        show("--help", min(cost_of("--help").seconds for _ in range(5)), "s", most=0.3)

    def _games(self, games: int) -> int:
        return math.ceil(games * self.scale)

    def _pin(self, cores: int) -> None:
        if self.cores:
            os.sched_setaffinity(0, self.cores[:cores])

    def _simulate(self, lineup: list[str], jobs: int, games: int) -> float:
        import tajsim

        with tempfile.TemporaryDirectory(dir=self.place) as run:
            began = time.perf_counter()
            tajsim.simulate(*lineup, games=games, seed=1, jobs=jobs, run=run)
            return time.perf_counter() - began

    def _in_turns(self, paces: dict[str, Pace], seconds: float, step: int = 1) -> dict[str, float]:
        """The best games a second of each, over three turns of about so many seconds."""
        sizes = {}
        for name, pace in paces.items():
            pace(games := step)
            while (took := pace(games)) < 0.3:
                games *= 4
            sizes[name] = step * math.ceil(games / took * seconds * self.scale / step)
        turns = [{name: paces[name](games) for name, games in sizes.items()} for _ in range(3)]
        return {name: games / min(turn[name] for turn in turns) for name, games in sizes.items()}


def _hearts(games: int) -> float:
    import pyspiel

    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(4)]
    began = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return time.perf_counter() - began


def _processor_time(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def show(
    what: str, value: float, unit: str, least: float = 0, most: float = math.inf, detail: str = ""
) -> None:
    target = f"at least {least:g}" if least else f"under {most:g}"
    verdict = "met" if least <= value < most else "MISSED"
    figure = f"{value:9.{0 if value >= 100 else 2 if value >= 0.1 else 4}f} {unit:11}"
    print(f"{what:48}{figure}{target:15}{verdict:8}{detail}".rstrip(), flush=True)


PARTS = (
    *("speed", "curve", "scaling", "plugin", "search"),
    *("analysis", "memory", "interruption", "start"),
)


def _measure(part: str, scale: float) -> None:
    from tajsim.simcore.progress import Watcher, set_watcher

    set_watcher(type("Silent", (Watcher,), {})())
    with tempfile.TemporaryDirectory(prefix="tajsim-bench-") as place:
        getattr(Bench(Path(place), scale), part)()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} [default: all]")
    parser.add_argument("--scale", type=float, default=1, help="such as 0.02, to try the script")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pinned = "" if hasattr(os, "sched_setaffinity") else "; processes cannot be pinned here"
    print(f"{machine()}{pinned}", flush=True)
    failed = []
    for part in options.parts or PARTS:
        # A process each, so that no part inherits another's memory or pinning.
        process = multiprocessing.get_context("spawn").Process(
            target=_measure, args=(part, options.scale)
        )
        process.start()
        process.join()
        failed += [part] * bool(process.exitcode)
    if failed:
        raise SystemExit(f"could not be measured: {', '.join(failed)}")


if __name__ == "__main__":
    main()
