"""`robustness`: which findings survive the components and rules that are uncertain."""

from tajsim.analyses.lab.robustness.doubts import doubts
from tajsim.analyses.lab.robustness.experiment import Robustness, robustness

__all__ = ["Robustness", "doubts", "robustness"]
