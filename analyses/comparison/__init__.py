"""`compare`: two strategies in the same seat, on the same deals, against the same rivals."""

from tajsim.analyses.comparison.experiment import Comparison, compare

__all__ = ["Comparison", "compare"]
