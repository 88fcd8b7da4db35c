"""A numba pipeline without negative indices.

numba lets -1 mean the last item, at three more instructions for every index. The rules never use
that, and under NUMBA_BOUNDSCHECK a negative index is then reported like any other stray one.
"""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):
    _name = "tajsim_unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for step, signature in list(state.calltypes.items()):
            is_indexing = isinstance(step, ir.SetItem) or getattr(step, "op", "") == "getitem"
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[step]
                state.calltypes[step] = signature.replace(args=(array, _unsigned(index), *value))
        return True


class Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndices, NopythonRewrites)
        passes.finalize()
        return [passes]
