"""The command that checks with `master` what `expert` found."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tajsim.analyses.lab.lineups import PLANS, Lineup
from tajsim.analyses.lab.rungs import MASTER, base_of
from tajsim.analyses.request import PlayOptions

# Flags as they would be typed, each with its value if it takes one. None if they cannot be typed.
Flags = tuple[tuple[str, ...], ...] | None
_STRONGER = {"expert": MASTER} | {plan: f"{MASTER}-{plan}" for plan in PLANS}


def flags_of(options: PlayOptions, players: int, **own: Any) -> Flags:
    """The options that say what is asked. Seeds, budgets and outputs are left out."""
    given = {"players": players, "edition": options.get("edition"), "set": options.get("set")} | own
    flags: list[tuple[str, ...]] = []
    for name, value in given.items():
        if isinstance(value, bool) or value is None:
            flags += [(f"--{name}",)] * bool(value)
            continue
        for each in _one_by_one(name, value):
            if not isinstance(each, str | int | os.PathLike):
                return None
            flags.append((f"--{name}", str(each)))
    return tuple(flags)


def check_with_master(command: str, lineup: Lineup, flags: Flags) -> list[str] | None:
    """The arguments of `tajsim` that ask masters the same, if `expert` or its plans played."""
    if flags is None or not all(s.name in _STRONGER and base_of(s) == "expert" for s in lineup):
        return None
    seats = lineup[:1] if len(set(lineup)) == 1 else lineup
    return [command, *(_STRONGER[s.name] for s in seats), *(word for f in flags for word in f)]


def _one_by_one(name: str, value: Any) -> Iterator[object]:
    if isinstance(value, Mapping) and name in ("set", "vary"):
        for key, given in value.items():
            values = given if name == "vary" and _is_several(given) else [given]
            yield f"{key}={','.join(map(_toml, values))}"
    else:
        yield from value if isinstance(value, list | tuple) else [value]


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    if _is_several(value):
        return f"[{','.join(map(_toml, value))}]"
    if isinstance(value, str):
        return value if re.fullmatch("[a-z_]+", value) else json.dumps(value, ensure_ascii=False)
    return str(value).lower()
