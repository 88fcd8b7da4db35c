"""The compiler for a plug-in's functions: numba's, with a step that makes `meaning`'s repairs."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, ClassVar

from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import MakeFunctionToJitFunction
from numba.extending import intrinsic

from tajsim.strategies.plugins.classes import Classes, Flow, bare
from tajsim.strategies.plugins.exact import Repair
from tajsim.strategies.plugins.meaning import repairs


class Faithful(CPUDispatcher):
    """A function that means what it does in Python, when its arguments have these classes."""

    def __init__(self, function: Any, options: Any, given: Mapping[str, Classes] = {}) -> None:
        self.given, self.flows = given, dict[Any, Flow]()
        self._variants: dict[Any, Faithful] = {}
        pipeline = type("Pipeline", (_Pipeline,), {"compiler": self})
        super().__init__(function, targetoptions=dict(options), pipeline_class=pipeline)

    def variant(self, given: frozenset[tuple[str, Classes]]) -> "Faithful":
        if given not in self._variants:
            self._variants[given] = Faithful(self.py_func, self.targetoptions, dict(given))
        return self._variants[given]


class _Pipeline(CompilerBase):
    compiler: ClassVar[Faithful]

    def define_pipelines(self) -> list[Any]:
        self.state.faithful = self.compiler
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_InnerFunctions, MakeFunctionToJitFunction)
        passes.add_pass_after(_Repairs, NopythonTypeInference)
        passes.finalize()
        return [passes]


@register_pass(mutates_CFG=False, analysis_only=False)
class _InnerFunctions(FunctionPass):
    """numba has just made a plain jitted function of each lambda that is passed on."""

    _name = "tajsim_inner_functions"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        known = list(map(id, state.func_id.func.__globals__.values()))
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                made = step.value.value if isinstance(step.value, ir.Global) else None
                if made is not None and type(made) is CPUDispatcher and id(made) not in known:
                    step.value.value = Faithful(made.py_func, state.faithful.targetoptions)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _Repairs(FunctionPass):
    _name = "tajsim_repairs"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        flow = state.faithful.flows[tuple(state.args)] = Flow(state)
        flow.repairs = repairs(flow, state.faithful.given)
        for block in state.func_ir.blocks.values():
            steps, block.body = block.body, []
            for step in steps:
                if isinstance(step, ir.Assign) and step.target.name in flow.repairs:
                    block.body += _repaired(state, flow, step)
                else:
                    block.body.append(step)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def _repaired(state: Any, flow: Flow, step: Any) -> list[Any]:
    """Steps that call something else in place of this one's operation."""
    old, place, repair = step.value, step.loc, flow.repairs[step.target.name]
    call, variable = flow.call(old), step.target.scope.redefine("$repair", place)
    assert call
    if isinstance(repair, Repair):
        function = _calling(repair, len(call.arguments), state.calltypes[old].return_type, place)
        named = {each.name: each for each in old.list_vars()}
        new = ir.Expr.call(variable, [named[name] for name in call.arguments], (), place)
        given = tuple(bare(state.typemap[name]) for name in call.arguments)
    else:
        function = call.function.variant(repair.given)
        new = ir.Expr.call(variable, old.args, old.kws, place, vararg=old.vararg)
        given = state.calltypes[old].args
    state.typingctx.refresh()
    kind = state.typemap[variable.name] = state.typingctx.resolve_value_type(function)
    if isinstance(repair, Repair):
        state.calltypes[new] = kind.get_call_type(state.typingctx, given, {})
    else:
        function.compile(given)
        state.calltypes[new] = state.calltypes[old]
    naming = ir.Assign(ir.Global("repair", function, place), variable, place)
    return [naming, ir.Assign(new, step.target, place)]


def _calling(repair: Repair, count: int, result: Any, place: Any) -> Any:
    """The repair's function as an operation that raises if it finds no result."""
    where = f"{PurePath(place.filename).name}, line {place.line}"
    message = f"{repair.failure} ({where}); try --plain-python"

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        kinds = signature.args
        if hasattr(repair.function, "_defn"):  # an intrinsic
            context.typing_context.refresh()
            callee = context.typing_context.resolve_value_type(repair.function)
            inner = callee.get_call_type(context.typing_context, kinds, {})
            args = map(context.cast, [code] * len(args), args, kinds, inner.args)
            both = context.get_function(callee, inner)(code, list(args))
        else:
            inner = types.Tuple([result, types.boolean])(*kinds)
            both = context.compile_internal(code, repair.function, inner, args)
        with cgutils.if_unlikely(code, code.not_(code.extract_value(both, 1))):
            context.call_conv.return_user_exc(code, ArithmeticError, (message,))
        return code.extract_value(both, 0)

    def of_one(typing: Any, a: Any) -> Any:
        return result(a), emit

    def of_two(typing: Any, a: Any, b: Any) -> Any:
        return result(a, b), emit

    return intrinsic(of_one if count == 1 else of_two)
