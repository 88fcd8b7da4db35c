"""Laying out a master's desk: its networks, and an edition's cards."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, cast

import numpy as np

from tajsim.simcore.engine.jit import Array, Record
from tajsim.simcore.engine.state import (
    CARD_SLOTS,
    COURTIER_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    FIRST_WHITE,
    NO_EXTRA,
    SYMBOL_COUNT,
    Rules,
)
from tajsim.simcore.engine.symbols import WIDTH
from tajsim.simcore.words import MAX_GROUP_CARDS
from tajsim.strategies.catalogue import EXPERT
from tajsim.strategies.master.hands import Faces
from tajsim.strategies.master.inputs import BuildOption, DraftOption, Fight, Standing, TurnOption
from tajsim.strategies.master.lanes import CARDS_LANE, LANES, MOST_SYMBOLS_ON_A_CARD
from tajsim.strategies.master.layers import QUAD
from tajsim.strategies.master.network import Network
from tajsim.strategies.master.playouts import Desk

# A stored network's arrays, by their place in the `Network` record: "judge.first.weights".
Arrays = dict[str, Array]
FIRST_LAYERS: dict[str, type[Record]] = {
    "careful.fight": Fight,
    "careful.options.first": TurnOption,
    "quick.fight": Fight,
    "quick.options.first": TurnOption,
    "build.first": BuildOption,
    "draft.first": DraftOption,
    "judge.first": Standing,
}
_CACHE_LINE = 64
# What each courtier's special card does in the published game.
_SYMBOL, _ELEPHANT, _COLOUR, _POINTS = range(COURTIER_COUNT)


def leaves(kind: np.dtype[Any], path: str = "", start: int = 0) -> Iterator[tuple[str, Any, int]]:
    """The name, type and offset of each field of a record that is not itself made of records."""
    if kind.base.names is None:
        yield path[1:], kind, start
        return
    for offset in range(start, start + kind.itemsize, kind.base.itemsize):
        for name, (inner, within, *_) in (kind.base.fields or {}).items():
            yield from leaves(inner, f"{path}.{name}", offset + within)


LAYOUT = {name: (kind, offset) for name, kind, offset in leaves(Network.dtype)}


def as_matrix(weights: Array) -> Array:
    """A layer's weights by input and unit."""
    return weights.transpose(0, 2, 1).reshape(-1, weights.shape[1])


def as_quads(matrix: Array) -> Array:
    return matrix.reshape(-1, QUAD, matrix.shape[1]).transpose(0, 2, 1)


def _role(rules: Rules, courtier: int) -> int:
    card = FIRST_SPECIAL + courtier
    if rules.card_points[card] or rules.card_draws[card]:
        return _POINTS
    if rules.symbols[card] >> WIDTH * ELEPHANT:
        return _ELEPHANT
    return _COLOUR if rules.frees_colour[card] else _SYMBOL


def courtiers_roles(rules: Rules) -> list[int]:
    """For each courtier, the published game's courtier whose special card is most like its own."""
    roles = [_role(rules, courtier) for courtier in range(COURTIER_COUNT)]
    orders = permutations(range(COURTIER_COUNT))
    return list(max(orders, key=lambda order: np.equal(order, roles).sum()))


def recast(arrays: Arrays, roles: list[int]) -> Arrays:
    """The network that reads each courtier as this one reads that courtier's role."""
    if roles == sorted(roles):
        return arrays
    arrays = dict(arrays)
    for layer, inputs in FIRST_LAYERS.items():
        order = np.arange(inputs.dtype.itemsize)
        for _, kind, offset in leaves(inputs.dtype):
            if kind.base.itemsize >= COURTIER_COUNT:
                order[offset : offset + COURTIER_COUNT] = np.add(roles, offset)
        arrays[f"{layer}.weights"] = as_quads(as_matrix(arrays[f"{layer}.weights"])[order])
    return arrays


def _fill_faces(rules: Rules, faces: Faces) -> None:
    counts = np.zeros((CARD_SLOTS, LANES), np.int8)
    shifts = WIDTH * np.arange(SYMBOL_COUNT)
    counts[:, :SYMBOL_COUNT] = rules.symbols[:, None] >> shifts & (2**WIDTH - 1)
    counts[:NO_EXTRA, CARDS_LANE] = 1
    faces.symbols[:] = counts.view(np.int64)[:, 0]
    for group in range(len(faces.planes)):
        cards = counts[group * MAX_GROUP_CARDS :][:MAX_GROUP_CARDS]
        slots = 1 << np.arange(len(cards))[:, None]
        for plane in range(MOST_SYMBOLS_ON_A_CARD):
            faces.planes[group].slots[plane] = (
                (slots * (cards > plane)).sum(axis=0).astype(np.int32)
            )
    faces.freeing = sum(1 << int(slot) for slot in np.flatnonzero(rules.frees_colour[FIRST_WHITE:]))


class LaidDesk:
    """The memory of a `Desk`, which starts on a cache line so that no vector straddles two."""

    def __init__(self, rules: Rules) -> None:
        memory = np.zeros(Desk.dtype.itemsize + _CACHE_LINE, np.uint8)
        self._bytes = memory[-memory.ctypes.data % _CACHE_LINE :][: Desk.dtype.itemsize]
        self.address = self._bytes.ctypes.data
        self.desk = cast(Desk, self._bytes.view(Desk.dtype)[0])
        _fill_faces(rules, self.desk.survey.faces)
        self.desk.experts[:] = EXPERT.mind({}, rules.players)

    def put(self, arrays: Arrays) -> None:
        """Set the networks, which must read the courtiers as the edition has them."""
        for name, values in arrays.items():
            kind, offset = LAYOUT[name]
            np.ndarray(kind.shape, kind.base, self._bytes, offset)[...] = values
