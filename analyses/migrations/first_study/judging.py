"""From a claim's intervals to its verdict, and from its checks to its standing."""

from typing import NamedTuple

from tajsim.analyses.lab.judging import CONFIRMS, CONTRADICTS, INCONCLUSIVE, PRESENT, WITHIN
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.migrations.first_study.claims import Claim, Measured
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.runs.trial import Outcome


def measured(claim: Claim, outcome: Outcome) -> Measured:
    return claim.measure(estimates(outcome.sums["moments"]))


class Finding(NamedTuple):
    """A claim, as measured on deals that did not select it."""

    claim: Claim
    found: Measured

    @property
    def side(self) -> int:
        return -1 if self.claim.two_sided and self.found.effect.estimate < 0 else 1

    @property
    def verdict(self) -> str:
        threshold = self.claim.threshold
        if self.found.size.high <= threshold:
            return WITHIN
        return PRESENT if self._towards(self.found)[0] > threshold else UNDECIDED

    @property
    def is_real(self) -> bool:
        """There is an effect to check: above the threshold, or on its edge but clear of 0."""
        return self.verdict != WITHIN and self._towards(self.found)[0] > 0

    @property
    def to_check(self) -> Claim:
        return self.claim.narrowed() if self.is_real else self.claim

    def by_search(self, check: Measured) -> str:
        if self.is_real:
            low, high = self._towards(check)
        else:
            ends = (check.size.high, check.size.low)
            low, high = (self.claim.threshold - float(end) for end in ends)
        return CONFIRMS if low > 0 else CONTRADICTS if high < 0 else INCONCLUSIVE

    def by_doubt(self, check: Measured) -> str:
        """As for search, but an effect that shrinks to within its threshold does not survive."""
        if self.verdict == PRESENT and self._towards(check)[1] < self.claim.threshold:
            return CONTRADICTS
        return self.by_search(check)

    def _towards(self, found: Measured) -> tuple[float, float]:
        """The effect's interval, with this finding's side as the positive one."""
        ends = sorted(self.side * float(end) for end in (found.effect.low, found.effect.high))
        return ends[0], ends[1]
