"""The sample runs of format 1, and what the release that stored them printed for each."""

import json
import math
import tarfile
from pathlib import Path

from commands import KEPT

# tests/data/format-1/make_runs.py has the command behind each.
QUICK = (
    *("simulate", "compare", "tournament", "tune", "fairness", "whatif", "whatif-retune"),
    *("worth", "robustness", "rebalance", "rebalance-goal"),
)
STUDIES = ("report", "report-variant")
# One compiles `search`. The other's generations depended on the machine's linear algebra.
LADDER, TUNED_EXPERT = "fairness-ladder", "tune-expert"
# These open, but cannot go on.
RETIRED = (
    "tune",
    "whatif-retune",
    "robustness",
    "rebalance",
    "rebalance-goal",
    TUNED_EXPERT,
    *STUDIES,
)
SAMPLES = (*QUICK, *STUDIES, LADDER, TUNED_EXPERT)


def unpacked(folder, release=KEPT):
    with tarfile.open(release / "runs.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "runs"


def assert_as_pinned(found, runs, name):
    """Keys may have been added, at any depth. Nothing else may differ."""
    pinned = json.loads(Path(runs, f"{name}.json").read_bytes())
    faults = list(differences(pinned, found, name))
    assert not faults, f"{len(faults)} differences, beginning with:\n" + "\n".join(faults[:12])


def differences(pinned, found, where):
    if isinstance(pinned, dict) and isinstance(found, dict):
        for key, value in pinned.items():
            if key in found:
                yield from differences(value, found[key], f"{where}.{key}")
            elif key != "check_with_master":  # advice, which CHANGELOG.md withdraws
                yield f"{where}.{key} is lost"
    elif isinstance(pinned, list) and isinstance(found, list):
        if len(pinned) != len(found):
            yield f"{where} had {len(pinned)} items, and has {len(found)}"
        else:
            for place, pair in enumerate(zip(pinned, found, strict=True)):
                yield from differences(*pair, f"{where}[{place}]")
    elif not _is_same(pinned, found):
        yield f"{where} was {pinned!r:.80}, and is {found!r:.80}"


def _is_same(pinned, found):
    if isinstance(pinned, float) and type(found) in (int, float):
        # Solvers end in other last digits on other machines.
        return math.isclose(pinned, found, rel_tol=1e-6, abs_tol=1e-7)
    if isinstance(found, str):  # an older edition is given the key for its reading
        found = found.removesuffix("; rules.buyer_hands_in_all=true")
    return pinned == found and isinstance(pinned, bool) == isinstance(found, bool)


def assert_replays(command, run):
    """The first game of the first and the last arm ends with the scores that were stored."""
    import pandas as pd

    rows = pd.read_parquet(run / "games", columns=["arm", "game", "score"])
    for arm in {rows["arm"].min(), rows["arm"].max()}:
        stored = rows.loc[(rows["arm"] == arm) & (rows["game"] == 1), "score"].tolist()
        assert command("replay", run, "--arm", arm, "--game", 1, "--json").json["scores"] == stored


def assert_resumes(command, runs, name):
    """The half that is played now joins the half that was stored, to give the whole run."""
    import pandas as pd

    stopped = runs / f"{name}-interrupted"
    assert not json.loads((stopped / "run.json").read_bytes())["finished"]
    assert_as_pinned(command("resume", stopped, "--jobs", 1, "--json").json, runs, name)
    assert_as_pinned(command("analyse", stopped, "--json").json, runs, name)
    whole = pd.read_parquet(runs / name / "games")
    assert pd.read_parquet(stopped / "games")[list(whole)].equals(whole)
