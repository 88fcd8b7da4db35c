"""Importing the files beside a plug-in, whatever the session has imported and wherever it runs."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from tajsim.simcore.strategy import is_installed
from tajsim.strategies.plugins.freezing import is_library


@contextmanager
def among_neighbours(module: ModuleType, file: Path) -> Iterator[None]:
    """The files beside it come first, are read afresh, and are then forgotten.

    Otherwise two plug-ins with a helpers.py each would share the first, and edits would be missed.
    """
    folder, finder = file.parent, _Neighbours(file)
    tops = {name.partition(".")[0] for name in sys.modules}
    finder.taken = {name for name in tops if finder.find_spec(name, None)}
    hidden = {name: sys.modules.pop(name) for name in [*sys.modules] if finder.has(name)}
    before = set(sys.modules)
    sys.modules[module.__name__] = module
    sys.meta_path.insert(0, finder)
    sys.path.append(str(folder))  # for what is not Python source
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        sys.path.remove(str(folder))
        sys.path_importer_cache.pop(str(folder), None)
        for name in filter(finder.has, sys.modules.keys() - before):
            del sys.modules[name]
        sys.modules.pop(module.__name__, None)
        sys.modules.update(hidden)


class _Source(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Python's cache misses an edit that keeps a file's size and second."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _Neighbours:
    def __init__(self, file: Path) -> None:
        self._file, self.taken = file, set[str]()
        self._beside = FileFinder(str(file.parent), (_Source, [".py"]))

    def has(self, name: str) -> bool:
        return name.partition(".")[0] in self.taken

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None:
            places = path if self.has(name) else ()
            found = (FileFinder(each, (_Source, [".py"])).find_spec(name) for each in places)
            return next(filter(None, found), None)
        spec = self._beside.find_spec(name) if name.isidentifier() else None
        if spec is None or is_library(name) or name in ("__main__", "__mp_main__"):
            return None
        # Neither a folder of data nor the plug-in's own name should hide a library.
        if spec.origin in (None, str(self._file)):
            other = PathFinder.find_spec(name)
            if other and is_installed(other.origin or ""):
                return None
        self.taken.add(name)
        return spec
