"""A small, quick experiment for each command that plays games."""

from pathlib import Path

KEPT = Path(__file__).parents[1] / "data/format-1"
SCRIPT, STUDY = KEPT / "patient.toml", KEPT / "study.toml"
SHEET = Path(__file__).parents[2] / "examples/playtests/published.csv"
# What made KEPT / "run", in that folder.
KEPT_RUN = (
    *("simulate", "patient.toml:strike=5", "late.py", "random@1", "--seed", 1),
    *("--edition", "edition.toml", "--setup", "setup.toml", "--detail", "visits"),
)

EXPERIMENTS = {
    "simulate": ["greedy", "random", "random", "--games", 600],
    "compare": ["greedy", "random", "--against", "greedy", "--cap", 2000, "--players", 3],
    "tournament": ["greedy", "random", SCRIPT, "--games", 600, "--players", 3],
    "tune": [SCRIPT, "--against", "greedy", "--games", 3000, "--out", "tuned.toml"],
    "train": ["master:effort=0", "--games", 300, "--players", 3, "--out", "trained.toml"],
    "fairness": ["random", "--games", 1000, "--players", 3],
    "whatif": ["greedy", "--vary", "specials.points.points=1,3", "--games", 200],
    "worth": ["greedy", "--games", 1000, "--players", 3],
    "robustness": ["greedy", "--games", 1000, "--players", 3],
    "rebalance": ["greedy", "--games", 3000, "--players", 3],
    "calibrate": [SHEET, "greedy", "random", "--games", 300],
    "report": ["--study", STUDY],
}


def experiment(name, *more):
    return (name, *EXPERIMENTS[name], "--seed", 1, "--json", *more)
