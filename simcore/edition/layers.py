"""An edition as a pile of tables: a base, the files that extend it, and the settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tajsim.simcore.edition.cards import DECK_GROUPS, bonus_tile, canonical_face
from tajsim.simcore.edition.components import without_removed
from tajsim.simcore.edition.fields import pick, proper_name
from tajsim.simcore.edition.rules import Rules
from tajsim.simcore.edition.settings import parse_key, parse_setting
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import dotted
from tajsim.simcore.files import check_format, folded, normalise, normalise_keys, plain, shown
from tajsim.simcore.words import PLAYER_COUNTS

FORMAT = 1
MAX_REPLACED = 32
KEYS = (
    *("format", "name", "version", "extends", "replace"),
    *("provenance", "rules", "players", "specials", "deck", "tiles", "board"),
    *("parameters", "counters", "house_rules"),
)

_AS_IN_SCRIPTS = {"if": "when", "then": "do"}

Table = dict[str, Any]
Settings = Iterable[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Layer:
    """One source's keys, spelt as the tool spells them. `origin` names it in messages."""

    origin: str
    table: Table
    # A valid edition by itself, and so never the source of a fault.
    sound: bool = False

    @classmethod
    def read(cls, origin: str, data: Mapping[str, Any]) -> "Layer":
        """Take in a table in the form of an edition file."""
        try:
            table = normalise_keys(plain(data), "")
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        # Before the keys are checked, since a newer format may have other ones.
        check_format(table.get("format", FORMAT), origin, FORMAT)
        try:
            for key in table:
                if key not in KEYS:
                    rule = [f"rules.{key}"] if key in Rules.model_fields else []
                    raise InputError(unknown("key", key[:80], rule or KEYS))
            return cls(origin, respelt(table))
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None

    def holds(self, key: Sequence[str | int]) -> bool:
        """Whether this layer gives a value for `key`."""
        value: Any = self.table
        for part in key:
            if not isinstance(value, dict):
                break
            if part not in value:
                return False
            value = value[part]
        return True


def respelt(value: Any, path: tuple[str, ...] = ()) -> Any:
    """`value` with every key in its one spelling, so that tables can be merged."""
    if isinstance(value, list):
        return [respelt(item, path) for item in value]
    if not isinstance(value, dict):
        return value
    if path[:2] == ("board", "provinces"):
        normalise_keys(value, dotted(path), folded)
    table = normalise_keys(value, dotted(path), _speller(path))
    return {key: respelt(item, (*path, key)) for key, item in table.items()}


def _speller(path: tuple[str, ...]) -> Callable[[str], str]:
    match path:
        case ("deck",):
            return lambda key: pick("card group", key, DECK_GROUPS)
        case ("deck", _):
            return canonical_face
        case ("tiles", "bonus"):
            return bonus_tile
        case ("board", "provinces", *_):
            return proper_name
        case ("players",):
            return lambda key: pick("number of players", key, [str(n) for n in PLAYER_COUNTS])
        case ("parameters",) | ("counters",):
            return lambda key: normalise(key).replace(" ", "_")
        case ("house_rules",):
            return lambda key: _AS_IN_SCRIPTS.get(normalise(key), normalise(key))
    return normalise


def settings_layers(settings: Settings) -> list[Layer]:
    """The settings as one layer, or none. Of two settings of one key, the later holds."""
    if isinstance(settings, Mapping):
        pairs = [(parse_key(key), value) for key, value in settings.items()]
    elif isinstance(settings, Iterable) and not isinstance(settings, str):
        pairs = [parse_setting(setting) for setting in settings]
    else:
        pairs = [parse_setting(settings)]
    table: Table = {}
    for key, value in pairs:
        for part in reversed(key):
            value = {part: value}
        table = merged(table, Layer.read("--set", value).table)
    if "extends" in table:
        raise InputError("--set: extends belongs in an edition file; use --edition")
    return [Layer("--set", table)] if pairs else []


def merged(base: Table, changes: Table) -> Table:
    """Tables merge, and anything else replaces. A name keeps the spelling that it has in `base`."""
    table = dict(base)
    spelling = {folded(key): key for key in base}
    for key, value in changes.items():
        key = spelling.get(folded(key), key)
        both_tables = isinstance(value, dict) and isinstance(table.get(key), dict)
        table[key] = merged(table[key], value) if both_tables else value
    return table


def flattened(layers: Iterable[Layer]) -> Table:
    """The one table that the layers amount to, lowest first."""
    table: Table = {}
    for layer in layers:
        # A card that one layer removes must leave nothing behind for the next to inherit.
        if isinstance(table.get("specials"), dict):
            table["specials"] = without_removed(table["specials"])
        changes = {k: v for k, v in layer.table.items() if k not in ("extends", "replace")}
        for path in _replaced(layer, merged(table, changes)):
            table = _emptied(table, path)
        table = merged(table, changes)
    return table


def _replaced(layer: Layer, table: Table) -> list[tuple[str, ...]]:
    keys = layer.table.get("replace", [])
    try:
        if not isinstance(keys, list):
            raise InputError(f'must be a list such as ["board.provinces"], not {shown(keys)}')
        if len(keys) > MAX_REPLACED:
            raise InputError(f"must have at most {MAX_REPLACED} entries")
        return [_table_path(key, table) for key in keys]
    except InputError as error:
        raise InputError(f"{layer.origin}: replace: {error}") from None


def _table_path(key: str, table: Table) -> tuple[str, ...]:
    path = []
    for part in parse_key(key):
        tables = {normalise(name): name for name, item in table.items() if isinstance(item, dict)}
        if normalise(part) not in tables:
            if normalise(part) in table:
                raise InputError(f"{key!r} is not a table; other values are always replaced")
            raise InputError(unknown("table", part[:80], tables.values()))
        path.append(tables[normalise(part)])
        table = table[path[-1]]
    return tuple(path)


def _emptied(table: Table, path: tuple[str, ...]) -> Table:
    if not path:
        return {}
    inner = table.get(path[0])
    return {**table, path[0]: _emptied(inner, path[1:])} if isinstance(inner, dict) else table
