"""How a study's budget is shared, and the study whose parts are sized to fit it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from tajsim.analyses.adapting.courses import PRACTICE_GAMES
from tajsim.analyses.adapting.lessons import PRACTICE_COST
from tajsim.analyses.experiment import Experiment
from tajsim.analyses.lab import measures
from tajsim.analyses.lab.budget import cost_of, crowding, sized
from tajsim.analyses.lab.checks import Checks
from tajsim.analyses.lab.doubts import doubts
from tajsim.analyses.lab.fairness import Fairness
from tajsim.analyses.lab.judging import ENOUGH_GAMES, FEWEST_DEALS
from tajsim.analyses.lab.questions import EQUALS
from tajsim.analyses.lab.seating import PLANS, field_arm
from tajsim.analyses.lab.sweep import SkillLevel
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import Worth
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.study.design import Study
from tajsim.analyses.study.file import BUDGETS
from tajsim.analyses.study.roles import Roles
from tajsim.analyses.tournament import Tournament
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition

E = TypeVar("E", bound=Experiment)

SHARES = {
    # Page one's tables, and the same for the other numbers of players and the other rungs.
    **{"equals": 0.072, "plans": 0.12, "cards": 0.05, "skill": 0.003},
    **{"other equals": 0.066, "other plans": 0.04, "other cards": 0.05},
    **{"ladder": 0.013, "steps": 0.011, "careless": 0.011},
    # These go to what is open. What one does not need goes to the checks.
    **{"settling": 0.07, "other settling": 0.03, "checks": 0.354, "remedies": 0.11},
}
# A quick study has only enough for page one, and for a look at the other numbers' seats.
QUICK_SHARES = {
    **{"equals": 0.085, "plans": 0.06, "cards": 0.1, "skill": 0.002},
    **{"other equals": 0.06, "other plans": 0, "other cards": 0},
    **{"ladder": 0.013, "steps": 0.005, "careless": 0.005},
    **{"settling": 0.03, "other settling": 0, "checks": 0.53, "remedies": 0.11},
}
# Each part's share of the survey, and the fewest games that make it worth playing.
SURVEY = {
    "field": (0.04, 3_000),
    "tournament": (0.11, 10_000),
    "fairness": (0.22, 20_000),
    "worth": (0.38, 40_000),
    "whatif": (0.25, 25_000),
}
_SURVEY_SHARE = 0.1  # of a budget that is a number of games
_OF_THE_RESERVE = {"settling": 0.2, "other settling": 0.1, "checks": 0.7}
COMPARISON_SHARE = 0.65  # with variants; the others then share the rest
_PROBE_GAMES = 100_000
_FOR_A_REMEDY = 4  # editions to learn: the game as it is, and a remedy for each of three faults
_SURVEY_DEALS = first_deal("report", 101)
_OF_PLAY = (
    *("decisiveness", "drama", "lead_changes", "decisions_that_matter"),
    *("decisions", "fight_length", "mean_score", "winning_margin"),
)


class Budget(NamedTuple):
    work: float
    games: float | None = None  # if it was given as a number of games
    reserve: float = 0
    survey: float = 0
    is_quick: bool = False

    @classmethod
    def of(cls, budget: str | int, game_cost: float) -> Self:
        """A number of games is taken as the work of that many at the study's main table."""
        if isinstance(budget, str):
            work, reserve, survey = (1e6 * seconds for seconds in BUDGETS[budget])
            return cls(work, None, reserve, survey, is_quick=budget == "quick")
        whole = budget * game_cost
        return cls(whole * (1 - _SURVEY_SHARE), budget, 0, whole * _SURVEY_SHARE)

    def times(self, share: float) -> "Budget":
        games = self.games and self.games * share
        work, reserve, survey = (share * each for each in (self.work, self.reserve, self.survey))
        return Budget(work, games, reserve, survey, self.is_quick)

    def part(self, name: str, portion: float = 1) -> "Budget":
        part = self.times((QUICK_SHARES if self.is_quick else SHARES)[name] * portion)
        return Budget(part.work + self.reserve * _OF_THE_RESERVE.get(name, 0), part.games)

    def surveying(self, name: str) -> "Budget":
        share = SURVEY[name][0]
        return Budget(self.survey * share, self.games and self.games * _SURVEY_SHARE * share)

    def in_full(self) -> "Budget":
        return Budget(self.work + self.reserve, self.games)

    def among(self, player: Strategy, players: int) -> "Budget":
        """In the units of `Experiment.work`, which does not allow for `crowding`."""
        return self._replace(work=self.work / crowding(player, players))

    def fitted(self, make: Callable[[int], E], least: int = 1) -> E:
        """The experiment whose `games` make it cost this much."""
        games = _PROBE_GAMES
        # Twice, because an experiment's work need not be in proportion to its games.
        for _ in range(2):
            games = max(int(games * self.work / make(games).work()), 1)
        if self.games is not None:
            games = min(games, int(self.games))
        return make(max(int(float(f"{games:.2g}")), least))


def sized_study(
    edition: Edition,
    counts: tuple[int, ...],
    roles: Roles,
    compared: tuple[Variant, ...],
    others: tuple[Variant, ...],
    size: str | int,
    *,
    must_try_others: bool,
    **fields: Any,
) -> Study:
    """Page one compares the variants `compared`, and the survey tries the `others`."""
    players, main = counts[0], roles.main
    budget, comparison = Budget.of(size, _game_cost(main.player, players)), None
    if compared:
        share = budget.in_full().times(COMPARISON_SHARE).among(main.player, players)
        comparison = share.fitted(_whatif(main, players, edition, compared).extended)
        budget = budget.times(1 - COMPARISON_SHARE)
    survey = _survey(edition, players, roles, others, budget, must_try_others)
    field = {f"field_{players}": each for each in [survey.pop("field")] if each}
    study = Study(
        edition=edition,
        counts=counts,
        budget=size,
        **fields,
        **{name: getattr(roles, name) for name in Roles._fields if name in Study.model_fields},
        **survey,
        simulations=_equals(edition, counts, main.player, budget) | field,
        comparison=comparison,
        measures=_OF_PLAY,
        checks=Checks(others=roles.others, doubts=tuple(doubts(edition, players))),
        settling_work=budget.part("settling").work,
        other_settling_work=budget.part("other settling").work,
        check_work=budget.part("checks").work,
        remedy_work=budget.part("remedies").work,
        may_learn=budget.work >= _learning_work(main.player, _FOR_A_REMEDY),
        mends_aside=not budget.is_quick,
    )
    return study.model_copy(update={"deals": _deals(study, budget)})


def _deals(study: Study, budget: Budget) -> dict[str, int]:
    """Page one's own tables are always played. The others need enough deals to say anything."""
    trials, deals = study.own_trials(), {}
    # The trials of a group fill equally many seats, which makes their rates about as precise.
    costs = {key: cost_of(t) / t.games_per_deal / t.arms[0].players for key, t in trials.items()}
    for (group, name), trial in trials.items():
        whole = sum(cost for (other, _), cost in costs.items() if other == group)
        count = sized(trial, budget.part(group, costs[group, name] / whole).work).deals
        if group in (measures.PLANS, measures.CARDS, measures.SKILL):
            deals[name] = max(count, len(trial.arms[0].lineup))
        elif count >= FEWEST_DEALS:
            deals[name] = min(count, ENOUGH_GAMES // trial.games_per_deal)
    return deals


def _learning_work(player: Strategy, editions: int) -> float:
    return editions * Definition.of(player).adapt * PRACTICE_GAMES * PRACTICE_COST


def _game_cost(player: Strategy, players: int) -> float:
    return players * player.cost * crowding(player, players)


def _whatif(
    main: SkillLevel, players: int, edition: Edition, variants: tuple[Variant, ...]
) -> WhatIf:
    sides = {"plans": main.plans if len(main.plans) <= len(PLANS) else (), "skill": main.skill}
    return WhatIf.of((main.player,) * players, edition, variants, 1).model_copy(update=sides)


def _survey(
    edition: Edition,
    players: int,
    roles: Roles,
    variants: tuple[Variant, ...],
    budget: Budget,
    must_try_variants: bool,
) -> dict[str, Any]:
    """Page one's players play it too. A part that they would make mere noise of is None."""
    main, player = roles.main, roles.main.player
    seats, field = (player,) * players, main.plans
    whatif = _whatif(main, players, edition, variants)

    def afforded(name: str, make: Callable[[int], Experiment], least: int = 1) -> Experiment | None:
        share = budget.surveying(name).among(player, players)
        is_enough = share.work >= SURVEY[name][1] * players * player.cost or budget.games
        if name == "whatif":
            is_enough = is_enough and share.work >= _learning_work(player, 1 + len(variants))
            is_enough = is_enough or must_try_variants
        return share.fitted(make, least) if is_enough else None

    def tournament(games: int) -> Tournament:
        return Tournament.of(field, edition=edition, players=players, games=games)

    def fairness(games: int) -> Fairness:
        return Fairness(lineup=seats, edition=edition, games=games, plans=whatif.plans)

    everyone = tuple(dict.fromkeys((*field, player, *(() if field else main.skill[1:]))))
    mixed = field_arm(
        everyone, players, name=f"field_{players}", edition=edition, first_deal=_SURVEY_DEALS
    )
    return {
        "field": afforded(
            "field", Simulation(arm=mixed, games=1).extended, players * len(everyone)
        ),
        "tournament": afforded("tournament", tournament, players * len(field)) if field else None,
        "fairness": afforded("fairness", fairness),
        "worth": afforded("worth", partial(Worth.of, seats, edition)),
        "whatif": afforded("whatif", whatif.extended) if variants else None,
    }


def _equals(
    edition: Edition, counts: tuple[int, ...], player: Strategy, budget: Budget
) -> dict[str, Simulation]:
    """For each number of players, a table with the player in every seat."""
    made, others = {}, {count: _game_cost(player, count) / count for count in counts[1:]}
    for players in counts:
        label, share = f"{EQUALS}_{players}", budget.part("equals")
        if players in others:  # which fill equally many seats
            share = budget.part("other equals", others[players] / sum(others.values()))
        arm = Arm.seated((player,) * players, name=label, edition=edition, first_deal=_SURVEY_DEALS)
        made[label] = share.among(player, players).fitted(Simulation(arm=arm, games=1).extended)
    return made
