"""Editions and setups as TOML that a person can read and correct."""

import json
import re
from typing import Any

from tajsim.simcore.edition.layers import Table
from tajsim.simcore.edition.model import Edition
from tajsim.simcore.edition.setups import Setup

WIDTH = 100

# Each entry of these tables reads best on a line of its own.
_ONE_LINE_ENTRIES = (("provenance",), ("specials",), ("board", "provinces"))


def edition_toml(edition: Edition, whole: bool = True) -> str:
    """An edition file: all of it, or only what differs from the built-in one that it extends."""
    if not whole:
        return _document(edition.difference())
    table = edition.as_table()
    for name, card in edition.specials.items():
        effects = card.model_dump(mode="json", exclude_defaults=True)
        table["specials"][name] = {"won_with": card.won_with, "tokens": card.tokens, **effects}
    for key in ("players", "parameters", "house_rules"):
        if not table[key]:
            del table[key]
    return _document(table)


def setup_toml(setup: Setup) -> str:
    """A file for --setup."""
    return _document(setup.model_dump(mode="json", exclude_none=True))


def _document(table: Table) -> str:
    rules = table.pop("house_rules") if table.get("house_rules") else ()
    sections = _sections(table, ())
    for rule in rules:
        lines = (_entry(key, value) for key, value in rule.items() if value)
        sections.append("\n".join(["[[house_rules]]", *lines]))
    return "\n\n".join(sections) + "\n"


def _sections(table: Table, path: tuple[str, ...]) -> list[str]:
    nested = [
        key
        for key, value in table.items()
        if isinstance(value, dict) and path not in _ONE_LINE_ENTRIES
    ]
    lines = [_entry(key, value) for key, value in table.items() if key not in nested]
    if path and (lines or not nested):
        lines.insert(0, f"[{'.'.join(map(_key, path))}]")
    sections = ["\n".join(lines)] if lines else []
    return sections + [text for key in nested for text in _sections(table[key], (*path, key))]


def _entry(key: str, value: Any) -> str:
    line = f"{_key(key)} = {_value(value)}"
    if len(line) <= WIDTH or not isinstance(value, list):
        return line
    rows: list[str] = []
    for item in value:
        text = f"{_value(item)},"
        if rows and not isinstance(item, dict) and len(rows[-1]) + len(text) < WIDTH:
            rows[-1] += f" {text}"
        else:
            rows.append(f"    {text}")
    return "\n".join([f"{_key(key)} = [", *rows, "]"])


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON's scalars are TOML's, except that TOML wants DEL escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
