"""A line of `help()` for each parameter of a public function or class.

A docstring may end in a section `Args:` for its own parameters. The shared ones are explained here.
"""

import inspect
import re
from collections.abc import Iterable

SHARED = {
    "strategies": "One for each player, or one for all: a name, a file or a Plugin.",
    "games": "The number of games in all.",
    "players": "The number of players. By default the line-up's, or 4.",
    "setup": "A file or dict that pins the province order, the bonus tiles or both.",
    "against": "The rivals: a strategy, or a list of them for a mix. By default expert.",
    "retune": "Tune players other than masters for each edition too.",
    "retune_games": "The games of tuning, or of a master's practice, for each edition.",
    "edition": "The rules and components: a built-in name, a file or a dict. By default standard.",
    "set": 'Changes to the edition, as {"rules.starting_hand": 7} or ["rules.starting_hand=7"].',
    "seed": "Makes the games repeatable. By default one is picked.",
    "deal": "The number of the deal, from 1, among those of the seed.",
    "jobs": "The cores to use. By default all.",
    "run": "A new folder in which to store the games.",
    "scheduler": "The address of a Dask cluster to play on.",
    "plain_python": "Run plug-ins uncompiled, for print, a debugger or any library.",
    "trust_code": "Execute the run's own copy of a plug-in whose file is gone.",
    "out": "A folder to write every table and figure to.",
    "tables": "A folder to write every table and figure to.",
    "format": 'The format of those tables: "csv", the default, or "parquet".',
    "overwrite": "Let an output replace a file that tajsim did not write, or that was edited.",
}
_HEADING = "\n\nArgs:\n"
_ENTRY = re.compile(r"^    \**(\w+): (.*(?:\n {5,}.*)*)", re.MULTILINE)


def with_parameters(docstring: str | None, names: Iterable[str]) -> str:
    """The docstring, ending in a line for each of the names that it or `SHARED` explains."""
    text, _, section = inspect.cleandoc(docstring or "").partition(_HEADING)
    meanings = SHARED | dict(_ENTRY.findall(section))
    lines = [f"    {name}: {meanings[name]}" for name in names if name in meanings]
    return text + _HEADING + "\n".join(lines) if lines else text
