"""A network as bytes, for a file of the package, and as text, for a strategy's definition.

The bytes are a heading, the arrays of `Network` in order and little-endian, and a SHA-256 of both.
"""

import base64
import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import Mind
from tajsim.simcore.errors import InputError
from tajsim.strategies.catalogue import EXPERT
from tajsim.strategies.master.desks import LAYOUT, Arrays, LaidDesk, Setting, recast
from tajsim.strategies.master.edition import courtiers_roles
from tajsim.strategies.master.layers import QUAD
from tajsim.strategies.master.network import DETAIL_SIZE

_THINKING = {1: (1.0, 0), 2: (0.5, 2)}  # by version: `Desk.thrift` and `Desk.steady_guesses`
NETWORK_FORMAT = 2
# Format 1 has no `shifts` and no `reads_rules`, and these layers read only some of the inputs.
_READ_BY_FORMAT_1 = {
    "careful.fight.weights": slice(DETAIL_SIZE // QUAD, None),
    "careful.options.first.weights": slice(104 // QUAD),
    "judge.first.weights": slice(160 // QUAD),
}
_HEADING = re.compile(rb"tajsim network (\d{1,4}) for (\d) players\n")
_CHECKSUM_SIZE, _LARGEST, _LEAST_SPREAD = 32, 1e6, 0.01


def to_bytes(arrays: Arrays, players: int) -> bytes:
    parts = (
        np.asarray(arrays[name], kind.base.newbyteorder("<")) for name, (kind, _) in LAYOUT.items()
    )
    data = b"tajsim network %d for %d players\n" % (NETWORK_FORMAT, players)
    data += b"".join(part.tobytes() for part in parts)
    return data + hashlib.sha256(data).digest()


def from_bytes(data: bytes, players: int) -> Arrays:
    if not (heading := _HEADING.match(data)):
        raise InputError("the network is not one that `tajsim train` wrote")
    if int(heading[1]) not in (1, NETWORK_FORMAT):
        raise InputError(f"the network has format {int(heading[1])}, which this release lacks")
    if int(heading[2]) != players:
        raise InputError(f"the network is for {int(heading[2])} players, not for {players}")
    arrays = {name: np.zeros(kind.shape, kind.base) for name, (kind, _) in LAYOUT.items()}
    stored = list(arrays.values()) if int(heading[1]) == NETWORK_FORMAT else _of_format_1(arrays)
    start = heading.end()
    size = start + sum(part.nbytes for part in stored) + _CHECKSUM_SIZE
    if len(data) != size:
        fault = "is too large" if len(data) > size else "is cut short"
        raise InputError(f"the network {fault}: it has {len(data):,} bytes, not {size:,}")
    if hashlib.sha256(data[:-_CHECKSUM_SIZE]).digest() != data[-_CHECKSUM_SIZE:]:
        raise InputError("the network is damaged: its checksum is wrong")
    for part in stored:
        part[...] = np.ndarray(part.shape, part.dtype.newbyteorder("<"), data, start)
        start += part.nbytes
    for name, values in arrays.items():
        least = _LEAST_SPREAD if name == "spreads" else -_LARGEST
        if not ((values >= least) & (values <= _LARGEST)).all():
            raise InputError(f"the network is damaged: {name} holds an impossible number")
    return arrays


def _of_format_1(arrays: Arrays) -> list[Array]:
    """The parts that it holds. The rest stay 0, and so it plays the games that it always did."""
    return [
        values[_READ_BY_FORMAT_1.get(name, slice(None))]
        for name, values in arrays.items()
        if not name.endswith(("shifts", "reads_rules"))
    ]


def to_text(arrays: Arrays, players: int) -> str:
    return base64.b64encode(to_bytes(arrays, players)).decode()


@lru_cache(maxsize=16)
def from_text(text: str, players: int) -> Arrays:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError("the network is damaged: it is cut short, or is not base64") from None
    return from_bytes(data, players)


def shipped_name(pinned: str, players: int) -> str:
    return f"{pinned.replace('@', '-')}-for-{players}.network"


@lru_cache(maxsize=16)
def shipped(pinned: str, players: int) -> Arrays:
    file = files("tajsim.strategies.master.networks").joinpath(shipped_name(pinned, players))
    try:
        return from_bytes(file.read_bytes(), players)
    except (OSError, InputError) as error:
        raise InputError(f"{file} cannot be used; install tajsim again: {error}") from None


def network_of(pinned: str, networks: Mapping[str, str], players: int) -> Arrays:
    """A strategy's own network for this number of players, or else its built-in's."""
    text = networks.get(str(players))
    return from_text(text, players) if text else shipped(pinned, players)


def install_network(network: Arrays, version: int, box: Box, mind: Mind) -> LaidDesk:
    """Give the mind a desk of its own. It lasts as long as the result does."""
    laid = LaidDesk()
    laid.put(recast(network, courtiers_roles(box.rules)))
    laid.turn_to(Setting.of(box, network))
    laid.desk.experts[:] = EXPERT.mind({}, box.players)
    laid.desk.thrift, laid.desk.steady_guesses = _THINKING[version]
    mind.model = laid.address
    return laid
