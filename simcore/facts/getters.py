"""A kernel as something that users name: its annotations and docstring are all that it declares."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

from numba import types

from tajsim.simcore.engine.jit import Entry, signature_of
from tajsim.simcore.engine.state import Cards, Mind, Rules, Table
from tajsim.simcore.facts.kinds import Kind

RECORDS = {"rules": Rules, "table": Table, "hand": Cards, "mind": Mind}


class Getter:
    """A kernel that takes any of RECORDS, by those names, and then its user's arguments."""

    def __init__(self, kernel: Any) -> None:
        self.kernel, self.name = kernel, kernel.py_func.__name__
        self.meaning = " ".join((kernel.py_func.__doc__ or "").split())
        self.signature = signature_of(kernel.py_func)
        annotations = inspect.get_annotations(kernel.py_func)
        self.result = _note_on(annotations.pop("return"))
        self.records = [name for name in annotations if name in RECORDS]
        given = [each for name, each in annotations.items() if name not in RECORDS]
        self.kinds: list[Kind] = list(map(_note_on, given))

    @property
    def is_call(self) -> bool:
        """Whether a plug-in writes it with brackets, as it does all that may draw at random."""
        return bool(self.kinds) or "mind" in self.records

    @property
    def usage(self) -> str:
        arguments = ", ".join(kind.name for kind in self.kinds)
        return f"{self.name}({arguments})" if self.is_call else self.name

    def emit(
        self, context: Any, code: Any, records: Mapping[str, Any], arguments: Sequence[Any]
    ) -> Any:
        """Call it from code that is being generated."""
        callee = types.Dispatcher(self.kernel)
        callee.get_call_type(context.typing_context, self.signature.args, {})
        values = [*(records[name] for name in self.records), *arguments]
        return context.get_function(callee, self.signature)(code, values)

    @cached_property
    def from_python(self) -> Callable[..., Any]:
        return Entry(self.kernel.py_func).compiled


def _note_on(annotation: Any) -> Any:
    return annotation.__metadata__[1] if hasattr(annotation, "__metadata__") else None


def getters_in(*modules: ModuleType) -> dict[str, Getter]:
    """The public kernels that these modules define, in order."""
    return {
        name: Getter(value)
        for module in modules
        for name, value in vars(module).items()
        if hasattr(value, "py_func") and value.__module__ == module.__name__ and name[0] != "_"
    }
