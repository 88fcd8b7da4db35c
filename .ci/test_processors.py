"""`master` plays the same games, and learns the same network, whatever the processor."""

import os
import platform
import subprocess
import sys
from functools import cache

import pytest
from llvmlite.binding import get_host_cpu_features

PROGRAM = """
import hashlib, json, tajsim
run = tajsim.simulate("master", "master-twin", "master-builder", games=30, seed=1)
arms = tajsim.train("master:effort=0", games=250, seed=1).arms
lesson = next(arm for arm in arms if arm.name == "exam").lineup[0]
assert lesson.definition["networks"]
# The last digit of an interval depends on NumPy's vector instructions.
results = json.loads(run.to_json(), parse_float=lambda text: f"{float(text):.9g}")
print(results, hashlib.sha256(lesson.model_dump_json().encode()).hexdigest())
"""
# numba's name and features, and what NumPy must do without.
PROCESSORS = {
    "AVX2": ("haswell", "+avx,+avx2,+fma,+bmi,+bmi2,+popcnt", "X86_V4 AVX512_ICL AVX512_SPR"),
    "plain": ("generic", "", "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"),
}


@cache
def outcome(**environment):
    command, given = [sys.executable, "-c", PROGRAM], os.environ | environment
    done = subprocess.run(command, env=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it names processors of that family")
@pytest.mark.parametrize("processor", PROCESSORS)
def test_an_older_processor_agrees_with_this_one(processor):
    if processor == "AVX2" and not get_host_cpu_features().get("avx512vnni"):
        pytest.skip("this processor uses those instructions itself")
    name, features, lacking = PROCESSORS[processor]
    older = outcome(
        NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features, NPY_DISABLE_CPU_FEATURES=lacking
    )
    assert older == outcome()
