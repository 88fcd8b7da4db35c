"""The language of --set and --vary: dotted keys and TOML values, with quotes optional."""

import re
from typing import Any

from tajsim.simcore.errors import InputError
from tajsim.simcore.files import parse_toml, shown, tidy

MAX_SETTING = 100_000

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_KEY_PART = rf"""\s*+{_QUOTED}\s*+|[^."'=]++"""
_KEY = re.compile(rf"(?:{_KEY_PART})(?:\.(?:{_KEY_PART}))*+")
# An unclosed quote takes the rest of the text, so that the search stays linear.
_WORD = re.compile(rf"""{_QUOTED}|["'](?s:.*)|(?P<word>[^\[\]{{}},="']++)(?P<assigned>=)?""")
_NUMBER = re.compile(r"[+-]?[0-9][0-9_]*+(\.[0-9_]++)?([eE][+-]?[0-9]++)?|0[xob][0-9a-fA-F_]++")


def parse_key(key: str) -> tuple[str, ...]:
    """The parts of a dotted key, as typed but for quotes and stray spaces."""
    if isinstance(key, str) and len(key) <= MAX_SETTING and _KEY.fullmatch(key):
        parts = [part.strip() for part in re.findall(_KEY_PART, key)]
        if all(parts):
            return tuple(tidy(_toml(part, key) if part[0] in "\"'" else part) for part in parts)
    raise InputError(f"{shown(key)} is not a dotted key such as rules.starting_hand")


def parse_setting(setting: str) -> tuple[tuple[str, ...], Any]:
    """The key's parts and the value of KEY=VALUE."""
    key = _KEY.match(setting) if isinstance(setting, str) else None
    if not key or not setting.startswith("=", key.end()) or not setting[key.end() + 1 :].strip():
        raise InputError(
            f"a setting is KEY=VALUE, such as rules.starting_hand=7, not {shown(setting)}"
        )
    return parse_key(key[0]), _value(setting[key.end() + 1 :], setting)


def parse_values(values: str) -> list[Any]:
    """The values of V1,V2..., which is the inside of a TOML array."""
    parsed = _value(f"[{values}]", values)
    if not parsed:
        raise InputError("no values are given; list them as V1,V2")
    return parsed


def _value(text: str, typed: str) -> Any:
    if len(text) > MAX_SETTING:
        raise InputError(f"{shown(typed)} is longer than the limit of {MAX_SETTING:,} characters")
    return _toml(_WORD.sub(_with_quotes, text), typed)


def _with_quotes(match: re.Match[str]) -> str:
    if match["word"] is None:
        return match[0]
    word = tidy(match["word"])
    if match["assigned"] or match.string.startswith(("'", '"'), match.end()):
        # A key of an inline table, or the piece of one beside a quoted part.
        parts = (f"'{part.strip()}'" if part else "" for part in word.split("."))
        return ".".join(parts) + (match["assigned"] or "")
    if word.lower() in ("true", "false"):
        return word.lower()
    return word if word in ("", ".") or _NUMBER.fullmatch(word) else f"'{word}'"


def _toml(value: str, typed: str) -> Any:
    try:
        (parsed,) = parse_toml(f"value = {value}", "").values()
    except ValueError:
        raise InputError(
            f"cannot read the value in {shown(typed)}; write a number, a word, "
            "a [list, in, brackets] or a {key = value} table"
        ) from None
    return parsed
