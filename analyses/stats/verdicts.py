"""The one way in which an interval answers a question. Each command has its own words for it."""

from enum import Enum

from tajsim.analyses.stats.intervals import Estimate

UNDECIDED = "undecided"


class Verdict(Enum):
    YES, OPEN, NO = 1, 0, -1

    @classmethod
    def above(cls, found: Estimate, limit: float) -> "Verdict":
        """Yes if the whole interval is above the limit, and no if none of it is."""
        return cls.YES if found.low > limit else cls.NO if found.high <= limit else cls.OPEN

    @classmethod
    def below(cls, found: Estimate, limit: float) -> "Verdict":
        """Yes if none of the interval is above the limit, and no if all of it is."""
        return cls(-cls.above(found, limit).value)

    def worded(self, yes: str, no: str) -> str:
        return {Verdict.YES: yes, Verdict.NO: no}.get(self, UNDECIDED)
