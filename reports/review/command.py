"""`review` and `advise`, from Python and at the command line."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from tajsim.analyses.match import PERSON, position_saved
from tajsim.analyses.replay import game_range
from tajsim.analyses.review.from_file import guessed_positions
from tajsim.analyses.review.from_record import Decision, play_record
from tajsim.analyses.review.game import RatedGame, decision_seed, rate_game
from tajsim.analyses.review.rating import Judge
from tajsim.analyses.review.reading import checked_record, is_json, pick_record, pick_records
from tajsim.analyses.review.real_cards import with_real_cards
from tajsim.analyses.review.typed import read_position
from tajsim.analyses.run import Run
from tajsim.reports.replay.command import check_page, replay
from tajsim.reports.review.options import Outlook
from tajsim.reports.review.page import review_page
from tajsim.reports.review.results import Advice, Review, advice_of, review_of
from tajsim.reports.terminal import show
from tajsim.simcore.edition import EditionSource, Settings, load_edition
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import FilePath, parse_toml, read_text, shown
from tajsim.simcore.guard import real_path
from tajsim.simcore.numbers import choose_seed, whole_number
from tajsim.simcore.outputs import save
from tajsim.simcore.progress import watcher
from tajsim.simcore.recorder import Record
from tajsim.simcore.runs.workers import Threads

ADVICE_CARE = 8  # one position can have many more playouts than each of a game's
_NOTED = 9  # guesses at a typed table, from which a move's note is told
Source = FilePath | Run | Mapping[str, Any]


def review(
    source: Source | Sequence[Source],
    game: int | str | None = None,
    *,
    arm: int | str | None = None,
    seat: int | None = None,
    player: str | None = None,
    html: FilePath | None = None,
    judge: object = None,
    effort: float = 1,
    seed: int | None = None,
    jobs: int | None = None,
    trust_code: bool = False,
) -> Review:
    """Rate each decision of one game or several from what its seat knew, and sum up the losses.

    Args:
        source: A stored run or its folder; a record, or a file of records; or a list of those.
        game: A game's number, or a range such as "7-9", in a run or a file of records.
        arm: The number or name of a stored game's arm. By default 1.
        seat: Rate only this seat. By default all, or yours in several games that play saved.
        player: Rate only the seats of the player with this name, wherever it sat.
        html: A page to write as well, with the chances of winning and the mistakes.
        judge: A file that train wrote for the edition, in place of master.
        effort: Multiplies the playouts. It cannot lessen the judge's own error.
    """
    rater, jobs = Judge(judge, effort), Threads(jobs).jobs
    if html is not None:
        check_page(html, 1 if game is None else len(game_range(game)))
    sources = source if isinstance(source, list | tuple) else [source]
    records = [found for each in sources for found in _records(each, game, arm, trust_code)]
    if not records:
        raise InputError("there is no game to review")
    if html is not None:
        check_page(html, len(records))
    if seat is None and player is None and len(records) > 1:
        player = PERSON if all("play" in record for record, _ in records) else None
    chosen = _seats([record for record, _ in records], seat, player)
    for record, where in records if len(records) > 1 else ():
        play_record(record, where)  # to refuse a faulty one before the long work
    numbers = [record.get("game") for record, _ in records]
    if None in numbers or len(set(numbers)) < len(numbers):
        numbers = list(range(1, len(records) + 1))
    seed, for_the_page = _announced(seed), []

    def rated_games() -> Iterator[tuple[Any, Record, RatedGame]]:
        learnt = None
        for number, (record, where), seats in zip(numbers, records, chosen, strict=True):
            if not seats:
                continue
            played = play_record(record, where)
            if learnt != (learnt := (played.box.edition, played.box.players)):
                rater.learn(*learnt, jobs)
            rated = rate_game(played, seats, seed, rater, jobs, f"review of game {number}")
            if html is not None:
                for_the_page.append((played, rated, seats[0] if len(seats) == 1 else None))
            yield number, record, rated

    result = review_of(rated_games(), seed)
    if html is not None:
        watcher().note(f"Wrote {save(html, review_page(for_the_page, result))}.")
    return result


def _records(
    source: Any, game: int | str | None, arm: int | str | None, trust_code: bool
) -> list[tuple[Record, str]]:
    """Each with the words by which a message names it."""
    if isinstance(source, Run) or (_is_path(source) and real_path(source).is_dir()):
        if game is None:
            raise InputError("a run has many games; choose one with --game K, or --game K-M")
        records = replay(source, game, arm=1 if arm is None else arm, trust_code=trust_code)
        return [(record, f"game {record['game']}") for record in records]
    if arm is not None:
        raise InputError("a record is one game, so --arm goes only with a run")
    if isinstance(source, Mapping):
        return [(checked_record(source, "record"), "record")]
    where, games = f"record file {source}", None if game is None else game_range(game)
    records = pick_records(_read(source, "record"), where, games)
    return [
        (record, where if len(records) == 1 else f"{where}, game {record.get('game', number)}")
        for number, record in enumerate(records, 1)
    ]


def _seats(records: list[Record], seat: int | None, player: str | None) -> list[list[int]]:
    """Those to rate in each game. A game that the player was not in has none."""
    if seat is not None and player is not None:
        raise InputError("give --seat or --player, not both")
    if seat is not None:
        return [[whole_number("seat", seat, 1, record["players"])] for record in records]
    if player is None:
        return [list(range(1, record["players"] + 1)) for record in records]
    names = [record.get("strategies", []) for record in records]
    if not (known := {name: name for table in names for name in table}):
        raise InputError("the records do not name their players, so give --seat")
    if not isinstance(player, str) or player not in known:
        raise InputError(unknown("player", str(player), known))
    return [[seat for seat, name in enumerate(table, 1) if name == player] for table in names]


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
        effort: Multiplies the playouts. It cannot lessen the judge's own error.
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
    return advice_of(list(map(Outlook, positions[:_NOTED])), rated, rater.name, seed, assumed)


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
        raise InputError(f"advice is for one game at a time, not {game}")
    return games[0]


def _announced(seed: int | None) -> int:
    chosen = choose_seed(seed)
    if seed is None:
        watcher().note(f"Seed {chosen}.")
    return chosen


def present(make: Callable[[], Any], *, as_json: bool) -> None:
    # What a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = make()
    if as_json:
        print(result.to_json())
    else:
        show(result.describe())
