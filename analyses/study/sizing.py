"""A study whose experiments are each sized to their share of the budget."""

from functools import partial
from typing import Any

from tajsim.analyses.lab import measures
from tajsim.analyses.lab.fairness import Fairness
from tajsim.analyses.lab.lineups import PLANS
from tajsim.analyses.lab.rebalance import Rebalance
from tajsim.analyses.lab.robustness import doubts
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import Worth
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.study.budget import COMPARISON_SHARE, Budget, cost_of, crowding
from tajsim.analyses.study.cast import Cast
from tajsim.analyses.study.checks import Checks
from tajsim.analyses.study.experiment import Study
from tajsim.analyses.study.judging import ENOUGH_GAMES, FEWEST_DEALS
from tajsim.analyses.study.play import OF_PLAY
from tajsim.analyses.study.seating import mixed
from tajsim.analyses.tournament import Tournament
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.strategy import Strategy

_SURVEY_DEALS = first_deal("report", 101)


def sized_study(
    edition: Edition,
    counts: tuple[int, ...],
    cast: Cast,
    variants: tuple[Variant, ...],
    compared: int,
    size: str | int,
    **fields: Any,
) -> Study:
    """The survey tries all of `variants`, and page one compares the first `compared` of them."""
    players, main = counts[0], cast.main
    budget, comparison = Budget.of(size, _game_cost(main.player, players)), None
    if compared:
        plans = main.plans if len(main.plans) <= len(PLANS) else ()
        one = _whatif((main.player,) * players, edition, variants[:compared], plans, main.skill)
        share = budget.in_full().times(COMPARISON_SHARE)
        comparison = share.among(main.player, players).fitted(one.extended)
        budget = budget.times(1 - COMPARISON_SHARE)
    versions = tuple(Variant(name=d.name, edition=d.edition) for d in doubts(edition, players))
    study = Study(
        edition=edition,
        counts=counts,
        budget=size,
        **fields,
        **{name: getattr(cast, name) for name in Cast._fields if name in Study.model_fields},
        **_survey(edition, players, cast, variants, budget),
        simulations=_simulations(edition, counts, cast, budget),
        comparison=comparison,
        measures=OF_PLAY,
        checks=Checks(others=cast.others, doubts=versions),
        settling_work=budget.part("settling").work,
        check_work=budget.part("checks").work,
        remedy_work=budget.part("remedies").work,
    )
    return study.model_copy(update={"deals": _deals(study, budget)})


def _deals(study: Study, budget: Budget) -> dict[str, int]:
    """Page one's own tables are always played. The others need enough deals to say anything."""
    trials, deals = study.own_trials(), {}
    # The trials of a group fill equally many seats, which makes their rates about as precise.
    costs = {key: cost_of(t) / t.games_per_deal / t.arms[0].players for key, t in trials.items()}
    for (group, name), trial in trials.items():
        whole = sum(cost for (other, _), cost in costs.items() if other == group)
        count = budget.part(group, costs[group, name] / whole).deals(trial)
        if group in (measures.PLANS, measures.CARDS, measures.SKILL):
            deals[name] = max(count, len(trial.arms[0].lineup))
        elif count >= FEWEST_DEALS:
            deals[name] = min(count, ENOUGH_GAMES // trial.games_per_deal)
    return deals


def _game_cost(player: Strategy, players: int) -> float:
    return players * player.cost * crowding(player, players)


def _whatif(
    seats: tuple[Strategy, ...],
    edition: Edition,
    variants: tuple[Variant, ...],
    plans: tuple[Strategy, ...],
    skill: tuple[Strategy, ...],
) -> WhatIf:
    return WhatIf.of(seats, edition, variants, 1).model_copy(
        update={"plans": plans, "skill": skill}
    )


def _survey(
    edition: Edition, players: int, cast: Cast, variants: tuple[Variant, ...], budget: Budget
) -> dict[str, Any]:
    field, seats = cast.field, (cast.surveyor,) * players
    plans = field if 1 < len(field) <= len(PLANS) else ()

    def tournament(games: int) -> Tournament:
        return Tournament.of(field, edition=edition, players=players, games=games)

    def fairness(games: int) -> Fairness:
        return Fairness(lineup=seats, edition=edition, games=games, plans=plans)

    whatif, least = (
        _whatif(seats, edition, variants, plans, cast.yardsticks[:2]),
        players * len(field),
    )
    return {
        "tournament": budget.part("tournament").fitted(tournament, least) if field[1:] else None,
        "fairness": budget.part("fairness").fitted(fairness),
        "worth": budget.part("worth").fitted(partial(Worth.of, seats, edition)),
        "rebalance": budget.part("rebalance").fitted(partial(Rebalance.of, seats, edition)),
        "whatif": budget.part("whatif").fitted(whatif.extended) if variants else None,
    }


def _simulations(
    edition: Edition, counts: tuple[int, ...], cast: Cast, budget: Budget
) -> dict[str, Simulation]:
    """The field on its own; and for each number of players, everyone, equals, and `greedy`."""
    player, (expert, greedy, random) = cast.main.player, cast.yardsticks
    everyone = tuple(dict.fromkeys((*cast.field, cast.surveyor, greedy)))
    if len(everyone) < 3:
        everyone = tuple(dict.fromkeys((*everyone, expert, random)))
    made, others = {}, {count: _game_cost(player, count) / count for count in counts[1:]}

    def add(label: str, seating: dict[str, Any], part: Budget) -> None:
        arm = Arm(name=label, edition=edition, first_deal=_SURVEY_DEALS, **seating)
        least = arm.games_per_deal * len(arm.lineup)
        made[label] = part.fitted(Simulation(arm=arm, games=1).extended, least)

    for players in counts:
        portion = (1 + (players == counts[0])) / (len(counts) + 1)
        add(f"field_{players}", mixed(everyone, players), budget.part("field", portion))
        share = budget.part("equals")
        if players in others:  # which fill equally many seats
            share = budget.part("other equals", others[players] / sum(others.values()))
        add(f"equals_{players}", _alike(player, players), share.among(player, players))
        if player != greedy:
            add(f"greedy_{players}", _alike(greedy, players), budget.part("greedy", portion))
    if cast.field[1:]:
        add("plans", mixed(cast.field, counts[0]), budget.part("mixed plans"))
    return made


def _alike(strategy: Strategy, players: int) -> dict[str, Any]:
    return {"lineup": (strategy,), "tables": ((0,) * players,)}
