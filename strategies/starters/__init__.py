"""The commented strategies that `tajsim new` writes."""

from importlib.resources import files
from pathlib import Path

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, save
from tajsim.strategies.specs import registered

_STARTERS = {".toml": "script.txt", ".py": "plugin.txt"}


def write_starter(file: FilePath) -> Path:
    path = Path(file).expanduser()
    if path.suffix.lower() not in _STARTERS:
        raise InputError(f"{file}: end the name in .toml for a script, or in .py for a plug-in")
    check_writable(path)
    if path.exists():
        raise InputError(f"{file} exists already; choose another name, or delete it first")
    text = files(__package__).joinpath(_STARTERS[path.suffix.lower()]).read_text("utf-8")
    return save(path, text.replace("EXPERT", registered()["expert"].pinned))
