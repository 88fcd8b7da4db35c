"""`play`, from Python and at the command line."""

import json
import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tajsim.analyses.adapting.teacher import adapted
from tajsim.analyses.loading import upgraded_record
from tajsim.analyses.match import Match, SavedMatch
from tajsim.analyses.request import DEFAULT_STRATEGY, Request
from tajsim.analyses.review.rating import Judge
from tajsim.analyses.review.reading import pick_record
from tajsim.reports.play.server import LOOPBACK, application, listening, server_on, users_key
from tajsim.reports.play.sitting import Sitting
from tajsim.simcore.edition import EditionSource, Settings, load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import validated
from tajsim.simcore.files import MAX_FILE_BYTES, FilePath, read_text
from tajsim.simcore.guard import may_overwrite, real_path
from tajsim.simcore.numbers import whole_number
from tajsim.simcore.outputs import check_writable
from tajsim.simcore.progress import watcher
from tajsim.simcore.recorder import Record
from tajsim.simcore.runs.workers import Threads
from tajsim.simcore.shell import command_line
from tajsim.simcore.words import MAX_SEATS

_ROOM_FOR_MOVES = 100_000  # bytes of a record


def play(
    *strategies: object,
    seat: int | None = None,
    players: int | None = None,
    port: int | None = None,
    out: FilePath | None = None,
    no_browser: bool = False,
    judge: object = None,
    edition: EditionSource = None,
    set: Settings = (),
    seed: int | None = None,
    jobs: int | None = None,
    plain_python: bool = False,
    trust_code: bool = False,
    announce: Callable[[str, Path], None] | None = None,
) -> Record:
    """Serve a game against these rivals to a browser on this machine, until interrupted.

    It returns the game's record, as far as it has got.

    Args:
        strategies: The rivals, in order of seat, or one for all. By default expert.
        seat: Your seat. By default 1.
        players: The number of players, with you. By default one more than the rivals, or 4.
        port: The port to listen on, or 0 for any. By default 8642, if it is free.
        out: The record to keep after each move, or to go on with. By default game-1.json and so on.
        no_browser: Do not open a browser.
        judge: For hints and the review: a file that train wrote, in place of master.
        announce: Is given the page's address and the record's path, in place of printing them.
    """
    rater, jobs = Judge(judge), Threads(jobs).jobs
    if port is not None:
        port = whole_number("port", port, 0, 65535)
    request = Request({"edition": edition, "set": set, "seed": seed, "plain_python": plain_python})
    if len(strategies) == 1 and isinstance(strategies[0], list | tuple):
        strategies = tuple(strategies[0])
    rivals = _rivals(request, strategies, players)
    asked = {
        "rivals": rivals[: len(strategies)] if strategies else None,
        "number of players": len(rivals) + 1 if players or len(strategies) > 1 else None,
        "seat": None if seat is None else whole_number("seat", seat, 1, MAX_SEATS),
        "edition": request.edition if edition is not None or set else None,
        "seed": seed,
    }
    path = _usual_path(asked) if out is None else Path(out)
    if path.suffix.lower() != ".json":
        raise InputError(f"cannot keep the record in {path}: the name must end in .json")

    with ExitStack() as stack:
        listener = stack.enter_context(listening(port))
        if real_path(path).exists() and not (out is not None and may_overwrite()):
            stack.enter_context(_alone_with(path))
            match = _resumed(path, asked, trust_code)
        else:
            seat = whole_number("seat", 1 if seat is None else seat, 1, len(rivals) + 1)
            check_writable(path)
            stack.enter_context(_alone_with(path))
            rivals = adapted(rivals, request.edition, len(rivals) + 1, jobs)
            match = Match(request.edition, rivals, seat, request.seed)
            if len(json.dumps(match.record())) > MAX_FILE_BYTES - _ROOM_FOR_MOVES:
                raise InputError("these rivals are too large to save; seat fewer different ones")
            if seed is None:
                watcher().note(f"Seed {request.seed}.")
        rater.learn(match.edition, len(match.rivals) + 1, jobs)
        sitting = Sitting(match, path, rater, jobs)
        sitting.save()
        sitting.page()  # lays out the board
        if not match.over:
            match.rehearse()
            # Compiling the judge takes longest, and only a hint need wait for it.
            warm_up = partial(rater.rate_moves, [match.position.copy()], seed=0, care=0)
            threading.Thread(target=warm_up, daemon=True).start()
        key, ticket = users_key(), secrets.token_hex(16)
        server = server_on(listener, application(sitting, key, {ticket}))
        site = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        (announce or _print_address)(f"{site}/{key}/", path)
        if not no_browser and (sys.stdout.isatty() or "ipykernel" in sys.modules):
            threading.Thread(target=webbrowser.open, args=[f"{site}/{ticket}"], daemon=True).start()
        server.serve_forever()  # which returns at Ctrl-C
        watcher().note(f"To open the game again: {command_line('play', '--out', path)}")
        return match.record()


def present_play(*strategies: str, as_json: bool, **options: Any) -> None:
    import tajsim

    def as_document(url: str, path: Path) -> None:
        print(json.dumps({"command": "play", "url": url, "out": str(path)}), flush=True)

    tajsim.play(*strategies, announce=as_document if as_json else None, **options)


def _print_address(url: str, path: Path) -> None:
    print(f"Play at {url}\nEach move is saved in {path}. Ctrl-C stops.", flush=True)


def _rivals(request: Request, specs: Sequence[object], players: int | None) -> list[Any]:
    rivals = request.strategies(specs or [DEFAULT_STRATEGY])
    if len(rivals) == 1:
        return rivals * (request.players(players) - 1)
    if len(rivals) >= MAX_SEATS or players not in (None, len(rivals) + 1):
        raise InputError(
            f"{len(rivals)} rivals and you make {len(rivals) + 1} players, "
            + (f"not {players}" if players else f"but at most {MAX_SEATS} can play")
        )
    request.players(len(rivals) + 1)
    return rivals


def _saved_record(path: Path) -> Record:
    record = pick_record(read_text(path, "record"), f"record file {path}", None)
    if "play" not in record:
        raise InputError(f"record file {path}: play did not write it")
    return record


def _differences(record: Record, asked: dict[str, Any]) -> list[str]:
    """What was asked for that a saved game does not have. What was left out fits any game."""
    saved = validated(SavedMatch, record["play"], "play")
    # A saved master has adapted, and the one that is asked for has yet to.
    learnt = {"adapt"} | {
        key
        for each in saved.rivals
        if "exam" in each.definition
        for key in ("exam", "networks", "editions")
    }
    rivals, wanted = (
        [
            {key: value for key, value in each.definition.items() if key not in learnt}
            for each in side
        ]
        for side in (saved.rivals, asked["rivals"] or ())
    )
    edition = load_edition(record["edition"])
    if asked["edition"] is not None:  # an earlier release's game keeps that release's readings
        older = upgraded_record({"rules_version": 1, "edition": asked["edition"].difference()})
        edition = asked["edition"] if load_edition(older["edition"]) == edition else edition
    found = {
        "number of players": record["players"],
        "seat": saved.seat,
        "edition": edition,
        "seed": saved.seed,
    }
    other_rivals = wanted and rivals not in (wanted, wanted * len(rivals))
    return ["line-up"] * bool(other_rivals) + [
        key for key, value in found.items() if asked[key] not in (None, value)
    ]


def _usual_path(asked: dict[str, Any]) -> Path:
    """The newest of game-1.json and so on that fits, if it is unfinished; or else the next."""
    number = next(n for n in count(1) if not Path(f"game-{n}.json").exists())
    for earlier in range(number - 1, 0, -1):
        with suppress(InputError):
            record = _saved_record(path := Path(f"game-{earlier}.json"))
            if not _differences(record, asked):
                if "scores" in record:
                    break
                return path
    return Path(f"game-{number}.json")


def _resumed(path: Path, asked: dict[str, Any], trust_code: bool) -> Match:
    try:
        record = _saved_record(path)
        if differences := _differences(record, asked):
            raise InputError(f"{path} holds a game with another {' and '.join(differences)}")
    except InputError as error:
        raise InputError(f"{error}; for a new game, choose another --out") from None
    match = Match.resumed(record, f"record file {path}", trust_code=trust_code)
    watcher().note(f"Going on with the game in {path}. For a new one, give --out a new name.")
    return match


@contextmanager
def _alone_with(path: Path) -> Iterator[None]:
    """Two servers on one record would each undo the other's moves."""
    target = real_path(path)
    name = target.with_name(f".{target.name}.lock")
    lock = FileLock(name, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another tajsim play has {path} open") from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            name.unlink()
