"""Moves in the game's words, and as the engine's numbers."""

import re
from typing import NamedTuple

from tajsim.simcore.box import Box
from tajsim.simcore.engine.legal import EXTRA_SHIFT, WITHDRAW
from tajsim.simcore.engine.state import BUILD, CHOOSE, DRAFT, NO_EXTRA, TURN, Table
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.words import GROUPS

DECISIONS = ("turn", "build", "draft", "choose")
_PHASES = {"play": TURN, "withdraw": TURN, "build": BUILD, "draft": DRAFT, "choose": CHOOSE}
# The numbers of cards that each action takes.
_SHAPES = {"play": (1, 2), "withdraw": (0,), "build": (0,), "draft": (1,), "choose": (0,)}
_BEFORE_A_CARD = re.compile(rf"\s+(?=(?:{'|'.join(GROUPS)}):)", re.IGNORECASE)


class Move(NamedTuple):
    """`play` one or two cards (the coloured one first), `withdraw`, `build`, `draft` or `choose`.

    Args:
        action: "play", "withdraw", "build", "draft" or "choose".
        cards: The cards played or drafted, each such as "red:monk+elephant".
        city: The city to build on.
        option: Which option of a house rule to choose, from 1.
    """

    action: str
    cards: tuple[str, ...] = ()
    city: str | None = None
    option: int | None = None

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.action, *self.cards, *self[2:]) if part)


def read_move(move: object) -> Move:
    """A well-formed move, from a `Move` or from its text, such as "build A2"."""
    if isinstance(move, str):
        action, rest = (*move.split(maxsplit=1), "", "")[:2]
        action, rest = action.lower(), rest.strip()
        cards = tuple(_BEFORE_A_CARD.split(rest)) if rest else ()
        move = Move(action, city=rest) if action == "build" else Move(action, cards)
        if action == "choose" and re.fullmatch("[0-9]{1,2}", rest):
            move = Move(action, option=int(rest))
    if not isinstance(move, Move):
        raise InputError(f"a move is one of legal_moves(), or its text, not {move!r}")
    action, cards, city, option = move
    if not isinstance(action, str) or action not in _SHAPES:
        raise InputError(unknown("action", str(action), _SHAPES))
    if not (
        isinstance(cards, tuple | list)
        and len(cards) in _SHAPES[action]
        and all(isinstance(card, str) for card in cards)
        and (isinstance(city, str) if action == "build" else city is None)
        and (type(option) is int and 0 < option < 64 if action == "choose" else option is None)
    ):
        raise InputError(
            f"{move!r} is no move: play takes one or two cards, draft one card, build a city, "
            "choose an option's number, and withdraw nothing"
        )
    return move


def decode(box: Box, table: Table, code: int) -> Move:
    """The move that a number means now. LookupError if it means none."""
    if table.phase == TURN and code == WITHDRAW:
        return Move("withdraw")
    if code < 0:
        raise LookupError(code)
    if table.phase == BUILD:
        return Move("build", city=box.cities[code])
    if table.phase == CHOOSE:
        return Move("choose", option=int(code))
    if table.phase == DRAFT:
        return Move("draft", (box.cards[table.display[: table.display_count][code]],))
    extra, card = divmod(code, 1 << EXTRA_SHIFT)
    return Move("play", (box.cards[card], *([] if extra == NO_EXTRA else [box.cards[extra]])))


def encode(box: Box, table: Table, move: Move) -> int:
    """A well-formed move's number. The engine, not this, says whether it is legal."""
    if _PHASES[move.action] != table.phase:
        decision = "choice" if table.phase == CHOOSE else DECISIONS[table.phase]
        raise InputError(f"seat {table.seat + 1} cannot {move} now: its decision is a {decision}")
    cards = [box.card(name) for name in move.cards]
    if move.action == "withdraw":
        return WITHDRAW
    if move.action == "build":
        return box.city(move.city or "")
    if move.action == "choose":
        return move.option or 0
    if move.action == "play":
        return cards[0] | (*cards, NO_EXTRA)[1] << EXTRA_SHIFT
    display = table.display[: table.display_count].tolist()
    if cards[0] not in display:
        raise InputError(f"seat {table.seat + 1} cannot {move} now: it is not in the display")
    return int(display.index(cards[0]))


def describe_illegal(box: Box, table: Table, code: int) -> str:
    try:
        return f"chose an illegal move: {decode(box, table, code)}"
    except LookupError:
        return f"chose something that is no legal {DECISIONS[table.phase]} move (number {code})"
