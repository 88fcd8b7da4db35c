"""`report --playtests`: a calibration beside the runs that a PDF is about."""

from pathlib import Path
from typing import Any

from tajsim.analyses.playtests.calibration import conduct
from tajsim.analyses.playtests.sheet import ScoreSheet, read_score_sheet
from tajsim.analyses.request import PlayOptions, Request
from tajsim.analyses.run import Run, edition_of
from tajsim.analyses.stored import analyse
from tajsim.analyses.study.file import read_study
from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.progress import watcher
from tajsim.simcore.shell import command_line

_FOLDER = "playtests"  # within a study's run


def read_playtests(
    file: FilePath | None,
    reading: dict[str, Any],
    run: Run | None,
    study: FilePath | None,
    options: PlayOptions,
) -> ScoreSheet | None:
    """Under a stored run's edition, or before a study is played under the one that it will have.

    `reading` holds `sheet`, `ignore` and `keep`.
    """
    if file is None:
        for name in (name for name, value in reading.items() if value):
            raise InputError(f"--{name} is for the score sheet of --playtests FILE")
        return None
    if run is not None:
        return read_score_sheet(file, edition_of(run), **reading)
    source = options.get("edition") or (None if study is None else read_study(study).edition)
    return read_score_sheet(file, load_edition(source, options.get("set") or ()), **reading)


def advise_adding(file: FilePath, reading: dict[str, Any], run: object, pdf: Path) -> None:
    """A resumed study does not know of its playtests."""
    again = ["report", run, "--playtests", file, "--out", pdf]
    for name, values in reading.items():
        for value in [values] if isinstance(values, str) else values or ():
            again += [f"--{name}", value]
    watcher().warn(f"After that, add the playtests with: {command_line(*again)}")


def playtest_facts(calibration: Run) -> dict[str, Any]:
    """For the report's JSON."""
    tables = {name: calibration.tables[name].to_dict("records") for name in ("people", "left_out")}
    return calibration.facts | tables


def play_playtests(sheet: ScoreSheet, run: Run, options: PlayOptions, *, keep: bool) -> Run:
    """Under the run's edition and seed. `keep` stores the games within its folder."""
    own: PlayOptions = {
        "edition": edition_of(run),
        "seed": run.seeds[0],
        "jobs": options.get("jobs"),
        "scheduler": options.get("scheduler"),
        "run": run.folders[0] / _FOLDER if keep else None,
    }
    return conduct(Request(own), sheet)


def kept_playtests(run: Run) -> Run | None:
    """The calibration that a stored study was played with, if any."""
    if run.command != "report" or not run.folders or not Path(run.folders[0], _FOLDER).is_dir():
        return None
    try:
        kept = analyse(run.folders[0] / _FOLDER)
    except InputError as error:
        watcher().warn(f"The playtests are left out: {error}")
        return None
    return kept if kept.command == "calibrate" else None
