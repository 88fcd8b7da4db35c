"""What a move would come to, found by letting the engine make it on a copy of the position."""

from tajsim.simcore.engine import log, steps, turn
from tajsim.simcore.engine.jit import entry
from tajsim.simcore.engine.scoring import province_tile_points
from tajsim.simcore.engine.stages import BUILDING
from tajsim.simcore.engine.state import Rules, Secrets, Stream, Table
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, encode
from tajsim.simcore.position import Position
from tajsim.simcore.recorder import Event, Recorder

_NO_CITY = -1
# One guess at the hidden cards for each. Most conditions compare a roll with a number.
_ROLLS = (0.0, 0.2, 0.4, 0.6, 0.8, 1 - 2**-53)


@entry
def tile_points(rules: Rules, table: Table) -> int:
    """What the province tile would score for the seat that decides."""
    return province_tile_points(rules, table, table.seat, table.visit)


@entry
def _score_after(rules: Rules, table: Table, secrets: Secrets, city: int) -> int:
    if city != _NO_CITY:
        turn.build(rules, table, secrets, city)
    turn.score_withdrawal(rules, table)
    return table.score[table.seat]


def site_points(position: Position, city: str) -> int:
    """What a palace there would add to the withdrawal under way."""
    site = encode(position.box, position.table, Move("build", city=city))
    built, unbuilt = (_score_after(*position.copy().records, each) for each in (site, _NO_CITY))
    return built - unbuilt


class _DryRun(Recorder):
    """It takes up a game at any decision, and lists only the events that the engine logs."""

    roll = 0.0

    def _begin(self, move: Move, seat: int) -> None:
        """The move itself is no event here."""

    def _go_on(self) -> None:
        """The next visit is no part of the move."""

    def _dictate(self, is_move: bool) -> None:
        self._log.dictated_rolls = log.MOST_ACTIONS
        self._log.rolls[: log.MOST_ACTIONS] = self.roll


def house_events(position: Position, move: Move) -> list[list[Event]]:
    """What house rules would do upon this move, in each of a few guesses at what is hidden.

    Only what the seat knows is read, so where the guesses differ, it cannot be sure.
    """
    if all(rule.on != move.action for rule in position.box.edition.house_rules):
        return []
    start, stream, outcomes = _DryRun(position), new_handle(Stream), []
    for guess, roll in enumerate(_ROLLS):
        run = start.copy()
        run.roll = roll
        steps.redeal(*position.records, position.table.seat, stream, run.position.secrets)
        run.make(encode(run.box, run.table, move))
        while move.action == "withdraw" and run.table.stage == BUILDING:
            moves = run.position.legal_moves()
            run.make(encode(run.box, run.table, moves[guess % len(moves)]))
        outcomes.append([event for event in run.events if event.get("on") == move.action])
    return outcomes
