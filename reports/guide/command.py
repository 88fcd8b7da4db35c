"""`guide`, from Python and at the command line."""

import textwrap
from pathlib import Path

from tajsim.analyses.guide.study import USUAL_GAMES, study
from tajsim.analyses.guide.tips import following
from tajsim.analyses.request import Request
from tajsim.analyses.review.rating import Judge
from tajsim.reports.guide.pages import guide_pdf
from tajsim.reports.guide.results import Guide, chosen_puzzles, positions_table
from tajsim.simcore.edition import EditionSource, Settings
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.outputs import check_writable, save
from tajsim.simcore.progress import watcher
from tajsim.simcore.runs.workers import Threads
from tajsim.strategies.loading import script_text


def guide(
    *,
    out: FilePath = "guide.pdf",
    players: int | None = None,
    games: int | None = None,
    judge: object = None,
    edition: EditionSource = None,
    set: Settings = (),
    seed: int | None = None,
    jobs: int | None = None,
) -> Guide:
    """Write a player's guide: rules of thumb, prices, when to withdraw, and positions to solve.

    Args:
        out: The PDF to write. The rules go beside it as a script, whose name ends in .toml.
        players: The number of players. By default 4.
        games: The games that measure the prices. The other parts grow in proportion.
        judge: A file that train wrote for the edition, in place of master.
    """
    pdf = Path(out).expanduser()
    if pdf.suffix.lower() != ".pdf":
        raise InputError(f"cannot write {pdf}: the guide's name must end in .pdf")
    request = Request({"edition": edition, "set": set, "seed": seed})
    count, rater, cores = request.players(players), Judge(judge), Threads(jobs).jobs
    games = USUAL_GAMES[count] if games is None else count_of_games(games)
    script = pdf.with_suffix(".toml")
    check_writable(pdf)
    check_writable(script)
    if seed is None:
        watcher().note(f"Seed {request.seed}.")

    found = study(request.edition, count, rater, games, request.seed, cores)
    puzzles = chosen_puzzles(found.puzzles)
    result = Guide(
        *(request.edition.name, count, rater.name, request.seed, games),
        rules=found.proof.rules,
        together=found.proof.together,
        prices=found.prices,
        staying=found.staying,
        positions=positions_table(puzzles),
    )
    about = f"Rules of thumb for {count} players, from `tajsim guide`. {result.verdict}"
    save(script, script_text(following(found.proof.tips), comment=textwrap.fill(about, 98)))
    save(pdf, guide_pdf(result, request.edition, puzzles))
    watcher().note(f"Wrote {pdf}, and its rules as the script {script}.")
    return result
