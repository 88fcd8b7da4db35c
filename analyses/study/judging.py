"""From a question's rates to its verdict, and from its checks to its standing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, inf

from tajsim.analyses.lab.claims import ABOVE, BELOW, FAILS, HOLDS, UNDECIDED, Claim, Statistic
from tajsim.analyses.lab.measures import SKILL
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, bonferroni_level
from tajsim.analyses.study.questions import Question
from tajsim.simcore.edition import Edition

PRESENT, WITHIN = "present", "within"
CONFIRMS, CONTRADICTS, INCONCLUSIVE, NOT_RUN = "confirms", "contradicts", "inconclusive", "not run"
FLIPS, GROWS, FADES, VARIES, STEADY = "flips", "grows", "fades", "varies", "steady"

# A check may reach this far past the limit and still confirm. Without that, a finding just
# beside its limit would take endless games to check.
SLACK = 0.01
FEWEST_DEALS = 30
# A 95% interval clears a margin four times in five if the margin is this many half-widths.
_POWER = (1.96 + 0.84) / 1.96
_RESULTS = {HOLDS: CONFIRMS, FAILS: CONTRADICTS, UNDECIDED: INCONCLUSIVE}


@dataclass(frozen=True)
class Finding:
    """A question's answer at one table."""

    question: Question
    players: int
    names: Sequence[str]  # of the seats, plans or cards, in the order of their rates
    rates: Joint
    games: int

    @property
    def topic(self) -> str:
        return self.question.topic

    @property
    def threshold(self) -> float:
        return self.question.limit

    @property
    def slack(self) -> float:
        return SLACK

    @property
    def statistic(self) -> Statistic:
        return self.question.statistic(self.players)

    @property
    def subject(self) -> list[str]:
        """From the best to the worst."""
        return [self.names[index] for index in (-self.rates.values).argsort(kind="stable")]

    @cached_property
    def figure(self) -> Estimate:
        return self.statistic(self.rates, 0.95)

    @cached_property
    def verdict(self) -> str:
        result = Claim(self.statistic, self.threshold, ABOVE).test(self.rates)
        return {HOLDS: PRESENT, FAILS: WITHIN}.get(result, UNDECIDED)

    @property
    def is_fault(self) -> bool:
        """It is clearly there, and more likely above its limit than not."""
        is_there = self.figure.low > 0 and self.figure.estimate > self.threshold
        return bool(is_there) and self.question.table != SKILL

    @cached_property
    def claim(self) -> Claim | None:
        """What a check must bear out. Of a finding at its limit, only that the gap is there."""
        if self.verdict == WITHIN:
            return Claim(self.statistic, self.threshold, BELOW)
        if self.figure.low <= 0:
            return None
        return Claim(self._about_the_same, self.threshold * (self.verdict == PRESENT), ABOVE)

    def editions(self, version: Edition) -> list[Edition]:
        """Those to play, to check it under a version of the game."""
        return [version]

    def check(self, rates: Joint, among: int = 1) -> str:
        if self.claim is None:
            return INCONCLUSIVE
        return _RESULTS[self.claim.test(rates, among, self._allowance)]

    @property
    def deals_to_confirm(self) -> float:
        """The deals with which a check would confirm it four times in five, were it the same."""
        if self.claim is None:
            return inf
        side, found = self.claim.side, self.claim.statistic(self.rates, 0.95)
        margin = side * (found.estimate - self.claim.threshold) + self._allowance
        reach = found.estimate - found.low if side == ABOVE else found.high - found.estimate
        if margin <= 0:
            return inf
        # Noise alone widens the gap between the highest and lowest of several rates.
        noise = 2 if side == BELOW and len(self.rates.values) > 2 else 1
        deals = noise * self.rates.observations * (_POWER * reach / margin) ** 2
        return max(ceil(deals), FEWEST_DEALS)

    def reversal(self, other: "Finding", among: int) -> tuple[str, str] | None:
        """What is clearly ahead there and what behind, if it is clearly the other way here.

        One of the two is empty for a plan, which is held against the even share.
        """
        level = bonferroni_level(2 * among)
        for first, second in ((self, other), (other, self)) if len(self.names) > 1 else ():
            if first.figure.low > 0 and first._about_the_same(second.rates, level).high < 0:
                best, worst = first.subject[0], first.subject[-1] * self.question.is_gap
                return (worst, best) if first is self else (best, worst)
        return None

    @property
    def _allowance(self) -> float:
        return self.slack * (self.verdict != UNDECIDED)

    @property
    def _about_the_same(self) -> Statistic:
        order = (-self.rates.values).argsort(kind="stable")
        return self.question.about(self.players, int(order[0]), int(order[-1]))


def overall(results: Sequence[str]) -> str:
    """What many checks say together: one failure decides, and only all can confirm."""
    if CONTRADICTS in results:
        return CONTRADICTS
    if all(result == NOT_RUN for result in results):
        return NOT_RUN
    return CONFIRMS if all(result == CONFIRMS for result in results) else INCONCLUSIVE


def trend(figures: Sequence[Estimate]) -> str:
    """How a figure moves up the ladder. Only intervals that do not overlap count as a move."""
    pairs = [*pairwise(figures), *((figures[0], each) for each in figures[2:])]
    rises = any(later.low > earlier.high for earlier, later in pairs)
    falls = any(later.high < earlier.low for earlier, later in pairs)
    return VARIES if rises and falls else GROWS if rises else FADES if falls else STEADY
