"""The names of cards and bonus tiles."""

import re

from tajsim.simcore.edition.fields import pick, proper_name
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.words import COLOURS, GOODS, GROUPS, MAX_POINTS, SYMBOLS

MAX_SYMBOLS = 3
DECK_GROUPS = (*COLOURS, "white")
NAMED_TILES = (*GOODS, "card")


def canonical_face(face: str) -> str:
    """A face with its symbols in the order of SYMBOLS, so that each face has one name."""
    parts = face.split("+")
    if len(parts) > MAX_SYMBOLS:
        raise InputError(f"a face has 1 to {MAX_SYMBOLS} symbols, unlike {shown(face)}")
    return "+".join(sorted((pick("symbol", part, SYMBOLS) for part in parts), key=SYMBOLS.index))


def face_order(face: str) -> list[int]:
    """Sort key for canonical faces."""
    return [SYMBOLS.index(symbol) for symbol in face.split("+")]


def card_name(group: str, face: str) -> str:
    """GROUP:FACE, such as `red:monk+elephant` or `special:points`."""
    return ":".join(parse_card(f"{group}:{face}"))


def parse_card(name: str) -> tuple[str, str]:
    """The group and canonical face of GROUP:FACE. A special card's face is its name."""
    if not isinstance(name, str) or ":" not in name:
        raise InputError(f"a card is GROUP:FACE, such as red:monk+elephant, not {shown(name)}")
    group, _, face = name.partition(":")
    group = pick("card group", group, GROUPS)
    return group, normalise(proper_name(face)) if group == "special" else canonical_face(face)


def card_kind(kind: object) -> str:
    """What a gift may ask of the deck: any, a colour, white, a symbol or GROUP:FACE."""
    if not isinstance(kind, str) or ":" not in kind:
        return pick("kind of card", kind, ("any", *DECK_GROUPS, *SYMBOLS))
    group, face = parse_card(kind)
    if group == "special":
        raise InputError(f'a special card is not in the deck; give it with special = "{face}"')
    return f"{group}:{face}"


def is_special(card: str) -> bool:
    return card.startswith("special:")


def is_of_kind(group: str, face: str, kind: str) -> bool:
    """Whether a card of the deck answers a gift's `kind`."""
    return kind in ("any", group, f"{group}:{face}", *face.split("+"))


def bonus_tile(tile: object) -> str:
    """The one name of a bonus tile: a good, `card` or `+N`."""
    # TOML reads an unquoted +2 as a number.
    word = f"{tile:+}" if type(tile) is int else tile
    if not isinstance(word, str):
        raise InputError(f'a bonus tile is a good, "card" or "+N", not {shown(tile)}')
    word = normalise(word)
    if word in NAMED_TILES:
        return word
    if not re.match(r"[-+\d]", word):
        raise InputError(unknown("bonus tile", word[:80], (*NAMED_TILES, "+N")))
    points = re.fullmatch(r"\+ ?([0-9]{1,4})", word)
    if not points or int(points[1]) > MAX_POINTS:
        raise InputError(f'a tile of points is "+0" to "+{MAX_POINTS}", not {shown(tile)}')
    return f"+{int(points[1])}"


def tile_order(tile: str) -> int:
    """Sort key for bonus tiles: goods, `card`, then points."""
    return NAMED_TILES.index(tile) if tile in NAMED_TILES else len(NAMED_TILES) + int(tile)
