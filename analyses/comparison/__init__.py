"""`compare`: two strategies in the same seat, on the same deals, against the same rivals."""

from tajsim.analyses.comparison.command import compare
from tajsim.analyses.comparison.design import Comparison

__all__ = ["Comparison", "compare"]
