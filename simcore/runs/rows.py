"""A chunk's games as the rows of the three stored tables. See docs/formats.md."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tajsim.simcore.box import tile_name
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.games import Games
from tajsim.simcore.words import ALL_SOURCES, COURTIERS, SYMBOLS

_STORED_TALLIES = (
    *("score", "win", *(f"points_{source}" for source in ALL_SOURCES)),
    *("start_white", "start_longest_colour", "start_elephants"),
)
_STREAM_COLUMNS = [f"{stream}_index" for stream in STREAMS]
_REGULAR = ("arm", "players", "seat", "visit")  # zstd alone reduces these to nothing


def _words(codes: Array, words: Sequence[str]) -> pa.Array:
    indices = np.ascontiguousarray(codes, dtype=np.int32).ravel()
    return pa.DictionaryArray.from_arrays(indices, pa.array(words, pa.string()), safe=False)


def _lists(codes: Array, words: Sequence[str]) -> pa.Array:
    offsets = np.arange(len(codes) + 1, dtype=np.int32) * np.int32(codes.shape[1])
    kind = pa.list_(pa.field("item", pa.dictionary(pa.int32(), pa.string()), nullable=False))
    return pa.ListArray.from_arrays(offsets, _words(codes, words), type=kind)


def _strategies(games: Games, seating: Array) -> pa.Array:
    # A tested strategy may also be its own rival, and a dictionary holds each name once.
    names = [strategy.name for strategy in games.arm.lineup]
    distinct = list(dict.fromkeys(names))
    return _words(np.array([distinct.index(name) for name in names]).take(seating), distinct)


def _game_rows(number: int, games: Games) -> dict[str, object]:
    players, rows = games.arm.players, games.seating.size
    columns = {name: games[name].ravel() for name in _STORED_TALLIES}
    return {
        "arm": np.full(rows, number, np.int32),
        "players": np.full(rows, players, np.int32),
        "game": games.numbers.repeat(players),
        "deal": games.deals.repeat(players),
        "seat": np.tile(np.arange(1, players + 1, dtype=np.int32), len(games)),
        "strategy": _strategies(games, games.seating),
        "tested": games.tested.ravel(),
        "score": columns.pop("score"),
        "win": columns.pop("win") / WHOLE_WIN,
        **columns,
    }


def _deal_rows(number: int, games: Games) -> dict[str, object]:
    arm, box = games.arm, games.arm.box
    once = slice(None, None, arm.games_per_deal)
    kinds = np.unique(box.rules.bonus_tiles[: len(box.fortresses)])
    kind_of = np.zeros(kinds.max(initial=0) + 1, np.int32)
    kind_of[kinds] = range(len(kinds))
    indices = arm.stream_indices(games.start, games.stop)
    return {
        "arm": np.full(len(indices), number, np.int32),
        "deal": games.deals[once],
        "province_order": _lists(games.orders[once], box.provinces),
        "bonus_tiles": _lists(kind_of.take(games.tiles[once]), [tile_name(kind) for kind in kinds]),
        "neighbours": games.neighbours[once],
        **dict(zip(_STREAM_COLUMNS, indices.T, strict=True)),
    }


def _visit_rows(number: int, games: Games) -> dict[str, object]:
    count, players, visits = games.played.shape
    shape = (count, visits, players)

    def column(tally: str) -> Array:
        return games.by_visit(tally).transpose(0, 2, 1).ravel()

    def sets(tally: str, names: Sequence[str]) -> pa.Array:
        words = [
            "+".join(name for bit, name in enumerate(names) if members >> bit & 1)
            for members in range(2 ** len(names))
        ]
        return _words(column(tally), words)

    cards = {special.won_with: name for name, special in games.arm.edition.specials.items()}
    specials = [cards.get(courtier, courtier) for courtier in COURTIERS]
    return {
        "arm": np.full(games.played.size, number, np.int32),
        "game": games.numbers.repeat(visits * players),
        "deal": games.deals.repeat(visits * players),
        "visit": np.broadcast_to(np.arange(1, visits + 1, dtype=np.int32)[:, None], shape).ravel(),
        "seat": np.broadcast_to(np.arange(1, players + 1, dtype=np.int32), shape).ravel(),
        "strategy": _strategies(games, np.broadcast_to(games.seating[:, None], shape)),
        **{name: column(name) for name in ("hand_size", "cards_played", "withdrew")},
        "prizes": sets("prizes", SYMBOLS),
        **{name: sets(name, specials) for name in ("specials_held", "specials_played")},
        **{f"points_{source}": column(f"points_{source}") for source in ALL_SOURCES},
    }


_ROWS: dict[str, Callable[[int, Games], dict[str, object]]] = {
    "games": _game_rows,
    "deals": _deal_rows,
    "visits": _visit_rows,
}


def encode_table(
    name: str, numbers: Sequence[int], played: Sequence[Games], notes: dict[str, bytes]
) -> bytes:
    """One Parquet file for all of a trial's arms over one range of deals."""
    parts = [pa.table(_ROWS[name](*each)) for each in zip(numbers, played, strict=True)]
    table = parts[0]
    if len(parts) > 1:
        # Deal by deal, so that the order of a run's rows does not depend on where chunks end.
        offsets = [
            part["deal"].to_numpy() - games.arm.first_deal
            for part, games in zip(parts, played, strict=True)
        ]
        order = np.argsort(np.concatenate(offsets), kind="stable")
        table = pa.concat_tables(parts).unify_dictionaries().combine_chunks().take(order)
    schema = pa.schema([field.with_nullable(False) for field in table.schema])
    # Deltas are written twice as fast as a dictionary, and every Parquet reader knows them.
    integers = [field.name for field in schema if pa.types.is_integer(field.type)]
    encodings = {name: "PLAIN" if name in _REGULAR else "DELTA_BINARY_PACKED" for name in integers}
    others = [
        f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name
        for field in schema
        if field.name not in integers
    ]
    # Arrow's own pool would give its pages back to the system between one chunk and the next.
    pool = pa.system_memory_pool()
    sink = pa.BufferOutputStream(pool)
    # Without Arrow's own schema, words are read back as plain text, whatever their dictionaries.
    with pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=others,
        column_encoding=encodings,
        write_statistics=False,
        write_batch_size=16384,
        store_schema=False,
        memory_pool=pool,
    ) as writer:
        writer.write_table(pa.Table.from_arrays(table.columns, schema=schema))
        writer.add_key_value_metadata(notes)
    return bytes(sink.getvalue())
