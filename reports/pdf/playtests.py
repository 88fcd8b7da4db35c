"""`report --playtests`: a calibration beside the runs that a PDF is about."""

from pathlib import Path

from tajsim.analyses.playtests.calibration import conduct
from tajsim.analyses.playtests.sheet import ScoreSheet
from tajsim.analyses.request import PlayOptions, Request
from tajsim.analyses.run import Run, edition_of
from tajsim.analyses.stored import analyse
from tajsim.simcore.errors import InputError
from tajsim.simcore.progress import watcher

_FOLDER = "playtests"  # within a study's run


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
