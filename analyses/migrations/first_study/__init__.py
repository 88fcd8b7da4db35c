"""How a study of the first release, from before `master`, is read. No figure may change."""

from tajsim.analyses.migrations.first_study.findings import FirstStudy

__all__ = ["FirstStudy"]
