"""`replay`: stored games played again, move by move, and checked against what was stored."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath
from tajsim.simcore.records import record_game
from tajsim.simcore.runs.manifest import Manifest, read_manifest
from tajsim.simcore.runs.store import Store, read_checked
from tajsim.simcore.words import SOURCES
from tajsim.strategies.loading import check_stored, load


def replay(
    run: FilePath, game: int | str, *, arm: int | str = 1, trust_code: bool = False
) -> list[dict[str, Any]]:
    """The records of game K, or of games "K-M", of an arm given by its number or name.

    A plug-in's file must be unchanged, unless `trust_code` lets the stored copy be executed.
    """
    return list(replay_each(run, game, arm=arm, trust_code=trust_code))


def replay_each(
    run: FilePath, game: int | str, *, arm: int | str = 1, trust_code: bool = False
) -> Iterator[dict[str, Any]]:
    store = Store(Path(run))
    manifest = read_manifest(store.folder)
    manifest.check_rules("replay")
    number = _arm_number(manifest, arm)
    played = manifest.arms[number - 1]
    trial, entry = next(each for each in enumerate(manifest.trials, 1) if number in each[1].arms)
    games = _game_range(game, entry.deals * played.games_per_deal)
    for strategy in played.lineup:
        check_stored(strategy, trust_code=trust_code)
    chunks = {span: files for span, files in store.listing().items() if span.trial == trial}
    read_rows = lru_cache(maxsize=1)(_read_rows)

    for each in games:
        deal = (each - 1) // played.games_per_deal
        holding = (files for span, files in chunks.items() if span.start <= deal < span.stop)
        rows = read_rows(next(holding, {}).get("games"), number)
        if rows is None:
            raise InputError(f"game {each} is missing or damaged. {store.how_to_go_on}")
        record = record_game(played, each, manifest.seed, load)
        _check(record, rows.loc[[each]])
        yield {"arm": number, **record}


def _arm_number(manifest: Manifest, arm: int | str) -> int:
    count = len(manifest.arms)
    if re.fullmatch(r"[0-9]{1,9}", str(arm)):
        if not 1 <= int(arm) <= count:
            raise InputError(f"there is no arm {arm}: the run's arms are 1 to {count}")
        return int(arm)
    names = [each.name for each in manifest.arms]
    if arm not in names:
        raise InputError(unknown("arm", str(arm), names))
    if len(numbers := [n for n, name in enumerate(names, 1) if name == arm]) > 1:
        raise InputError(f"several arms are named {arm!r}; give a number: one of {numbers[:10]}")
    return numbers[0]


def _game_range(game: int | str, count: int) -> range:
    given = re.fullmatch(r"\s*([0-9]{1,15})\s*(?:[-–]\s*([0-9]{1,15})\s*)?", str(game))
    if not given:
        raise InputError(f"a game is a number K or a range K-M, not {game!r}")
    first, last = int(given[1]), int(given[2] or given[1])
    if not 1 <= first <= last <= count:
        raise InputError(f"there is no game {game}: this arm's games are 1 to {count:,}")
    return range(first, last + 1)


def _read_rows(path: Path | None, arm: int) -> pd.DataFrame | None:
    data = read_checked(path) if path else None
    if data is None:
        return None
    rows = pq.ParquetFile(pa.BufferReader(data)).read().to_pandas()
    return rows[rows["arm"] == arm].set_index("game")


def _check(record: dict[str, Any], rows: pd.DataFrame) -> None:
    stored = rows[[f"points_{source}" for source in SOURCES]].to_numpy().tolist()
    if stored != [list(points.values()) for points in record["points"]]:
        raise InputError(
            f"game {record['game']} does not replay as it was stored (scores {record['scores']} "
            f"now, {rows['score'].tolist()} then): the rules or a strategy have changed, or a "
            "strategy depends on something outside the game"
        )
