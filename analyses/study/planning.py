"""From a user's choices to a `Study`, with everything checked before a game is played."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Unpack

from tajsim.analyses.lab.lineups import PLANS
from tajsim.analyses.lab.variants import Variant, changes, checked, from_file, grid
from tajsim.analyses.request import PlayOptions, Request
from tajsim.analyses.run import Run
from tajsim.analyses.study.experiment import Study
from tajsim.analyses.study.file import MOST_VARIANTS, StudyFile, is_setting, read_study
from tajsim.analyses.study.sizing import sized_parts
from tajsim.simcore.edition import Edition, EditionSource
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PUBLISHED_COUNTS
from tajsim.strategies.loading import resolve, tunables

# Tried where the study names no variants: a change to the turn order, a card, the board, passing.
_USUAL_VARIANTS = {
    "lowest score starts": "rules.start_player=trailing",
    "points card scores 1": "specials.points.points=1",
    "connections score 2": "rules.connection_points=2",
    "passing draws 2 cards": "rules.pass_cards=2",
}
_PLAYOUTS = (0.1, 0.3, 1)  # shares of search's default, of which each check takes the most it can


def play_study(
    *,
    quick: bool = False,
    thorough: bool = False,
    study: FilePath | None = None,
    variant: EditionSource = None,
    players: int | None = None,
    pdf: str | None = None,
    **options: Unpack[PlayOptions],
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
    fields = sized_parts(request.edition, counts, cast, variants, bool(shown), chosen.budget)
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
    for count in () if listed else PUBLISHED_COUNTS:
        with suppress(InputError):
            counts.append(request.players(count))
    return tuple(dict.fromkeys(counts))


def _variants(
    named: Sequence[str] | None, edition: Edition, options: PlayOptions, players: int, usual: bool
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
