"""A whole study: the other commands' experiments, and the checks behind page one."""

from tajsim.analyses.study.design import Study
from tajsim.analyses.study.planning import play_study

__all__ = ["Study", "play_study"]
