"""`replay`: stored games played again, move by move, and checked against what was stored."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.loading import load_manifest
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.runs.manifest import Manifest
from tajsim.simcore.runs.store import Contents, Span, Store, read_games
from tajsim.simcore.words import ALL_SOURCES
from tajsim.strategies.loading import check_stored, load

_POINTS = [f"points_{source}" for source in ALL_SOURCES]
_CHANGED = "the rules or a strategy have changed, or a strategy depends on more than the game"
# How much `check_unchanged` plays again: so many arms, each for so many deals or microseconds.
_ARMS, _DEALS, _WORK = 12, 200, 50_000


def replay_each(
    run: FilePath, game: int | str, *, arm: int | str = 1, trust_code: bool = False
) -> Iterator[dict[str, Any]]:
    """The records of game K, or of games "K-M", of an arm given by its number or name."""
    from tajsim.simcore.records import record_game

    store = Store(run)
    manifest = load_manifest(store.folder)
    manifest.check_rules("replay")
    number = _arm_number(manifest, arm)
    played = manifest.arms[number - 1]
    trial, entry = next(each for each in enumerate(manifest.trials, 1) if number in each[1].arms)
    games, count = game_range(game), entry.deals * played.games_per_deal
    if not 1 <= games[0] <= games[-1] <= count:
        raise InputError(f"there is no game {game}: this arm's games are 1 to {count:,}")
    for strategy in played.lineup:
        check_stored(strategy, trust_code=trust_code)
    chunks = {span: files for span, files in store.listing().items() if span.trial == trial}
    read_rows = lru_cache(maxsize=1)(read_games)

    for each in games:
        deal = (each - 1) // played.games_per_deal
        holding = (files for span, files in chunks.items() if span.start <= deal < span.stop)
        path = next(holding, {}).get("games")
        rows = read_rows(path, number) if path else None
        if rows is None or each not in rows.index:
            raise InputError(f"game {each} is missing or damaged. {store.how_to_go_on}")
        record = record_game(played, each, manifest.seed, load)
        _check(
            each,
            [[seat.get(s, 0) for s in ALL_SOURCES] for seat in record["points"]],
            rows.loc[[each]],
        )
        named = {"arm_name": played.name} if len(manifest.arms) > 1 else {}
        yield {"arm": number, **named, **record}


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


def game_range(game: int | str) -> range:
    # Messages print game 1000 as 1,000.
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", str(game))
    given = re.fullmatch(r"\s*([0-9]{1,15})\s*(?:[-–]\s*([0-9]{1,15})\s*)?", text)
    if not given:
        raise InputError(f"a game is a number K or a range K-M, not {game!r}")
    first, last = int(given[1]), int(given[2] or given[1])
    if first > last:
        raise InputError(f"the range of games {game} runs backwards: give it as {last}-{first}")
    return range(first, last + 1)


def check_unchanged(manifest: Manifest, contents: Contents) -> None:
    """Play a few stored games of each strategy again, to catch a change that no version shows."""
    for number, span in islice(_arms_with_new_strategies(manifest, contents), _ARMS):
        arm = manifest.arms[number - 1]
        deals = max(1, min(span.stop - span.start, _DEALS, int(_WORK / arm.cost)))
        games = play_games(Games(arm, span.start, span.start + deals), manifest.seed, load)
        points = np.stack([games[column] for column in _POINTS], axis=-1)
        rows = read_games(contents.files[span]["games"], number)
        stored = None if rows is None else _points(rows).head(games.seating.size)
        if stored is not None and not np.array_equal(stored, points.reshape(-1, len(_POINTS))):
            raise InputError(
                f"cannot resume: the games of arm {number} ({arm.name}) do not replay as they "
                f"were stored: {_CHANGED}"
            )


def _arms_with_new_strategies(manifest: Manifest, contents: Contents) -> Iterator[tuple[int, Span]]:
    seen: set[str] = set()
    for span in contents.files:
        for number in manifest.trials[span.trial - 1].arms:
            names = {strategy.name for strategy in manifest.arms[number - 1].lineup}
            if not names <= seen:
                seen |= names
                yield number, span


def _points(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.reindex(columns=_POINTS, fill_value=0)  # stored rows may lack `points_house`


def _check(game: int, points: list[list[int]], rows: pd.DataFrame) -> None:
    if _points(rows).to_numpy().tolist() != points:
        raise InputError(
            f"game {game} does not replay as it was stored (scores {list(map(sum, points))} now, "
            f"{rows['score'].tolist()} then): {_CHANGED}"
        )
