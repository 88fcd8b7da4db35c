"""A study's experiments, each sized to its share of the budget."""

from functools import partial
from typing import Any

from tajsim.analyses.lab.fairness import Fairness
from tajsim.analyses.lab.lineups import PLANS
from tajsim.analyses.lab.rebalance import Rebalance
from tajsim.analyses.lab.robustness import doubts
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import Worth
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.study.budget import Budget
from tajsim.analyses.study.checks import Checks
from tajsim.analyses.study.experiment import USUAL_EFFORT
from tajsim.analyses.tournament import Tournament
from tajsim.analyses.tournament.schedule import schedule
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.strategy import Strategy

_SURVEY_DEALS = first_deal("report", 101)


def sized_parts(
    edition: Edition,
    counts: tuple[int, ...],
    cast: dict[str, Any],
    variants: tuple[Variant, ...],
    shows_variant: bool,
    size: str | int,
) -> dict[str, Any]:
    players, field, skill = counts[0], cast["field"], (cast["expert"], cast["greedy"])
    seats = (cast["player"],) * players
    budget = Budget.of(size, players * cast["player"].cost)
    plans = field if 1 < len(field) <= len(PLANS) else ()

    def tournament(games: int) -> Tournament:
        return Tournament.of(field, edition=edition, players=players, games=games)

    def fairness(games: int) -> Fairness:
        return Fairness(lineup=seats, edition=edition, games=games, plans=plans)

    def whatif(tried: tuple[Variant, ...], portion: float) -> WhatIf:
        one = WhatIf(
            lineup=seats, edition=edition, variants=tried, games=1, plans=plans, skill=skill
        )
        return budget.fitted("whatif", one.extended, portion)

    least = players * len(field)
    return {
        **{"edition": edition, "counts": counts, "player": cast["player"]},
        **{"field": field, "skill": skill, "built_in": cast["built_in"]},
        "simulations": _simulations(edition, counts, cast, budget),
        "tournament": budget.fitted("tournament", tournament, 1, least) if field[1:] else None,
        "fairness": budget.fitted("fairness", fairness),
        "worth": budget.fitted("worth", partial(Worth.of, seats, edition)),
        "rebalance": budget.fitted("rebalance", partial(Rebalance.of, seats, edition)),
        "whatif": whatif(variants, 0.6 if shows_variant else 1) if variants else None,
        "variant": whatif(variants[:1], 0.4) if shows_variant else None,
        "course_work": budget.share("course"),
        "cards_work": budget.share("cards"),
        "checks": Checks(
            searches=cast["searches"],
            doubts=tuple(Variant(name=d.name, edition=d.edition) for d in doubts(edition, players)),
            fresh_work=budget.share("fresh") / USUAL_EFFORT,
            search_work=budget.search_work,
            doubt_work=budget.share("robustness"),
        ),
    }


def _simulations(
    edition: Edition, counts: tuple[int, ...], cast: dict[str, Any], budget: Budget
) -> dict[str, Simulation]:
    """The field on its own; and for each number of players, everyone, equals, and `greedy`."""
    everyone = tuple(dict.fromkeys((*cast["field"], cast["player"], cast["greedy"])))
    if len(everyone) < 3:
        everyone = tuple(dict.fromkeys((*everyone, cast["expert"], cast["random"])))

    def simulation(part: str, label: str, seating: dict[str, Any], portion: float) -> Simulation:
        arm = Arm(name=label, edition=edition, first_deal=_SURVEY_DEALS, **seating)
        least = arm.games_per_deal * len(arm.lineup)
        return budget.fitted(part, Simulation(arm=arm, games=1).extended, portion, least)

    made = {}
    for players in counts:
        portion = (1 + (players == counts[0])) / (len(counts) + 1)
        arms = {"field": _mixed(everyone, players), "equals": _alike(cast["player"], players)}
        if cast["player"] != cast["greedy"]:
            arms["greedy"] = _alike(cast["greedy"], players)
        for part, seating in arms.items():
            made[f"{part}_{players}"] = simulation(part, f"{part}_{players}", seating, portion)
    if cast["field"][1:]:
        made["plans"] = simulation("plans", "plans", _mixed(cast["field"], counts[0]), 1)
    return made


def _alike(strategy: Strategy, players: int) -> dict[str, Any]:
    return {"lineup": (strategy,), "tables": ((0,) * players,)}


def _mixed(everyone: tuple[Strategy, ...], players: int) -> dict[str, Any]:
    """The tables of a tournament that seat as many different strategies as can be."""
    distinct = min(len(everyone), players)
    tables = [table for table in schedule(len(everyone), players) if len(set(table)) == distinct]
    return {"lineup": everyone, "tables": tuple(dict.fromkeys(tables)), "rotate": True}
