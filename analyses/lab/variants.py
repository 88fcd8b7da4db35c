"""Variants of the edition in force: values of keys, grids of them, and files."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from numbers import Integral
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.editions import Key, as_text, leaves
from tajsim.analyses.request import PlayOptions
from tajsim.simcore.edition import Edition, EditionSource, load_edition, parse_key, parse_values
from tajsim.simcore.edition.builtin import pinned
from tajsim.simcore.edition.layers import Layer, settings_layers
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import read_toml, shown

BASELINE = "baseline"
MOST_VARIANTS = 200

Vary = str | Iterable[str] | Mapping[str, Iterable[Any]]


class Variant(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    edition: Edition
    values: dict[str, Any] = {}


def with_rules(edition: Edition, players: int, **rules: Any) -> Edition:
    """The edition with these rules for that number of players alone."""
    return edition.altered({f"players.{players}.rules": rules})


def with_gift(edition: Edition, players: int, **gift: Any) -> Edition:
    return _with_one_more(edition, players, "gifts", gift)


def with_ban(edition: Edition, players: int, seat: int, ban: str) -> Edition:
    return _with_one_more(edition, players, "bans", {"seat": seat, "ban": ban})


def _with_one_more(edition: Edition, players: int, key: str, entry: dict[str, Any]) -> Edition:
    entries = edition.rules_for(players).model_dump(mode="json", exclude_none=True)[key]
    if key == "bans":  # A ban said twice is one ban, so there is always room.
        entries = list({str(each): each for each in entries if each != entry}.values())
    try:
        return with_rules(edition, players, **{key: [*entries, entry]})
    except InputError as error:
        cause = str(error).removeprefix("--set: ")
        raise InputError(f"cannot add one to the edition's {key}: {cause}") from None


def grid(edition: Edition, vary: Vary, *, only_for: int | None = None) -> list[Variant]:
    """A variant for each combination of values. `only_for` keeps rules to that many players."""
    axes = axes_of(vary)
    if (size := prod(map(len, axes.values()))) > MOST_VARIANTS:
        raise InputError(f"--vary makes a grid of {size:,} variants; the limit is {MOST_VARIANTS}")
    keys = [
        f"players.{only_for}.{key}" if only_for and spelt(key)[0] == "rules" else key
        for key in axes
    ]
    variants = []
    for values in product(*axes.values()) if axes else ():
        name = ", ".join(f"{key}={as_text(value)}" for key, value in zip(axes, values, strict=True))
        try:
            altered = edition.altered(dict(zip(keys, values, strict=True)))
        except InputError as error:
            raise InputError(f"variant {name}: {str(error).removeprefix('--set: ')}") from None
        cells = dict(zip(axes, map(_cell, values), strict=True))
        variants.append(Variant(name=name, edition=altered, values=cells))
    return variants


def from_file(source: EditionSource, edition: Edition, options: PlayOptions) -> Variant:
    """A variant file. `--set` holds in it too, except for the keys that the file itself decides."""
    variant = load_edition(source, base=edition)
    is_path = isinstance(source, str | os.PathLike) and not pinned(str(source))
    for layer in settings_layers(options.get("set") or ()):
        own: Any = read_toml(str(source), "edition") if is_path else source
        named = Layer.read("variant", own if isinstance(own, Mapping) else {})
        is_whole = "extends" not in named.table and named.holds(("board", "provinces"))
        unset = _as_given(options.get("edition"))
        theirs = dict(leaves(variant.as_table()))
        kept = {
            ".".join(map(json.dumps, key)): value
            for key, value in leaves(layer.table)
            if unset.get(key) == theirs.get(key) and (is_whole or not named.holds(key))
        }
        variant = load_edition(source, kept, base=edition)
    name = Path(str(source)).stem if isinstance(source, str | os.PathLike) else variant.name
    return Variant(name=name, edition=variant)


def checked(variants: Sequence[Variant], players: int) -> tuple[Variant, ...]:
    """The variants under different names, provided that each can be dealt."""
    if len(variants) > MOST_VARIANTS:
        raise InputError(f"there are {len(variants)} variants; the limit is {MOST_VARIANTS}")
    named: dict[str, Variant] = {}
    for variant in variants:
        try:
            variant.edition.check_players(players)
        except InputError as error:
            raise InputError(f"variant {variant.name}: {error}") from None
        name, copy = variant.name, 1
        while name in named or name == BASELINE:
            copy += 1
            name = f"{variant.name} ({copy})"
        named[name] = variant.model_copy(update={"name": name})
    return tuple(named.values())


def overridden(before: Edition, after: Edition, players: int) -> list[str]:
    """The changes to `rules` that `players.N.rules` hides in a game of that many players."""
    old, new = (edition.rules.model_dump() for edition in (before, after))
    played = after.rules_for(players).model_dump()
    return [key for key in new if old[key] != new[key] != played[key]]


def _as_given(source: EditionSource) -> dict[Key, Any]:
    """The edition before `--set`, which need not be valid without it."""
    try:
        return dict(leaves(load_edition(source).as_table()))
    except InputError:
        return dict(leaves(load_edition().as_table()))


def axes_of(vary: Vary) -> dict[str, list[Any]]:
    """Each key's values."""
    pairs = vary.items() if isinstance(vary, Mapping) else map(_axis, _several(vary))
    axes: dict[str, list[Any]] = {}
    for key, values in pairs:
        if spelt(key) in map(spelt, axes):
            raise InputError(f"--vary names {key} twice; list all its values in one")
        axes[key] = _several(values)
        if not axes[key]:
            raise InputError(f"--vary gives no values for {key}")
    return axes


def _axis(text: object) -> tuple[str, list[Any]]:
    key, _, values = str(text).partition("=")
    if not values.strip():
        raise InputError(
            f"--vary takes KEY=V1,V2, such as rules.starting_hand=5,7, not {shown(text)}"
        )
    return key.strip(), parse_values(values)


def spelt(key: str) -> Key:
    parse_key(key)
    try:
        (layer,) = settings_layers({key: 0})
    except InputError as error:
        raise InputError(str(error).replace("--set", "--vary", 1)) from None
    return next(leaves(layer.table))[0]


def _several(given: Any) -> list[Any]:
    is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _cell(value: Any) -> bool | int | str:
    """A value as one cell of a table."""
    if isinstance(value, bool):
        return value
    return int(value) if isinstance(value, Integral) else as_text(value)
