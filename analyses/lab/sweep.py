"""The machinery of the lab: a baseline and its variants, played on common deals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from math import ceil
from typing import Any, NamedTuple

import pandas as pd
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.editions import changes, shift
from tajsim.analyses.lab.cards import card_arms
from tajsim.analyses.lab.careless import careless_arms
from tajsim.analyses.lab.curves import curve_arm
from tajsim.analyses.lab.effects import effects_of, paired_metrics
from tajsim.analyses.lab.measures import (
    CARDS,
    CARELESS,
    LINEUP,
    MEASURES,
    PLANS,
    SKILL,
    against_first,
)
from tajsim.analyses.lab.retuning import (
    Retune,
    preparation,
    reseated,
    retuned,
    retuning_work,
    standing,
)
from tajsim.analyses.lab.seating import Lineup, field_arm
from tajsim.analyses.lab.variants import BASELINE, Variant
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial
from tajsim.simcore.strategy import Strategy

_MOST_SHOWN = 160  # characters of a list of changes


def _alone(arm: Arm) -> tuple[Arm, ...]:
    return (arm,)


def _skill_arm(pair: Lineup, players: int, **fields: Any) -> Arm:
    return Arm.against(pair[0], pair[1:], players, **fields)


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

    def trial(self, seated: Sequence[Arm], learnt: Sequence[Edition] = ()) -> Trial:
        """`seated` is its arm under each edition. The first is set beside each of the others.

        `learnt` has an edition for the players of each to learn, in place of its own.
        """
        by_edition = [self.expand(arm) for arm in seated]
        arms = tuple(arm for each in by_edition for arm in each)
        reduce = partial(against_first, self.measures, tuple(map(len, by_edition)))
        known = tuple(game for game, own in zip(learnt, by_edition, strict=False) for _ in own)
        return Trial(self.label, arms, self.deals, reduce, learnt=known)


class SkillLevel(BaseModel):
    """One strength of player at each of the lab's tables. A table without players is not played."""

    model_config = ConfigDict(frozen=True)

    player: Strategy  # takes every seat, with and without the special cards dealt out
    plans: Lineup = ()
    curves: Lineup = ()  # a `curve_lineup`, which then takes the plans' table
    skill: Lineup = ()  # one player, and the rival in the other seats

    def panel(self, measures: Sequence[str], players: int, **fields: Any) -> Panel | None:
        """The table that these measures share, with one deal. `fields` are its arm's."""
        if self.curves and MEASURES[measures[0]].table == PLANS:
            arm = curve_arm(self.curves, players, name=PLANS, **fields)
            return Panel(PLANS, arm, 1, tuple(measures))
        found = tables_of((self.player,) * players, self.plans, self.skill, measures, **fields)
        return found[0]._replace(deals=1) if found else None

    def trial(
        self,
        label: str,
        measures: Sequence[str],
        editions: Sequence[Edition],
        players: int,
        start: int,
        learnt: Sequence[Edition] = (),
    ) -> Trial | None:
        """That panel under each edition, from the deal `start`."""
        if not (panel := self.panel(measures, players, edition=editions[0], first_deal=start)):
            return None
        names = [label, *(f"{label}, edition {n}" for n in range(2, len(editions) + 1))]
        named = zip(names, editions, strict=True)
        seated = [panel.arm.model_copy(update={"name": n, "edition": each}) for n, each in named]
        return panel._replace(label=label).trial(seated, learnt)


def tables_of(
    lineup: Lineup, plans: Lineup, skill: Lineup, measures: Sequence[str], **fields: Any
) -> list[Panel]:
    """The tables that these measures need, the line-up's first, with no deals yet.

    `fields` are the arms'. A table that has no players, or cannot be dealt, is left out.
    """
    own = Arm.seated(lineup, name=LINEUP, **fields)

    def panel(label: str, arm: Arm, *more: str, expand: Any = _alone) -> Panel:
        keys = (key for key in measures if MEASURES[key].table == label)
        return Panel(label, arm, 0, (*keys, *more), expand)

    panels = [panel(LINEUP, own, *["strategies"] * (len(own.lineup) > 1))]
    for label, strategies, seat in ((PLANS, plans, field_arm), (SKILL, skill, _skill_arm)):
        if strategies and any(MEASURES[key].table == label for key in measures):
            panels.append(panel(label, seat(strategies, own.players, name=label, **fields)))
    panels += [panel(CARDS, own, expand=card_arms), panel(CARELESS, own, expand=careless_arms)]
    return [each for each in panels if each.measures and each.expand(each.arm)]


@dataclass(frozen=True)
class Sweep:
    """`retune` tunes the first panel's players for each edition. The others follow them.

    Masters learn each edition, or with `learns_variants` off only the baseline.
    """

    panels: Sequence[Panel]
    variants: Sequence[Variant]
    retune: Retune | None = None
    stores_visits: bool = False
    learns_variants: bool = True

    @property
    def editions(self) -> list[Variant]:
        return [Variant(name=BASELINE, edition=self.panels[0].arm.edition), *self.variants]

    def retuned_arms(self, runner: Runner) -> list[tuple[Arm, ...]]:
        """For each panel, an arm for each edition, after any tuning."""
        tuned = [
            retuned(runner.within(f"tuning {number}"), arm, self.retune)
            for number, arm in enumerate(self._arms(self.panels[0]))
        ]
        return [tuple(map(reseated, self._arms(panel), tuned)) for panel in self.panels]

    def play(self, runner: Runner) -> Outcomes:
        learnt = [] if self.learns_variants else [self.editions[0].edition] * len(self.editions)
        trials = [
            replace(panel.trial(seated, learnt), stores_visits=self.stores_visits)
            for panel, seated in zip(self.panels, self.retuned_arms(runner), strict=True)
        ]
        return Outcomes(zip((trial.label for trial in trials), runner.play(*trials), strict=True))

    @property
    def work(self) -> float:
        tuning = len(self.editions) * retuning_work(self.panels[0].arm, self.retune)
        return tuning + sum(len(self.editions) * p.cost * p.deals for p in self.panels)

    def effects(self, outcomes: Outcomes, *, of_baseline: bool = False) -> pd.DataFrame:
        """A row for each variant and metric. The adjusted intervals all hold together."""
        numbered = list(enumerate(self.editions))[0 if of_baseline else 1 :]
        tasks = [
            [
                (panel, (measure, panel.arm, arm, outcomes[panel.label].sums, number))
                for panel in self.panels
                for arm in [panel.arm.model_copy(update={"edition": variant.edition})]
                for measure in panel.measures
            ]
            for number, variant in numbered
        ]
        count = sum(len(paired_metrics(*task)) for each in tasks for _, task in each)
        own, strict = self.panels[0].arm, bonferroni_level(count)
        tuned = {
            p.label: standing(
                p.arm, outcomes[p.label].arms if self.learns_variants else (), own, self.retune
            )
            for p in self.panels
        }
        rows: list[dict[str, Any]] = []
        for (_, variant), each in zip(numbered, tasks, strict=True):
            found = [
                effect._replace(table=panel.label, adaptation=tuned[panel.label])
                for panel, task in each
                for effect in effects_of(variant.name, *task, strict)
            ]
            # The same points for all leave the games as they were, unless a player heeds totals.
            points = shift(own.edition, variant.edition, own.players)
            if points is not None and all(effect.estimate in (0, points) for effect in found):
                found = [effect.exactly() for effect in found]
            rows += [effect._asdict() | variant.values for effect in found]
        return pd.DataFrame(rows)

    def gained_nothing(self, outcomes: Outcomes) -> list[str]:
        """The editions in which retuning left the players as they were."""
        if not (self.retune and self.retune.strategies):
            return []
        first = self.panels[0]
        played = zip(self.editions, outcomes[first.label].arms, strict=True)
        tuned = [
            n for n, each in enumerate(first.arm.lineup) if each.name in self.retune.strategies
        ]
        is_same = (all(arm.lineup[n] == first.arm.lineup[n] for n in tuned) for _, arm in played)
        return [each.name for each in compress(self.editions, is_same)]

    def preparation(self, outcomes: Outcomes) -> dict[str, Any]:
        """The facts that say how well the first panel's players knew the rules that they played."""
        arm, editions = self.panels[0].arm, [each.edition for each in self.editions]
        editions = editions if self.learns_variants else editions[:1]
        facts = preparation(arm, editions, outcomes[self.panels[0].label].arms, self.retune)
        return facts | {"gained_nothing": self.gained_nothing(outcomes)}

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
