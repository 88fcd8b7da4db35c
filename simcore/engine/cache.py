"""Where compiled code is kept between runs."""

import getpass
import hashlib
import os
import re
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

from tajsim.simcore.errors import TajsimError

_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from tajsim\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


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
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def cache_folder(source: Path, variant: str) -> Path:
    """A folder named for `source` and all that it imports, since numba misses edits to callees."""
    sources, waiting = {source}, [source]
    while waiting:
        imported = _read(waiting.pop())[1] - sources
        sources |= imported
        waiting.extend(imported)
    digest = hashlib.sha256(variant.encode())
    for text in sorted(_read(path)[0] for path in sources):
        digest.update(text)
    folder = cache_root() / f"{source.stem[:20]}-{digest.hexdigest()[:16]}"
    folder.mkdir(exist_ok=True)
    return folder


@cache
def _read(source: Path) -> tuple[bytes, frozenset[Path]]:
    """A file's bytes, and the modules of this package that it imports."""
    text = source.read_bytes()
    imported = set()
    for module, names in _IMPORT.findall(text.decode(errors="replace")):
        place = _PACKAGE.joinpath(*module.split("."))
        imported.add(place.with_suffix(".py"))
        imported.update(place / f"{name}.py" for name in re.findall(r"\w+", names))
    return text, frozenset(path for path in imported if path.is_file())
