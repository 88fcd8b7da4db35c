"""The machinery of the lab: a baseline and its variants, played on common deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from tajsim.analyses.lab.adapting import Retune, adapted, adapting_work, reseated, standing
from tajsim.analyses.lab.effects import comparisons, effect_rows
from tajsim.analyses.lab.lineups import Lineup, field_arm, share_of, skill_arm
from tajsim.analyses.lab.measures import OF_A_TABLE, against_first
from tajsim.analyses.lab.variants import BASELINE, Variant, changes
from tajsim.analyses.stats.moments import bonferroni_level
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes, Trial

LINEUP = "lineup"
_MOST_SHOWN = 160  # characters of a list of changes


class Panel(NamedTuple):
    """One table of players under the baseline, and what is measured at it."""

    label: str
    arm: Arm
    deals: int
    measures: tuple[str, ...]

    def playing(self, games: float) -> "Panel":
        return self._replace(deals=share_of(self.arm, games))


def tables_of(lineup: Lineup, plans: Lineup, skill: Lineup, **fields: Any) -> list[Panel]:
    """The line-up's own table and the side tables, with no deals yet. `fields` are the arms'."""
    own = Arm.seated(lineup, name=LINEUP, **fields)
    mixed = ("strategies",) * (len(own.lineup) > 1)
    sides = (("plans", plans, field_arm), ("skill", skill, skill_arm))
    return [
        Panel(LINEUP, own, 0, (*OF_A_TABLE, *mixed)),
        *(
            Panel(label, seat(strategies, own.players, name=label, **fields), 0, (label,))
            for label, strategies, seat in sides
            if strategies
        ),
    ]


@dataclass(frozen=True)
class Sweep:
    """`retune` tunes the first panel's players for each edition. The others follow them."""

    panels: Sequence[Panel]
    variants: Sequence[Variant]
    retune: Retune | None = None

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
        trials = [
            Trial(panel.label, arms, panel.deals, partial(against_first, panel.measures))
            for panel, arms in zip(self.panels, self.adapted_arms(runner), strict=True)
        ]
        return Outcomes(zip((trial.label for trial in trials), runner.play(*trials), strict=True))

    @property
    def work(self) -> float:
        tuning = len(self.editions) * adapting_work(self.panels[0].arm, self.retune)
        return tuning + sum(len(self.editions) * p.arm.cost * p.deals for p in self.panels)

    def effects(self, outcomes: Outcomes) -> pd.DataFrame:
        """A row for each variant and metric. The adjusted intervals all hold together."""
        tasks = [
            (number, panel, measure)
            for number in range(1, len(self.variants) + 1)
            for panel in self.panels
            for measure in panel.measures
        ]
        rows: list[dict[str, Any]] = []
        strict = bonferroni_level(sum(comparisons(p.arm, measure) for _, p, measure in tasks))
        same = [not found for found in self._changes()]
        tuned = {p.label: standing(p.arm, self.panels[0].arm, self.retune) for p in self.panels}
        for number, panel, measure in tasks:
            moments = outcomes[panel.label].sums[measure][number]
            found = effect_rows(panel.arm, measure, moments, strict, exact=same[number - 1])
            name = self.variants[number - 1].name
            where = {"table": panel.label, "adaptation": tuned[panel.label]}
            rows += [{"variant": name, **row, **where} for row in found]
        return pd.DataFrame(rows)

    def listing(self) -> pd.DataFrame:
        """What each variant changes in games of this many players."""
        texts = ["; ".join(found) for found in self._changes()]
        short = [text if len(text) <= _MOST_SHOWN else text[:_MOST_SHOWN] + "…" for text in texts]
        return pd.DataFrame({"variant": [each.name for each in self.variants], "changes": short})

    def _changes(self) -> list[list[str]]:
        arm = self.panels[0].arm
        return [changes(arm.edition, each.edition, arm.players) for each in self.variants]

    def _arms(self, panel: Panel) -> list[Arm]:
        suffix = "" if panel.label == LINEUP else f" / {panel.label}"
        return [
            panel.arm.model_copy(update={"name": each.name + suffix, "edition": each.edition})
            for each in self.editions
        ]
