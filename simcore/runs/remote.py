"""What a cluster's workers are asked to do. Its scheduler imports this too, so it stays light."""

import hashlib
import pickle
import re
import sys
from functools import cache
from pathlib import Path

import tajsim
from tajsim.simcore.errors import TajsimError

_LAYERS = ("simcore", "strategies", "analyses")
_LITTER = re.compile(r"/\.|/__pycache__/|[~#]$|\.(py[co]|orig|rej|bak|tmp)$")


def release() -> str:
    """The version, with a hash of all the code and weights that play and reduce games."""
    python = ".".join(map(str, sys.version_info[:2]))
    return f"{tajsim.__version__} ({_code_hash()}, Python {python})"


@cache
def _code_hash() -> str:
    return hash_of_package(Path(tajsim.__file__).parent)


def hash_of_package(package: Path) -> str:
    """Of every file that playing may read, whatever the system's line ends."""
    paths = (path for layer in _LAYERS for path in (package / layer).rglob("*") if path.is_file())
    names = (path.relative_to(package).as_posix() for path in paths)
    digest = hashlib.sha256()
    for name in sorted(name for name in names if not _LITTER.search(name)):
        data = (package / name).read_bytes()
        data = data if b"\0" in data else data.replace(b"\r\n", b"\n")
        digest.update(name.encode() + hashlib.sha256(data).digest())
    return digest.hexdigest()[:8]


def releases() -> tuple[str, str]:
    """tajsim's and Dask's."""
    import distributed

    return release(), distributed.__version__


def check_release(worker: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise TajsimError(
            f"{worker} has tajsim {found}, but this machine has {wanted}; "
            "install the same version everywhere"
        )


def play_remotely(wanted: str, chunk: bytes) -> bytes:
    """Both ways as bytes, which Dask neither looks into nor leaves on a worker that may die."""
    check_release("a worker", release(), wanted)
    return pickle.dumps(pickle.loads(chunk).play())
