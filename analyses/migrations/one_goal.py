"""`rebalance` as it was with one goal, and either a handicap or a grid of the user's candidates.

Its confirmation is read by today's code. Only what that would word or work out otherwise is here.
"""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, model_validator

from tajsim.analyses.editions import changes, in_play
from tajsim.analyses.lab.catalogue import built_in_catalogue
from tajsim.analyses.lab.goals import MET, MISSED, Goal
from tajsim.analyses.lab.measures import CARDS, CARELESS, PLANS
from tajsim.analyses.lab.rebalance import SEARCH, Ranked, Rebalance
from tajsim.analyses.lab.seating import names
from tajsim.analyses.lab.sweep import Panel, Sweep
from tajsim.analyses.lab.variants import BASELINE, Variant
from tajsim.analyses.results import Findings
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.trial import Outcomes


class Target(BaseModel):
    metric: str = "seat_spread"
    target: float = 0.0
    tolerance: float = 0.03

    def verdict(self, found: dict[str, float]) -> str:
        least, most = self.target - self.tolerance, self.target + self.tolerance
        if found["low"] > most or found["high"] < least:
            return MISSED
        inside = least <= found["low"] and found["high"] <= most
        return MET if inside else UNDECIDED if self.tolerance else "within reach"

    def as_goal(self) -> Goal:
        target = self.target + self.tolerance
        text = f"{self.metric}{'<=' if self.tolerance else '='}{target:g}"
        sense = "<=" if self.tolerance else "="
        return Goal(text=text, metric=self.metric, sense=sense, target=target)  # type: ignore[arg-type]


class RebalanceForOneGoal(Rebalance):
    goal: Target = Target()
    candidates: tuple[Variant, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _in_todays_terms(cls, options: dict[str, Any]) -> dict[str, Any]:
        goal = Target.model_validate(options.get("goal", {}))
        yardsticks = options.get("skill", ()) if goal.metric == "seat_spread" else ()
        today = {"goals": [goal.as_goal()], "catalogue": built_in_catalogue()}
        return options | today | {"yardsticks": yardsticks}

    def tables(self, purpose: str) -> list[Panel]:
        """The goal's table, with the measures of a whole game if it plays the game as it is."""
        every = super().tables(purpose)
        goal, own = self.goals[0].measured_at(every)[0], every[0]
        if goal.label in (CARDS, CARELESS):
            return [goal] if purpose == "select" else [own, goal]
        whole = (key for key in own.measures if key in self.measures)
        return [goal._replace(measures=tuple(dict.fromkeys((*goal.measures, *whole))))]

    def ranked(self, confirmed: Outcomes) -> list[Ranked]:
        """The fix was chosen before it was confirmed."""
        return sorted(super().ranked(confirmed), key=lambda each: -each.number)

    def findings(self, outcomes: Outcomes) -> Findings:
        found, panel = super().findings(outcomes), self.tables("confirm")[0]
        row = found.tables["effects"].set_index("metric").loc[self.goal.metric]
        before, after = (
            {"estimate": row[side], "low": row[f"{side}_low"], "high": row[f"{side}_high"]}
            for side in ("baseline", "value")
        )
        seated = [panel.arm.lineup[taker] for taker in panel.arm.tables[0]]
        facts = {
            "lineup": names(self.plans if panel.label == PLANS else seated),
            "changed": bool(found.facts["settings"]),
            "goal": found.facts["goal"] | self.goal.model_dump(),
            **{"before": before, "after": after, "verdict": self.goal.verdict(after)},
        }
        if self.candidates:
            tested = self._selection().preparation(outcomes.within(SEARCH))
            facts |= {key: tested[key] for key in ("untrained", "unseen")}
        return found._replace(facts=found.facts | facts)

    def _selection(self) -> Sweep:
        return Sweep(self.tables("select"), self.candidates, self.retune)

    def _candidates_table(self, fixed: Edition, outcomes: Outcomes) -> pd.DataFrame:
        if not self.candidates:
            return super()._candidates_table(fixed, outcomes)
        sweep, played, players = self._selection(), outcomes.within(SEARCH), len(self.lineup)
        effects = sweep.effects(played)
        rows = effects[effects["metric"] == self.goal.metric]
        first, named = rows.iloc[0], [BASELINE, *rows["variant"]]
        editions = [each.edition for each in sweep.editions if each.name in named]
        chosen = editions.index(fixed)
        return pd.DataFrame(
            {
                **{"variant": named, "goal": self.goals[0].text, "metric": self.goal.metric},
                "value": [first["baseline"], *rows["value"]],
                "low": [first["baseline_low"], *rows["value_low"]],
                "high": [first["baseline_high"], *rows["value_high"]],
                "games": played[sweep.panels[0].label].games // len(sweep.editions),
                "keys": [len(changes(self.edition, each, players)) for each in editions],
                "steps": [_steps(self.edition, each, players) for each in editions],
                "chosen": [place == chosen for place in range(len(editions))],
            }
        )


def _steps(before: Edition, after: Edition, players: int) -> int:
    """How far numbers moved, in all. Any other change is one step."""
    old, new = (in_play(edition, players) for edition in (before, after))
    total = 0
    for was, now in ((old.get(key, 0), new.get(key, 0)) for key in old | new):
        try:
            total += int(np.abs(np.subtract(now, was)).sum())
        except (TypeError, ValueError):
            total += was != now
    return total
