"""`fairness`: what is decided before the first move."""

from tajsim.analyses.lab.fairness.command import Fairness, fairness

__all__ = ["Fairness", "fairness"]
