"""`rebalance`: the smallest change that evens the seats, or meets another goal."""

from tajsim.analyses.lab.rebalance.experiment import Rebalance, rebalance

__all__ = ["Rebalance", "rebalance"]
