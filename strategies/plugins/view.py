"""The view as compiled code sees it: four addresses that only the accessors can follow."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_method,
    register_model,
)
from numba.np.arrayobj import populate_array

from tajsim.simcore.engine.state import Mind, Rules
from tajsim.simcore.errors import unknown
from tajsim.simcore.facts.getters import RECORDS, Getter
from tajsim.simcore.facts.kinds import NOTHING, Kind
from tajsim.strategies.plugins import accessors
from tajsim.strategies.plugins.accessors import ACCESSORS, CELLS, FIRST_CELL, Slot
from tajsim.strategies.plugins.items import Items, encoded, make_items
from tajsim.strategies.plugins.sequences import Walk

_MEMORY = types.Array(types.float64, 1, "C")


def plainly(message: str) -> Exception:
    """A typing error whose message can be picked out from all that numba adds to it."""
    return TypingError(f"«{message}»")


class View(types.Type):
    def __init__(self, slots: tuple[Slot, ...], name: str = "view") -> None:
        self.slots = slots
        super().__init__(name)

    @property
    def key(self) -> Any:
        return self.name, self.slots


class Parameters(types.Type):
    def __init__(self, slots: tuple[Slot, ...]) -> None:
        self.slots = {slot.name: slot for slot in slots}
        super().__init__("view.parameters")

    @property
    def key(self) -> Any:
        return tuple(self.slots.values())


@register_model(View)
@register_model(Parameters)
class _Addresses(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [(name, record.numba_type) for name, record in RECORDS.items()]
        super().__init__(manager, kind, members)


def view_maker(slots: tuple[Slot, ...]) -> Callable[..., Any]:
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        # Once LLVM knows that writing to memory cannot change the table, it reads that only once.
        for record in context.call_conv.get_arguments(code.function):
            record.add_attribute("noalias")
        return cgutils.make_anonymous_struct(code, args)

    def typed(typing: Any, rules: Any, table: Any, hand: Any, mind: Any) -> Any:
        return View(slots)(rules, table, hand, mind), emit

    return intrinsic(typed)


def _result_type(getter: Getter) -> Any:
    return Items(getter.result) if isinstance(getter.result, Walk) else getter.signature.return_type


def _access(context: Any, code: Any, getter: Getter, view: Any, given: list[Any]) -> Any:
    """Check the arguments, and call the accessor."""
    records = dict(zip(RECORDS, cgutils.unpack_tuple(code, view, len(RECORDS)), strict=True))
    arguments = []
    for kind, value in zip(getter.kinds, given, strict=True):
        number = code.sub(value, value.type(kind.first))
        if isinstance(kind.size, int):
            size = value.type(kind.size)
        else:
            read = context.get_getattr(Rules.numba_type, kind.size)
            size = read(context, code, Rules.numba_type, records["rules"], kind.size)
        with cgutils.if_unlikely(code, code.icmp_unsigned(">=", number, size)):
            message = accessors.bad_argument(getter, kind)
            context.call_conv.return_user_exc(code, ValueError, (message,))
        arguments.append(number)
    result = getter.emit(context, code, records, arguments)
    if isinstance(getter.result, Walk):
        return make_items(context, code, getter.result, records, result)
    if not isinstance(getter.result, Kind):
        return result
    is_nothing = code.icmp_signed("<", result, result.type(0))
    return code.select(is_nothing, result.type(NOTHING), encoded(code, getter.result, result))


def _add_property(getter: Getter) -> None:
    @lower_getattr(View, getter.name)
    def emit(context: Any, code: Any, kind: Any, view: Any) -> Any:
        return _access(context, code, getter, view, [])


def _add_method(getter: Getter) -> type:
    class Method(AbstractTemplate):
        key = f"tajsim.view.{getter.name}"

        def generic(self, args: Any, keywords: Any) -> Any:
            if keywords or accessors.with_defaults(getter, len(args)) is None:
                raise plainly(accessors.bad_call(getter))
            for kind, given in zip(getter.kinds, args, strict=False):
                if not isinstance(given, types.Integer):
                    raise plainly(accessors.bad_argument(getter, kind))
            return _result_type(getter)(*[types.int64] * len(args)).replace(recvr=self.this)

    @lower_builtin(Method.key, View, types.VarArg(types.int64))
    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        defaults = accessors.with_defaults(getter, len(args) - 1) or []
        added = [context.get_constant(types.int64, each) for each in defaults]
        return _access(context, code, getter, args[0], [*args[1:], *added])

    return Method


_METHODS = {name: _add_method(each) for name, each in ACCESSORS.items() if each.is_call}
for _getter in ACCESSORS.values():
    if not _getter.is_call:
        _add_property(_getter)


@infer_getattr
class _ViewAttributes(AttributeTemplate):
    key = View

    def generic_resolve(self, view: View, name: str) -> Any:
        if name in _METHODS:
            return types.BoundFunction(_METHODS[name], view)
        if name in ACCESSORS:
            return _result_type(ACCESSORS[name])
        if name == "any_of":
            return None
        if name not in ("parameters", "memory"):
            raise plainly(accessors.no_such_accessor(name))
        return _MEMORY if name == "memory" else Parameters(view.slots)


@overload_method(View, "any_of", jit_options={"forceinline": True}, strict=False)
def _any_of(view: Any, sequence: Any) -> Any:
    return lambda view, sequence: (
        sequence[view.random_below(len(sequence))] if len(sequence) else NOTHING
    )


@lower_builtin("print_item", Items)
@lower_builtin("print_item", View)
def _print(context: Any, code: Any, signature: Any, args: Any) -> Any:
    raise plainly("compiled code prints only numbers and text; use --plain-python")


@lower_setattr_generic(View)
@lower_setattr_generic(Parameters)
def _set(context: Any, code: Any, signature: Any, args: Any, name: str) -> Any:
    raise plainly(f"{signature.args[0]}.{name} cannot be changed; use view.memory")


def _numbers(context: Any, code: Any, view: Any, field: str, start: int) -> Any:
    """The address of a number in one of the mind's arrays."""
    mind = code.extract_value(view, list(RECORDS).index("mind"))
    offset = Mind.numba_type.offset(field) + 8 * start
    return cgutils.get_record_member(code, mind, offset, context.get_data_type(types.float64))


def _array(context: Any, code: Any, kind: Any, data: Any, shape: tuple[int, ...]) -> Any:
    strides = [8]
    for length in shape[:0:-1]:
        strides.insert(0, strides[0] * length)
    array = context.make_array(kind)(context, code)
    sizes, steps = ([cgutils.intp_t(each) for each in part] for part in (shape, strides))
    populate_array(array, data=data, shape=sizes, strides=steps, itemsize=8, meminfo=None)
    return array._getvalue()


@lower_getattr(View, "memory")
def _memory(context: Any, code: Any, kind: Any, view: Any) -> Any:
    data = _numbers(context, code, view, "memory", FIRST_CELL)
    return _array(context, code, _MEMORY, data, (CELLS,))


@lower_getattr(View, "parameters")
def _parameters(context: Any, code: Any, kind: Any, view: Any) -> Any:
    return view


def _slot_type(slot: Slot) -> Any:
    if slot.shape:
        return types.Array(types.float64, len(slot.shape), "C", readonly=True)
    return types.int64 if slot.whole else types.float64


@infer_getattr
class _ParameterAttributes(AttributeTemplate):
    key = Parameters

    def generic_resolve(self, parameters: Parameters, name: str) -> Any:
        if name not in parameters.slots:
            raise plainly(unknown("parameter", name, parameters.slots))
        return _slot_type(parameters.slots[name])


@lower_getattr_generic(Parameters)
def _parameter(context: Any, code: Any, kind: Parameters, view: Any, name: str) -> Any:
    slot = kind.slots[name]
    data = _numbers(context, code, view, "parameters", slot.start)
    if slot.shape:
        return _array(context, code, _slot_type(slot), data, slot.shape)
    return context.cast(code, code.load(data), types.float64, _slot_type(slot))
