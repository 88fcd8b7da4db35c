"""From a question's rates to its verdict, and from its checks to its standing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.special import stdtr

from tajsim.analyses.lab.measures import SKILL
from tajsim.analyses.lab.questions import Claim, Question, Statistic
from tajsim.analyses.stats.intervals import Estimate, Floats
from tajsim.analyses.stats.moments import Joint, bonferroni_level
from tajsim.analyses.stats.verdicts import UNDECIDED, Verdict
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.trial import Outcome

PRESENT, WITHIN = "present", "within"
CONFIRMS, CONTRADICTS, INCONCLUSIVE, NOT_RUN = "confirms", "contradicts", "inconclusive", "not run"
FLIPS, GROWS, FADES, VARIES, STEADY = "flips", "grows", "fades", "varies", "steady"

# A check may reach this far past the limit and still confirm. Without that, a finding just
# beside its limit would take endless games to check.
SLACK = 0.01
FEWEST_DEALS = 30
ENOUGH_GAMES = 120_000  # to know a gap to within half of `SLACK`, which decides any check
# Games stop early only on a result that stands at this share of the usual risk: 99.8% for 95%.
# That is Haybittle and Peto's rule, under which stopping adds next to nothing to the risk.
_EARLY_RISK = 0.04
# For forecasts: the standard errors that a check must clear, with some for picking a highest rate.
_TO_CLEAR = 2.3


@dataclass(frozen=True)
class Finding:
    """A question's answer at one table."""

    question: Question
    players: int
    names: Sequence[str]  # of each rate's seat, plan or card. A plan's curve has several rates.
    rates: Joint
    games: int
    is_aside: bool = field(default=False, kw_only=True)  # not for page one's number of players

    @property
    def topic(self) -> str:
        """As in the JSON: `seats`, or `seats_5` if it is aside."""
        return self.kind + f"_{self.players}" * self.is_aside

    @property
    def kind(self) -> str:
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
        return list(self.best_rates)

    @property
    def best_rates(self) -> dict[str, int]:
        """The place of each name's highest rate, from the best to the worst."""
        places: dict[str, int] = {}
        for place in (-self.rates.values).argsort(kind="stable").tolist():
            places.setdefault(self.names[place], place)
        return places

    @cached_property
    def figure(self) -> Estimate:
        return self.statistic(self.rates, 0.95)

    @cached_property
    def verdict(self) -> str:
        return Verdict.above(self.figure, self.threshold).worded(PRESENT, WITHIN)

    @property
    def is_fault(self) -> bool:
        """Only what is clearly over its limit is worth a change of rules."""
        return self.verdict == PRESENT and self.question.table != SKILL

    @cached_property
    def claim(self) -> Claim | None:
        """What a check must bear out. Of a finding at its limit, only that the gap is there."""
        if self.verdict == WITHIN:
            return Claim(self.statistic, self.threshold, is_above=False)
        if self.figure.low <= 0:
            return None
        return Claim(
            self._about_the_same, self.threshold * (self.verdict == PRESENT), is_above=True
        )

    def editions(self, version: Edition) -> list[Edition]:
        """Those to play, to check it under a version of the game."""
        return [version]

    def rates_in(self, outcomes: Sequence[Outcome]) -> Joint:
        """Its rates, in trials that played its `editions`."""
        return self.question.rates(outcomes)

    def check(self, rates: Joint, among: int = 1) -> str:
        if self.claim is None:
            return INCONCLUSIVE
        return _result(self.claim.test(rates, among, self._allowance))

    def is_settled(self, width: float = SLACK) -> bool:
        """Its verdict is beyond doubt, or it is so near its limit that `width` covers both."""
        early = Verdict.above(_stricter(self.statistic)(self.rates, 0.95), self.threshold)
        return early is not Verdict.OPEN or bool(self.figure.high - self.figure.low <= width)

    def settled_check(self, rates: Joint, among: int = 1) -> str | None:
        """A check's result, if it needs no more games. An interval as narrow as `SLACK` decides."""
        assert self.claim
        found = self.claim.statistic(rates, 0.95)
        if found.high - found.low <= SLACK:
            return self.check(rates, among)
        strict = self.claim._replace(statistic=_stricter(self.claim.statistic))
        early = strict.test(rates, among, self._allowance)
        return None if early is Verdict.OPEN else _result(early)

    def chance_confirmed(self, games: Floats) -> Floats:
        """A forecast for checks of these sizes, from its own games alone.

        Its tails are heavy, since the checks' players and editions are not quite its own.
        """
        assert self.claim
        found, side = self.claim.statistic(self.rates, 0.95), 1 if self.claim.is_above else -1
        margin = side * (found.estimate - self.claim.threshold) + self._allowance
        reach = float(found.estimate - (found.low if side > 0 else found.high))
        error = max(abs(reach) / 1.96, 1e-6)
        theirs = error * np.sqrt(self.games / games)
        return np.asarray(stdtr(4, (margin - _TO_CLEAR * theirs) / np.hypot(error, theirs)))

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


def _result(verdict: Verdict) -> str:
    return INCONCLUSIVE if verdict is Verdict.OPEN else verdict.worded(CONFIRMS, CONTRADICTS)


def _stricter(statistic: Statistic) -> Statistic:
    return lambda rates, level: statistic(rates, 1 - (1 - level) * _EARLY_RISK)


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
