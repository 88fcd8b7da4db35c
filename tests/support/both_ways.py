"""Many expressions in one compiled plug-in, each held against what Python makes of it."""

import linecache
import math
import warnings

import numpy as np
from deciding import Seated
from positions import position

from tajsim.strategies import WITHDRAW
from tajsim.strategies.loading import resolve
from tajsim.strategies.plugins.accessors import FIRST_CELL

HEAD = """import math
import numpy as np
from collections import namedtuple
from tajsim.strategies import *
EARLY, LATE, ZERO, EMPTY, MIXED = [1, 2], [11, 12], [0], [], [1, 2.5]
GRID, RAGGED, PAIR, ODD, STEPS = [[1, 2], [3, 4]], [[1], [2, 3]], (1, 2), {9, 10, 2}, range(3)
TABLE, ROWS = {1: 0.5, 2: 3}, {1: (1, 2), 2: (3, 4)}
REALS, SINGLES = np.array([0.1, 0.0, 2.5]), np.array([0.1, 0.7, 3], np.float32)
BYTES, UNSIGNED = np.array([100, -7, 90], np.int8), np.array([3, 200], np.uint8)
POINT = namedtuple("Point", "x y")(EARLY, 0.5)
def twice(x): return x + x
def above(x, y): return x > y
def applied(function, x): return function(x)
def filled(x): return 1 if x else 0
def factorial(n): return 1 if n < 2 else n * factorial(n - 1)
"""
# `a` and `b` are Python's whole numbers, `x` and `y` its floats, and `m` is one of numpy's.
INPUTS = """    a, b = int(view.memory[1]), int(view.memory[2])
    x, y = float(view.memory[3]), view.memory[4].item()
    m, case, r = view.memory[3], view.memory[0], 0.0
"""
STOPPED = "stopped"


def plug_in(cases):
    """Each case is an expression, or lines that end in one."""
    text = f"{HEAD}def turn(view):\n{INPUTS}"
    for number, case in enumerate(cases):
        *lines, last = case.splitlines()
        body = "".join(f"        {line}\n" for line in (*lines, f"r = ({last}) + 0.0"))
        text += f"    if case == {number}:\n{body}"
    text += "    view.memory[5] = r\n    return WITHDRAW\nme = Plugin(extends='random', turn=turn)"
    file, names = f"<cases {len(linecache.cache)}>", {"__name__": "__main__"}
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    exec(compile(text, file, "exec"), names)
    return names["me"]


def results(cases, inputs):
    """For each case and input, what compiled code gives and what Python gives."""
    plugin, scene = plug_in(cases), position().state
    (strategy,) = resolve([plugin])
    assert not strategy.plain_python
    seated = Seated(scene, strategy)
    compiled = seated.mind.memory["cells"][FIRST_CELL:]
    plain = type("View", (), {"memory": np.zeros(6)})

    def outcome(memory, decide, numbers):
        memory[:5] = numbers
        try:
            with warnings.catch_warnings(action="ignore"):
                decide()
        except (ArithmeticError, ValueError, LookupError, TypeError):
            return STOPPED
        return "nan" if math.isnan(memory[5]) else memory[5].item()

    for number, case in enumerate(cases):
        for given in inputs:
            ours = outcome(compiled, lambda: seated.move(scene), (number, *given))
            pythons = outcome(
                plain.memory, lambda: plugin.turn(plain) == WITHDRAW, (number, *given)
            )
            yield case, given, ours, pythons
