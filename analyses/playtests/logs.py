"""The plays of Taj Mahal in a BG Stats export or .bgsplay, and in BoardGameGeek's XML."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tajsim.analyses.playtests.headings import BGG_ID, is_taj_mahal, is_yes, person
from tajsim.analyses.playtests.plays import Account, Play, Score
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded, tidy

_NOT_A_LOG = "not a log of plays from BG Stats or BoardGameGeek"


class _Entry(NamedTuple):
    key: str  # the same if a play is in the file twice
    number: str  # by which the user names it
    date: str
    scores: list[Score]
    flaw: str = ""
    quantity: str = "1"


def is_log(text: str) -> bool:
    return text.lstrip().startswith(("{", "<"))


def logged_plays(text: str, account: Account) -> list[Play]:
    entries = _of_bg_stats(text) if text.lstrip().startswith("{") else _of_bgg(text)
    try:
        return _plays(entries, account)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from None
    except SyntaxError as error:
        raise InputError(f"not valid XML ({error})") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:100]
        raise InputError(f"{_NOT_A_LOG}: {cause}") from None


def _plays(entries: Iterable[_Entry | None], account: Account) -> list[Play]:
    """None stands for a play of another game."""
    plays, others, seen = [], 0, dict[str, str]()
    for row, entry in enumerate(entries, 1):
        if entry is None:
            others += 1
            continue
        where = f"play {entry.number}"
        flaw = f"it repeats {seen[entry.key]}" if entry.key in seen else entry.flaw
        seen.setdefault(entry.key, where)
        if account.ignores(where, entry.date) or (
            flaw and account.leaves_out(where, entry.date, flaw)
        ):
            continue
        if entry.quantity not in ("", "0", "1"):
            why = "it has one set of scores, so it counts once"
            account.note(f"quantity of {where}", f"{entry.quantity} games", why)
        plays.append(Play(where, entry.date, row, entry.scores, entry.date, is_logged=True))
    if not seen:
        raise InputError(f"none of its {others:,} plays is of Taj Mahal")
    note_other_games(others, account)
    return plays


def note_other_games(count: int, account: Account) -> None:
    if count:
        account.note("other games", f"{count:,} play{'s' * (count > 1)}", "not Taj Mahal")


def _text(value: object) -> str:
    return "" if value is None else tidy(str(value)[:200]).encode(errors="replace").decode()


def _is_ours(bgg_id: object, title: object) -> bool:
    """A game that was added by hand has no number."""
    known = _text(bgg_id) not in ("", "0")
    return _text(bgg_id) == str(BGG_ID) if known else is_taj_mahal(_text(title))


def _score(text: object, name: str, place: int, seat: object, starts: object = "") -> Score:
    seat = "" if _text(seat) == "0" else seat
    under = name or f"player {place}"
    return Score(_text(text), under, name=name, seat=_text(seat), starts=is_yes(_text(starts)))


def _of_bg_stats(text: str) -> Iterator[_Entry | None]:
    log = json.loads(text, parse_float=lambda each: each.removesuffix(".0"))
    ours = {_text(g["id"]) for g in log["games"] if _is_ours(g.get("bggId"), g.get("name"))}
    names, taken = {}, Counter[str]()
    for each in log.get("players") or ():
        if not is_yes(_text(each.get("isAnonymous"))) and (name := _text(each.get("name"))):
            taken[folded(name)] += 1
            count = taken[folded(name)]
            names[_text(each["id"])] = f"{name} ({count})" if count > 1 else name

    def scores(players: list[dict[str, Any]]) -> Iterator[Score]:
        key = "startPosition" if any(each.get("startPosition") for each in players) else "seatOrder"
        for place, each in enumerate(players, 1):
            name = names.get(_text(each.get("playerRefId")), "")
            yield _score(each.get("score"), name, place, each.get(key), each.get("startPlayer"))

    flaws = {"ignored": "the log marks it as ignored", "usesTeams": "it was played in teams"}
    for number, play in enumerate(log["plays"], 1):
        if _text(play["gameRefId"]) not in ours:
            yield None
            continue
        flaw = next((why for key, why in flaws.items() if is_yes(_text(play.get(key)))), "")
        key, date = _text(play.get("uuid") or number), _text(play.get("playDate"))[:10]
        yield _Entry(key, str(number), date, list(scores(play.get("playerScores") or [])), flaw)


def _of_bgg(text: str) -> Iterator[_Entry | None]:
    from defusedxml.ElementTree import iterparse

    flaws = {
        "incomplete": "the log marks it as incomplete",
        "nowinstats": "the log marks it as ignored",
    }
    count = 0
    for _, play in iterparse(io.StringIO(text.lstrip())):
        if play.tag != "play":
            continue
        count += 1
        if any(_is_ours(each.get("objectid"), each.get("name")) for each in play.iter("item")):
            scores = []
            for place, each in enumerate(play.iter("player"), 1):
                name = person(_text(each.get("name")) or _text(each.get("username")))
                scores.append(_score(each.get("score"), name, place, each.get("startposition")))
            flaw = next((why for key, why in flaws.items() if is_yes(play.get(key, ""))), "")
            number = _text(play.get("id") or count)
            yield _Entry(
                number, number, _text(play.get("date")), scores, flaw, _text(play.get("quantity"))
            )
        else:
            yield None
        play.clear()
    if not count:
        raise InputError(f"{_NOT_A_LOG}: it has no `play`")
