"""`train`: a master that has learnt an edition."""

from tajsim.analyses.training.experiment import Training, train
from tajsim.analyses.training.lessons import PRACTICE_COST, train_strategy, training_work

__all__ = ["PRACTICE_COST", "Training", "train", "train_strategy", "training_work"]
