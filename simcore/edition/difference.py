"""What a file must say to turn one edition into another: the inverse of merging."""

from tajsim.simcore.edition.layers import Table


def difference(base: Table, edition: Table) -> Table:
    """The tables, and the `replace` list if one is needed, that make `edition` of `base`."""
    replace: list[str] = []
    changes = _changes(base, edition, (), replace)
    return {"replace": replace, **changes} if replace else changes


def _changes(base: Table, table: Table, path: tuple[str, ...], replace: list[str]) -> Table:
    gone = [key for key in base if key not in table]
    changes: Table = {}
    if path[:1] == ("deck",) or path == ("tiles", "bonus"):
        changes = dict.fromkeys(gone, 0)
    elif path == ("specials",):
        changes = {name: {"tokens": 0} for name in gone}
    elif gone or (path == ("board", "provinces") and _layout(base) != _layout(table)):
        replace.append(".".join(path))
        return table
    for key, value in table.items():
        if isinstance(value, dict) and key in base:
            if inner := _changes(base[key], value, (*path, key), replace):
                changes[key] = inner
        elif value != base.get(key):
            changes[key] = value
    return changes


def _layout(provinces: Table) -> list[tuple[str, list[str]]]:
    # The order matters too: the engine numbers provinces and cities by it.
    return [(name, list(cities)) for name, cities in provinces.items()]
