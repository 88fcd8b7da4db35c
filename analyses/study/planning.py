"""From a user's choices to a `Study`, with everything checked before a game is played."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Unpack

from tajsim.analyses.lab.fairness import Fairness
from tajsim.analyses.lab.lineups import PLANS
from tajsim.analyses.lab.rebalance import Rebalance
from tajsim.analyses.lab.robustness import doubts
from tajsim.analyses.lab.variants import Variant, changes, checked, from_file, grid
from tajsim.analyses.lab.whatif import WhatIf
from tajsim.analyses.lab.worth import Worth
from tajsim.analyses.request import Options, Request
from tajsim.analyses.run import Run
from tajsim.analyses.simulate import Simulation
from tajsim.analyses.study.budget import Budget
from tajsim.analyses.study.checks import Checks
from tajsim.analyses.study.experiment import USUAL_EFFORT, Study
from tajsim.analyses.study.file import MOST_VARIANTS, StudyFile, is_setting, read_study
from tajsim.analyses.tournament import Tournament
from tajsim.analyses.tournament.schedule import schedule
from tajsim.simcore.edition import Edition, EditionSource
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.loading import resolve, tunables

# Tried where the study names no variants: a change to the turn order, a card, the board, passing.
_USUAL_VARIANTS = {
    "lowest score starts": "rules.start_player=trailing",
    "points card scores 1": "specials.points.points=1",
    "connections score 2": "rules.connection_points=2",
    "passing draws 2 cards": "rules.pass_cards=2",
}
_PLAYOUTS = (0.1, 0.3, 1)  # shares of search's default, of which each check takes the most it can
_SURVEY_DEALS = first_deal("report", 101)


def play_study(
    *,
    quick: bool = False,
    thorough: bool = False,
    study: FilePath | None = None,
    variant: EditionSource = None,
    players: int | None = None,
    pdf: str | None = None,
    **options: Unpack[Options],
) -> Run:
    """Play a whole study. What is given here overrides the study file."""
    if quick and thorough:
        raise InputError("choose either --quick or --thorough")
    chosen = StudyFile() if study is None else read_study(study)
    if quick or thorough:
        chosen = chosen.model_copy(update={"budget": "quick" if quick else "thorough"})
    given = {"quick": quick, "thorough": thorough, "study": study, "variant": variant}
    arguments = tuple(_arguments({**given, "players": players, **options}))
    if options.get("edition") is None:
        options["edition"] = chosen.edition
    request = Request(options)
    counts = _counts(request, chosen.players, players)
    try:
        named = list(_variants(chosen.variants, request.edition, options, counts[0], not variant))
        cast = _cast(request, chosen, counts[0])
    except InputError as error:
        raise InputError(f"study file {study}: {error}" if study else str(error)) from None
    shown = [] if variant is None else [from_file(variant, request.edition, options)]
    variants = checked([*shown, *named], counts[0])
    fields = _parts(request.edition, counts, cast, variants, bool(shown), chosen.budget)
    return request.conduct(Study(**fields, budget=chosen.budget, arguments=arguments, pdf=pdf))


def _arguments(options: Mapping[str, Any]) -> Iterator[str]:
    """The options as they would be typed. An object from Python has only a name to go by."""
    yield from (f"--{name}" for name in ("quick", "thorough") if options[name])
    for name in ("study", "edition", "variant", "players"):
        if (value := options.get(name)) is not None:
            is_typed = isinstance(value, str | int | os.PathLike)
            yield from (f"--{name}", str(value) if is_typed else f"{name}.toml")
    settings = options.get("set") or ()
    if isinstance(settings, Mapping):
        import tomli_w

        lines = (tomli_w.dumps({"v": [value]}) for value in settings.values())
        values = (" ".join(line.split())[5:-1].strip(" ,") for line in lines)
        settings = [f"{key}={value}" for key, value in zip(settings, values, strict=True)]
    for setting in [settings] if isinstance(settings, str) else settings:
        yield from ("--set", setting)


def _counts(request: Request, listed: Sequence[int] | None, main: int | None) -> tuple[int, ...]:
    """Unless they are listed, every number of players that the edition can deal to."""
    counts = [request.players(listed[0] if main is None and listed else main)]
    counts += [request.players(count) for count in listed or ()]
    for count in () if listed else PLAYER_COUNTS:
        with suppress(InputError):
            counts.append(request.players(count))
    return tuple(dict.fromkeys(counts))


def _variants(
    named: Sequence[str] | None, edition: Edition, options: Options, players: int, usual: bool
) -> Iterator[Variant]:
    found: list[Variant] = []
    for each in named or ():
        found += grid(edition, each) if is_setting(each) else [from_file(each, edition, options)]
    if len(found) > MOST_VARIANTS:
        raise InputError(f"there are {len(found)} variants; a study's limit is {MOST_VARIANTS}")
    yield from found
    for name, setting in _USUAL_VARIANTS.items() if named is None and usual else ():
        with suppress(InputError):
            altered = edition.altered([setting])
            altered.check_players(players)
            if changes(edition, altered, players):
                yield Variant(name=name, edition=altered)


def _cast(request: Request, chosen: StudyFile, players: int) -> dict[str, Any]:
    """Who plays what. A lone strategy fills the table too."""
    field = chosen.strategies or PLANS
    player = chosen.player or (field[0] if len(field) == 1 else "expert")
    searches = [chosen.checker] if chosen.checker else _searches(players)
    specs = [player, "expert", "greedy", "random", *field, *searches]
    found = request.strategies(specs)
    roles = dict(zip(("player", "expert", "greedy", "random"), found, strict=False))
    checkers = found[-len(searches) :]
    plain = zip(specs, found, strict=True)
    built_in = [each.name for spec, each in plain if _is_built_in(spec, each)]
    built_in += [] if chosen.checker else [each.name for each in checkers]
    return roles | {
        "field": tuple(dict.fromkeys(found[len(roles) : -len(searches)])),
        "searches": tuple(checkers),
        "built_in": tuple(dict.fromkeys(built_in)),
    }


def _is_built_in(spec: str, strategy: Strategy) -> bool:
    """As it ships: a file may take a built-in's name, and parameters change how it plays."""
    return ":" not in spec and spec.lower().partition("@")[0] == strategy.name


def _searches(players: int) -> list[str]:
    (search,) = resolve(["search"])
    (playouts,) = (each for each in tunables(search, players) if each.name == "playouts")
    counts = dict.fromkeys(max(round(share * playouts.default(players)), 1) for share in _PLAYOUTS)
    return [*(f"search:playouts={count}" for count in list(counts)[:-1]), "search"]


def _parts(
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
