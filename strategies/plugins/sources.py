"""Getting a plug-in from a file or an object, and back from its definition.

`revive` executes a definition's own copy of the code, so `check_unchanged` must come first for
one that was stored.
"""

import base64
import hashlib
import pickle
import re
import secrets
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.files import read_text
from tajsim.strategies.definition import Code
from tajsim.strategies.plugins.executing import execute, executing, stands_alone
from tajsim.strategies.plugins.freezing import Frozen
from tajsim.strategies.plugins.plugin import Plugin
from tajsim.strategies.plugins.trimming import trimmed

_PYTHON = sys.implementation.cache_tag
_TRUST = "pass --trust-code to execute the run's own copy, if you trust whoever made the run"


class Alive(NamedTuple):
    plugin: Plugin
    frozen: Frozen


# By digest and pickle, since no digest covers such an object as a trained model.
_alive: dict[tuple[str, str | None], Alive] = {}


def code_of_file(path: Path, variable: str | None) -> tuple[Plugin, Code]:
    source, file = read_text(path, "plug-in"), str(path.resolve())
    variable, plugin = execute(source, file, variable)
    alive = _living(plugin)
    # What it imported or read must travel too, since a cluster's workers have only the package.
    pickled = None if stands_alone(source) else _pickled(alive)
    # JSON has no place for a path's bytes that are not UTF-8, so they are spelt out.
    file = file.encode("utf-8", "backslashreplace").decode()
    origin = {"file": file, "variable": variable, "source": source, "pickled": pickled}
    return plugin, _code(alive, f"{variable} {source}", **origin)


def code_of_object(plugin: Plugin) -> Code:
    alive = _living(plugin)
    pickled = _pickled(alive)
    return _code(alive, pickled or secrets.token_hex(), pickled=pickled)


def _living(plugin: Plugin) -> Alive:
    return Alive(plugin, Frozen(plugin.own_code))


def _code(alive: Alive, content: str, **origin: Any) -> Code:
    digest = hashlib.sha256((alive.frozen.fingerprint + content).encode()).hexdigest()[:32]
    _alive[digest, origin["pickled"]] = alive
    return Code(
        digest=digest,
        decisions=tuple(alive.plugin.decisions),
        shapes=alive.plugin.declared()[1],
        python=_PYTHON,
        fingerprint=alive.frozen.fingerprint,
        **origin,
    )


def revive(code: Code) -> Alive:
    with executing:
        if (code.digest, code.pickled) not in _alive:
            _alive[code.digest, code.pickled] = _living(_stored_plugin(code))
        return _alive[code.digest, code.pickled]


def _stored_plugin(code: Code) -> Plugin:
    # A pickle holds byte code, which another version of Python would misread.
    if code.pickled is not None and code.python == _PYTHON:
        try:
            return pickle.loads(base64.b64decode(code.pickled))
        except Exception as error:
            raise TajsimError(f"a plug-in cannot be unpickled here: {error!r}") from error
    if code.source is not None:
        return execute(code.source, code.file or "plug-in", code.variable).plugin
    if code.pickled is not None:
        raise InputError(f"a plug-in that was made in {code.python} cannot play in {_PYTHON}")
    raise InputError("a plug-in that cannot be pickled plays only where it was made")


def check_unchanged(code: Code) -> None:
    """Demand the plug-in's file as it was, there or in this folder, or else its live object."""
    if code.file is None or code.source is None:
        if (code.digest, code.pickled) not in _alive:
            raise InputError(f"it is a plug-in that was made in another Python session; {_TRUST}")
        return
    # Runs hold resolved paths. Any other could point into the run's own folder.
    file = re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda found: chr(int(found[1], 16)), code.file)
    places = [Path(file)] if Path(file).resolve() == Path(file) else []
    places.append(Path(file.replace("\\", "/").rpartition("/")[2]))
    places = [place for place in places if place.suffix.lower() == ".py" and place.is_file()]
    if not places:
        raise InputError(f"its plug-in file {code.file} is gone; put it back, or {_TRUST}")
    for place in places:
        if read_text(place, "plug-in") == code.source:
            alive = _living(execute(code.source, str(place.resolve()), code.variable).plugin)
            if code.python == _PYTHON and alive.frozen.fingerprint != code.fingerprint:
                raise InputError(f"something that {place} imports or reads has changed; {_TRUST}")
            _alive[code.digest, code.pickled] = alive
            return
    raise InputError(f"its plug-in file {places[0]} has changed; put it back, or {_TRUST}")


def _pickled(alive: Alive) -> str | None:
    """Only what it reads, and with the user's own modules by value."""
    names = alive.frozen.modules - cloudpickle.list_registry_pickle_by_value()
    with executing, ExitStack() as stack:
        for name in names & sys.modules.keys():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            return base64.b64encode(cloudpickle.dumps(trimmed(alive.plugin))).decode()
        except (pickle.PicklingError, TypeError, ValueError, RuntimeError):
            return None
