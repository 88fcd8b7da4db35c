"""A plain plug-in's view as the environment's observation, and an action as its answer."""

from typing import Any
from weakref import WeakKeyDictionary

from tajsim.simcore.engine.state import Secrets
from tajsim.simcore.environment.encoding import Encoding
from tajsim.simcore.facts.kinds import CARD, CITY, MOVE
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import encode
from tajsim.simcore.position import Position, view_of
from tajsim.strategies.plugins.constants import WITHDRAW

_encodings = WeakKeyDictionary[Any, Encoding]()  # by a seated plug-in's parameters


class Observed:
    def __init__(self, view: Any) -> None:
        # A position whose secrets hold the seat's own hand and nothing else.
        known = self._known = object.__new__(Position)
        known.box, known.secrets = view._box, new_handle(Secrets)
        known.rules, known.table = view._record("rules"), view._record("table")
        for part in ("words", "face_down"):
            known.secrets.hands[part][known.table.seat] = getattr(view._record("hand"), part)
        facts = view_of(known, known.table.seat)
        if view.parameters not in _encodings:
            _encodings[view.parameters] = Encoding(known.box.edition, facts)
        encoding = _encodings[view.parameters]
        self.moves, self.row = encoding.moves, encoding.row(facts)
        self.mask = encoding.mask(known.legal_moves())

    def answer(self, action: int) -> int:
        move, table = self.moves[action], self._known.table
        code = encode(self._known.box, table, move)
        if move.action == "draft":
            return CARD.first + int(table.display[code])
        others = {"withdraw": WITHDRAW, "build": CITY.first + code, "choose": code}
        return others.get(move.action, MOVE.first + code)
