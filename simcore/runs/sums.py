"""What a chunk of games is reduced to, and how chunks merge.

Sums are named arrays of whole numbers held as floats. Those add exactly up to 2**53 and cannot
overflow, so no result depends on how the games were split or in what order they finished.
"""

import io
from collections.abc import Mapping

import numpy as np

from tajsim.simcore.engine.jit import Array

Sums = dict[str, Array]

# An array whose name starts so is a table of rows, of which merging keeps the greatest.
TOP = "top:"
TOP_ROWS = 64


def top_rows(rows: Array) -> Array:
    """The greatest rows, by their first column and then the later ones."""
    if len(rows) > TOP_ROWS:
        rows = rows[rows[:, 0] >= np.partition(rows[:, 0], -TOP_ROWS)[-TOP_ROWS]]
    return rows[np.lexsort(-rows.T[::-1])[:TOP_ROWS]]


def as_sums(arrays: Mapping[str, Array]) -> Sums:
    sums = {name: np.asarray(values, dtype=np.float64) for name, values in arrays.items()}
    for name, values in sums.items():
        if not np.array_equal(values, np.rint(values)):
            raise ValueError(f"the sums {name!r} are not whole numbers, so would not merge exactly")
    return {name: top_rows(each) if name.startswith(TOP) else each for name, each in sums.items()}


def merge(total: Sums, more: Sums) -> Sums:
    merged = more | total
    for name in total.keys() & more.keys():
        if name.startswith(TOP):
            merged[name] = top_rows(np.concatenate([total[name], more[name]]))
        else:
            merged[name] = total[name] + more[name]
    return merged


def to_bytes(sums: Sums) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, allow_pickle=False, **sums)
    return stream.getvalue()


def from_bytes(data: bytes) -> Sums:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        return dict(arrays)
