"""The commented files that `tajsim new` writes. The catalogue is also `rebalance`'s own."""

import os
from importlib.resources import files
from pathlib import Path

from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, save
from tajsim.strategies.specs import registered

# For each kind, the starter for each ending of the name.
_STARTERS = {
    "strategy": {".toml": "script.txt", ".py": "plugin.txt"},
    "edition": {".toml": "edition.txt"},
    "position": {".toml": "position.txt"},
    "catalogue": {".toml": "catalogue.toml"},
}


def starter_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def write_starter(kind: str, file: FilePath) -> Path:
    if kind not in _STARTERS:
        raise InputError(unknown("kind of file", kind, _STARTERS))
    path, starters = Path(file).expanduser(), _STARTERS[kind]
    if path.suffix.lower() not in starters:
        raise InputError(f"{file}: the name of a new {kind} must end in {' or '.join(starters)}")
    if os.path.isfile(path):  # noqa: PTH113 (Path's can raise)
        raise InputError(f"{file} exists already; choose another name, or delete it first")
    check_writable(path)
    text = starter_text(starters[path.suffix.lower()])
    standard = load_edition(None)
    text = text.replace("STANDARD", f"{standard.name}@{standard.version}")
    return save(path, text.replace("EXPERT", registered()["expert"].pinned))
