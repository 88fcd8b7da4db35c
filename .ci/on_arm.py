"""For `.ci/run arm`, which runs this beside the golden games, on an emulated Arm processor."""

import platform

import numba
import numpy as np

from tajsim.strategies.master.layers import layer_of, to_biases


def test_a_layer_multiplies_exactly_and_with_the_dot_product_instruction():
    assert platform.machine() == "aarch64"

    @numba.njit
    def apply(layer, inputs, results):
        biases = layer.biases.ctypes.data
        to_biases(layer, inputs.ctypes.data, len(inputs), biases, results.ctypes.data)

    chance, layer = np.random.default_rng(1), layer_of(64, 32).new()
    layer.weights[:] = chance.integers(-128, 128, layer.weights.shape)
    layer.scales[:] = 1
    inputs, results = chance.integers(0, 128, 64, np.int8), np.zeros(32, np.float32)
    apply(layer, inputs, results)
    sums = np.einsum("quk,qk->u", layer.weights.astype(int), inputs.reshape(-1, 4).astype(int))
    assert results.tolist() == sums.tolist()
    assert "\tsdot" in apply.inspect_asm(apply.signatures[0])
