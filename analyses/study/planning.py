"""From a user's choices to a `Study`, with everything checked before a game is played."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Unpack

from tajsim.analyses.editions import changes
from tajsim.analyses.lab.retuning import retuning
from tajsim.analyses.lab.seating import game_cost
from tajsim.analyses.lab.variants import Variant, checked, from_file, grid
from tajsim.analyses.request import PlayOptions, Request
from tajsim.analyses.run import Run
from tajsim.analyses.study.file import MOST_VARIANTS, StudyFile, is_setting, read_study
from tajsim.analyses.study.roles import roles_of
from tajsim.analyses.study.sizing import sized_study
from tajsim.simcore.edition import Edition, EditionSource, load_edition
from tajsim.simcore.edition.writing import toml_value
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.words import PUBLISHED_COUNTS

# Tried where the study names no variants: a change to the turn order, a card, the board, passing.
_USUAL_VARIANTS = {
    "lowest score starts": "rules.start_player=trailing",
    "points card scores 1": "specials.points.points=1",
    "connections score 2": "rules.connection_points=2",
    "passing draws 2 cards": "rules.pass_cards=2",
}
MOST_COMPARED = 12

Variants = EditionSource | list[EditionSource] | tuple[EditionSource, ...]


def play_study(
    *,
    quick: bool = False,
    thorough: bool = False,
    study: FilePath | None = None,
    variant: Variants = None,
    retune: bool = False,
    retune_games: int | None = None,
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
    sources = [variant] if not isinstance(variant, list | tuple) else variant
    sources = [source for source in sources if source is not None]
    if len(sources) > MOST_COMPARED:
        raise InputError(
            f"there are {len(sources)} variants; a report compares {MOST_COMPARED} at most"
        )
    if (retune or retune_games is not None) and not sources:
        raise InputError("--retune adapts the players to each variant, so it needs --variant FILE")
    given: dict[str, Any] = {"quick": quick, "thorough": thorough, "retune": retune, "study": study}
    given |= {"variant": sources, "players": players, "retune_games": retune_games}
    arguments = tuple(_arguments({**given, **options}))
    if options.get("edition") is None:
        options["edition"] = chosen.edition
    request = Request(options)
    counts = _counts(request, chosen.players, players)
    try:
        named = list(_variants(chosen.variants, request.edition, options, counts[0], not sources))
        roles = roles_of(request, chosen, counts[0], retune, retune_games)
    except InputError as error:
        raise InputError(f"study file {study}: {error}" if study else str(error)) from None
    compared = [_compared(source, request.edition, options) for source in sources]
    # The game as it is goes first, so that no variant takes its name.
    own = Variant(name=request.edition.name, edition=request.edition)
    variants = checked([own, *compared, *named], counts[0])[1:]
    planned = sized_study(
        request.edition,
        counts,
        roles,
        variants[: len(compared)],
        variants[len(compared) :],
        chosen.budget,
        must_try_others=chosen.variants is not None,
        arguments=arguments,
        pdf=pdf,
    )
    if whatif := planned.comparison:
        # Unless it is told, tuning takes about as long again as the comparison.
        games = int(whatif.work() / (1 + len(compared)) / game_cost(whatif.sweep().panels[0].arm))
        tuning = retuning(retune, retune_games, whatif.lineup, counts[0], games)
        whatif = whatif.model_copy(update={"retune": tuning})
    return request.conduct(planned.model_copy(update={"comparison": whatif}))


def _compared(source: EditionSource, edition: Edition, options: PlayOptions) -> Variant:
    """Under its own `name`, or its file's if it has none."""
    variant = from_file(source, edition, options)
    name = variant.edition.name
    is_own = name not in (edition.name, Edition.model_fields["name"].default, load_edition().name)
    return Variant(name=name, edition=variant.edition) if is_own else variant


def _arguments(options: Mapping[str, Any]) -> Iterator[str]:
    """The options as they would be typed. An object from Python has only a name to go by."""
    yield from (f"--{name}" for name in ("quick", "thorough", "retune") if options[name])
    for name in ("study", "edition", "variant", "players", "retune_games"):
        for value in options[name] if name == "variant" else [options.get(name)]:
            if value is not None:
                is_typed = isinstance(value, str | int | os.PathLike)
                yield f"--{name.replace('_', '-')}"
                yield str(value) if is_typed else f"{name}.toml"
    settings = options.get("set") or ()
    if isinstance(settings, Mapping):
        settings = [f"{key}={toml_value(value)}" for key, value in settings.items()]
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
            is_idle = (
                "start_player" in setting and edition.rules_for(players).turn_order != "clockwise"
            )
            if changes(edition, altered, players) and not is_idle:
                yield Variant(name=name, edition=altered)
