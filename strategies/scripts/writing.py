"""A strategy as the text of a script."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import tomli_w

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
    definition = Definition.of(strategy)
    lines = [f"# {line}".rstrip() for line in _printable(comment).splitlines()]
    lines += _pairs({"format": SCRIPT_FORMAT, "extends": _extends(strategy, definition, at)})
    own = {name: _declaration(each) for name, each in definition.parameters.items()}
    lines += _table("[parameters]", own) + _table("[weights]", definition.weights)
    whole = {weight.name for weight in definition.tunables() if weight.whole}
    for count in sorted(definition.players, key=lambda count: (count != str(players), count)):
        values = definition.players[count].items()
        for table, is_own in (("parameters", True), ("weights", False)):
            part = {
                name: int(value) if name in whole else value
                for name, value in values
                if (name in own) == is_own
            }
            lines += _table(f"[players.{count}.{table}]", part)
    for rule in definition.rules:
        lines += _table("[[rules]]", rule.model_dump(exclude_defaults=True))
    for count, text in sorted(definition.networks.items()):
        rows = (text[start : start + _WIDTH] for start in range(0, len(text), _WIDTH))
        lines += ["", f"[players.{count}]", "network = '''", *rows, "'''"]
    return "\n".join(lines) + "\n"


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


def _table(header: str, values: Mapping[str, object]) -> list[str]:
    return ["", header, *_pairs(values)] if values else []


def _pairs(values: Mapping[str, object]) -> list[str]:
    lines = []
    for key, value in values.items():
        if isinstance(value, dict):
            lines.append(f"{_pairs({key: 0})[0][:-1]}{{ {', '.join(_pairs(value))} }}")
        else:
            lines.append(tomli_w.dumps({key: value}).rstrip("\n"))
    return lines
