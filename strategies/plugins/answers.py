"""From what a plug-in returns to the engine's move. The engine then says whether that is legal."""

from tajsim.simcore.engine import legal
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import BUILD, CARD_SLOTS, CHOOSE, TURN, Table
from tajsim.simcore.facts.kinds import CARD, CITY, MOVE, POSITION_SHIFT
from tajsim.simcore.words import MAX_CITIES, MAX_OPTIONS
from tajsim.strategies.plugins.constants import WITHDRAW
from tajsim.strategies.plugins.sequences import draft_at

_FIRST_CARD, _FIRST_CITY, _FIRST_MOVE = CARD.first, CITY.first, MOVE.first


class IllegalMove(Exception):
    """A plug-in returned something that is no move for the decision at hand."""


@kernel
def as_move(table: Table, answer: int) -> int:
    if table.phase == TURN:
        if answer == WITHDRAW:
            return legal.WITHDRAW
        if not _FIRST_MOVE <= answer < _FIRST_MOVE + (1 << POSITION_SHIFT):
            raise IllegalMove("turn must return WITHDRAW or a play, such as view.play(card)")
        return answer - _FIRST_MOVE
    if table.phase == CHOOSE:
        if not 1 <= answer <= MAX_OPTIONS:
            raise IllegalMove("choose must return one of view.options")
        return answer
    if table.phase == BUILD:
        if not _FIRST_CITY <= answer < _FIRST_CITY + MAX_CITIES:
            raise IllegalMove("build must return one of view.cities")
        return answer - _FIRST_CITY
    if _FIRST_CARD <= answer < _FIRST_CARD + CARD_SLOTS:
        for position in range(table.display_count):
            if _FIRST_CARD + table.display[position] == answer:
                return position
    elif answer > _FIRST_MOVE:
        position = ((answer - _FIRST_MOVE) >> POSITION_SHIFT) - 1
        if (
            0 <= position < table.display_count
            and _FIRST_MOVE + draft_at(table, position) == answer
        ):
            return position
    raise IllegalMove("draft must return one of view.display or view.drafts")
