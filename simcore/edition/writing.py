"""Editions and setups as TOML that a person can read and correct."""

from tajsim.simcore.edition.layers import Table
from tajsim.simcore.edition.model import Edition
from tajsim.simcore.edition.setups import Setup

_LONG_LISTS = (("board", "roads"), ("tiles", "province"))  # written with an item on each line


def edition_toml(edition: Edition, whole: bool = True) -> str:
    """An edition file: all of it, or only what differs from the built-in one that it extends."""
    if not whole:
        return _document(edition.difference())
    table = edition.as_table()
    for name, card in edition.specials.items():
        effects = card.model_dump(mode="json", exclude_defaults=True)
        table["specials"][name] = {"won_with": card.won_with, "tokens": card.tokens, **effects}
    for key in ("players", "parameters", "counters", "house_rules"):
        if not table[key]:
            del table[key]
    return _document(table)


def setup_toml(setup: Setup) -> str:
    """A file for --setup."""
    return _document(setup.model_dump(mode="json", exclude_none=True))


def toml_value(value: object) -> str:
    """A value on one line, as it follows `--set KEY=`."""
    import tomlkit

    holder = tomlkit.array()  # within a list, a table is written inline
    holder.append(value)
    return holder.as_string()[1:-1]


def _document(table: Table) -> str:
    import tomlkit

    if rules := table.get("house_rules"):
        table["house_rules"] = [{key: part for key, part in each.items() if part} for each in rules]
    for section, key in _LONG_LISTS:
        if items := table.get(section, {}).get(key):
            table[section][key] = tomlkit.item(items).multiline(True)
    return tomlkit.dumps(table)
