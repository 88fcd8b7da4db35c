"""`replay`, from Python and at the command line: records, a telling or a page."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from tajsim.analyses.replay import game_range, replay_each
from tajsim.analyses.run import Run
from tajsim.reports.replay.page import replay_page
from tajsim.reports.replay.text import tell_game
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.outputs import check_writable, save
from tajsim.simcore.progress import watcher
from tajsim.simcore.recorder import Record

MOST_GAMES_ON_A_PAGE = 100  # about 17 MB


def replay(
    run: FilePath | Run,
    game: int | str,
    *,
    arm: int | str = 1,
    html: FilePath | None = None,
    seat: int | None = None,
    trust_code: bool = False,
) -> list[Record]:
    """The records of stored games, which are played again.

    A plug-in's file must be unchanged, unless `trust_code` lets the stored copy be executed.

    Args:
        run: A stored run, or its folder.
        game: A game's number, or a range such as "7-9".
        arm: The number or name of the games' arm.
        html: A page to write as well, which steps through the games.
        seat: Put only what this seat knows on the page.
    """
    if seat is not None and html is None:
        raise InputError("a record holds every card, so seat goes only with html")
    if isinstance(run, Run):
        if len(run.folders) != 1:
            raise InputError('only one stored run can be replayed: play with run="FOLDER"')
        run = run.folders[0]
    return list(_replayed(run, game, arm, html, seat, trust_code))


def present_replay(
    run: str,
    game: str,
    *,
    as_json: bool,
    arm: int | str = 1,
    html: str | None = None,
    seat: int | None = None,
    trust_code: bool = False,
) -> None:
    if seat is not None and as_json:
        raise InputError("a record holds every card, so --seat cannot go with --json")
    stdout = sys.stdout
    # What a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else stdout):
        for number, record in enumerate(_replayed(run, game, arm, html, seat, trust_code)):
            if as_json:
                print(json.dumps(record), file=stdout)
            elif html is None:
                print("\n" * (number > 0) + tell_game(record, seat))


def _replayed(
    run: FilePath,
    game: int | str,
    arm: int | str,
    html: FilePath | None,
    seat: int | None,
    trust_code: bool,
) -> Iterator[Record]:
    if html is not None:
        check_page(html, len(game_range(game)))
    for_the_page = []
    for record in replay_each(run, game, arm=arm, trust_code=trust_code):
        if seat is not None:
            seat = whole_number("seat", seat, 1, record["players"])
        if html is not None:
            for_the_page.append(record)
        yield record
    if html is not None:
        watcher().note(f"Wrote {save(html, replay_page(for_the_page, seat))}.")


def check_page(html: FilePath, games: int) -> None:
    if Path(html).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write a page to {html}: the name must end in .html")
    if games > MOST_GAMES_ON_A_PAGE:
        raise InputError(
            f"a page holds at most {MOST_GAMES_ON_A_PAGE} games, not {games:,}; "
            "ask for a shorter range, or for records with --json"
        )
    check_writable(html)
