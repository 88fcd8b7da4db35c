"""Getting a plug-in from a file or an object, and back from its definition.

This is the only module that executes users' code. `revive` executes a definition's own copy, so
`check_unchanged` must come first for one that was stored.
"""

import base64
import hashlib
import linecache
import pickle
import secrets
import sys
import threading
import traceback
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from tajsim.simcore.errors import InputError, TajsimError, unknown
from tajsim.simcore.files import read_text
from tajsim.strategies.definition import Code
from tajsim.strategies.plugins.freezing import Frozen, is_library
from tajsim.strategies.plugins.plugin import Plugin

_PYTHON = sys.implementation.cache_tag
_TRUST = "pass --trust-code to execute the run's own copy, if you trust whoever made the run"


class Alive(NamedTuple):
    plugin: Plugin
    frozen: Frozen


_alive: dict[str, Alive] = {}  # by digest
_executing = threading.RLock()


def code_of_file(path: Path, variable: str | None) -> tuple[Plugin, Code]:
    source, file = read_text(path, "plug-in"), str(path.resolve())
    variable, plugin = _execute(source, file, variable)
    return plugin, _code(
        plugin, f"{variable} {source}", file=file, variable=variable, source=source
    )


def code_of_object(plugin: Plugin) -> Code:
    pickled = _pickled(plugin)
    return _code(plugin, pickled or secrets.token_hex(), pickled=pickled)


def _code(plugin: Plugin, content: str, **origin: Any) -> Code:
    frozen = Frozen(plugin.decisions)
    digest = _hash(frozen.fingerprint + content)
    _alive[digest] = Alive(plugin, frozen)
    return Code(
        digest=digest,
        decisions=tuple(plugin.decisions),
        shapes=plugin.declared()[1],
        python=_PYTHON,
        fingerprint=frozen.fingerprint,
        **origin,
    )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def revive(code: Code) -> Alive:
    with _executing:
        if code.digest not in _alive:
            if code.source is not None:
                plugin = _execute(code.source, code.file or "plug-in", code.variable)[1]
            elif code.pickled is not None:
                plugin = _unpickled(code.pickled)
            else:
                raise InputError("a plug-in that cannot be pickled plays only where it was made")
            _alive[code.digest] = Alive(plugin, Frozen(plugin.decisions))
        return _alive[code.digest]


def check_unchanged(code: Code) -> None:
    """Demand the plug-in's file as it was, there or in this folder, or else its live object."""
    if code.file is None or code.source is None:
        if code.digest not in _alive:
            raise InputError(f"it is a plug-in that was made in another Python session; {_TRUST}")
        return
    places = [Path(code.file), Path(code.file.replace("\\", "/").rpartition("/")[2])]
    places = [place for place in places if place.suffix.lower() == ".py" and place.is_file()]
    if not places:
        raise InputError(f"its plug-in file {code.file} is gone; put it back, or {_TRUST}")
    for place in places:
        if read_text(place, "plug-in") == code.source:
            plugin = _execute(code.source, str(place.resolve()), code.variable)[1]
            frozen = Frozen(plugin.decisions)
            if code.python == _PYTHON and frozen.fingerprint != code.fingerprint:
                raise InputError(f"something that {place} imports or reads has changed; {_TRUST}")
            _alive[code.digest] = Alive(plugin, frozen)
            return
    raise InputError(f"its plug-in file {places[0]} has changed; put it back, or {_TRUST}")


def _execute(source: str, file: str, variable: str | None) -> tuple[str, Plugin]:
    module = ModuleType(f"tajsim_file_{_hash(source)}")
    module.__file__ = file
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    # What the file prints must not spoil --json. As for any script, its neighbours can be imported.
    with _executing, redirect_stdout(sys.stderr):
        sys.modules[module.__name__] = module
        sys.path.append(folder := str(Path(file).parent))
        try:
            exec(compile(source, file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(_failure(error, file)) from error
        finally:
            sys.path.remove(folder)

    found = {name: each for name, each in vars(module).items() if isinstance(each, Plugin)}
    if not found:
        raise InputError(f"plug-in file {file}: it needs a line such as: me = Plugin(turn=turn)")
    if variable is None and len(set(found.values())) > 1:
        choices = ", ".join(f"{Path(file).name}:{name}" for name in found)
        raise InputError(f"plug-in file {file} holds several; choose one of {choices}")
    variable = variable or next(iter(found))
    if variable not in found:
        raise InputError(f"plug-in file {file}: {unknown('plug-in', variable, found)}")
    return variable, found[variable]


def _failure(error: BaseException, file: str) -> str:
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"{file}, line {frames[-1].lineno}: {cause}" if frames else f"{file}: {cause}"


def _pickled(plugin: Plugin) -> str | None:
    """With the user's own modules by value, since a cluster's workers have only the package."""
    names = {getattr(function, "__module__", "") for function in plugin.decisions.values()}
    names -= cloudpickle.list_registry_pickle_by_value()
    with _executing, ExitStack() as stack:
        for name in names & sys.modules.keys():
            if not is_library(name):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            return base64.b64encode(cloudpickle.dumps(plugin)).decode()
        except (pickle.PicklingError, TypeError, ValueError, RuntimeError):
            return None


def _unpickled(text: str) -> Plugin:
    try:
        return pickle.loads(base64.b64decode(text))  # type: ignore[no-any-return]
    except Exception as error:
        raise TajsimError(f"a plug-in cannot be unpickled here: {error!r}") from error
