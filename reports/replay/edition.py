"""An edition as the page draws it, and what a player must be told of it."""

from functools import lru_cache
from typing import Any

from tajsim.reports.board_layout import NAME_LETTERS, Points, lay_out_board
from tajsim.reports.changes import in_words
from tajsim.reports.special_cards import describe_special
from tajsim.simcore.edition import Edition, load_edition


def edition_changes(edition: Edition, players: int) -> list[str]:
    """How a game of this edition differs from the published one."""
    return [f"{each[0].upper()}{each[1:]}." for each in in_words(load_edition(), edition, players)]


def edition_title(edition: Edition) -> str:
    unnamed = edition.name in ("standard", "custom")
    return "Altered rules" if unnamed else f"Edition “{edition.name}”"


@lru_cache(maxsize=8)  # laying out a board is slow, and play asks at every move
def edition_data(edition: Edition, players: int) -> dict[str, Any]:
    # Users' names are values, never keys: JavaScript gives some keys a meaning of its own.
    board = edition.board
    layout = lay_out_board(board.provinces, board.roads)
    return {
        "title": edition_title(edition),
        "changes": edition_changes(edition, players),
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


def _rounded(points: Points) -> Any:
    return points.round(2).tolist()
