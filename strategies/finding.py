"""From what a user types to a definition, through any chain of `extends`."""

import os
from pathlib import Path
from typing import NamedTuple

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import shown
from tajsim.strategies.definition import Definition
from tajsim.strategies.plans import Plan
from tajsim.strategies.plugins.plugin import Plugin
from tajsim.strategies.plugins.policy import Policy
from tajsim.strategies.scripts.reading import read_script
from tajsim.strategies.specs import Spec, find_registered, parse_spec, shown_name

MAX_EXTENDS = 16


class Found(NamedTuple):
    definition: Definition
    name: str
    fuller_name: str  # for when another strategy has that name
    is_registered: bool = False
    file: Path | None = None


def find(spec: object) -> Found:
    if isinstance(spec, Plugin):
        from tajsim.strategies.plugins.sources import code_of_object

        definition = spec.definition(_extended_by(spec, ()), code_of_object(spec))
        name = spec.name or ("policy" if isinstance(spec, Policy) else "plugin")
        return Found(definition, name, name)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(
            "a strategy is a name, a .toml or .py file, or a tajsim.strategies.Plugin, "
            f"not {shown(spec)}"
        )
    return _find(parse_spec(os.fsdecode(spec)), ())


def _find(spec: Spec, chain: tuple[Path, ...]) -> Found:
    """`chain` is the files that led here. A path counts from the last of them."""
    file = None
    if not spec.is_file:
        known = find_registered(spec.target)
        if isinstance(known, Plan):
            definition, _ = _script(known.path, chain)
        else:
            definition = Definition(base=known.pinned)
        name = fuller = shown_name(known) + spec.settings
        if definition.built_in.learns and "@" in spec.target:
            fuller = known.pinned + spec.settings
        elif definition.built_in.learns:
            definition = definition.model_copy(update={"adapt": 1.0})
    else:
        path = _place(spec.target, chain)
        definition, own = (
            _plugin(path, spec.variable, chain) if spec.is_plugin else _script(path, chain)
        )
        name, file = own or spec.stem, path.resolve()
        fuller = name + (f":{spec.variable}" if spec.variable and not own else "") + spec.settings
    try:
        return Found(definition.with_values(spec.values), name, fuller, not spec.is_file, file)
    except InputError as error:
        raise InputError(f"strategy {spec.target!r}: {error}") from None


def _place(typed: str, chain: tuple[Path, ...]) -> Path:
    folder = chain[-1].parent if chain else Path()
    # A script written on Windows must work elsewhere too.
    paths = [folder / os.path.expanduser(each) for each in (typed, typed.replace("\\", "/"))]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[0])


def _script(path: Path, chain: tuple[Path, ...]) -> tuple[Definition, str | None]:
    script = read_script(path)
    if any(path.samefile(earlier) for earlier in chain):
        raise InputError(f"{path} extends itself")
    if len(chain) >= MAX_EXTENDS:
        raise InputError(f"scripts extend each other more than {MAX_EXTENDS} deep")
    try:
        extended = _find(parse_spec(script.extends), (*chain, path)).definition
    except InputError as error:
        if len(chain) > 1:
            raise
        raise InputError(f"script file {path}: extends: {error}") from None
    return script.over(extended, f"script file {path}"), script.name


def _plugin(
    path: Path, variable: str | None, chain: tuple[Path, ...]
) -> tuple[Definition, str | None]:
    from tajsim.strategies.plugins.sources import code_of_file

    plugin, code = code_of_file(path, variable)
    try:
        return plugin.definition(_extended_by(plugin, (*chain, path)), code), plugin.name
    except InputError as error:
        raise InputError(f"plug-in file {path}: {error}") from None


def _extended_by(plugin: Plugin, chain: tuple[Path, ...]) -> Definition:
    """A built-in, or a script that only gives one other weights or networks."""
    spec = parse_spec(plugin.extends)
    extended = None if spec.is_plugin else _find(spec, chain).definition
    if extended is None or extended.rules or extended.parameters or extended.code:
        raise InputError(
            "a plug-in extends a built-in such as expert, or a script with only weights and "
            f"networks, not {plugin.extends!r}; to add rules to a plug-in, write a script that "
            "extends it"
        )
    return extended
