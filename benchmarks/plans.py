"""The plans' win rates in docs/scripts.md: `python benchmarks/plans.py`."""

from strength import PLANS, one_seat

if __name__ == "__main__":
    for plan in PLANS:
        one_seat(plan, "greedy", 6_000)
