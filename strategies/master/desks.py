"""Laying out a master's desk: its networks, and what it knows of the edition."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self, cast

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Array, Record
from tajsim.simcore.engine.state import (
    CARD_SLOTS,
    COURTIER_COUNT,
    FIRST_WHITE,
    NO_EXTRA,
    SYMBOL_COUNT,
    Rules,
)
from tajsim.simcore.engine.symbols import WIDTH
from tajsim.simcore.words import MAX_GROUP_CARDS
from tajsim.strategies.master.edition import at_face_value, read_edition
from tajsim.strategies.master.hands import Faces
from tajsim.strategies.master.inputs import (
    BuildOption,
    Detail,
    DraftOption,
    Fight,
    Standing,
    TurnOption,
)
from tajsim.strategies.master.lanes import CARDS_LANE, LANES, MOST_SYMBOLS_ON_A_CARD
from tajsim.strategies.master.layers import QUAD, SHIFT_STEPS, TRAIT_STEPS, TRAITS
from tajsim.strategies.master.network import Network
from tajsim.strategies.master.playouts import Desk
from tajsim.strategies.master.stakes import Survey

# A stored network's arrays, by their place in the `Network` record: "judge.first.weights".
Arrays = dict[str, Array]
FIRST_LAYERS: dict[str, tuple[type[Record], ...]] = {
    "careful.fight": (Detail, Fight),
    "careful.options.first": (TurnOption,),
    "quick.fight": (Fight,),
    "quick.options.first": (TurnOption,),
    "build.first": (BuildOption,),
    "draft.first": (DraftOption,),
    "judge.first": (Standing,),
}
_CACHE_LINE = 64


def leaves(kind: np.dtype[Any], path: str = "", start: int = 0) -> Iterator[tuple[str, Any, int]]:
    """The name, type and offset of each field of a record that is not itself made of records."""
    if kind.base.names is None:
        yield path[1:], kind, start
        return
    for offset in range(start, start + kind.itemsize, kind.base.itemsize):
        for name, (inner, within, *_) in (kind.base.fields or {}).items():
            yield from leaves(inner, f"{path}.{name}", offset + within)


LAYOUT = {name: (kind, offset) for name, kind, offset in leaves(Network.dtype)}
LAYERS = [name.removesuffix(".scales") for name in LAYOUT if name.endswith(".scales")]
# Where their biases are among a desk's floats.
_BIASES = np.concatenate(
    [at // 4 + np.arange(*kind.shape) for name, (kind, at) in LAYOUT.items() if ".biases" in name]
)


def as_matrix(weights: Array) -> Array:
    """A layer's weights by input and unit."""
    return weights.transpose(0, 2, 1).reshape(-1, weights.shape[1])


def as_quads(matrix: Array) -> Array:
    return matrix.reshape(-1, QUAD, matrix.shape[1]).transpose(0, 2, 1)


def recast(arrays: Arrays, roles: list[int]) -> Arrays:
    """The network that reads each courtier as this one reads that courtier's role."""
    if roles == sorted(roles):
        return arrays
    arrays = dict(arrays)
    for layer, records in FIRST_LAYERS.items():
        inputs = np.dtype([(record.__name__, record.dtype) for record in records])
        order, matrix = np.arange(inputs.itemsize), as_matrix(arrays[f"{layer}.weights"])
        for _, kind, offset in leaves(inputs):
            if kind.base.itemsize >= COURTIER_COUNT:
                order[offset : offset + COURTIER_COUNT] = np.add(roles, offset)
        arrays[f"{layer}.weights"] = as_quads(matrix[order[: len(matrix)]])
    return arrays


def _faces_of(rules: Rules) -> Faces:
    faces, counts = Faces.new(), np.zeros((CARD_SLOTS, LANES), np.int8)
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
    return faces


def _bytes_of(record: Any) -> Array:
    return np.frombuffer(record.data, np.uint8)


class Setting(NamedTuple):
    """All of a desk that depends on the edition."""

    rules: Rules
    faces: Array  # the bytes of `Faces`
    scale: Array  # and of `Scale`
    traits: Array

    @classmethod
    def of(cls, box: Box, network: Arrays) -> Self:
        scale, traits = at_face_value(box.rules), np.zeros(TRAITS, np.int64)
        if network["reads_rules"]:
            scale, traits = read_edition(box.edition, box.players)
        return cls(box.rules, _bytes_of(_faces_of(box.rules)), _bytes_of(scale), traits)


class LaidDesk:
    """The memory of a `Desk`, which starts on a cache line so that no vector straddles two."""

    def __init__(self) -> None:
        memory = np.zeros(Desk.dtype.itemsize + _CACHE_LINE, np.uint8)
        self._bytes = memory[-memory.ctypes.data % _CACHE_LINE :][: Desk.dtype.itemsize]
        self.address = self._bytes.ctypes.data
        self.desk = cast(Desk, self._bytes.view(Desk.dtype)[0])
        # Training turns to another edition for every game, and records' fields are slow to reach.
        self._faces, self._scale = (self._part_of_survey(name) for name in ("faces", "scale"))
        self._prospects = self.desk.survey.prospects

    def _part_of_survey(self, name: str) -> Array:
        desk, survey = (cast(Any, each.dtype.fields) for each in (Desk, Survey))
        kind, offset = survey[name]
        return self._bytes[desk["survey"][1] + offset :][: kind.itemsize]

    def put(self, arrays: Arrays) -> None:
        """Set the networks, which must read the courtiers as the edition has them."""
        for name, values in arrays.items():
            kind, offset = LAYOUT[name]
            np.ndarray(kind.shape, kind.base, self._bytes, offset)[...] = values
        self._biases = np.concatenate([arrays[f"{layer}.biases"] for layer in LAYERS])
        self._shifts = np.hstack([arrays[f"{layer}.shifts"] for layer in LAYERS])

    def turn_to(self, setting: Setting) -> None:
        """After `put`. The edition's traits go into the biases, and so cost nothing in play."""
        self._faces[:], self._scale[:], self._prospects.visit = setting.faces, setting.scale, -1
        differing = np.flatnonzero(setting.traits)
        shifts = setting.traits[differing] @ self._shifts[differing] / (TRAIT_STEPS * SHIFT_STEPS)
        self._bytes.view(np.float32)[_BIASES] = self._biases + shifts
