"""The design of `worth`, and its function."""

from functools import partial
from math import ceil
from typing import ClassVar, Self, Unpack

import pandas as pd

from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import budget
from tajsim.analyses.lab.measures import LINEUP, together
from tajsim.analyses.lab.retuning import Retune, retuning, with_practice
from tajsim.analyses.lab.seating import MASTER, Lineup, master_in, names, share_of
from tajsim.analyses.lab.sweep import Panel, Sweep
from tajsim.analyses.lab.worth.beliefs import COLUMNS, belief_trials, beliefs_table
from tajsim.analyses.lab.worth.components import Intervention, interventions
from tajsim.analyses.lab.worth.prices import price_sums, prices_table
from tajsim.analyses.lab.worth.stage import Stage, cast
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.simcore.edition import Edition
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Sideline, Trial
from tajsim.simcore.strategy import Strategy

_BELIEFS_SHARE = 0.35
_PRICES_SHARE, _PRICED_A_DEAL = 0.25, 50  # on top of `games`, since they are not stored


class Worth(Experiment):
    """`games` is the total. Without a `cast`, the beliefs are not tested."""

    command: ClassVar[str] = "worth"

    lineup: Lineup
    edition: Edition
    games: int
    seat: int
    visit: int
    variants: tuple[Intervention, ...]
    cast: dict[str, Strategy] = {}  # noqa: RUF012
    retune: Retune | None = None
    prices: bool = False

    @classmethod
    def of(
        cls,
        lineup: Lineup,
        edition: Edition,
        games: int,
        *,
        seat: int = 1,
        visit: int = 1,
        beliefs: bool = True,
        prices: bool = False,
    ) -> Self:
        seat = whole_number("seat", seat, 1, len(lineup))
        visit = whole_number("visit", visit, 1, edition.visits_for(len(lineup)))
        return cls(
            lineup=lineup,
            edition=edition,
            games=games,
            seat=seat,
            visit=visit,
            variants=tuple(interventions(edition, len(lineup), seat, visit)),
            cast=cast(lineup) if beliefs else {},
            prices=prices,
        )

    def design(self, runner: Runner) -> None:
        self._sweep().play(runner)
        runner.play(*self._beliefs(), *self._prices())

    def findings(self, outcomes: Outcomes) -> Findings:
        sweep, players = self._sweep(), len(self.lineup)
        effects = sweep.effects(outcomes)
        facts = {
            "players": players,
            "lineup": names(self.lineup),
            "seat": self.seat,
            "visit": self.visit,
            **sweep.preparation(outcomes),
        }
        beliefs = pd.DataFrame(columns=COLUMNS)
        if self.cast:
            beliefs = beliefs_table(self._beliefs(), outcomes, self.lineup)
        tables = {"effects": effects, "components": self._components(effects), "beliefs": beliefs}
        for trial in self._prices():
            tables["prices"] = prices_table(trial.arms[0].box, outcomes[trial.label].sums)
        return sweep.findings(facts, {**tables, "variants": sweep.listing()}, outcomes)

    def work(self) -> float:
        return self._sweep().work + sum(trial.work for trial in (*self._beliefs(), *self._prices()))

    def precision(self) -> str:
        found = rate_precision(self._games_an_arm / 2, 1 / len(self.lineup))
        return f"changes in win rate within {found}"

    def can_pool(self) -> bool:
        return self.retune is None

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})

    @property
    def _games_an_arm(self) -> float:
        return self.games * (1 - _BELIEFS_SHARE * bool(self.cast)) / (1 + len(self.variants))

    def _sweep(self) -> Sweep:
        arm = Arm.seated(self.lineup, name=LINEUP, edition=self.edition)
        measures = ("seats", "seat_scores", "mean_score")
        panel = Panel(LINEUP, arm, share_of(arm, self._games_an_arm), measures)
        # A network serves every seat, so it cannot learn what is given or forbidden to one.
        return Sweep([panel], self.variants, self.retune, learns_variants=False)

    def _beliefs(self) -> list[Trial]:
        stage = Stage(self.lineup, self.edition, self.cast)
        return belief_trials(stage, self.games * _BELIEFS_SHARE) if self.cast else []

    def _prices(self) -> list[Trial]:
        arm = Arm.seated(self.lineup, name="prices", edition=self.edition)
        deals = ceil(self.games * _PRICES_SHARE / _PRICED_A_DEAL)
        side = Sideline(price_sums, _PRICED_A_DEAL)
        trial = Trial(arm.name, (arm,), deals, partial(together, "mean_score"), sideline=side)
        return [trial] if self.prices else []

    def _components(self, effects: pd.DataFrame) -> pd.DataFrame:
        """The changes for the seat that was given or forbidden each thing."""
        wins, points = (
            effects[effects["metric"] == f"seat_{self.seat}_{metric}"].reset_index()
            for metric in ("win_rate", "score")
        )
        return pd.DataFrame(
            {
                "component": wins["variant"],
                "kind": [each.kind for each in self.variants],
                "what": [each.what for each in self.variants],
                "win_rate": wins["estimate"],
                "low": wins["low"],
                "high": wins["high"],
                "points": points["estimate"],
                "points_low": points["low"],
                "points_high": points["high"],
                "clear": wins["clear"],
                "points_clear": points["clear"],
            }
        )


def worth(
    *strategies: object,
    games: int | None = None,
    seat: int = 1,
    visit: int = 1,
    retune: bool = False,
    retune_games: int | None = None,
    players: int | None = None,
    **options: Unpack[Options],
) -> Run:
    """Give one seat each component, or forbid it something, and test nine beliefs of players.

    The tables are `components`, `prices`, `beliefs`, and `effects` and `variants` as from `whatif`.

    Args:
        seat: The seat that is given or forbidden things.
        visit: The visit before which it is given them.
    """
    request = Request(options)
    lineup = with_practice(request.seats(strategies, players, MASTER), retune, retune_games)
    if (retune or retune_games) and master_in(lineup):
        watcher().warn(
            "Masters learn the edition in force, but not what one seat is given or forbidden."
        )
    experiment = Worth.of(lineup, request.edition, 1, seat=seat, visit=visit, prices=True)
    games = budget(games, experiment, lineup)
    tuning = retuning(retune, retune_games, lineup, len(lineup), games)
    return request.conduct(experiment.model_copy(update={"games": games, "retune": tuning}))
