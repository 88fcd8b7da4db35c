"""The design of `robustness`, and its function."""

from functools import partial
from typing import ClassVar, Self, Unpack

from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.adapting import untrained
from tajsim.analyses.lab.checking import Flags, check_with_master, flags_of
from tajsim.analyses.lab.defaults import budget, plans_for, skill_for
from tajsim.analyses.lab.lineups import Lineup, names, share_of
from tajsim.analyses.lab.measures import BASIC, LINEUP, together
from tajsim.analyses.lab.robustness.doubts import doubts
from tajsim.analyses.lab.robustness.headlines import (
    Results,
    checks_table,
    findings_table,
    headlines,
)
from tajsim.analyses.lab.sweep import Sweep, tables_of
from tajsim.analyses.lab.variants import Variant, with_gift
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.words import MAX_GIFTS

_STATING = "stating"
_SHARES = {LINEUP: 40, "plans": 20, "skill": 8, "specials": 32}


class Robustness(Experiment):
    """`games` is the total. Findings that need `plans` or `skill` are left out without them."""

    command: ClassVar[str] = "robustness"

    lineup: Lineup
    edition: Edition
    games: int
    variants: tuple[Variant, ...]
    plans: Lineup = ()
    skill: Lineup = ()
    flags: Flags = None

    @classmethod
    def of(cls, lineup: Lineup, edition: Edition, games: int) -> Self:
        return cls(
            lineup=lineup,
            edition=edition,
            games=games,
            variants=tuple(doubts(edition, len(lineup))),
            plans=plans_for(lineup),
            skill=skill_for(lineup),
        )

    def design(self, runner: Runner) -> None:
        stages = [(runner.within(_STATING), self._sweep("select")), (runner, self._sweep("report"))]
        for part, sweep in stages:
            sweep.play(part)
            part.play(*self._specials(sweep))

    def findings(self, outcomes: Outcomes) -> Findings:
        sweep, seen = self._sweep("report"), Results(outcomes.within(_STATING), 0)
        plans, skill = names(self.plans), names(self.skill)
        stated = list(headlines(seen, plans, skill, self._cards))
        checks = checks_table(stated, outcomes, [each.name for each in sweep.editions])
        facts = {"players": len(self.lineup), "lineup": names(self.lineup)}
        tables = {
            "effects": sweep.effects(outcomes),
            "findings": findings_table(stated, checks),
            "checks": checks,
            "variants": sweep.listing(),
        }
        check = check_with_master(self.command, self.lineup, self.flags)
        unlearnt = untrained(self.lineup, len(self.lineup), [self.edition])
        more = {"plans": plans, "skill": skill, "untrained": unlearnt, "check_with_master": check}
        return sweep.findings(facts | more, tables, outcomes)

    def work(self) -> float:
        sweeps = [self._sweep("select"), self._sweep("report")]
        arm = sweeps[0].panels[0].arm
        gifts = self._gift_deals(arm) * len(self._cards) * sum(len(s.editions) for s in sweeps)
        return gifts * arm.cost + sum(sweep.work for sweep in sweeps)

    def precision(self) -> str:
        found = rate_precision(self._games_for(LINEUP), 1 / len(self.lineup))
        return f"seats' win rates within {found} in each edition"

    def can_pool(self) -> bool:
        return True

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})

    @property
    def _cards(self) -> list[str]:
        """The special cards, if there are enough to rank, and room for one more gift."""
        has_room = len(self.edition.rules_for(len(self.lineup)).gifts) < MAX_GIFTS
        return list(self.edition.specials) if len(self.edition.specials) > 1 and has_room else []

    def _games_for(self, part: str) -> float:
        """In each edition. The baseline plays twice: to state the findings, and to check them."""
        present = (True, self.plans, self.skill, self._cards)
        total = sum(share for share, there in zip(_SHARES.values(), present, strict=True) if there)
        return self.games * _SHARES[part] / total / (len(self.variants) + 2)

    def _sweep(self, purpose: str) -> Sweep:
        fields = {"edition": self.edition, "first_deal": first_deal(purpose)}
        tables = tables_of(self.lineup, self.plans, self.skill, BASIC, **fields)
        panels = [table.playing(self._games_for(table.label)) for table in tables]
        return Sweep(panels, self.variants if purpose == "report" else ())

    def _gift_deals(self, arm: Arm) -> int:
        return share_of(arm, self._games_for("specials") / max(len(self._cards), 1))

    def _specials(self, sweep: Sweep) -> list[Trial]:
        """For each edition, seat 1 is given each special card."""
        arm, reduce, trials = sweep.panels[0].arm, partial(together, "seats"), []
        for number, each in enumerate(sweep.editions if self._cards else ()):
            gifts = {
                f"{each.name} / {card}": with_gift(each.edition, arm.players, seat=1, special=card)
                for card in self._cards
            }
            arms = tuple(arm.model_copy(update={"name": n, "edition": e}) for n, e in gifts.items())
            trials.append(Trial(f"specials {number}", arms, self._gift_deals(arm), reduce))
        return trials


def robustness(
    *strategies: object,
    games: int | None = None,
    players: int | None = None,
    **options: Unpack[Options],
) -> Run:
    """Check the headline findings under other plausible decks, tiles, roads and rulings.

    The tables are `findings`, `checks`, and `effects` and `variants` as from `whatif`.
    """
    request = Request(options)
    lineup = request.seats(strategies, players)
    experiment = Robustness.of(lineup, request.edition, 1)
    games = budget(games, experiment, lineup)
    rest = {"games": games, "flags": flags_of(options, len(lineup))}
    return request.conduct(experiment.model_copy(update=rest))
