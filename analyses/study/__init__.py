"""A whole study: the other commands' experiments, and the checks behind page one."""

from tajsim.analyses.study.experiment import Study
from tajsim.analyses.study.parts import parts_of, study_of
from tajsim.analyses.study.planning import play_study

__all__ = ["Study", "parts_of", "play_study", "study_of"]
