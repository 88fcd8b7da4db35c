"""`report`: play a study or open stored runs, and write the PDF and its figures' data."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from itertools import count
from pathlib import Path
from typing import Any, Unpack

from tajsim.analyses.playtests.sheet import Names
from tajsim.analyses.request import PlayOptions
from tajsim.analyses.run import Run
from tajsim.analyses.stored import analyse
from tajsim.reports.blocks import describe
from tajsim.reports.export import MADE
from tajsim.reports.pdf.playtests import (
    advise_adding,
    kept_playtests,
    play_playtests,
    playtest_facts,
    read_playtests,
)
from tajsim.reports.terminal import show
from tajsim.simcore.edition import EditionSource
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.files import FilePath
from tajsim.simcore.outputs import check_writable, reason_to_keep, save
from tajsim.simcore.progress import watcher
from tajsim.simcore.shell import command_line

_OURS = re.compile(
    r"figure-\d{2,}-[a-z0-9-]*\.csv|(seat|plan|card|leader)-fix\.toml|runner-up-\d\.toml"
)
# These say only where the work is done, so they do no harm when there is none.
_HARMLESS = ("jobs", "scheduler")


def report(
    *runs: FilePath | Run,
    quick: bool = False,
    thorough: bool = False,
    study: FilePath | None = None,
    variant: EditionSource | list[EditionSource] | tuple[EditionSource, ...] = None,
    retune: bool = False,
    retune_games: int | None = None,
    playtests: FilePath | None = None,
    sheet: str | None = None,
    ignore: Names = (),
    keep: Names = (),
    out: FilePath = "report.pdf",
    players: int | None = None,
    **options: Unpack[PlayOptions],
) -> Run:
    """Write a PDF of `runs`, or without them play a whole study first. Gives the first run.

    Each figure's data goes into the folder NAME-data beside NAME.pdf. A study's games go into a
    fresh folder NAME-run-N there, unless `run` names another.

    Args:
        runs: Stored runs, or runs in memory, to write up instead of playing a study.
        quick: Play a small study.
        thorough: Play a large study.
        study: A study file: edition, players, strategies, variants and budget.
        variant: An edition, or a list of them, for page one to compare with the one in force.
        playtests: Score sheets, for a section that sets them against simulated games.
        sheet: The sheet of their workbook, as for `calibrate`.
        ignore: What to leave out of them, as for `calibrate`.
        keep: What to put back, as for `calibrate`.
        out: The PDF to write.
    """
    pdf = checked_pdf(out, "report")
    choices: dict[str, Any] = {
        **{"quick": quick, "thorough": thorough, "study": study},
        **{"variant": variant, "players": players},
        **{"retune": retune, "retune_games": retune_games},
    }
    if runs:
        _refuse_playing(choices | dict(options))
    opened, reading = _open(runs), {"sheet": sheet, "ignore": ignore, "keep": keep}
    scores = read_playtests(playtests, reading, next(iter(opened), None), study, options)
    if not runs:
        from tajsim.analyses.study import play_study

        if options.get("run") is None:
            options["run"] = _fresh_folder(pdf)
        try:
            opened = [play_study(**choices, pdf=_seen_from(options["run"], pdf), **options)]
        except KeyboardInterrupt:
            if playtests is not None:
                advise_adding(playtests, reading, options["run"], pdf)
            raise
    calibration = None
    if scores:
        calibration = play_playtests(scores, opened[0], options, keep=not runs)
        opened[0].facts["playtests"] = playtest_facts(calibration)
    write_or_advise(opened, pdf, calibration)
    return opened[0]


def checked_pdf(out: FilePath, command: str) -> Path:
    """Refuse, before any game is played, a PDF or a folder for its data that cannot be written."""
    pdf = Path(out).expanduser()
    if pdf.suffix.lower() != ".pdf":
        raise InputError(f"cannot write {pdf}: the report's name must end in .pdf")
    check_writable(pdf)
    check_writable(_data_folder(pdf), is_folder=True, names=("figure-*.csv", *MADE[command]))
    return pdf


def finish_report(run: Run) -> None:
    """Write the PDF that an interrupted run still owes.

    The run may be a stranger's, so it can only write nearby, and over nothing but a report.
    """
    folder, owed = run.folders[0], run.facts.get("pdf")
    start = folder.resolve() if run.command == "report" else Path.cwd()
    pdf = (start / (owed or "")).resolve()
    is_near = pdf.is_relative_to(Path.cwd().resolve()) or pdf.parent == folder.resolve().parent
    is_free = not pdf.exists() or (pdf.is_file() and not reason_to_keep(pdf))
    if pdf.suffix.lower() == ".pdf" and is_near and is_free:
        write_or_advise([run], pdf)
    else:
        watcher().note(f"For the PDF, run: {command_line('report', folder)}")


def write_or_advise(runs: Sequence[Run], pdf: Path, calibration: Run | None = None) -> None:
    try:
        _write(runs, pdf, calibration)
    except (Exception, KeyboardInterrupt) as error:
        folders = [folder for run in runs for folder in run.folders]
        again = command_line("report", *folders, "--out", pdf)
        advice = f" The games are kept; to set it again, run: {again}" if folders else ""
        if isinstance(error, KeyboardInterrupt):
            watcher().warn(f"Interrupted.{advice}")
            raise
        raise TajsimError(f"the PDF could not be made: {error}.{advice}") from error


def present_report(*runs: str, as_json: bool, **options: Any) -> None:
    # What a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        run = report(*runs, **options)
    if as_json:
        print(run.to_json())
    elif run.command == "report":
        show(describe(run))


def _seen_from(folder: FilePath | None, pdf: Path) -> str | None:
    try:
        return Path(os.path.relpath(pdf.resolve(), Path(folder or "").resolve())).as_posix()
    except ValueError:  # on another drive
        return None


def _data_folder(pdf: Path) -> Path:
    return pdf.with_name(f"{pdf.stem}-data")


def _fresh_folder(pdf: Path) -> Path:
    folders = (pdf.with_name(f"{pdf.stem}-run-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def _refuse_playing(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if name not in _HARMLESS and value is not False and value not in (None, (), []):
            raise InputError(
                f"--{name.replace('_', '-')} is for playing a study, "
                "but a report of stored runs plays nothing; leave out one or the other"
            )


def _open(runs: Sequence[FilePath | Run]) -> list[Run]:
    """Runs that can be analysed as one are; otherwise each stands alone."""
    paths = [run for run in runs if not isinstance(run, Run)]
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise InputError("a run is named twice")
    if len(paths) == len(runs) > 1:
        with suppress(InputError):
            return [analyse(*paths)]
    return [run if isinstance(run, Run) else analyse(run) for run in runs]


def _write(runs: Sequence[Run], pdf: Path, calibration: Run | None) -> None:
    watcher().note("Drawing the figures and setting the pages.")
    from tajsim.reports.pdf.document import Section
    from tajsim.reports.pdf.runs import TITLES, runs_document, told
    from tajsim.reports.pdf.typeset import typeset

    extra = list(filter(None, [calibration or kept_playtests(runs[0])]))
    if [run.command for run in runs] == ["report"] and runs[0].tables:
        from tajsim.reports.pdf.study import study_document

        document = study_document(
            runs[0], [Section(TITLES[run.command], told(run)) for run in extra]
        )
    elif [run.command for run in runs] == ["rebalance"] and runs[0].tables:
        from tajsim.reports.pdf.rebalance import rebalance_document

        document = rebalance_document(runs[0])
    else:
        document = runs_document([*runs, *extra])
    pages, folder = typeset(document), _data_folder(pdf)
    save(pdf, pages.pdf)
    contents: dict[str, bytes | str] = {**pages.data, **document.files}
    for name, content in contents.items():
        save(folder / name, content)
    # An earlier report's figures and fixes would pass for this one's.
    for old in folder.glob("*"):
        if _OURS.fullmatch(old.name) and old.name not in contents and not reason_to_keep(old):
            old.unlink()
    watcher().note(f"Wrote {pdf}, and its figures' data in {folder}.")
