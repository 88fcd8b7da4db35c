"""The machinery of the lab: a baseline and its variants, played on common deals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, NamedTuple

import pandas as pd

from tajsim.analyses.lab.adapting import Retune, adapted, adapting_work, reseated, standing
from tajsim.analyses.lab.cards import card_arms
from tajsim.analyses.lab.careless import careless_arms
from tajsim.analyses.lab.effects import effect_rows, exactly, paired_metrics
from tajsim.analyses.lab.lineups import Lineup, field_arm, skill_arm
from tajsim.analyses.lab.measures import (
    BASIC,
    CARDS,
    CARELESS,
    LINEUP,
    MEASURES,
    PLANS,
    SKILL,
    against_first,
)
from tajsim.analyses.lab.variants import BASELINE, Variant, changes, shift
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial

_MOST_SHOWN = 160  # characters of a list of changes


def _alone(arm: Arm) -> tuple[Arm, ...]:
    return (arm,)


class Panel(NamedTuple):
    """One table of players under the baseline, and what is measured at it."""

    label: str
    arm: Arm
    deals: int
    measures: tuple[str, ...]
    # The arms that are really played for `arm`, once it has its edition and its adapted players.
    expand: Callable[[Arm], tuple[Arm, ...]] = _alone

    @property
    def cost(self) -> float:
        """Microseconds for one deal under one edition."""
        return sum(arm.cost for arm in self.expand(self.arm))

    def playing(self, games: float) -> "Panel":
        """With the deals that make this many games under each edition, or else one."""
        each = sum(arm.games_per_deal for arm in self.expand(self.arm))
        return self._replace(deals=-(-max(ceil(round(games, 6)), 1) // each))


def tables_of(
    lineup: Lineup, plans: Lineup, skill: Lineup, measures: Sequence[str] = BASIC, **fields: Any
) -> list[Panel]:
    """The tables that these measures need, the line-up's first, with no deals yet.

    `fields` are the arms'. A table that has no players, or cannot be dealt, is left out.
    """
    own = Arm.seated(lineup, name=LINEUP, **fields)

    def panel(label: str, arm: Arm, *more: str, expand: Any = _alone) -> Panel:
        keys = (key for key in measures if MEASURES[key].table == label)
        return Panel(label, arm, 0, (*keys, *more), expand)

    panels = [panel(LINEUP, own, *["strategies"] * (len(own.lineup) > 1))]
    for label, strategies, seat in ((PLANS, plans, field_arm), (SKILL, skill, skill_arm)):
        if strategies:
            panels.append(panel(label, seat(strategies, own.players, name=label, **fields)))
    panels += [panel(CARDS, own, expand=card_arms), panel(CARELESS, own, expand=careless_arms)]
    return [each for each in panels if each.measures and each.expand(each.arm)]


@dataclass(frozen=True)
class Sweep:
    """`retune` tunes the first panel's players for each edition. The others follow them."""

    panels: Sequence[Panel]
    variants: Sequence[Variant]
    retune: Retune | None = None
    stores_visits: bool = False

    @property
    def editions(self) -> list[Variant]:
        return [Variant(name=BASELINE, edition=self.panels[0].arm.edition), *self.variants]

    def adapted_arms(self, runner: Runner) -> list[tuple[Arm, ...]]:
        """For each panel, an arm for each edition, after any tuning."""
        tuned = [
            adapted(runner.within(f"tuning {number}"), arm, self.retune)
            for number, arm in enumerate(self._arms(self.panels[0]))
        ]
        return [tuple(map(reseated, self._arms(panel), tuned)) for panel in self.panels]

    def play(self, runner: Runner) -> Outcomes:
        trials = []
        for panel, seated in zip(self.panels, self.adapted_arms(runner), strict=True):
            by_edition = [panel.expand(arm) for arm in seated]
            arms = tuple(arm for each in by_edition for arm in each)
            reduce = partial(against_first, panel.measures, tuple(map(len, by_edition)))
            trials.append(
                Trial(panel.label, arms, panel.deals, reduce, stores_visits=self.stores_visits)
            )
        return Outcomes(zip((trial.label for trial in trials), runner.play(*trials), strict=True))

    @property
    def work(self) -> float:
        tuning = len(self.editions) * adapting_work(self.panels[0].arm, self.retune)
        return tuning + sum(len(self.editions) * p.cost * p.deals for p in self.panels)

    def effects(self, outcomes: Outcomes) -> pd.DataFrame:
        """A row for each variant and metric. The adjusted intervals all hold together."""
        tasks = [
            [
                (panel, (measure, panel.arm, arm, outcomes[panel.label].sums, number))
                for panel in self.panels
                for arm in [panel.arm.model_copy(update={"edition": variant.edition})]
                for measure in panel.measures
            ]
            for number, variant in enumerate(self.variants, 1)
        ]
        count = sum(len(paired_metrics(*task)) for each in tasks for _, task in each)
        own, strict = self.panels[0].arm, bonferroni_level(count)
        tuned = {p.label: standing(p.arm, own, self.retune) for p in self.panels}
        rows: list[dict[str, Any]] = []
        for variant, each in zip(self.variants, tasks, strict=True):
            found = [
                {"variant": variant.name, **row, "table": p.label, "adaptation": tuned[p.label]}
                | variant.values
                for p, task in each
                for row in effect_rows(*task, strict)
            ]
            # The same points for all leave the games as they were, unless a player heeds totals.
            points = shift(own.edition, variant.edition, own.players)
            is_same = points is not None and all(row["estimate"] in (0, points) for row in found)
            rows += map(exactly, found) if is_same else found
        return pd.DataFrame(rows)

    def gained_nothing(self, outcomes: Outcomes) -> list[str]:
        """The editions in which retuning left the players as they were."""
        if not (self.retune and self.retune.strategies):
            return []
        first = self.panels[0]
        played = zip(self.editions, outcomes[first.label].arms, strict=True)
        return [each.name for each, arm in played if arm.lineup == first.arm.lineup]

    def listing(self) -> pd.DataFrame:
        """What each variant changes in games of this many players."""
        arm = self.panels[0].arm
        texts = ["; ".join(changes(arm.edition, v.edition, arm.players)) for v in self.variants]
        short = [text if len(text) <= _MOST_SHOWN else text[:_MOST_SHOWN] + "…" for text in texts]
        return pd.DataFrame({"variant": [each.name for each in self.variants], "changes": short})

    def findings(
        self, facts: dict[str, Any], tables: dict[str, pd.DataFrame], outcomes: Outcomes
    ) -> Findings:
        """Those facts and tables, with the editions that they are about."""
        editions = {each.name: each.edition for each in self.editions}
        return Findings(facts, tables, editions=editions, arm_labels=self._arm_labels(outcomes))

    def _arm_labels(self, outcomes: Outcomes) -> dict[int, dict[str, str]]:
        """The variant and the table of each arm that was played, by its number in the run."""
        labels = {}
        for panel in (each for each in self.panels if each.label in outcomes):
            editions = zip(self.editions, self._arms(panel), strict=True)
            variants = [each.name for each, arm in editions for _ in panel.expand(arm)]
            for number, variant in zip(outcomes[panel.label].numbers, variants, strict=True):
                labels[number] = {"variant": variant, "table": panel.label}
        return labels

    def _arms(self, panel: Panel) -> list[Arm]:
        suffix = "" if panel.label == LINEUP else f" / {panel.label}"
        return [
            panel.arm.model_copy(update={"name": each.name + suffix, "edition": each.edition})
            for each in self.editions
        ]
