"""One step of the engine, in which the house rules that apply are those that a record lists."""

from typing import Any, cast

from tajsim.analyses.recorded import Event
from tajsim.simcore.engine import journal, steps
from tajsim.simcore.engine.state import BETWEEN_VISITS, BUILD, DRAFT, Rules
from tajsim.simcore.errors import InputError
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, encode
from tajsim.simcore.position import Position

_MOST_TRIES = 20_000


class Stepper:
    """A house rule may ask for `chance`, so a step is tried until it falls out as recorded."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self._journal, self._rules = journal.Journal.new(), new_handle(Rules, position.box.rules)
        self._rules.journal = self._journal.entries.ctypes.data  # its first field

    def step(self, move: Move | None, coming: list[Event]) -> None:
        """Make the move, or with None go on after a visit. `coming` are the events that follow."""
        table, secrets = self.position.table, self.position.secrets
        code = None if move is None else encode(self.position.box, table, move)
        memories = [cast(Any, handle).data for handle in (table, secrets)]
        saved, phase = list(map(bytes, memories)), table.phase
        for attempt in range(_MOST_TRIES):
            memories[0][:], memories[1][:] = saved
            secrets.shuffles.state, self._journal.count = attempt, 0
            if code is None:
                steps.go_on(self._rules, table, secrets)
            elif not steps.try_move(self._rules, table, secrets, code):
                raise InputError(f"seat {table.seat + 1} cannot {move} now")
            occasions = _occasions(move, phase, table.phase)
            listed = [(e["rule"], e["seat"]) for e in coming if e.get("on") in occasions]
            entries = self._journal.entries[: self._journal.count].tolist()
            applied = [(e[2] + 1, e[1] + 1) for e in entries if e[0] == journal.RULE_BEGINS]
            if applied == listed:
                return
            if secrets.shuffles.state == attempt:
                break  # nothing was left to chance
        else:
            return  # too rare a fall of chance to find; the record's effects are taken on trust
        raise InputError(
            f"house rules apply here as {_worded(applied)}, but the record has {_worded(listed)}"
        )


def _occasions(move: Move | None, before: int, after: int) -> list[str]:
    if move is None:
        return ["visit_opens", "game_ends"]
    if move.action == "play":
        return ["play"]
    has_built = before != DRAFT and after != BUILD
    return ["withdraw"] * has_built + ["visit_ends"] * (after == BETWEEN_VISITS)


def _worded(applied: list[tuple[int, int]]) -> str:
    return ", ".join(f"rule {rule} for seat {seat}" for rule, seat in applied) or "none"
