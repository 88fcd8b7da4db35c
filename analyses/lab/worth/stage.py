"""The tables at which each of the players' beliefs is tried."""

from dataclasses import dataclass

import numpy as np

from tajsim.analyses.lab.boards import neighbours_in
from tajsim.analyses.lab.seating import PLANS, Lineup, built_in, field_arm, master_in, plans_for
from tajsim.analyses.lab.variants import with_gift, with_rules
from tajsim.simcore.edition import Edition, Setup
from tajsim.simcore.engine.state import MAX_SCRIPT_RULES
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition, Rule

_HABITS: dict[str, dict[str, float]] = {
    "miser": {"card_taste": 3},
    "quitter": {"stay_bonus": -1},
    "stayer": {"stay_bonus": 1},
    "narrow drafter": {"draft_colour": 3, "draft_longest": 0, "draft_new_colour": 0},
    "broad drafter": {"draft_colour": 0, "draft_longest": 0, "draft_new_colour": 0},
}
# `master` has no weights for drafting, so its drafters follow rules that differ in that alone.
_DRAFTS = {
    "narrow drafter": ("draft white", "draft my longest colour", "draft at random"),
    "broad drafter": ("draft white", "draft at random"),
}
_ORDERS, _EXTREME_ORDERS = 400, 4
_EARLY_VISIT, _RICHER_BY = 3, 4


def cast(lineup: Lineup) -> dict[str, Strategy]:
    """The plans, and players with one habit each: masters beside a master, or else experts."""
    master = master_in(lineup)
    player, habits = Definition.of(master or built_in("expert")[0]), {}
    for name, weights in _HABITS.items():
        if master and name in _DRAFTS:
            rules = (*(Rule(do=each) for each in _DRAFTS[name]), *player.rules)[:MAX_SCRIPT_RULES]
            habit = player.model_copy(update={"rules": rules})
        else:
            habit = player.with_values(weights)
        habits[name] = habit.strategy(name, plain_python=bool(master and master.plain_python))
    return dict(zip(PLANS, plans_for(lineup), strict=True)) | habits


@dataclass(frozen=True)
class Stage:
    """Where the beliefs are tried. Each method gives one's arms, or none if it cannot be."""

    lineup: Lineup
    edition: Edition
    cast: dict[str, Strategy]

    @property
    def players(self) -> int:
        return len(self.lineup)

    def goods(self) -> list[Arm]:
        field = tuple(self.cast[name] for name in PLANS)
        return [field_arm(field, 5, name="the plans", edition=self.edition)]

    def elephants(self) -> list[Arm]:
        if self.players < 3:
            return []  # There is no third player to gain by their fight.
        merchant, rivals = self.cast["merchant"], self.lineup[1:]
        tables = {"one merchant": rivals, "two merchants": (merchant, *rivals[1:])}
        return [
            Arm.against(merchant, others, self.players, name=name, edition=self.edition)
            for name, others in tables.items()
        ]

    def points_card(self) -> list[Arm]:
        scoring = {name: card.points for name, card in self.edition.specials.items() if card.points}
        if not scoring or self.edition.visits_for(self.players) < _EARLY_VISIT:
            return []
        gift = {"visit": _EARLY_VISIT, "special": max(scoring, key=scoring.__getitem__)}
        given = [
            self._table(f"seat {seat}", with_gift(self.edition, self.players, seat=seat, **gift))
            for seat in range(1, self.players + 1)
        ]
        return [self._table("nobody", self.edition), *given]

    def connections(self) -> list[Arm]:
        board, last = self.edition.board, self.edition.capital_province
        others, rng = sorted(set(board.provinces) - {last}), np.random.default_rng(0)
        orders = [(*map(str, rng.permutation(others)), last) for _ in range(_ORDERS)]
        near = {order: neighbours_in(self.edition, self.players, order) for order in orders}
        orders.sort(key=lambda order: -near[order])
        if near[orders[0]] == near[orders[-1]]:
            return []
        return [
            self._table(f"order {number}", self.edition, Setup(province_order=order))
            for number, order in enumerate(orders[:_EXTREME_ORDERS] + orders[-_EXTREME_ORDERS:], 1)
        ]

    def hoarding(self) -> list[Arm]:
        return self._alone("miser")

    def colour_card(self) -> list[Arm]:
        specials = self.edition.specials
        names = sorted(specials, key=lambda name: not specials[name].any_colour)
        if len(names) < 2 or not specials[names[0]].any_colour:
            return []
        return [
            self._table(name, with_gift(self.edition, self.players, seat=1, special=name))
            for name in names
        ]

    def fights(self) -> list[Arm]:
        return self._alone("quitter", "stayer")

    def drafting(self) -> list[Arm]:
        return self._alone("narrow drafter", "broad drafter")

    def rich_rival(self) -> list[Arm]:
        if self.players < 3:
            return []  # The rival is on both sides.
        usual = np.array(self.edition.rules_for(self.players).extra_cards)
        hands = usual + _RICHER_BY * np.eye(self.players, len(usual), dtype=int)
        return [
            self._table(f"seat {seat}", with_rules(self.edition, self.players, extra_cards=extra))
            for seat, extra in enumerate(hands.tolist(), 1)
        ]

    def _table(self, name: str, edition: Edition, setup: Setup = Setup()) -> Arm:  # noqa: B008
        return Arm.seated(self.lineup, name=name, edition=edition, setup=setup)

    def _alone(self, *names: str) -> list[Arm]:
        return [
            Arm.against(self.cast[name], self.lineup, self.players, name=name, edition=self.edition)
            for name in names
        ]
