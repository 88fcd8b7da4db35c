"""One self-contained HTML page on which to step through games."""

import json
import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from tajsim.reports.board_layout import NAME_LETTERS, Points, lay_out_board
from tajsim.reports.replay.position import Position, Record
from tajsim.reports.replay.story import Line, game_title, in_hand_order, score_table, steps
from tajsim.reports.special_cards import describe_special
from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.words import COURTIERS, GOODS, SYMBOLS

SCRIPTS = ("pieces.js", "board.js", "table.js", "chart.js", "controls.js")


def replay_page(records: list[Record], viewer: int | None = None) -> str:
    """The page for these game records. It loads nothing, so it can be mailed or opened offline.

    With a `viewer`, what that seat does not know is left out of the file.
    """
    if not records:
        raise InputError("a replay page needs at least one game")
    keys = [json.dumps(record["edition"]) for record in records]
    editions = {key: load_edition(json.loads(key)) for key in dict.fromkeys(keys)}
    data = {
        "symbols": SYMBOLS,
        "goods": GOODS,
        "viewer": viewer,
        "editions": [_components(edition) for edition in editions.values()],
        "games": [
            {"edition": list(editions).index(key), **_game(record, editions[key], viewer)}
            for key, record in zip(keys, records, strict=True)
        ],
    }
    parts = {
        "style": _read("page.css") + _read("pieces.css"),
        "icons": _read("icons.html"),
        "script": "\n".join(map(_read, SCRIPTS)),
        # With no "<" left, no name can end the script element or open a comment in it.
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _read("page.html"))


def _read(name: str) -> str:
    return files("tajsim.reports.replay").joinpath(name).read_text(encoding="utf-8")


def _rounded(points: Points) -> Any:
    return points.round(2).tolist()


def _components(edition: Edition) -> dict[str, Any]:
    # Users' names are values, never keys: JavaScript gives some keys a meaning of its own.
    board = edition.board
    layout = lay_out_board(board.provinces, board.roads)
    return {
        "size": [layout.width, layout.height],
        "nameLetters": NAME_LETTERS,
        "provinces": [
            {
                "name": name,
                "cells": [_rounded(cell) for cell in cells],
                "label": _rounded(layout.province_labels[name]),
            }
            for name, cells in layout.regions.items()
        ],
        "cities": [
            {
                "name": name,
                "at": _rounded(point),
                "label": _rounded(layout.city_labels[name]),
                "fortress": name in board.fortresses or name == board.capital,
            }
            for name, point in layout.cities.items()
        ],
        "roads": [
            {"ends": ends, "line": _rounded(line)}
            for ends, line in zip(board.roads, layout.roads, strict=True)
        ],
        "provinceTiles": edition.tiles.province,
        "specials": [
            {
                "card": f"special:{name}",
                "symbols": special.symbols,
                "points": special.points,
                "draw": special.draw,
                "anyColour": special.any_colour,
                "text": describe_special(special),
            }
            for name, special in edition.specials.items()
        ],
    }


def _game(record: Record, edition: Edition, viewer: int | None) -> dict[str, Any]:
    return {
        "title": game_title(record),
        "players": record["players"],
        "strategies": record.get("strategies", []),
        "order": record["setup"]["province_order"],
        "scoreTable": score_table(record),
        "steps": list(_steps(record, edition, viewer)),
    }


def _steps(record: Record, edition: Edition, viewer: int | None) -> Iterator[dict[str, Any]]:
    """Each step holds only the parts of the position that it changes, to keep the page small."""
    before: dict[str, Any] = {}
    for whole, position in steps(record, edition):
        step, after = whole.seen_by(viewer), _snapshot(position, viewer)
        yield {
            "kind": step.kind,
            "seat": step.seat,
            "lines": [_line(line) for line in (step.headline, *step.details)],
            "reasons": step.reasons,
            "changes": {key: value for key, value in after.items() if value != before.get(key)},
        }
        before = after


def _line(line: Line) -> list[str]:
    return [line.text] if line.for_rivals is None else [line.text, line.for_rivals]


def _snapshot(position: Position, viewer: int | None) -> dict[str, Any]:
    snapshot: dict[str, Any] = {
        "visit": position.visit,
        "display": list(position.display),
        "winners": dict(position.prize_winners),
        "palaces": list(position.palaces),
        "tiles": list(position.bonus_tiles.items()),
    }
    for number, seat in enumerate(position.seats, 1):
        snapshot[f"seat{number}"] = {
            "score": seat.score,
            "withdrawn": seat.withdrawn,
            "handSize": seat.hand.total(),
            "hand": in_hand_order(seat.hand if viewer in (None, number) else seat.known),
            "known": in_hand_order(seat.known),
            "played": list(seat.played),
            "tokens": [[name, seat.tokens[name]] for name in COURTIERS if seat.tokens[name]],
            "goods": [[name, seat.goods[name]] for name in GOODS if seat.goods[name]],
        }
    return snapshot
