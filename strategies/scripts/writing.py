"""A strategy as the text of a script."""

import os
import re
from pathlib import Path
from typing import Any

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition, Parameter
from tajsim.strategies.scripts.reading import SCRIPT_FORMAT

_WIDTH = 100


def script_text(
    strategy: Strategy, players: int | None = None, comment: str = "", *, at: FilePath | None = None
) -> str:
    """A script that gives this strategy with any number of players, and pins its version.

    The table for `players` comes first. With `at`, the place where the script will be saved, a
    plug-in's file is named by its path from there.
    """
    import tomlkit

    definition = Definition.of(strategy)
    own = {name: _declaration(each) for name, each in definition.parameters.items()}
    whole = {weight.name for weight in definition.tunables() if weight.whole}
    tables: dict[str, dict[str, Any]] = {}
    for count in sorted(definition.players, key=lambda count: (count != str(players), count)):
        for name, value in definition.players[count].items():
            part = "parameters" if name in own else "weights"
            table = tables.setdefault(count, {}).setdefault(part, {})
            table[name] = int(value) if name in whole else value
    for count in sorted(definition.networks):
        tables.setdefault(count, {}).update(_network_keys(definition, count))
    has_usual_adapt = definition.adapt == bool(definition.networks) and not definition.code
    script = {
        "format": SCRIPT_FORMAT,
        "extends": _extends(strategy, definition, at),
        "adapt": None if has_usual_adapt or not definition.built_in.learns else definition.adapt,
        "parameters": own,
        "weights": dict(definition.weights),
        "rules": [rule.model_dump(exclude_defaults=True) for rule in definition.rules],
        "players": tables,
    }
    kept = {key: part for key, part in script.items() if part not in (None, {}, [])}
    return as_comment(comment) + tomlkit.dumps(kept)


def with_network_text(script: str, definition: Definition, players: int) -> str:
    """The text of a script, with the definition's network for these players, and all else kept."""
    import tomlkit

    document = tomlkit.parse(script)
    tables = document.setdefault("players", tomlkit.table(is_super_table=True))
    tables.setdefault(str(players), tomlkit.table()).update(_network_keys(definition, str(players)))
    return tomlkit.dumps(document)


def as_comment(text: str) -> str:
    return "".join(f"# {line}".rstrip() + "\n" for line in _printable(text).splitlines())


def _network_keys(definition: Definition, count: str) -> dict[str, Any]:
    import tomlkit

    text, keys = definition.networks[count], {}
    if count in definition.editions:
        keys["edition"] = tomlkit.string(f"\n{definition.editions[count].lstrip()}", multiline=True)
    rows = "".join(f"\n{text[start : start + _WIDTH]}" for start in range(0, len(text), _WIDTH))
    return keys | {"network": tomlkit.string(f"{rows}\n", literal=True, multiline=True)}


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", " ", text)


def _extends(strategy: Strategy, definition: Definition, at: FilePath | None) -> str:
    code = definition.code
    if code is None:
        return definition.base
    if code.file is None:
        raise InputError(
            f"a script can extend plug-in {strategy.name!r} only once that is in a .py file"
        )
    file = Path(code.file)
    if at is not None and (folder := Path(at).resolve().parent).drive == file.drive:
        file = Path(os.path.relpath(file, folder))
    return f"{file.as_posix()}:{code.variable}"


def _declaration(parameter: Parameter) -> object:
    fields = parameter.model_dump(exclude_defaults=True)
    for key in ("least", "most", "step"):
        if key in fields and float(fields[key]).is_integer():
            fields[key] = int(fields[key])
    return fields if len(fields) > 1 else parameter.value
