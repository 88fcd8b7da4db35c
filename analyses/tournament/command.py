"""The design and the findings of `tournament`."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, Self, Unpack

from tajsim.analyses.comparison.options import affordable
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.tournament.mix import mix_findings
from tajsim.analyses.tournament.schedule import schedule
from tajsim.analyses.tournament.standings import Standings, field_sums
from tajsim.simcore.edition import Edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy

GAMES = 200_000
_LABEL = "games"


class Tournament(Experiment):
    command: ClassVar[str] = "tournament"

    arm: Arm
    games: int

    @classmethod
    def of(
        cls,
        field: Sequence[Strategy],
        *,
        edition: Edition,
        players: int,
        games: int | None = None,
        first_deal: int = 1,
    ) -> Self:
        lineup = tuple(dict.fromkeys(field))
        arm = Arm(
            name="field",
            edition=edition,
            lineup=lineup,
            tables=schedule(len(lineup), players),
            rotate=len(lineup) > 1,
            first_deal=first_deal,
        )
        return cls(arm=arm, games=games or affordable(GAMES, arm.cost / arm.games_per_deal))

    @property
    def trial(self) -> Trial:
        return Trial(_LABEL, (self.arm,), self.arm.deals_for(self.games), field_sums)

    def design(self, runner: Runner) -> None:
        runner.play(self.trial)

    def findings(self, outcomes: Outcomes) -> Findings:
        arm, sums = self.arm, outcomes[_LABEL].sums
        standings = Standings(arm, sums)
        tables = {
            "win_rates": standings.win_rates(),
            "ratings": standings.ratings(),
            "matchups": standings.matchups(),
            "crowding": standings.crowding(),
        }
        mix = mix_findings(arm, sums["companies"], tables["win_rates"]["win_rate"].to_numpy())
        facts = {
            "players": arm.players,
            "field": [strategy.name for strategy in arm.lineup],
            "round_games": len(arm.tables) * arm.games_per_deal,
        }
        return Findings(facts | mix.facts, tables | mix.tables)

    def work(self) -> float:
        return self.trial.work

    def precision(self) -> str:
        seats = self.games * self.arm.players / len(self.arm.lineup)
        return f"win rates within {rate_precision(seats, 1 / self.arm.players)}"

    def can_pool(self) -> bool:
        return True

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def tournament(
    *strategies: object,
    games: int | None = None,
    players: int | None = None,
    **options: Unpack[Options],
) -> Run:
    """Play a field of any size on a balanced schedule, for `games` in all.

    The tables are `win_rates`, `ratings`, `matchups`, `crowding`, `equilibrium` and
    `other_equilibria`.

    Args:
        strategies: The field: names, files or Plugins.
    """
    request = Request(options)
    if len(strategies) == 1 and isinstance(strategies[0], list):
        strategies = tuple(strategies[0])
    if not strategies:
        raise InputError("a tournament needs at least one strategy")
    field = request.strategies(strategies)
    for strategy, times in Counter(field).items():
        if times > 1:
            watcher().warn(f"{strategy.name} is named {times} times, and enters the field once.")
    return request.conduct(
        Tournament.of(
            field,
            edition=request.edition,
            players=request.players(players),
            games=None if games is None else count_of_games(games),
        )
    )
