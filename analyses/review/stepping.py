"""One step of the engine, in which the house rules that apply are those that a record lists."""

from typing import Any, NamedTuple, cast

from tajsim.analyses.recorded import Event
from tajsim.simcore.engine import journal, steps
from tajsim.simcore.engine.state import BETWEEN_VISITS, BUILD, DRAFT, Rules
from tajsim.simcore.errors import InputError
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, encode
from tajsim.simcore.position import Position

_MOST_TRIES = 20_000


class Applied(NamedTuple):
    rule: int
    seat: int
    cards: int  # that it moved, on which the deck and the room for a draft depend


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

        def fall(attempt: int) -> tuple[list[Applied], list[Applied]]:
            memories[0][:], memories[1][:] = saved
            secrets.shuffles.state, self._journal.count = attempt, 0
            if code is None:
                steps.go_on(self._rules, table, secrets)
            elif not steps.try_move(self._rules, table, secrets, code):
                raise InputError(f"seat {table.seat + 1} cannot {move} now")
            occasions = _occasions(move, phase, table.phase)
            return self._applied(), [_listed(e) for e in coming if _is_rule_on(e, occasions)]

        nearest = 0
        for attempt in range(_MOST_TRIES):
            applied, listed = fall(attempt)
            if applied == listed:
                return
            if secrets.shuffles.state == attempt:  # nothing was left to chance
                raise InputError(
                    f"house rules apply here as {_worded(applied)}, "
                    f"but the record has {_worded(listed)}"
                )
            if [each[:2] for each in applied] == [each[:2] for each in listed]:
                nearest = attempt
        fall(nearest)  # too rare a fall of chance to find; the record's effects are taken on trust

    def _applied(self) -> list[Applied]:
        applied, entries = [], self._journal.entries[: self._journal.count].tolist()
        for place, (kind, seat, value, _) in enumerate(entries):
            if kind == journal.RULE_BEGINS:
                rule, start = value + 1, place
            elif kind == journal.RULE_ENDS:
                applied.append(Applied(rule, seat + 1, place - start - 1))
        return applied


def _is_rule_on(event: Event, occasions: list[str]) -> bool:
    return event.get("type") == "house_rule" and event.get("on") in occasions


def _listed(event: Event) -> Applied:
    cards = sum(len(event.get(key, ())) for key in ("drawn", "taken_back", "discarded"))
    return Applied(event["rule"], event["seat"], cards)


def _occasions(move: Move | None, before: int, after: int) -> list[str]:
    if move is None:
        return ["visit_opens", "game_ends"]
    if move.action == "play":
        return ["play"]
    has_built = before != DRAFT and after != BUILD
    return ["withdraw"] * has_built + ["visit_ends"] * (after == BETWEEN_VISITS)


def _worded(applied: list[Applied]) -> str:
    words = (
        f"rule {rule} for seat {seat}" + f" ({cards} card{'s' * (cards > 1)})" * bool(cards)
        for rule, seat, cards in applied
    )
    return ", ".join(words) or "none"
