"""One self-contained HTML page on which to step through games. `review` and `play` use it too."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from tajsim.analyses.review.from_record import play_record
from tajsim.reports.replay.edition import edition_data
from tajsim.reports.replay.story import (
    Line,
    bonus_tiles,
    counters_named,
    game_title,
    in_hand_order,
    score_table,
    steps,
)
from tajsim.simcore.box import Box
from tajsim.simcore.errors import InputError
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import Record, Recorder, Snapshot
from tajsim.simcore.words import GOODS, SYMBOLS

Data = dict[str, Any]

_SCRIPTS = ("pieces", "board", "table", "chart", "controls", "address")
_STYLES = ("page", "pieces")


def replay_page(records: list[Record], viewer: int | None = None) -> str:
    """The page for these game records. It loads nothing, so it can be mailed or opened offline.

    With a `viewer`, what that seat does not know is left out of the file.
    """
    if not records:
        raise InputError("a replay page needs at least one game")
    played = [play_record(record) for record in records]
    games = [game_data(record, game, viewer) for record, game in zip(records, played, strict=True)]
    return page_of(games, [game.box for game in played], viewer)


def page_of(games: list[Data], boxes: list[Box], viewer: int | None, *more: str) -> str:
    """Each game has its box. `more` names further scripts, each with a style sheet of that name."""
    kinds = [(box.edition, box.players) for box in boxes]
    editions = list(dict.fromkeys(kinds))
    data = {
        "symbols": SYMBOLS,
        "goods": GOODS,
        "viewer": viewer,
        "editions": [edition_data(*kind) for kind in editions],
        "games": [
            game | {"edition": editions.index(kind)}
            for game, kind in zip(games, kinds, strict=True)
        ],
    }
    parts = {
        "style": "".join(_read(f"{name}.css") for name in (*_STYLES, *more)),
        "icons": _read("icons.html"),
        "script": "\n".join(_read(f"{name}.js") for name in (*_SCRIPTS, *more)),
        # With no "<" left, no name can end the script element or open a comment in it.
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _read("page.html"))


def _read(name: str) -> str:
    return files("tajsim.reports.replay").joinpath(name).read_text(encoding="utf-8")


def game_data(record: Record, game: Recorder, viewer: int | None) -> Data:
    """All that the page shows of one game. `game` is the record as the engine played it."""
    return {
        "number": record.get("game"),
        "title": game_title(record),
        "players": record["players"],
        "strategies": record.get("strategies", []),
        "order": game.position.province_order(),
        "provinceTiles": game.box.province_tiles,
        "scoreTable": score_table(game) if "scores" in record else None,
        "steps": list(_steps(record, game, viewer)),
    }


def _steps(record: Record, game: Recorder, viewer: int | None) -> Iterator[Data]:
    before: Data = {}
    for whole, table in steps(record, game):
        step = whole.seen_by(viewer)
        after = drawn(table, viewer)
        bid = _plays(table, step.seat) if step.kind == "withdraw" else []
        extras = {"chain": step.chain, "cards": step.cards, "bid": bid}
        yield {
            "kind": step.kind,
            "seat": step.seat,
            "lines": [_line(line) for line in (step.headline, *step.details)],
            "reasons": step.reasons,
            **{key: value for key, value in extras.items() if value},
            "changes": changed(before, after),
        }
        before = after


def _line(line: Line) -> list[str]:
    return [line.text] if line.for_rivals is None else [line.text, line.for_rivals]


def changed(before: Data, after: Data) -> Data:
    """A step holds only the parts of a snapshot that it changes, to keep the page small."""
    return {key: value for key, value in after.items() if value != before.get(key)}


def _plays(table: Snapshot, seat: int | None) -> list[tuple[str, ...]]:
    return [cards for player, cards in table.plays if player == seat]


def drawn(table: Snapshot, viewer: int | None) -> Data:
    """The table as the page draws it."""
    view, position = table.public, table.position
    shown: Data = {
        "visit": view["visit"],
        "display": view["display"],
        "winners": table.prize_winners,
        "palaces": table.palaces,
        "tiles": list(bonus_tiles(table).items()),
        "counters": _counters(position, None, viewer is None),
    }
    for number, seat in enumerate(view["seats"], 1):
        bidding, is_seen = position.has_cards_down(number - 1), viewer in (None, number)
        hand = position.hand(number - 1)
        shown[f"seat{number}"] = {
            "score": table.scores[number - 1],
            "withdrawn": view["visit"] > 0 and not bidding,
            "handSize": len(hand),
            "hand": in_hand_order(hand if is_seen else seat["known_cards"]),
            "known": in_hand_order(seat["known_cards"]),
            "played": _plays(table, number) if bidding else [],
            "tokens": [each for each in seat["tokens"].items() if each[1]],
            "goods": [each for each in seat["goods"].items() if each[1]],
            "counters": _counters(position, number - 1, is_seen),
        }
    return shown


def _counters(position: Position, seat: int | None, is_seen: bool) -> list[list[str]]:
    """Those that all know, and those that a viewer who is let into the secrets knows."""
    return [counters_named(position.counters(seat, secret=each)) for each in (False, is_seen)]
