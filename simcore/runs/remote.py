"""What a cluster's workers are asked to do. Its scheduler imports this too, so it stays light."""

import hashlib
import pickle
import sys
from functools import cache
from pathlib import Path

import tajsim
from tajsim.simcore.errors import TajsimError


def release() -> str:
    """The version, with a hash of all the code and weights that play and reduce games."""
    python = ".".join(map(str, sys.version_info[:2]))
    return f"{tajsim.__version__} ({_code_hash()}, Python {python})"


@cache
def _code_hash() -> str:
    package = Path(tajsim.__file__).parent
    layers = (package / layer for layer in ("simcore", "strategies", "analyses"))
    paths = (path for layer in layers for path in layer.rglob("[!.]*"))
    sources = (path.read_text("utf-8") for path in paths if path.suffix in (".py", ".toml"))
    return hashlib.sha256("".join(sorted(sources)).encode()).hexdigest()[:8]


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
