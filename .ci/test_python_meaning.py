"""Compiled plug-ins against Python itself: chosen traps, and generated expressions."""

import math
import random

import pytest
from both_ways import STOPPED, plug_in, results

from tajsim.strategies.loading import resolve

INPUTS = [(1, 2, 0.15, 2.5), (-7, 3, -2.5, 0.5), (12, -5, 2.675, -1.0), (0, 0, 0.0, 0.0)]
INPUTS += [(2, 1, 2.0, 1e300), (3, 70, math.nan, 1.0), (-1, -2, 25.0, math.inf)]
KEPT = {
    "lists": [
        *("1 if EARLY == LATE else 2", "1 if ZERO == 0 else 2", "len(RAGGED[1] + RAGGED[0])"),
        *("a in EARLY + LATE", "len(EARLY * 3) + sum(b * LATE)", "sum((EARLY + MIXED)[1:] + LATE)"),
        *("1 if ZERO else 2", "1 if EARLY[:a] else 2", "1 if EMPTY else 2", "len(GRID + GRID)"),
        *(
            "len(twice(EARLY)) + len(twice(REALS))",
            "filled(ZERO) + filled(a)",
            "len(twice(POINT.x))",
        ),
        *("sum(GRID[0] + GRID[-1]) * len(GRID[0] + GRID[1])", "len(ROWS[1] + ROWS[2])"),
        *("(REALS[:2] * EARLY).sum()", "np.sum(LATE)", "[v for v in ODD][0]", "a in ODD"),
        *("x in EARLY", "x in PAIR", "x in [a, b]", "x in (a, b)", "x in STEPS", "x in range(3)"),
        *("EARLY[a]", "PAIR[a]", "[1, 2, b][a]", "REALS[a]", "GRID[a][b]", "len(PAIR + PAIR)"),
        *("TABLE[a]", "TABLE.get(a, 7)", "max(LATE) - min(MIXED)", "sum(EARLY[a:b])"),
        *("own = [a, b]\nown[a] = 9\nsum(own)", "own = [a]\nown.append(x)\nown[-1]"),
        "own = [a, b]\nsame = own\nsame += [1]\nlen(own)",
    ],
    "numbers": [
        *("a // b", "a % b", "a / b", "x // y", "x % y", "a // y", "divmod(a, b)[1]", "m / y"),
        *(
            "x ** a",
            "0.9 ** b",
            "y ** x",
            "a ** 3",
            "a ** 0",
            "m ** 3",
            "a >> b",
            "m // y",
            "m % y",
        ),
        *("round(x)", "round(x, 1)", "round(x, 2)", "round(x, -1)", "round(m, 1)", "round(a, -1)"),
        *("int(x)", "math.floor(x)", "math.ceil(x)", "math.sqrt(x)", "math.log(x)", "math.exp(y)"),
        *("max(x, y)", "min(x, y)", "max(y, x, 1)", "min([x, y])", "max((y, x))", "max(a, x)"),
        *("sum([0.1] * 10)", "factorial(a)", "abs(a) - abs(x)", "math.pow(x, y)"),
        *("(a * 6364136223846793005 + 1) & 65535", "(b * 6364136223846793005) % 1024"),
    ],
    "truth": [
        *("applied(lambda v: v + v, m > 0)", "applied(lambda v: round(v, 1), x)"),
        *("(a > 0) + (b > 0)", "(m > 0) + (m > 1)", "(m > 0) + (a > 0)", "(m > 0) + (m > 1) + 1"),
        *("above(m, 0) + above(m, 1)", "above(x, 0) + above(x, 1)", "twice(m > 0)", "-(a > 0)"),
        *("(a > 0) - (b > 0)", "(a > 0) * (b > 0)", "~(m > 0)", "sum([m > 0, m > 1])"),
        *("a and x", "x or b", "not x", "(a > 0) is True", "a is NOTHING", "abs(a > 0)"),
        *("max(a > 0, b)", "(a > 0) // 1", "(a > 0) << 2", "1 if (a if b else None) else 2"),
        *("(a > 0) & b", "(a > 0) ^ (b > 0)", "(a > 0) / 2", "+(a > 0) + (b > 0)"),
    ],
    "numpy": [
        *("SINGLES[0] > 0.1", "SINGLES[0] * x", "SINGLES[1] * m", "twice(SINGLES[1]) / 3"),
        "t = 0\nfor v in BYTES:\n    t += v\nt",
        "total = 0.0\nfor w in SINGLES:\n    total += w * x\ntotal",
        *("BYTES[0] + BYTES[2]", "BYTES[0] * a", "UNSIGNED[0] - UNSIGNED[1]", "int(BYTES[0]) * 9"),
        "sum([n * 100 + int(v) for n, v in enumerate(BYTES)])",
        *("float(SINGLES[0]) * x", "(REALS > x).sum()"),
    ],
}
# Compiled code cannot know these in advance. It must stop, and never go on with another number.
STOPS = ["a * 2**62", "2**62 + a * 2**61", "1 << b", "a ** b", "factorial(b)", "int(y)"]
STOPS += ["sum([2**62, 2**62, a])", "2**53 + a == 2.0**53"]
DOUBTED = [
    *("float(SINGLES[0]) * float(SINGLES[1])", "1 if EARLY[:a] == LATE else 2"),
    *("len(EARLY - 1)", "len(ODD | ODD)", "1 in GRID"),
    "own = [0, 0]\nown[0] += x\nown[0]",
    *("own = EARLY.copy()\nown[0] = x\nown[0]", "~(a > 0)"),
    *("a * 999 is b * 999", "(m > 0) is True", "2 ** -a", "[v for v in {a, b}][0]"),
    *("isinstance(MIXED[0], int)", "len(str(a))", "np.argsort(REALS)[0]", "a & 2**64 - 1"),
    "try:\n    x = m / y\nexcept Exception:\n    x = 1.0\nx",
    *("REALS.sort()\n1", "(BYTES * 2)[0]", "view.memory[1:] += view.memory[:-1]\n1"),
    *(
        "((m > 0) if a else False) + (a > 1)",
        "[1, 2].count(x)",
        "int(UNSIGNED[0]) - int(UNSIGNED[1])",
    ),
]


@pytest.mark.parametrize("topic", KEPT)
def test_compiled_code_gives_what_python_gives(topic):
    assert [row for row in results(KEPT[topic], INPUTS) if row[2] != row[3]] == []


def test_what_outgrows_machine_numbers_stops_the_run():
    rows = list(results(STOPS, INPUTS))
    assert [row for row in rows if row[2] not in (row[3], STOPPED)] == []
    assert {case for case, _, ours, pythons in rows if ours != pythons} == set(STOPS)


@pytest.mark.parametrize("case", DOUBTED)
def test_what_might_lose_its_meaning_is_not_compiled(case):
    assert resolve([plug_in([case])])[0].plain_python


SIGNS = ("+", "-", "*", "/", "//", "%", "<", ">=", "==", "!=", "and", "or")


def generated(chance, depth):
    if not depth:
        return chance.choice(["a", "b", "x", "y", "m", "2", "-3", "0.5", "EARLY[-1]", "MIXED[0]"])
    form = chance.choice(
        [
            *(f"({{}} {sign} {{}})" for sign in SIGNS),
            *("(-({} + 0))", "abs({} + 0)", "(not {})", "round({} + 0)", "round({} + 0.0, 1)"),
            *("int({})", "max({}, {})", "min({}, {})", "({} if {} else {})", "({} ** 2)"),
            *("({} in EARLY + LATE)", "LATE[int({})]", "twice({})", "above({}, {})"),
            *("math.floor({} + 0)", "math.sqrt({} + 0)", "(int({}) << 3)", "(int({}) & int({}))"),
        ]
    )
    return form.format(*(generated(chance, chance.randrange(depth)) for _ in range(3)))


@pytest.mark.parametrize("seed", [0, 2])
def test_generated_expressions_give_what_python_gives(seed):
    chance = random.Random(seed)
    cases = [generated(chance, 3) for _ in range(40)]
    assert [row for row in results(cases, INPUTS[:4]) if row[2] != row[3]] == []
