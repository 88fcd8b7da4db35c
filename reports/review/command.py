"""`review` and `advise`, from Python and at the command line."""

import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from tajsim.analyses.match import position_saved
from tajsim.analyses.replay import game_range
from tajsim.analyses.review.from_file import guessed_positions
from tajsim.analyses.review.from_record import Decision, play_record
from tajsim.analyses.review.game import decision_seed, rate_game
from tajsim.analyses.review.rating import Judge
from tajsim.analyses.review.reading import checked_record, is_json, pick_record
from tajsim.analyses.review.real_cards import with_real_cards
from tajsim.analyses.review.typed import read_position
from tajsim.analyses.run import Run
from tajsim.reports.replay.command import check_page, replay
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.page import review_page
from tajsim.reports.review.results import Advice, Review, advice_of, review_of
from tajsim.reports.terminal import show
from tajsim.simcore.edition import EditionSource, Settings, load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import FilePath, parse_toml, read_text, shown
from tajsim.simcore.guard import real_path
from tajsim.simcore.numbers import choose_seed, whole_number
from tajsim.simcore.outputs import save
from tajsim.simcore.progress import watcher
from tajsim.simcore.recorder import Record
from tajsim.simcore.runs.workers import Threads

ADVICE_CARE = 8  # one position can have many more playouts than each of a game's


def review(
    source: FilePath | Run | Mapping[str, Any],
    game: int | str | None = None,
    *,
    arm: int | str | None = None,
    seat: int | None = None,
    html: FilePath | None = None,
    judge: object = None,
    effort: float = 1,
    seed: int | None = None,
    jobs: int | None = None,
    trust_code: bool = False,
) -> Review:
    """Rate each decision of a game from what its seat knew, and explain the costliest.

    Args:
        source: A stored run or its folder; or a record, or its file.
        game: The game's number, in a run or in a file of several records.
        arm: The number or name of a stored game's arm. By default 1.
        seat: Rate only this seat. By default all.
        html: A page to write as well, with the chances of winning and the mistakes.
        judge: A file that train wrote for the edition, in place of master.
        effort: Multiplies the playouts. Four times as many halve the intervals.
    """
    rater, jobs = Judge(judge, effort), Threads(jobs).jobs
    if html is not None:
        check_page(html, 1)
    number = _one_game(game)
    if isinstance(source, Run) or (_is_path(source) and real_path(source).is_dir()):  # type: ignore[arg-type]
        if number is None:
            raise InputError("a run has many games; choose one with --game")
        (record,) = replay(source, number, arm=1 if arm is None else arm, trust_code=trust_code)  # type: ignore[arg-type]
        where = f"game {number}"
    elif arm is not None:
        raise InputError("a record is one game, so --arm goes only with a run")
    elif isinstance(source, Mapping):
        record, where = checked_record(source, "record"), "record"
    else:
        where = f"record file {source}"
        record = pick_record(_read(source, "record"), where, number)
    if seat is not None:
        seat = whole_number("seat", seat, 1, record["players"])
    seed = _announced(seed)
    played = play_record(record, where)
    rater.learn(played.box.edition, played.box.players, jobs)
    rated = rate_game(played, seat, seed, rater, jobs)
    if html is not None:
        watcher().note(f"Wrote {save(html, review_page(played, rated, seat))}.")
    return review_of(record, rated, seed)


def advise(
    source: FilePath | Mapping[str, Any],
    *,
    at: int | str | None = None,
    game: int | str | None = None,
    judge: object = None,
    effort: float = 1,
    edition: EditionSource = None,
    set: Settings = (),
    seed: int | None = None,
    jobs: int | None = None,
) -> Advice:
    """Rate the legal moves of a position, from what the seat that decides knows.

    Args:
        source: A typed position or a record: a file, or a dict of the same form.
        at: A record's event, from 1, or "40.1" for the first palace or draft of event 40.
            By default where an unfinished game stops.
        game: The game's number, in a file of several records.
        judge: A file that train wrote for the edition, in place of master.
        effort: Multiplies the playouts. Four times as many halve the intervals.
    """
    rater, jobs = Judge(judge, effort), Threads(jobs).jobs
    given, where, is_record = _position_or_record(source, _one_game(game))
    if is_record and (edition is not None or set):
        raise InputError(
            f"{where}: a record holds its edition, so --edition and --set cannot apply"
        )
    if not is_record and (at is not None or game is not None):
        raise InputError(f"{where}: --at and --game go only with a record")

    assumed: list[str] = []
    if is_record:
        decision = _decision_at(given, where, at)
        seed = _announced(seed)
        positions, playouts = [decision.position], decision_seed(seed, decision)
        in_force = decision.position.box.edition
    else:
        typed = read_position(given, where)
        if edition is None and typed.edition is not None:
            edition = _beside(source, typed.edition)
        playouts = seed = _announced(seed)
        in_force = load_edition(edition, set)
        on_the_table, swaps = with_real_cards(in_force, typed, where)
        positions, assumed = guessed_positions(typed, on_the_table, seed, where)
        assumed = swaps + assumed
    rater.learn(in_force, positions[0].box.players, jobs)
    with ThreadPoolExecutor(jobs) as pool:
        rated = rater.rate_moves(positions, playouts, ADVICE_CARE, pool.map)
    return advice_of(Outlook(positions[0]), rated, rater.name, seed, assumed)


def _position_or_record(source: object, game: int | None) -> tuple[dict[str, Any], str, bool]:
    if isinstance(source, Mapping):
        if "events" in source:
            return checked_record(source, "record"), "record", True
        return dict(source), "position", False
    text = _read(source, "position")
    if is_json(text):
        return pick_record(text, f"record file {source}", game), f"record file {source}", True
    return parse_toml(text, f"position file {source}"), f"position file {source}", False


def _decision_at(record: Record, where: str, at: int | str | None) -> Decision:
    decisions = play_record(record, where).decisions
    if at is None:
        if not decisions or decisions[-1].move is not None:
            raise InputError(f"{where}: the game is over; choose one of its events with --at")
        last = decisions[-1]
        return last._replace(position=position_saved(record, where)) if "play" in record else last
    event, _, part = str(at).strip().partition(".")
    if not all(
        text.isascii() and text.isdigit() and len(text) < 10 for text in (event, part or "0")
    ):
        raise InputError(f"--at is an event's number, such as 40 or 40.1, not {shown(at)}")
    number = whole_number(
        "the event", int(event), 1, max((each.event for each in decisions), default=0)
    )
    # An event that is nobody's decision, such as a visit's opening, stands for the next turn.
    nearest = min(each.event for each in decisions if each.event >= number)
    parts = [each for each in decisions if each.event == nearest]
    if int(part or 0) >= len(parts):
        count = len(parts) - 1
        raise InputError(f"there is no {at}: event {parts[0].event} has {count} palaces and drafts")
    return parts[int(part or 0)]


def _beside(source: object, edition: str | dict[str, Any]) -> EditionSource:
    """A path in a position file starts from that file's folder."""
    if isinstance(edition, str) and edition.lower().endswith(".toml") and _is_path(source):
        return Path(str(source)).expanduser().parent / Path(edition.replace("\\", "/")).expanduser()
    return edition


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and "\0" not in str(source)


def _read(source: Any, kind: str) -> str:
    if not _is_path(source):
        raise InputError(f"a {kind} is a file or a dict, not {shown(source)}")
    return read_text(source, kind)


def _one_game(game: int | str | None) -> int | None:
    if game is None:
        return None
    if len(games := game_range(game)) > 1:
        raise InputError(f"one game is rated at a time, not {game}")
    return games[0]


def _announced(seed: int | None) -> int:
    chosen = choose_seed(seed)
    if seed is None:
        watcher().note(f"Seed {chosen}.")
    return chosen


def present(make: Callable[[], Review | Advice], *, as_json: bool) -> None:
    # What a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = make()
    if as_json:
        print(result.to_json())
    else:
        show(result.describe())
