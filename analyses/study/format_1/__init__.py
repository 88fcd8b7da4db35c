"""The design of studies from before `master`, so that they open, resume and keep their numbers.

Nothing here plans a new study, and none of it may change a figure.
"""

from tajsim.analyses.study.format_1.experiment import FirstStudy

__all__ = ["FirstStudy"]
