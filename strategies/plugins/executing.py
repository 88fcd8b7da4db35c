"""Running a plug-in's file, as Python would run a script."""

import ast
import hashlib
import linecache
import sys
import threading
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.guard import noting_reads
from tajsim.strategies.plugins.freezing import is_library
from tajsim.strategies.plugins.neighbours import among_neighbours
from tajsim.strategies.plugins.plugin import Plugin

executing = threading.RLock()


class Executed(NamedTuple):
    variable: str
    plugin: Plugin


def execute(source: str, file: str, variable: str | None) -> Executed:
    module = ModuleType(f"tajsim_file_{hashlib.sha256(source.encode()).hexdigest()[:32]}")
    module.__file__ = file
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    # What the file prints must not spoil --json.
    with (
        executing,
        redirect_stdout(sys.stderr),
        noting_reads("the plug-in"),
        among_neighbours(module, Path(file)),
    ):
        try:
            exec(compile(source, file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(_failure(error, file)) from error

    found = {name: each for name, each in vars(module).items() if isinstance(each, Plugin)}
    if not found:
        raise InputError(f"plug-in file {file}: it needs a line such as: me = Plugin(turn=turn)")
    if variable is None and len(set(found.values())) > 1:
        choices = ", ".join(f"{Path(file).name}:{name}" for name in found)
        raise InputError(f"plug-in file {file} holds several; choose one of {choices}")
    variable = variable or next(iter(found))
    if variable not in found:
        raise InputError(f"plug-in file {file}: {unknown('plug-in', variable, found)}")
    return Executed(variable, found[variable])


def stands_alone(source: str) -> bool:
    """Whether the text is surely all there is to it: it imports and reads no file of the user's."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import) and not all(is_library(each.name) for each in node.names):
            return False
        if isinstance(node, ast.ImportFrom) and not is_library(node.module):
            return False
    run_at_once = (each for each in tree.body if not isinstance(each, ast.FunctionDef))
    calls = (node for each in run_at_once for node in ast.walk(each) if isinstance(node, ast.Call))
    return all(ast.unparse(call.func).endswith("Plugin") for call in calls)


def _failure(error: BaseException, file: str) -> str:
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}, line {error.lineno}: {error.msg}"
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"{file}, line {frames[-1].lineno}: {cause}" if frames else f"{file}: {cause}"
