"""numba behind three names: `Record` for state, `kernel` for rules, `entry` for Python's way in.

Signatures come from the type annotations, so each function is compiled once, on first use.
numba's runtime is off, which makes any allocation a compile error.
"""

import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, ParamSpec, Self, TypeVar, cast, get_origin

import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from tajsim.simcore.engine.cache import CachedCode, source_hash
from tajsim.simcore.engine.indexing import Pipeline
from tajsim.simcore.progress import watcher

P = ParamSpec("P")
R = TypeVar("R")
Array = NDArray[Any]
Float32 = Annotated[float, np.float32]  # for a field of a record

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_compiling = threading.RLock()
_announced = threading.Event()


class Record:
    """Fixed-size state. Compiled code passes it as a bare pointer with named fields."""

    dtype: ClassVar[np.dtype[Any]]
    numba_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        fields = [
            (name, *getattr(cls, name)) if hasattr(cls, name) else (name, _element(kind))
            for name, kind in inspect.get_annotations(cls).items()
        ]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))
        cls.numba_type = numba.from_dtype(cls.dtype)

    @classmethod
    def new(cls) -> Self:
        """A zeroed record, for Python to fill in."""
        return cast(Self, np.zeros(1, cls.dtype)[0])


def _element(kind: Any) -> Any:
    if get_origin(kind) is Annotated:
        return kind.__metadata__[0]
    if issubclass(kind, Record):
        return kind.dtype
    return np.int64 if kind is int else kind


def array(kind: type, *shape: int) -> Any:
    """Declare an array field. Use signed kinds: numba turns signed plus unsigned into a float."""
    return _element(kind), shape


def array_type(kind: type, dimensions: int) -> Any:
    """The numba type of an array argument, for use as `Annotated[Array, array_type(...)]`."""
    return types.Array(numba.from_dtype(np.dtype(_element(kind))), dimensions, "C")


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return annotation.__metadata__[0]
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(part) for part in annotation.__args__])
    return _SCALARS.get(annotation) or annotation.numba_type


def signature_of(function: Callable[..., Any]) -> Any:
    annotations = inspect.get_annotations(function)
    result = _numba_type(annotations.pop("return"))
    return result(*map(_numba_type, annotations.values()))


def _note_source(function: Callable[..., Any]) -> None:
    """Read it on import: an edit made while this process lives must not name its older code."""
    with suppress(OSError):
        source_hash(Path(function.__code__.co_filename))


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        _note_source(function)
        super().__init__(function, **options)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        if self._can_compile:
            self.compile(signature_of(self.py_func))
            self.disable_compile()
        return super().get_call_template(args, kws)

    def __call__(self, *args: Any) -> None:
        raise TypeError(f"{self.py_func.__name__} can only be called from compiled code")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` into the compiled code that calls it."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Callable[P, R], _Kernel(function, targetoptions=options, pipeline_class=Pipeline))


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is too large or too rarely run to be copied into each caller."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": False}
    return cast(Callable[P, R], _Kernel(function, targetoptions=options, pipeline_class=Pipeline))


class Entry(Generic[P, R]):
    """A compiled function that Python can call, without the GIL. It is cached on disk."""

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        _note_source(function)
        self._function = function
        self._options = {**_OPTIONS, "nogil": True, **options}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return cast(R, self.compiled(*args))

    @cached_property
    def address(self) -> int:
        """Where compiled code can call it. See `pointers.call_decision`."""
        (result,) = self.compiled.overloads.values()
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    @cached_property
    def compiled(self) -> Any:
        dispatcher = CPUDispatcher(
            self._function, targetoptions=self._options, pipeline_class=Pipeline
        )
        signature, machine = signature_of(self._function), dispatcher.targetctx.codegen()
        variant = signature, machine.magic_tuple(), self._options
        dispatcher._cache = cached = CachedCode(self._function, variant)
        if not cached.path.exists():  # another process may be at work on it
            _announce()
        with _compiling, cached.lock(), event.install_listener("numba:compile", _Announcer()):
            dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher


def _announce() -> None:
    if not _announced.is_set():
        _announced.set()
        watcher().note("Compiling to machine code. This is done once; later runs start at once.")


class _Announcer(event.Listener):
    def on_start(self, compilation: Any) -> None:
        _announce()

    def on_end(self, compilation: Any) -> None:
        pass


def entry(function: Callable[P, R]) -> Entry[P, R]:
    return Entry(function)
