"""A dict among a plug-in's constants, which numba cannot take as it is."""

import hashlib
import operator
import sys
from typing import Any

import numpy as np
from numba import types
from numba.core.imputils import lower_constant
from numba.extending import models, overload, overload_method, register_model, typeof_impl


class Lookup:
    """Numbers by whole-number keys, or by text keys that are written out where they are used."""

    def __init__(self, entries: dict[Any, Any]) -> None:
        self.entries = entries

    def __bool__(self) -> bool:
        """numba asks, to drop a branch that is never taken."""
        return bool(self.entries)


class _LookupType(types.Dummy):
    def __init__(self, entries: dict[Any, Any]) -> None:
        self.entries = entries
        self.keys = np.array([key for key in entries if not isinstance(key, str)], np.int64)
        self.values = np.array([entries[key] for key in self.keys.tolist()])
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            super().__init__(f"dict {hashlib.sha256(repr(entries).encode()).hexdigest()[:16]}")


register_model(_LookupType)(models.OpaqueModel)
typeof_impl.register(Lookup)(lambda lookup, context: _LookupType(lookup.entries))
lower_constant(_LookupType)(lambda context, code, kind, value: context.get_dummy_value())


@overload(operator.getitem, prefer_literal=True, strict=False)
def _getitem(lookup: Any, key: Any) -> Any:
    if not isinstance(lookup, _LookupType):
        return None
    if isinstance(key, types.StringLiteral) and key.literal_value in lookup.entries:
        value = lookup.entries[key.literal_value]
        return lambda lookup, key: value
    keys, values = lookup.keys, lookup.values

    def search(lookup: Any, key: int) -> Any:
        for index in range(len(keys)):
            if keys[index] == key:
                return values[index]
        raise KeyError("the dict has no such key")

    return search if isinstance(key, types.Integer) else None


@overload(operator.contains, strict=False)
def _contains(lookup: Any, key: Any) -> Any:
    if not (isinstance(lookup, _LookupType) and isinstance(key, types.Integer)):
        return None
    keys = lookup.keys
    return lambda lookup, key: key in keys


@overload_method(_LookupType, "get", strict=False)
def _get(lookup: Any, key: Any, default: Any) -> Any:
    return lambda lookup, key, default: lookup[key] if key in lookup else default  # noqa: SIM401
