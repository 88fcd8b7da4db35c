"""`tune`: better weights and parameters for a strategy, and what they gain on fresh deals."""

from tajsim.analyses.tuning.command import Tuning, tune
from tajsim.analyses.tuning.generations import tune_strategy, tuning_work, weights_to_tune

__all__ = ["Tuning", "tune", "tune_strategy", "tuning_work", "weights_to_tune"]
