"""Run by test_bounds.py with NUMBA_BOUNDSCHECK=1. It prints a line for each thing that held."""

from odd_editions import EXTREMES
from playing import arm_of, play

from tajsim.simcore.errors import TajsimError
from tajsim.simcore.words import MAX_DISPLAY
from tajsim.strategies.catalogue import BUILT_INS
from tajsim.strategies.plans import plans

TINY_BUDGET = 8

for built_in in BUILT_INS:
    is_slow = built_in.budget == "playouts"
    strategy = built_in.pinned + (f":playouts={TINY_BUDGET}" if is_slow else "")
    for name, edition in {"standard": None, **EXTREMES}.items():
        for players in (2, 4, 5):
            print("playing", strategy, name, players, flush=True)
            if is_slow:
                play(arm_of([strategy, *["random"] * (players - 1)], edition), 1, visits=True)
            else:
                play(
                    arm_of([strategy] * players, edition), 4 if built_in.learns else 30, visits=True
                )
                rivals = ["random"] * (players - 1)
                play(arm_of([strategy, *rivals], edition, rotate=True), 6)
    print("in bounds:", built_in.pinned)

for name, edition in {"standard": None, **EXTREMES}.items():
    print("playing the plans", name, flush=True)
    for by_master in (False, True):
        five = [plan.pinned for plan in plans() if plan.name.startswith("master") == by_master]
        play(arm_of(five[-5:], edition, rotate=True), 4)
print("in bounds: the plans")

arm = arm_of(["random"] * 3)
arm.box.rules.display_size = MAX_DISPLAY + 1
try:
    play(arm, 1)
except (IndexError, TajsimError) as error:
    print("caught:", repr(error))
