"""The `strategies` and `new` commands."""

import json
import re
import sys
from itertools import groupby
from operator import itemgetter

from tajsim.reports.blocks import Grid, Text
from tajsim.reports.printable import printable
from tajsim.reports.terminal import show
from tajsim.simcore.errors import InputError
from tajsim.simcore.shell import quoted
from tajsim.strategies.reference import Rows, described, reference
from tajsim.strategies.starters import write_starter

TOPICS = ("facts", "actions", "accessors", "weights")
_NETWORK = re.compile(r"^(network =) '''[^']*'''", re.MULTILINE)  # 1,500 lines of base64
_MORE = """tajsim strategies NAME prints one as a script; tajsim new starts your own.
Add --facts, --actions, --accessors, --weights or --all for what yours can use."""
_TRIALS = {
    "strategy": "simulate {} expert expert expert",
    "edition": "whatif --variant {}",
    "position": "advise {}",
    "catalogue": "rebalance --goal length --catalogue {}",
}


def present_strategies(strategy: str | None, *, as_json: bool, **asked: bool) -> None:
    """`asked` has a flag for each of TOPICS, and `all`."""
    topics = [topic for topic in TOPICS if asked.get(topic) or asked.get("all")]
    if strategy is not None and topics not in ([], ["weights"]):
        raise InputError("of the lists, only --weights goes with a strategy's name")
    if as_json:
        print(json.dumps(reference() if strategy is None else described(strategy)))
    elif strategy is None:
        grids = _grids(reference())
        names = ["strategies"] * (asked.get("all") or not topics) + topics
        show(grid for name in names for grid in grids[name])
    elif topics:
        found = described(strategy)
        none = Text(f"{found['name']} has no weights or parameters.")
        show([_weights(found["name"], found["weights"]) if found["weights"] else none])
    else:
        script = described(strategy)["script"]
        if sys.stdout.isatty():
            script = _NETWORK.sub(
                r"\1 # left out here; it is kept if you redirect this to a file", script
            )
        print(printable(script), end="")


def present_new(*words: str) -> None:
    """A file's name, after its kind unless that is a strategy."""
    if len(words) > 2 or words[-1] in _TRIALS:
        raise InputError("give one file, after its kind if need be: tajsim new edition mine.toml")
    kind, file = ("strategy", *words)[-2:]
    path = printable(quoted(write_starter(kind, file)))
    print(f"Wrote the starter {kind} {path}. Edit it, or try it as it is:")
    print(f"  tajsim {_TRIALS[kind].format(path)}")


def _grids(listed: dict[str, Rows]) -> dict[str, list[Grid]]:
    def words(key: str, title: str, header: str, note: str) -> list[Grid]:
        rows = [(row["name"], row["meaning"]) for row in listed[key]]
        return [Grid(title, (header, "Meaning"), rows, note, labels=2)]

    strategies = [(f"{s['name']}@{s['version']}", s["summary"]) for s in listed["strategies"]]
    weights = groupby(listed["weights"], itemgetter("strategy"))
    return {
        "strategies": [
            Grid("Strategies", ("Name@version", "How it plays"), strategies, _MORE, labels=2)
        ],
        "facts": words(
            "facts", "Facts", "Fact", "For a script's `when`, and a plug-in's `view.FACT`."
        ),
        "actions": words("actions", "Actions", "Action", "For a script's `do`."),
        "accessors": words(
            "accessors", "More for plug-ins", "view.", "A plug-in's view has the facts too."
        ),
        "weights": [_weights(name, list(rows)) for name, rows in weights],
    }


def _weights(strategy: str, weights: Rows) -> Grid:
    rows = [
        (row["name"], row["meaning"], *(f"{value:.4g}" for value in row["values"].values()))
        for row in weights
    ]
    headers = ("Name", "Meaning", *(f"{count} players" for count in weights[0]["values"]))
    note = f"Set one as {strategy}:{weights[0]['name']}=NUMBER, or in a script that extends it."
    return Grid(f"Weights and parameters of {strategy}", headers, rows, note, labels=2)
