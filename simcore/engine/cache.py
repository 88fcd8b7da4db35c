"""Where compiled code is kept between runs, and when it can be used again."""

import getpass
import hashlib
import os
import pickle
import re
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from filelock import FileLock
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from tajsim.simcore.errors import TajsimError

_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|(?:.*\\\n)*.*)", re.MULTILINE)
_NOT_RUN = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n|\n)*|#.*", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def cache_root() -> Path:
    """The first folder that can be written: TAJSIM_CACHE, the user's cache, or a temporary one."""
    for folder in (os.environ.get("TAJSIM_CACHE"), platformdirs.user_cache_dir("tajsim")):
        if folder and _writable(Path(folder)):
            return Path(folder)
    # A fixed name in the shared temporary folder would let another user plant code there.
    try:
        return Path(tempfile.mkdtemp(prefix=f"tajsim-{getpass.getuser()}-"))
    except (OSError, KeyError) as error:
        raise TajsimError("no folder can be written; set TAJSIM_CACHE to one that can") from error


def _writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which on Windows answers a refusal by trying two billion other names.
        (probe := folder / f".{secrets.token_hex(8)}.tmp").mkdir()
        probe.rmdir()
    except OSError:
        return False
    return True


class CachedCode(NullCache):
    """One function's machine code, in one file with a checksum.

    It stands in for numba's cache, which misses edits to callees and crashes on a damaged file.
    """

    def __init__(self, function: Callable[..., Any], variant: object) -> None:
        source = Path(function.__code__.co_filename)
        tools = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        made_with = *tools, np.__version__, numba.config.BOUNDSCHECK, variant
        place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
        cells = dumps([cell.cell_contents for cell in function.__closure__ or ()])
        key = repr((source_hash(source), made_with, place, cells))
        name = f"{source.stem[:20]}-{function.__name__[-20:].strip('<>')}"
        if not cache_root().is_dir():  # it was deleted
            cache_root.cache_clear()
        self.path = cache_root() / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.code"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Lets two first runs share one compilation. Without it they only work twice."""
        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(self.path.with_suffix(".lock")))
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            data = self.path.read_bytes()
        except OSError:
            return None
        checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if hashlib.sha256(code).digest() != checksum:
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.lifted or result.library.has_dynamic_globals:  # it holds this process's addresses
            return
        code = dumps(result._reduce())
        with suppress(OSError):  # a full disk costs only another compilation
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(hashlib.sha256(code).digest() + code)


@cache
def source_hash(source: Path) -> str:
    """A hash of a file and all that it imports, as they were when this was first asked."""
    sources, waiting = {source}, [source]
    while waiting:
        imported = _read(waiting.pop())[1] - sources
        sources |= imported
        waiting.extend(imported)
    return hashlib.sha256(b"".join(sorted(_read(path)[0] for path in sources))).hexdigest()


@cache
def _read(source: Path) -> tuple[bytes, frozenset[Path]]:
    """A file's hash, and the files that it imports from this package or from beside itself."""
    text = source.read_text("utf-8", errors="replace")
    imported: set[Path | None] = set()
    for module, clause in _IMPORT.findall(_NOT_RUN.sub("", text)):
        for name in re.findall(r"(?:^|[(,])[\s\\]*([\w.]+|\*)", clause):
            dotted = f"{module}.{name}" if module.strip(".") else module + name
            # `name` is a module, or else something in one.
            imported.add(_file_of(dotted, source) or _file_of(module, source))
    return hashlib.sha256(text.encode()).digest(), frozenset(filter(None, imported))


def _file_of(module: str, importer: Path) -> Path | None:
    parts = module.lstrip(".").split(".")
    if dots := len(module) - len(module.lstrip(".")):
        place = importer.parent.joinpath(*[".."] * (dots - 1), *parts).resolve()
    elif parts[0] == "tajsim":
        place = _PACKAGE.joinpath(*parts[1:])
    elif module and parts[0] not in sys.stdlib_module_names:
        place = importer.parent.joinpath(*parts)
    else:
        return None
    return next(filter(Path.is_file, (place / "__init__.py", Path(f"{place}.py"))), None)
