"""The machinery of the lab: a baseline and its variants, played on common deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from tajsim.analyses.lab.adapting import Retune, adapted, adapting_work, reseated, standing
from tajsim.analyses.lab.effects import comparisons, effect_rows, exactly
from tajsim.analyses.lab.lineups import Lineup, field_arm, share_of, skill_arm
from tajsim.analyses.lab.measures import OF_A_TABLE, against_first
from tajsim.analyses.lab.variants import BASELINE, Variant, changes, shift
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
        tasks = [(panel, measure) for panel in self.panels for measure in panel.measures]
        count = len(self.variants) * sum(comparisons(p.arm, measure) for p, measure in tasks)
        own, strict = self.panels[0].arm, bonferroni_level(count)
        tuned = {p.label: standing(p.arm, own, self.retune) for p in self.panels}
        rows: list[dict[str, Any]] = []
        for number, variant in enumerate(self.variants, 1):
            found = [
                {"variant": variant.name, **row, "table": p.label, "adaptation": tuned[p.label]}
                for p, measure in tasks
                for row in effect_rows(
                    p.arm, measure, outcomes[p.label].sums[measure][number], strict
                )
            ]
            # The same points for all leave the games as they were, unless a player heeds totals.
            points = shift(own.edition, variant.edition, own.players)
            is_same = points is not None and all(row["estimate"] in (0, points) for row in found)
            rows += map(exactly, found) if is_same else found
        return pd.DataFrame(rows)

    def listing(self) -> pd.DataFrame:
        """What each variant changes in games of this many players."""
        arm = self.panels[0].arm
        texts = ["; ".join(changes(arm.edition, v.edition, arm.players)) for v in self.variants]
        short = [text if len(text) <= _MOST_SHOWN else text[:_MOST_SHOWN] + "…" for text in texts]
        return pd.DataFrame({"variant": [each.name for each in self.variants], "changes": short})

    def _arms(self, panel: Panel) -> list[Arm]:
        suffix = "" if panel.label == LINEUP else f" / {panel.label}"
        return [
            panel.arm.model_copy(update={"name": each.name + suffix, "edition": each.edition})
            for each in self.editions
        ]
