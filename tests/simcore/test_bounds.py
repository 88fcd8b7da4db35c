"""Compiled code checks no index, so a run with numba's checks on must show that none is wrong."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tajsim.strategies.catalogue import BUILT_INS

SCRIPT = Path(__file__).parents[1] / "support" / "bounds_checked.py"


@pytest.mark.slow
def test_no_built_in_reads_outside_an_array_and_a_planted_overrun_is_caught():
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, SCRIPT], env=environment, capture_output=True, text=True)
    lines = done.stdout.splitlines()
    if done.returncode:
        pytest.fail(f"while {lines[-1:]}:\n{done.stderr}")
    assert {f"in bounds: {each.pinned}" for each in BUILT_INS} <= set(lines)
    assert "in bounds: the plans" in lines
    assert lines[-1].startswith("caught:") and "IndexError" in lines[-1]
