"""The search for a handicap: rounds of real play, each of which suggests the next."""

from dataclasses import dataclass, field

import numpy as np

from tajsim.analyses.lab.effects import rate_spread
from tajsim.analyses.lab.lineups import share_of
from tajsim.analyses.lab.measures import estimates
from tajsim.analyses.lab.rebalance.handicaps import Forecast, Handicap, best_nearby, reduce_shifts
from tajsim.analyses.lab.thresholds import FAIR_SPREAD
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.sums import Sums, merge
from tajsim.simcore.runs.trial import Trial

_ROUNDS = (0.08, 0.08, 0.1, 0.14, 0.25, 0.35)  # shares of the budget
_CARDS_ROUND = 5
# The search aims inside the target, so that its choice still meets it on fresh deals.
_LOOSEST_AIM, _TIGHTEST_AIM = 0.024, 0.01
_FAR = 3.0  # points between mean scores, beyond which one round's shifts cannot reach


@dataclass
class Search:
    """`arm` is the line-up under the edition in force."""

    runner: Runner
    arm: Arm
    seen: dict[Handicap, Sums] = field(default_factory=dict)

    @property
    def usual(self) -> Handicap:
        return Handicap.of(self.arm.edition, self.arm.players)

    def find(self, games: float) -> Edition:
        best, has_leapt = Forecast(self.usual, 0.0), False
        for number, share in enumerate(_ROUNDS, 1):
            tried = [best.handicap]
            can_tell = best.spread > self._error(games * share / (1 + self.arm.players))
            if number == _CARDS_ROUND and best.spread > _LOOSEST_AIM and can_tell:
                tried += self._with_a_card(best.handicap)
            self._play(number, tried, games * share)
            if tried == [self.usual] and not self._needs_a_fix():
                continue
            means = self.seen[tried[0]]["scores"] / self._games(tried[0])
            if np.ptp(means) > _FAR and not has_leapt:
                best, has_leapt = Forecast(tried[0].shifted(np.rint(means.max() - means)), 0), True
                continue
            # Cards are the last resort, so a handicap without them wins unless it misses the aim.
            best = min(map(self._forecast, tried), key=lambda each: max(each.spread, _LOOSEST_AIM))
        return best.handicap.applied_to(self.arm.edition)

    def _play(self, number: int, handicaps: list[Handicap], games: float) -> None:
        trials = []
        for place, handicap in enumerate(handicaps, 1):
            name = f"round {number}" + f", handicap {place}" * (len(handicaps) > 1)
            edition, start = handicap.applied_to(self.arm.edition), first_deal("select", number)
            arm = self.arm.model_copy(
                update={"name": name, "edition": edition, "first_deal": start}
            )
            trials.append(Trial(name, (arm,), share_of(arm, games / len(handicaps)), reduce_shifts))
        for handicap, outcome in zip(handicaps, self.runner.play(*trials), strict=True):
            self.seen[handicap] = merge(self.seen.get(handicap, {}), outcome.sums)

    def _games(self, handicap: Handicap) -> float:
        return float(self.seen[handicap]["leaders"][0].sum())

    def _needs_a_fix(self) -> bool:
        """Noise alone must not earn a fair game a handicap."""
        seats = estimates(self.seen[self.usual]["seats"])
        spread = rate_spread(seats, bonferroni_level(len(_ROUNDS)))  # each round takes a look
        if spread.estimate > FAIR_SPREAD:
            return bool(spread.low > 0)
        return bool(spread.low > _LOOSEST_AIM and spread.high > FAIR_SPREAD)

    def _forecast(self, handicap: Handicap) -> Forecast:
        error = self._error(self._games(handicap))
        aim = min(max(FAIR_SPREAD - 3 * error, _TIGHTEST_AIM), _LOOSEST_AIM)
        # To aim finer than the games can tell would only fit their noise.
        return best_nearby(handicap, self.seen[handicap]["leaders"], self.usual, max(aim, error))

    def _error(self, games: float) -> float:
        """The standard error of a gap between two seats."""
        return float((2 / self.arm.players / games) ** 0.5)

    def _with_a_card(self, handicap: Handicap) -> list[Handicap]:
        richer = [handicap.with_card(seat) for seat in range(self.arm.players)]
        try:
            for each in richer:
                each.applied_to(self.arm.edition).check_players(self.arm.players)
        except InputError:
            return []
        return richer
