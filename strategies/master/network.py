"""A master's networks, as compiled code reads them.

One rates the moves of each kind of decision, and the judge rates positions between visits. Turns
have two: a careful one, and a small copy of it for playouts.
"""

# Records of several sizes are made by functions, which mypy cannot follow.
# mypy: disable-error-code="valid-type, attr-defined, index"

from typing import Any

from numpy import float32, int8

from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.pointers import address_of, at_address, on_stack
from tajsim.simcore.words import MAX_PROVINCES
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.master.inputs import (
    Bidder,
    BuildOption,
    Detail,
    DraftOption,
    Fight,
    Standing,
    TurnOption,
)
from tajsim.strategies.master.layers import layer_of, to_biases, to_inputs, to_number

_WIDEST = 128
ROWS_AT_ONCE, OWN_BIASES = 64, 0
_BIDDER_SIZE, _BIDDERS_START = Bidder.dtype.itemsize, Fight.dtype.fields["bidders"][1]

DETAIL_SIZE, QUICK_TURN_SIZE = Detail.dtype.itemsize, TurnOption.dtype.fields["rest"][1]


class Units(Record):
    values: Array = array(int8, ROWS_AT_ONCE, _WIDEST)


class Backdrop(Record):
    """What a turn's position adds to the first layer, for every option alike."""

    biases: Array = array(float32, _WIDEST)


class Points(Record):
    values: Array = array(float, ROWS_AT_ONCE)


_new_units, _points_at = on_stack(Units), at_address(Points)


def _tower(inputs: type[Record], wide: int, narrow: int, read: int = 0) -> tuple[Any, Any]:
    """The record of a network that turns `inputs` into points, and the kernel that does so.

    It may `read` only their first bytes.
    """
    size = inputs.dtype.itemsize
    read = read or size
    first_layer, second_layer = layer_of(read, wide), layer_of(wide, narrow)

    class Tower(Record):
        first: first_layer
        second: second_layer
        last: Array = array(float32, narrow)

    @kernel
    def rate(tower: Tower, rows: int, count: int, biases: int, points: int) -> None:
        """From the addresses of up to ROWS_AT_ONCE inputs, the first biases and the results."""
        biases = biases or tower.first.biases.ctypes.data
        units, second = address_of(_new_units()), tower.second
        # A layer at a time, so that the processor can work on several rows at once.
        for row in range(count):
            to_inputs(tower.first, rows + row * size, read, biases, units + row * wide)
        own_biases, last = second.biases.ctypes.data, tower.last.ctypes.data
        for row in range(count):
            worth = to_number(second, units + row * wide, wide, own_biases, last)
            _points_at(points).values[row] = worth

    return Tower, rate


@kernel
def fight_size(fight: Fight) -> int:
    return _BIDDERS_START + _BIDDER_SIZE * fight.rivals


def _turn_network(
    fight_units: int, wide: int, narrow: int, is_careful: bool
) -> tuple[Any, Any, Any]:
    """Its record, the kernel that reads the position, and the one that rates the options."""
    tower, rate = _tower(TurnOption, wide, narrow, 0 if is_careful else QUICK_TURN_SIZE)
    detail = DETAIL_SIZE if is_careful else 0  # which lies just before the fight
    fight_layer = layer_of(detail + Fight.dtype.itemsize, fight_units)
    backdrop_layer = layer_of(fight_units, wide)

    class TurnNetwork(Record):
        fight: fight_layer
        backdrop: backdrop_layer
        options: tower

    @kernel
    def read(network: TurnNetwork, fight: Fight, backdrop: Backdrop) -> None:
        units, first, second = address_of(_new_units()), network.fight, network.backdrop
        start, size = address_of(fight) - detail, detail + fight_size(fight)
        to_inputs(first, start, size, first.biases.ctypes.data, units)
        to_biases(second, units, fight_units, second.biases.ctypes.data, address_of(backdrop))
        for unit in range(wide):
            backdrop.biases[unit] += network.options.first.biases[unit]

    return TurnNetwork, read, rate


CarefulNetwork, read_carefully, rate_carefully = _turn_network(128, 96, 32, is_careful=True)
QuickNetwork, read_quickly, rate_quickly = _turn_network(32, 32, 16, is_careful=False)
BuildTower, rate_build_options = _tower(BuildOption, 32, 16)
DraftTower, rate_draft_options = _tower(DraftOption, 32, 16)
Judge, rate_standings = _tower(Standing, 96, 32)


class Network(Record):
    careful: CarefulNetwork
    quick: QuickNetwork
    build: BuildTower
    draft: DraftTower
    judge: Judge
    # By visits to come: the forecast lead, in points, that multiplies the odds of winning by e.
    spreads: Array = array(float32, MAX_PROVINCES)
    reads_rules: float  # see `Scale`


class Sheet(Record):
    """The rated moves of one decision. Training also reads the inputs of the last few."""

    ratings: Ratings
    detail: Detail
    fight: Fight
    turns: Array = array(TurnOption, ROWS_AT_ONCE)
    builds: Array = array(BuildOption, ROWS_AT_ONCE)
    drafts: Array = array(DraftOption, ROWS_AT_ONCE)


@kernel
def enter_move(ratings: Ratings, move: int) -> None:
    ratings.moves[ratings.count], ratings.worth[ratings.count] = move, 0.0
    ratings.count += 1
