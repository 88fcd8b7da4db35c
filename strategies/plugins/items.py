"""A view's sequences in compiled code: `for`, `len`, `[n]`, `in` and `if`, without allocating."""

import operator
from collections.abc import Mapping
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, overload, register_model

from tajsim.simcore.facts.getters import RECORDS
from tajsim.simcore.facts.kinds import Kind
from tajsim.strategies.plugins.sequences import Walk

_INLINE = {"forceinline": True}


class Items(types.IterableType):
    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        super().__init__(f"sequence of {walk.name}")

    @property
    def iterator_type(self) -> Any:
        return _Cursor(self)


class _Cursor(types.SimpleIteratorType):
    def __init__(self, items: Items) -> None:
        self.items = items
        super().__init__(f"iterator over a {items}", types.int64)


@register_model(Items)
class _ItemsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Items) -> None:
        members = [(name, record.numba_type) for name, record in RECORDS.items()]
        state = kind.walk.length.signature.args[-1]
        super().__init__(manager, kind, [*members, ("state", state), ("length", types.int64)])


@register_model(_Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Cursor) -> None:
        left = types.EphemeralPointer(kind.items.walk.length.signature.args[-1])
        members = [("items", kind.items), ("next", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, [*members, ("left", left)])


def encoded(code: Any, kind: Kind, number: Any) -> Any:
    return code.add(number, number.type(kind.first))


def make_items(context: Any, code: Any, walk: Walk, records: Mapping[str, Any], state: Any) -> Any:
    length = walk.length.emit(context, code, records, [state])
    return cgutils.make_anonymous_struct(code, [*records.values(), state, length])


def _length_of(code: Any, items: Any) -> Any:
    return code.extract_value(items, len(RECORDS) + 1)


def _item(context: Any, code: Any, kind: Items, items: Any, n: Any, left: Any = None) -> Any:
    """A loop keeps in `left` the state of the items from `n` on."""
    *addresses, state = cgutils.unpack_tuple(code, items, len(RECORDS) + 1)
    records = dict(zip(RECORDS, addresses, strict=True))
    if left is not None and kind.walk.steps:
        state = code.load(left)
        number, others = (step.emit(context, code, records, [state]) for step in kind.walk.steps)
        code.store(others, left)
    else:
        number = kind.walk.nth.emit(context, code, records, [state, n])
    if isinstance(size := kind.walk.item.size, int):
        # This spares an accessor the check of an argument that came from a sequence.
        code.assume(code.icmp_unsigned("<", number, number.type(size)))
    return encoded(code, kind.walk.item, number)


@lower_builtin("getiter", Items)
def _start(context: Any, code: Any, signature: Any, args: Any) -> Any:
    position = cgutils.alloca_once_value(code, context.get_constant(types.int64, 0))
    left = cgutils.alloca_once_value(code, code.extract_value(args[0], len(RECORDS)))
    return cgutils.make_anonymous_struct(code, [args[0], position, left])


@lower_builtin("iternext", _Cursor)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, code: Any, signature: Any, args: Any, result: Any) -> None:
    items, position, left = cgutils.unpack_tuple(code, args[0], 3)
    n = code.load(position)
    has_more = code.icmp_signed("<", n, _length_of(code, items))
    result.set_valid(has_more)
    with code.if_then(has_more):
        result.yield_(_item(context, code, signature.args[0].items, items, n, left))
        code.store(code.add(n, n.type(1)), position)


@intrinsic
def _length(typing: Any, items: Any) -> Any:
    return types.int64(items), lambda context, code, _, args: _length_of(code, args[0])


@intrinsic
def _state(typing: Any, items: Any) -> Any:
    signature = types.int64(items)
    return signature, lambda context, code, _, args: code.extract_value(args[0], len(RECORDS))


@intrinsic
def _nth(typing: Any, items: Any, n: Any) -> Any:
    signature = types.int64(items, types.int64)
    return signature, lambda context, code, _, args: _item(context, code, items, *args)


@overload(len, jit_options=_INLINE, strict=False)
def _len(items: Any) -> Any:
    return (lambda items: _length(items)) if isinstance(items, Items) else None


@lower_builtin(bool, Items)
def _as_bool(context: Any, code: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(code, _length_of(code, args[0]))


@overload(operator.truth, jit_options=_INLINE, strict=False)
def _is_not_empty(items: Any) -> Any:
    return (lambda items: _length(items) > 0) if isinstance(items, Items) else None


@overload(operator.not_, jit_options=_INLINE, strict=False)
def _is_empty(items: Any) -> Any:
    return (lambda items: _length(items) == 0) if isinstance(items, Items) else None


@overload(operator.getitem, jit_options=_INLINE, strict=False)
def _getitem(items: Any, n: Any) -> Any:
    def checked(items: Any, n: int) -> Any:
        if not -len(items) <= n < len(items):
            raise IndexError("the sequence has no such item")
        return _nth(items, n + len(items) if n < 0 else n)

    return checked if isinstance(items, Items) and isinstance(n, types.Integer) else None


@overload(operator.contains, jit_options=_INLINE, strict=False)
def _contains(items: Any, wanted: Any) -> Any:
    def search(items: Any, wanted: int) -> bool:
        for item in items:  # noqa: SIM110
            if item == wanted:
                return True
        return False

    if not isinstance(items, Items):
        return None
    first = items.walk.item.first

    def look_up(items: Any, wanted: int) -> bool:
        return (first <= wanted < first + 64) & (_state(items) >> (wanted - first & 63) & 1 != 0)

    return look_up if items.walk.is_set and isinstance(wanted, types.Integer) else search
