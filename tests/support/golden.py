"""Seeded games that must never change. `python tests/support/golden.py` writes them again.

A line that changes means that stored runs no longer replay: raise RULES_VERSION, or give the
strategy a new version.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playing import arm_of, play, record

from tajsim.simcore.words import SOURCES

FOLDER = Path(__file__).parents[1] / "data" / "golden"
DIGESTS = FOLDER / "digests.txt"
EDITIONS = {"standard": "standard@1", "altered": FOLDER / "altered.toml"}
SEED = 2000

# The number of games in each of a strategy's digests. To pin another strategy, add it here.
PLANS = ("merchant@1", "builder@1", "courtier@1", "hoarder@1", "brawler@1")
GAMES = {"random@1": 3000, "greedy@1": 3000, "expert@1": 500, "search@1:playouts=60": 3}
GAMES |= dict.fromkeys(PLANS, 100)
MASTERS = {"master@1": 10, "master-twin@1": 3} | {f"master-{plan}": 2 for plan in PLANS}
MASTERS |= {"master@2": 6, "master-twin@2": 2}
GAMES |= MASTERS


class Case(NamedTuple):
    strategy: str
    players: int
    edition: str

    def __str__(self):
        return f"{self.strategy}-{self.players}-{self.edition}"

    @property
    def arm(self):
        return arm_of([self.strategy] * self.players, EDITIONS[self.edition])

    @property
    def path(self):
        return FOLDER / f"{self}.txt"


DIGESTED = [
    Case(strategy, players, edition)
    for strategy in GAMES
    for edition in EDITIONS
    for players in (3, 4, 5, *[2] * (strategy in MASTERS))
]
TOLD = [
    Case("random@1", 3, "standard"),
    Case("greedy@1", 4, "standard"),
    Case("greedy@1", 5, "altered"),
    Case("expert@1", 4, "standard"),
]


def digest(case):
    """Totals that show what kind of thing changed, and a hash that shows any change."""
    games = play(case.arm, GAMES[case.strategy], SEED)
    points = [games[f"points_{source}"] for source in SOURCES]
    parts = [*points, games["win"], games["decisions"], games.played, games.scores]
    whole = hashlib.sha256(b"".join(np.asarray(part, "<i8").tobytes() for part in parts))
    totals = " ".join(f"{name}={each.sum()}" for name, each in zip(SOURCES, points, strict=True))
    return f"{case} games={len(games)} {totals} {whole.hexdigest()[:16]}"


def tell(case):
    game = record(case.arm, 1, SEED)
    lines = [_words(game["setup"]), *(_words({"hand": hand}) for hand in game["hands"])]
    for event in game["events"]:
        kind = event.pop("type")
        lines.append(f"{'' if kind == 'visit' else '  '}{kind} {_words(event)}")
    return "\n".join([*lines, _words({key: game[key] for key in ("scores", "wins")}), ""])


def _words(value):
    if isinstance(value, dict):
        shown = {key: _words(each) for key, each in value.items() if each}
        return " ".join(
            f"{key}=({each})" if " " in each else f"{key}={each}" for key, each in shown.items()
        )
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


if __name__ == "__main__":
    DIGESTS.write_text("".join(f"{digest(case)}\n" for case in DIGESTED), "utf-8", newline="\n")
    for case in TOLD:
        case.path.write_text(tell(case), "utf-8", newline="\n")
