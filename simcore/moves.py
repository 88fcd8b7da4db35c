"""Moves in the game's words, and as the engine's numbers."""

from typing import NamedTuple

from tajsim.simcore.box import Box
from tajsim.simcore.engine.legal import EXTRA_SHIFT, WITHDRAW
from tajsim.simcore.engine.state import BUILD, DRAFT, NO_EXTRA, TURN, Table
from tajsim.simcore.errors import InputError

DECISIONS = ("turn", "build", "draft")
_PHASES = {"play": TURN, "withdraw": TURN, "build": BUILD, "draft": DRAFT}


class Move(NamedTuple):
    """`play` one or two cards (the coloured one first), `withdraw`, `build` or `draft` a card."""

    action: str
    cards: tuple[str, ...] = ()
    city: str | None = None

    def __str__(self) -> str:
        return " ".join([self.action, *self.cards, *([self.city] if self.city else [])])


def decode(box: Box, table: Table, code: int) -> Move:
    """The move that a number means now. LookupError if it means none."""
    if table.phase == TURN and code == WITHDRAW:
        return Move("withdraw")
    if code < 0:
        raise LookupError(code)
    if table.phase == BUILD:
        return Move("build", city=box.cities[code])
    if table.phase == DRAFT:
        return Move("draft", (box.cards[table.display[: table.display_count][code]],))
    extra, card = divmod(code, 1 << EXTRA_SHIFT)
    return Move("play", (box.cards[card], *([] if extra == NO_EXTRA else [box.cards[extra]])))


def encode(box: Box, table: Table, move: Move) -> int:
    """A move's number. The engine, not this, says whether it is legal."""
    if _PHASES.get(move.action) != table.phase:
        raise InputError(f"cannot {move}: the decision now is {DECISIONS[table.phase]}")
    cards = [box.card(name) for name in move.cards]
    if move.action == "withdraw":
        return WITHDRAW
    if move.action == "build":
        return box.city(move.city or "")
    if move.action == "play" and len(cards) in (1, 2):
        return cards[0] | (*cards, NO_EXTRA)[1] << EXTRA_SHIFT
    display = table.display[: table.display_count].tolist()
    if move.action == "draft" and len(cards) == 1 and cards[0] in display:
        return int(display.index(cards[0]))
    raise InputError(f"{move} is not a legal move now")


def describe_illegal(box: Box, table: Table, code: int) -> str:
    try:
        return f"chose an illegal move: {decode(box, table, code)}"
    except LookupError:
        return f"chose something that is no legal {DECISIONS[table.phase]} move (number {code})"
