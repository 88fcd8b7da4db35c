"""A setup pins the order of the provinces, the bonus tiles or both."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from tajsim.simcore.edition.cards import bonus_tile, tile_order
from tajsim.simcore.edition.fields import Name, Part
from tajsim.simcore.edition.model import Edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import validated
from tajsim.simcore.files import (
    FilePath,
    check_format,
    folded,
    normalise_keys,
    plain,
    read_toml,
    shown,
)
from tajsim.simcore.words import MAX_CITIES, PLAYER_COUNTS


class Setup(Part):
    """What is the same in every deal. A key that is None is shuffled as usual."""

    province_order: tuple[Name, ...] | None = None
    bonus_tiles: dict[Name, Annotated[str, BeforeValidator(bonus_tile)]] | None = None

    def __hash__(self) -> int:
        return hash((self.province_order, frozenset((self.bonus_tiles or {}).items())))


SetupSource = Setup | Mapping[str, Any] | FilePath | None


def load_setup(source: SetupSource, edition: Edition) -> Setup:
    """The setup that `source` gives, checked against `edition` and in its spelling."""
    where = "setup"
    if isinstance(source, str | os.PathLike):
        where, source = f"setup file {source}", read_toml(source, "setup")
        if set(map(folded, source)) <= {"format"}:
            raise InputError(f"{where}: it has neither province_order nor bonus_tiles")
    elif not isinstance(source, Setup | Mapping | None):
        raise InputError(f"a setup is a path or a table, not {shown(source)}")
    try:
        table = normalise_keys(plain(source or {}), "")
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    check_format(table.pop("format", 1), where)
    if isinstance(table.get("bonus_tiles"), dict):
        normalise_keys(table["bonus_tiles"], f"{where}: bonus_tiles", folded)
    setup = validated(Setup, table, where)
    order, tiles = setup.province_order, setup.bonus_tiles
    return Setup(
        province_order=None if order is None else _order(order, edition, where),
        bonus_tiles=None if tiles is None else _tiles(tiles, edition, where),
    )


def _each_once(
    names: Iterable[str], known: Iterable[str], kind: str, where: str, enough: int = MAX_CITIES
) -> list[str]:
    """`names` as `known` spells them, provided that they are all of `known`, or `enough` of it."""
    spelling = {folded(name): name for name in known}
    found: list[str] = []
    for name in names:
        if folded(name) not in spelling:
            raise InputError(f"{where}: {unknown(kind, name, spelling.values())}")
        if spelling[folded(name)] in found:
            raise InputError(f"{where}: {kind} {name!r} is listed twice")
        found.append(spelling[folded(name)])
    missing = [name for name in spelling.values() if name not in found]
    if missing and len(found) < enough:
        if enough < len(spelling):
            raise InputError(f"{where}: it lists {len(found)} of the {enough} that are visited")
        raise InputError(f"{where}: every {kind} must be listed; missing: {', '.join(missing)}")
    return found


def _order(names: tuple[str, ...], edition: Edition, where: str) -> tuple[str, ...]:
    where = f"{where}: province_order"
    visits = min(map(edition.visits_for, PLAYER_COUNTS))
    order = _each_once(names, edition.board.provinces, "province", where, visits)
    if order[-1] != edition.capital_province:
        raise InputError(
            f"{where}: the last visit is to {edition.capital_province!r}, the province of "
            f"{edition.board.capital}, not to {order[-1]!r}"
        )
    return tuple(order)


def _tiles(given: dict[str, str], edition: Edition, where: str) -> dict[str, str]:
    where, capital = f"{where}: bonus_tiles", edition.board.capital
    if folded(capital) in map(folded, given):
        raise InputError(f"{where}: leave out {capital}, which always holds the Taj Mahal")
    fortresses = [city for city in edition.board.fortresses if city != capital]
    tiles = dict(zip(_each_once(given, fortresses, "fortress", where), given.values(), strict=True))
    placed, boxed = Counter(tiles.values()), Counter(edition.tiles.bonus)
    odd = sorted((tile for tile in placed | boxed if placed[tile] != boxed[tile]), key=tile_order)
    if odd:
        counts = "; ".join(f"{tile}: {placed[tile]} instead of {boxed[tile]}" for tile in odd)
        settings = " ".join(f"--set tiles.bonus.{tile}={placed[tile]}" for tile in odd)
        raise InputError(
            f"{where}: the mix of tiles is not the edition's ({counts}). "
            f"If these are the tiles in your box, add: {settings}"
        )
    return {city: tiles[city] for city in fortresses}
