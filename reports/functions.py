"""What makes a function or class public: its whole signature, its help, and a command's files."""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from inspect import Parameter, Signature
from typing import Any, get_args, get_type_hints, is_typeddict

from tajsim.reports.parameters import with_parameters
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.guard import guarding

# Of the shared options; the others' are None.
_DEFAULTS = {"set": (), "plain_python": False, "overwrite": False}
_WRITING = {"out", "html", "pdf", "format"}  # a function with any of these writes files


@cache
def published(found: Any) -> Any:
    """What `tajsim.NAME` gives for the function or class that `__init__.py` declares."""
    if inspect.isfunction(found):
        return _command(found)
    if not issubclass(found, Exception):
        found.__doc__ = with_parameters(found.__doc__, inspect.signature(found).parameters)
    return found


def _command(function: Callable[..., Any]) -> Callable[..., Any]:
    """Guard its files. If its `**options` have a `format`, export its run, and set any `pdf`."""
    signature = _with_overwrite(_spelt_out(inspect.signature(function)))
    parameters = signature.parameters
    known = [name for name, each in parameters.items() if each.kind != each.VAR_POSITIONAL]
    takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
    exports = "format" in parameters.keys() - inspect.signature(function).parameters.keys()

    @wraps(function)
    def command(*arguments: Any, **options: Any) -> Any:
        for name in () if takes_any else options.keys() - known:
            raise _UnknownOption(unknown("option", name, known))
        with guarding(overwrite=bool(options.pop("overwrite", False))):
            if not exports:
                return function(*arguments, **options)
            from tajsim.reports.export import check_export, export

            folder = options.pop("tables" if "tables" in parameters else "out", None)
            format = options.pop("format", None)
            check_export(folder, format, function.__name__)
            if (pdf := options.get("pdf")) is not None:
                from tajsim.reports.pdf.command import checked_pdf, write_or_advise

                pdf = checked_pdf(pdf, function.__name__)
            run = function(*arguments, **options)
            if folder is not None:
                export(run, folder, format)
            if pdf is not None:
                write_or_advise([run], pdf)
            return run

    # Pickle finds a function by its module and name.
    command.__module__ = "tajsim"
    command.__doc__ = with_parameters(function.__doc__, parameters)
    vars(command)["__signature__"] = signature
    return command


class _UnknownOption(InputError, TypeError):
    """Bad input, and also what Python itself raises for an unknown keyword."""


def _with_overwrite(signature: Signature) -> Signature:
    names, parameters = signature.parameters.keys(), list(signature.parameters.values())
    if names & _WRITING and "overwrite" not in names:
        option = Parameter("overwrite", Parameter.KEYWORD_ONLY, default=False, annotation=bool)
        parameters = sorted([*parameters, option], key=lambda each: each.kind)
    return signature.replace(parameters=parameters)


def _spelt_out(signature: Signature) -> Signature:
    """With a parameter for each key of `**options: Unpack[SomeTypedDict]`."""
    parameters = []
    for each in signature.parameters.values():
        keys = get_args(each.annotation) if each.kind == each.VAR_KEYWORD else ()
        if keys and is_typeddict(keys[0]):
            parameters += [
                Parameter(
                    name, Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=kind
                )
                for name, kind in get_type_hints(keys[0]).items()
            ]
        else:
            parameters.append(each)
    return signature.replace(parameters=parameters)
