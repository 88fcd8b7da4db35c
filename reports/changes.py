"""How two editions differ, key by key."""

import json
from collections.abc import Iterator
from typing import Any

from tajsim.simcore.edition import Edition

_LABELS = ("format", "name", "version", "provenance")
_LONGEST = 90


def changes(before: Edition, after: Edition) -> list[tuple[str, str, str]]:
    """Each key that differs, with its value before and after."""
    old, new = (
        {key: value for key, value in edition.as_table().items() if key not in _LABELS}
        for edition in (before, after)
    )
    return list(_differences("", old, new))


def _differences(key: str, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    if old == new:
        return
    if key == "board.provinces" or not (isinstance(old, dict) or isinstance(new, dict)):
        yield key, _shown(old), _shown(new)
        return
    old, new = old or {}, new or {}
    for name in old | new:
        yield from _differences(f"{key}.{name}".lstrip("."), old.get(name), new.get(name))


def _shown(value: Any) -> str:
    if value is None:
        return "not set"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST else f"{len(value)} entries"
