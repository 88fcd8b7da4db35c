"""Find an edition by its name or path, and follow what it extends."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tajsim.simcore.edition.builtin import BUILT_IN, built_in, pinned
from tajsim.simcore.edition.layers import Layer, Settings, settings_layers
from tajsim.simcore.edition.model import Edition, from_layers
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath, read_toml, shown

MAX_CHAIN = 16

EditionSource = Edition | Mapping[str, Any] | FilePath | None

# What a file must give to stand without a base.
_WHOLE = (
    ("rules",),
    ("deck",),
    ("tiles", "province"),
    *(("board", key) for key in ("capital", "fortresses", "roads", "provinces")),
)


def load_edition(
    source: EditionSource = None, settings: Settings = (), *, base: Edition | None = None
) -> Edition:
    """The edition that `source` gives, after `settings`, validated once.

    `source` is a built-in name, a path, a mapping in the form of a file, or an edition. One that
    neither extends anything nor is a whole edition is applied on top of `base`, if that is given.
    """
    if source is None:
        source = "standard" if base is None else base
    layers = [source.as_layer()] if isinstance(source, Edition) else _chain(source)
    missing = [".".join(key) for key in _WHOLE if not layers[0].holds(key)]
    if missing and base is None:
        raise InputError(
            f"{layers[0].origin}: not a whole edition, as it has no {missing[0]}; "
            'to give only what differs, begin it with extends = "standard"'
        )
    if missing and base is not None:
        layers.insert(0, base.as_layer())
    return from_layers([*layers, *settings_layers(settings)])


def _chain(source: Mapping[str, Any] | FilePath) -> list[Layer]:
    """`source` and all that it extends, lowest first."""
    if isinstance(source, Mapping):
        layer, path = Layer.read("edition", source), None
    elif isinstance(source, str | os.PathLike):
        layer, path = _find(source, Path())
    else:
        raise InputError(f"an edition is a name, a path or a table, not {shown(source)}")
    layers, seen = [layer], [path.resolve()] if path else []
    while "extends" in layer.table:
        parent, child = layer.table["extends"], layer.origin
        try:
            if not isinstance(parent, str) or not parent.strip():
                raise InputError(f'must be "standard" or a path, not {shown(parent)}')
            # A file saved on Windows must work elsewhere too.
            layer, path = _find(parent.strip().replace("\\", "/"), path.parent if path else Path())
            if path and path.resolve() in seen:
                raise InputError(f"the files extend one another in a circle, through {path}")
            if path and len(seen) == MAX_CHAIN:
                raise InputError(f"the chain is longer than the limit of {MAX_CHAIN} files")
        except InputError as error:
            raise InputError(f"{child}: extends: {error}") from None
        seen += [path.resolve()] if path else []
        layers.insert(0, layer)
    return layers


def _find(name: FilePath, folder: Path) -> tuple[Layer, Path | None]:
    if isinstance(name, str) and (version := pinned(name)):
        return built_in(version), None
    path = Path(name) if str(name).startswith("~") else folder / name
    # Unlike Path.exists, this raises nothing for a name that no file could have.
    if isinstance(name, str) and name.replace("@", "").isalnum() and not os.path.exists(path):  # noqa: PTH110
        names = dict.fromkeys(version.partition("@")[0] for version in BUILT_IN)
        raise InputError(
            f"{unknown('edition', name[:80], names)} (nor is there a file of that name)"
        )
    return Layer.read(f"edition file {path}", read_toml(path, "edition")), path.expanduser()
