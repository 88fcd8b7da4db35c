"""Records that are quick to use from Python.

numpy takes microseconds to read one field of a record, and more to pass the record to compiled
code. A handle has the same fields and the same memory, at about a tenth of that cost.
"""

from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np

from tajsim.simcore.engine.jit import Array, Record

R = TypeVar("R", bound=Record)


class _Handle:
    def __init__(self, whole: Array) -> None:
        self._whole = whole
        self.data = whole.view(np.uint8).data  # where numba looks for a record's memory
        self._numbers = self.data.cast("q")

    def __getattr__(self, name: str) -> Any:
        """Find an array or an inner record, once."""
        if name.startswith("_") or name not in (self._whole.dtype.names or ()):
            raise AttributeError(name)
        vars(self)[name] = field = self._whole[name][0]
        return field

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has memory of its own."""
        return handle_on, (self._whole.copy(),)


def _number(index: int) -> property:
    return property(
        lambda self: self._numbers[index],
        lambda self, value: self._numbers.__setitem__(index, value),
    )


@cache
def _handle_class(dtype: np.dtype[Any]) -> type[_Handle]:
    numbers = {
        name: _number(offset // 8)
        for name, (kind, offset, *_) in (dtype.fields or {}).items()
        if kind == np.int64
    }
    return type("Handle", (_Handle,), {"_numba_type_": numba.from_dtype(dtype), **numbers})


def handle_on(whole: Array) -> Any:
    """A handle on the only record of an array."""
    return _handle_class(whole.dtype)(whole)


def new_handle(kind: type[R], like: R | None = None) -> R:
    """A zeroed record of that kind, or a copy of the numpy record `like`."""
    whole = np.zeros(1, kind.dtype)
    if like is not None:
        whole[0] = like
    return cast(R, handle_on(whole))
