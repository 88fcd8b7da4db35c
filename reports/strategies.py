"""The `strategies` and `new` commands."""

import json
from itertools import groupby
from operator import itemgetter

from tajsim.reports.blocks import Grid
from tajsim.reports.terminal import show
from tajsim.simcore.shell import quoted
from tajsim.strategies.reference import Rows, described, reference
from tajsim.strategies.starters import write_starter


def present_strategies(strategy: str | None, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(reference() if strategy is None else described(strategy)))
    elif strategy is None:
        show(_grids(reference()))
    else:
        print(described(strategy)["script"], end="")


def present_new(file: str) -> None:
    path = quoted(write_starter(file))
    print(f"Wrote {path}. Edit it, or play it as it is:")
    print(f"  tajsim simulate {path} expert expert expert")


def _grids(listed: dict[str, Rows]) -> list[Grid]:
    def words(key: str, title: str, header: str, note: str) -> Grid:
        rows = [(row["name"], row["meaning"]) for row in listed[key]]
        return Grid(title, (header, "Meaning"), rows, note, labels=2)

    strategies = [
        (row["name"], str(row["version"]), row["kind"], row["summary"])
        for row in listed["strategies"]
    ]
    note = "`tajsim strategies NAME` prints one as a script, and `tajsim new` starts your own."
    return [
        Grid("Strategies", ("Name", "Version", "Kind", "How it plays"), strategies, note, labels=4),
        words("facts", "Facts", "Fact", "For a script's `when`, and a plug-in's `view.FACT`."),
        words("actions", "Actions", "Action", "For a script's `do`."),
        words("accessors", "More for plug-ins", "view.", "A plug-in's view has the facts too."),
        *(
            _weights(name, list(rows))
            for name, rows in groupby(listed["weights"], itemgetter("strategy"))
        ),
    ]


def _weights(strategy: str, weights: Rows) -> Grid:
    rows = [
        (row["name"], row["meaning"], *(f"{value:.4g}" for value in row["values"].values()))
        for row in weights
    ]
    headers = ("Name", "Meaning", *(f"{count} players" for count in weights[0]["values"]))
    note = f"Set one as {strategy}:{weights[0]['name']}=NUMBER, or in a script that extends it."
    return Grid(f"Weights and parameters of {strategy}", headers, rows, note, labels=2)
