"""The commands as functions: each takes its command's options for a folder of tables too."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from tajsim.analyses.request import Options
from tajsim.analyses.run import Run
from tajsim.reports.export import check_export, export
from tajsim.simcore.errors import InputError, unknown


@cache
def exporting(function: Callable[..., Run]) -> Callable[..., Run]:
    """Add `out` and `format`. Where `out` is a script or an edition, the folder is `tables`."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    shared = list(Options.__annotations__) if len(own) < len(signature.parameters) else []
    folder_option = "tables" if "out" in signature.parameters else "out"
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for name in (*shared, folder_option, "format")
    ]
    known = [each.name for each in (*own, *added) if each.kind != each.VAR_POSITIONAL]

    @wraps(function)
    def command(*arguments: Any, **options: Any) -> Run:
        for name in options.keys() - known:
            raise InputError(unknown("option", name, known))
        folder, format = options.pop(folder_option, None), options.pop("format", None)
        check_export(folder, format)
        run = function(*arguments, **options)
        if folder is not None:
            export(run, folder, format)
        return run

    # Pickle finds a function by these names.
    command.__module__ = "tajsim"
    vars(command)["__signature__"] = signature.replace(parameters=[*own, *added])
    return command
