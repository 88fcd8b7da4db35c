"""`whatif`: what a rule change does, beside the edition in force on the same deals."""

from collections.abc import Sequence
from typing import ClassVar, Self, Unpack

import pandas as pd

from tajsim.analyses.editions import changes
from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import MASTER_WORK, budget
from tajsim.analyses.lab.effects import levels, of_arm, was_played
from tajsim.analyses.lab.expected import is_expected
from tajsim.analyses.lab.measures import CARDS, LINEUP, MeasureKeys, all_measures
from tajsim.analyses.lab.retuning import Retune, retuning, with_practice
from tajsim.analyses.lab.seating import MASTER, Lineup, names, plans_for, skill_for
from tajsim.analyses.lab.sweep import Sweep, tables_of
from tajsim.analyses.lab.variants import Variant, Vary, checked, from_file, grid, overridden
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.simulate import stores_visits
from tajsim.simcore.edition import Edition, EditionSource, Setup, SetupSource, load_setup
from tajsim.simcore.errors import InputError
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes

# Microseconds of masters' play. Up to three editions take two cores about two minutes.
_WORK_AN_EDITION, _LEAST_WORK = 85e6, 255e6


class WhatIf(Experiment):
    """`lineup` has a strategy for each player. `games` is for each edition at each table."""

    command: ClassVar[str] = "whatif"

    lineup: Lineup
    edition: Edition
    variants: tuple[Variant, ...]
    games: int
    plans: Lineup = ()
    skill: Lineup = ()
    setup: Setup = Setup()
    retune: Retune | None = None
    measures: MeasureKeys
    visits: bool = False

    @classmethod
    def of(cls, lineup: Lineup, edition: Edition, variants: Sequence[Variant], games: int) -> Self:
        """With every measure, and the side tables that suit the line-up."""
        return cls(
            lineup=lineup,
            edition=edition,
            variants=tuple(variants),
            games=games,
            plans=plans_for(lineup),
            skill=skill_for(lineup),
            measures=all_measures(edition, *(variant.edition for variant in variants)),
        )

    def sweep(self) -> Sweep:
        fields = {"edition": self.edition, "setup": self.setup}
        tables = tables_of(self.lineup, self.plans, self.skill, self.measures, **fields)
        panels = [table.playing(self.games) for table in tables]
        return Sweep(panels, self.variants, self.retune, self.visits)

    def design(self, runner: Runner) -> None:
        self.sweep().play(runner)

    def findings(self, outcomes: Outcomes) -> Findings:
        sweep = self.sweep()
        own, players = outcomes[LINEUP], len(self.lineup)
        facts = {
            "players": players,
            "lineup": names(self.lineup),
            "plans": names(self.plans),
            "skill": names(self.skill),
            "games_in_each_arm": own.games // len(own.arms),
            **sweep.preparation(outcomes),
        }
        effects = sweep.effects(outcomes)
        made = {v.name: changes(self.edition, v.edition, players) for v in self.variants}
        expected = list(map(is_expected, effects["metric"], effects["variant"].map(made)))
        tables = {"effects": effects.assign(expected=expected), "variants": sweep.listing()}
        if CARDS in outcomes:
            tables["cards"] = _cards_table(sweep, outcomes)
        return sweep.findings(facts, tables, outcomes)

    def work(self) -> float:
        return self.sweep().work

    def precision(self) -> str:
        return f"changes in win rate within {rate_precision(self.games / 2, 1 / len(self.lineup))}"

    def can_pool(self) -> bool:
        return self.retune is None

    def pooled_with(self, others: Sequence[Self]) -> Self:
        shared = (key for key in self.measures if all(key in each.measures for each in others))
        return self.model_copy(update={"measures": tuple(shared)})

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})


def _cards_table(sweep: Sweep, outcomes: Outcomes) -> pd.DataFrame:
    """Each edition's own special cards. `effects` has only those that the baseline has too."""
    rows, sums = [], outcomes[CARDS].sums["cards"]
    for number, each in enumerate(sweep.editions):
        if was_played(sums, number):
            rates = zip(*levels(of_arm(sums, number), is_rate=True), strict=True)
            cards = zip(each.edition.specials, rates, strict=False)
            rows += [(each.name, card, *rate) for card, rate in cards]
    return pd.DataFrame(rows, columns=["variant", "card", "win_rate", "low", "high"])


def whatif(
    *strategies: object,
    vary: Vary = (),
    variant: EditionSource | list[EditionSource] | tuple[EditionSource, ...] = (),
    games: int | None = None,
    retune: bool = False,
    retune_games: int | None = None,
    players: int | None = None,
    setup: SetupSource = None,
    detail: str | None = None,
    **options: Unpack[Options],
) -> Run:
    """Play variants of the edition in force on the same deals as it, and tabulate what changes.

    The tables are `effects`, `variants` and `cards`.

    Args:
        vary: "KEY=V1,V2", several of those for a grid, or a mapping of keys to lists of values.
        variant: An edition to try, or a list of them.
        games: The number of games under each edition, at each table of players.
        detail: "visits" also stores a row for each visit and seat.
    """
    request = Request(options)
    visits = stores_visits(detail, options)
    lineup = with_practice(request.seats(strategies, players, MASTER), retune, retune_games)
    edition = request.edition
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
    experiment = WhatIf.of(lineup, edition, variants, 1)
    work = min(max(_WORK_AN_EDITION * (1 + len(variants)), _LEAST_WORK), MASTER_WORK)
    games = budget(games, experiment, lineup, work)
    tuning = retuning(retune, retune_games, lineup, count, games)
    rest = {"games": games, "retune": tuning, "setup": pinned, "visits": visits}
    return request.conduct(experiment.model_copy(update=rest))
