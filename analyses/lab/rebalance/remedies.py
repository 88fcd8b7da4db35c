"""A fix beside the `start_player` remedies, at tables of weak players, strong ones and both."""

from collections.abc import Sequence
from itertools import cycle, islice

import pandas as pd

from tajsim.analyses.lab.effects import of_arm, rate_spread
from tajsim.analyses.lab.lineups import Lineup, share_of
from tajsim.analyses.lab.sweep import Panel, Sweep
from tajsim.analyses.lab.variants import Variant, with_rules
from tajsim.simcore.edition import Edition
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.trial import Outcomes

COLUMNS = ["table", "remedy", "spread", "low", "high", "best_seat", "worst_seat"]


def remedies(
    edition: Edition, players: int, pair: Lineup, fixes: Sequence[Variant], games: float
) -> Sweep:
    """`pair` is the strong player and the weak one."""
    rules = edition.rules_for(players)
    key = "start_player" if rules.turn_order == "clockwise" else "turn_order"  # which overrides it
    others = [
        Variant(name=f"{key}={rule}", edition=with_rules(edition, players, **{key: rule}))
        for rule in CHOICES[key]
        if rule != getattr(rules, key)
    ]
    variants = [*fixes, *others]
    tables = {each.name: [each] * players for each in pair[::-1]}
    tables["mixed"] = list(islice(cycle(pair[::-1]), players))
    panels = []
    for name, seats in tables.items():
        arm = Arm.seated(seats, name=name, edition=edition, first_deal=first_deal("confirm", 1))
        deals = share_of(arm, games / len(tables) / (1 + len(variants)))
        panels.append(Panel(name, arm, deals, ("seats",)))
    return Sweep(panels, variants)


def remedies_table(sweep: Sweep, outcomes: Outcomes) -> pd.DataFrame:
    rows = []
    for panel in sweep.panels:
        for number, remedy in enumerate(sweep.editions):
            seats = of_arm(outcomes[panel.label].sums["seats"], number)
            ends = (int(seats.values.argmax()) + 1, int(seats.values.argmin()) + 1)
            rows.append((panel.label, remedy.name, *map(float, rate_spread(seats)), *ends))
    return pd.DataFrame(rows, columns=COLUMNS)
