"""`whatif`: what a rule change does, beside the edition in force on the same deals."""

from typing import ClassVar, Self, Unpack

from tajsim.analyses.experiment import Experiment, Findings, rate_precision
from tajsim.analyses.lab import lineups
from tajsim.analyses.lab.adapting import Retune, adaptation, retuning
from tajsim.analyses.lab.lineups import Lineup, budget, names
from tajsim.analyses.lab.sweep import LINEUP, Sweep, tables_of
from tajsim.analyses.lab.variants import Variant, Vary, checked, from_file, grid, overridden
from tajsim.analyses.request import Options, Request
from tajsim.analyses.run import Run
from tajsim.simcore.edition import Edition, EditionSource, Setup, SetupSource, load_setup
from tajsim.simcore.errors import InputError
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes


class WhatIf(Experiment):
    """`lineup` has a strategy for each player. `games` is for each arm."""

    command: ClassVar[str] = "whatif"

    lineup: Lineup
    edition: Edition
    variants: tuple[Variant, ...]
    games: int
    plans: Lineup = ()
    skill: Lineup = ()
    setup: Setup = Setup()
    retune: Retune | None = None

    def sweep(self) -> Sweep:
        fields = {"edition": self.edition, "setup": self.setup}
        tables = tables_of(self.lineup, self.plans, self.skill, **fields)
        return Sweep([table.playing(self.games) for table in tables], self.variants, self.retune)

    def design(self, runner: Runner) -> None:
        self.sweep().play(runner)

    def findings(self, outcomes: Outcomes) -> Findings:
        sweep = self.sweep()
        own = outcomes[LINEUP]
        facts = {
            "players": len(self.lineup),
            "lineup": names(self.lineup),
            "plans": names(self.plans),
            "skill": names(self.skill),
            "games_in_each_arm": own.games // len(own.arms),
            **adaptation(self.lineup, self.retune),
        }
        return Findings(facts, {"effects": sweep.effects(outcomes), "variants": sweep.listing()})

    def work(self) -> float:
        return self.sweep().work

    def precision(self) -> str:
        return f"changes in win rate within {rate_precision(self.games / 2, 1 / len(self.lineup))}"

    def can_pool(self) -> bool:
        return self.retune is None

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def whatif(
    *strategies: object,
    vary: Vary = (),
    variant: EditionSource | list[EditionSource] | tuple[EditionSource, ...] = (),
    games: int | None = None,
    retune: bool = False,
    retune_games: int | None = None,
    players: int | None = None,
    setup: SetupSource = None,
    **options: Unpack[Options],
) -> Run:
    """Play variants of the edition in force on the same deals as it, and tabulate what changes.

    The tables are `effects` and `variants`.

    Args:
        vary: "KEY=V1,V2", several of those for a grid, or a mapping of keys to lists of values.
        variant: An edition to try, or a list of them.
        games: The number of games in each arm.
    """
    request = Request(options)
    lineup, edition = request.seats(strategies, players), request.edition
    sources = variant if isinstance(variant, list | tuple) else [] if variant is None else [variant]
    given = [*grid(edition, vary or ()), *(from_file(each, edition, options) for each in sources)]
    if not given:
        raise InputError("name a change to try, with --vary KEY=V1,V2 or --variant FILE")
    variants, pinned = checked(given, len(lineup)), load_setup(setup, edition)
    for each in variants:
        try:
            load_setup(pinned, each.edition)
        except InputError as error:
            raise InputError(f"variant {each.name} does not fit the {error}") from None
    count = len(lineup)
    for key in sorted({key for v in variants for key in overridden(edition, v.edition, count)}):
        watcher().warn(
            f"rules.{key} has no effect with {count} players, because players.{count}.rules.{key} "
            "overrides it. Vary that instead."
        )
    experiment = WhatIf(
        lineup=lineup,
        edition=edition,
        variants=variants,
        games=1,
        plans=lineups.plans(),
        skill=lineups.skill_pair(),
        setup=pinned,
    )
    games = budget(games, experiment)
    sizes = {"games": games, "retune": retuning(retune, retune_games, lineup, len(lineup), games)}
    return request.conduct(experiment.model_copy(update=sizes))
