"""`Mind.weights`, by the names that `master` gives them."""

from tajsim.simcore.engine.jit import Record, kernel
from tajsim.simcore.engine.pointers import at_address
from tajsim.simcore.engine.state import Mind
from tajsim.strategies.expert.meanings import NamedNumbers
from tajsim.strategies.master.weights import WEIGHTS


class MasterWeights(NamedNumbers, Record):
    __annotations__ = {weight.name: float for weight in WEIGHTS}


_weights_at = at_address(MasterWeights)


@kernel
def settings_of(mind: Mind) -> MasterWeights:
    return _weights_at(mind.weights.ctypes.data)
