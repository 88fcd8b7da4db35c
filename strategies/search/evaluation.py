"""A seat's chance of winning from between two visits, by a small neural network.

The network predicts the points that each seat has still to come, against the others'. It learnt
from games between experts: see benchmarks/train_search.py. Every sum has a fixed order and no
library function is called, so all processors give the same result.
"""

from numpy import float32

from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import address_of, at_address, on_stack
from tajsim.simcore.engine.state import GAME_OVER, WHOLE_WIN, Rules, Secrets, Table
from tajsim.simcore.words import MAX_PROVINCES, MAX_SEATS
from tajsim.strategies.search.features import FEATURE_COUNT, Everyone, Features, describe

WIDE, NARROW = 64, 32
# A point of margin counts a little by itself, so that a game won or lost is still played well.
_POINT = 0.001


class Network(Record):
    first: Array = array(float32, FEATURE_COUNT, WIDE)
    first_bias: Array = array(float32, WIDE)
    second: Array = array(float32, WIDE, NARROW)
    second_bias: Array = array(float32, NARROW)
    last: Array = array(float32, NARROW)
    # By visits to come: the predicted lead, in points, that multiplies the odds by e.
    doubt: Array = array(float32, MAX_PROVINCES)


class Inputs(Record):
    values: Array = array(float32, FEATURE_COUNT)


class Layers(Record):
    wide: Array = array(float32, WIDE)
    narrow: Array = array(float32, NARROW)


class Forecast(Record):
    scores: Array = array(float, MAX_SEATS)


_inputs_at = at_address(Inputs)
_new_layers, _new_everyone, _new_forecast = on_stack(Layers), on_stack(Everyone), on_stack(Forecast)


@subroutine
def points_to_come(network: Network, features: Features) -> float:
    inputs, layers = _inputs_at(address_of(features)), _new_layers()
    for unit in range(WIDE):
        layers.wide[unit] = network.first_bias[unit]
    for source in range(FEATURE_COUNT):
        value = inputs.values[source]
        for unit in range(WIDE):
            layers.wide[unit] += value * network.first[source, unit]
    for unit in range(NARROW):
        layers.narrow[unit] = network.second_bias[unit]
    for source in range(WIDE):
        value = max(layers.wide[source], float32(0))
        for unit in range(NARROW):
            layers.narrow[unit] += value * network.second[source, unit]
    points = float32(0)
    for source in range(NARROW):
        points += max(layers.narrow[source], float32(0)) * network.last[source]
    return float(points)


@kernel
def _exp(power: float) -> float:
    """Near enough, for a power of 0 or less."""
    value = max(1 + power / 64, 0.0)
    for _ in range(6):
        value *= value
    return value


@subroutine
def evaluate(rules: Rules, table: Table, secrets: Secrets, network: Network, seat: int) -> float:
    forecast, over = _new_forecast(), table.phase == GAME_OVER
    for other in range(rules.players):
        forecast.scores[other] = table.score[other]
    if not over:
        everyone = _new_everyone()
        describe(rules, table, secrets, everyone)
        for other in range(rules.players):
            forecast.scores[other] += points_to_come(network, everyone.seats[other])
    mine, rival = forecast.scores[seat], -1e18
    for other in range(rules.players):
        rival = rival if other == seat else max(rival, forecast.scores[other])
    if over:
        return table.win[seat] / WHOLE_WIN + _POINT * (mine - rival)
    doubt, best, odds = network.doubt[rules.visits - 1 - table.visit], max(mine, rival), 0.0
    for other in range(rules.players):
        odds += _exp((forecast.scores[other] - best) / doubt)
    return _exp((mine - best) / doubt) / odds + _POINT * (mine - rival)
