"""Runs of format 1: their `run.json` in today's terms, and the designs that have been retired."""

from collections.abc import Iterator
from typing import Any

from tajsim.analyses.experiment import Experiment
from tajsim.analyses.migrations.rules import with_old_readings
from tajsim.simcore.runs.manifest import Manifest

Json = dict[str, Any]

# What the lab measured before a run listed its measures.
_FIRST_MEASURES = (
    *("seats", "mean_score", "points_goods", "points_palaces", "points_connections"),
    *("points_bonus", "points_special", "points_hand", "points_start"),
    *("winning_margin", "ties", "lead_changes", "leader_after_4_wins", "leader_after_8_wins"),
    *("fight_length", "decisions", "plans", "skill"),
)


def upgraded_run(run: Json) -> Json:
    """The contents of `run.json`, as today's models read them. `format` is left as it was."""
    if run["format"] == 1 and isinstance(options := run.get("options"), dict):
        options["tuning_version"] = run.get("tuning_version", 1)
        for part in (options, *map(options.get, ("whatif", "variant", "rebalance"))):
            if isinstance(part, dict):
                part.setdefault("measures", _FIRST_MEASURES)
    return with_old_readings(run)


def retired_design(manifest: Manifest) -> type[Experiment] | None:
    """The class that reads this run's options and sums, if today's cannot."""
    if manifest.format != 1 or manifest.command not in ("report", "robustness", "rebalance"):
        return None
    from tajsim.analyses.migrations.first_study import FirstStudy
    from tajsim.analyses.migrations.master_release import (
        RobustnessOfGivenCards,
        StudyWithExpertSurvey,
    )
    from tajsim.analyses.migrations.one_goal import RebalanceForOneGoal

    if manifest.command == "rebalance":
        return RebalanceForOneGoal
    if manifest.command == "robustness":
        return RobustnessOfGivenCards
    return FirstStudy if "course_work" in manifest.options else StudyWithExpertSurvey


def command_to_play_afresh(manifest: Manifest) -> list[str] | None:
    """The arguments of `tajsim` that ask the same question, if this run cannot go on."""
    options = manifest.options
    if manifest.format != 1:
        return None
    tunes = manifest.command == "tune" or options.get("retune")
    drew_otherwise = tunes and options["tuning_version"] == 1
    seated = (each["definition"]["base"] for each in options.get("lineup", ()))
    trains = manifest.command == "train" or (tunes and any("master" in base for base in seated))
    if not (retired_design(manifest) or drew_otherwise or trains):
        return None
    return [manifest.command, *_arguments(options), "--seed", str(manifest.seed)]


def _arguments(options: Json) -> Iterator[str]:
    """A run does not hold the names of its files, so those are guessed from what they held."""
    from tajsim.analyses.editions import changes
    from tajsim.simcore.edition import Edition, load_edition

    if "arguments" in options:
        yield from options["arguments"]
        return
    lineup = options.get("lineup") or [options["strategy"]]
    players = options.get("players", len(lineup))
    yield from map(_spec, lineup if any(each != lineup[0] for each in lineup) else lineup[:1])
    yield from ("--players", str(players), "--games", str(options["games"]))
    edition = Edition.model_validate(options["edition"])
    if edition.name != load_edition().name:
        yield from ("--edition", f"{edition.name}.toml")
    else:
        for setting in changes(load_edition(), edition, players):
            yield from ("--set", setting)
    for rival in options.get("against", ()):
        yield from ("--against", _spec(rival))
    for name in options.get("only", ()):
        yield from ("--only", name)
    yield from _variants(options)
    if retune := options.get("retune"):
        yield from ("--retune-games", str(retune["games"]))
    for name in ("seat", "visit", "out"):
        if options.get(name):
            yield from (f"--{name}", str(options[name]))


def _variants(options: Json) -> Iterator[str]:
    axes: dict[str, dict[str, None]] = {}
    # Those of `worth` and `robustness` are the command's own.
    for variant in options.get("candidates") or options.get("variants", ()):
        for key, value in variant.get("values", {}).items():
            typed = str(value).lower() if isinstance(value, bool) else str(value)
            axes.setdefault(key, {})[typed] = None
        if not variant.get("values") and "setup" in options:
            yield from ("--variant", f"{variant['name']}.toml")
    for key, values in axes.items():
        yield from ("--vary", f"{key}={','.join(values)}")
    if (goal := options.get("goal")) and goal["metric"] != "seat_spread":
        named = goal["metric"].replace("_spread", "s")
        yield from ("--goal", named if goal["tolerance"] else f"{goal['metric']}={goal['target']}")


def _spec(strategy: Json) -> str:
    from tajsim.strategies.specs import registered

    name, code = strategy["name"], strategy["definition"].get("code")
    if name.partition(":")[0] in registered():
        return str(name)
    return str((code and code.get("file")) or f"{name}.toml")
