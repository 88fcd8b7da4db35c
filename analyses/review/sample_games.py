"""A few games of `expert`s, to show what is usual in an edition."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tajsim.analyses.editions import game_to_learn
from tajsim.simcore.box import Box, open_box
from tajsim.simcore.edition import Edition, Setup, load_edition
from tajsim.simcore.engine import steps
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.engine.state import BETWEEN_VISITS, Mind
from tajsim.simcore.handles import new_handle
from tajsim.simcore.position import Position
from tajsim.strategies.loading import load, resolve

_PLAYER, _GAMES = "expert@1", 16


def after_each_visit(position: Position) -> Iterator[Position]:
    """Play this position on from its deal, in place, and stop after each visit."""
    expert = load(resolve([_PLAYER])[0], position.box)
    minds = [new_handle(Mind, expert.mind) for _ in range(position.box.players)]
    for seat, mind in enumerate(minds):
        steps.take_seat(mind, seat, position.deal)
    records, table = position.records, position.table
    for _ in range(position.rules.visits):
        steps.go_on(*records)
        while table.phase < BETWEEN_VISITS:
            if not steps.try_move(*records, steps.ask(*records, minds[table.seat])):
                raise RuntimeError(f"{_PLAYER} chose an illegal move")
        yield position


def _swing(box: Box) -> float:
    """How far the seats' points in one visit differ."""
    scores = [
        [each.table.score[: box.players].copy() for each in after_each_visit(position)]
        for position in (Position(box, 1, [deal] * len(STREAMS)) for deal in range(_GAMES))
    ]
    return float(np.diff(scores, axis=1, prepend=0).var(axis=2, ddof=1).mean() ** 0.5)


@lru_cache(maxsize=32)
def point_scale(edition: Edition, players: int) -> float:
    """How many of this game's points are as much as one of the standard game for four."""
    game, standard = game_to_learn(edition, players), load_edition("standard@1")
    swing = _swing(open_box(game, players, Setup()))
    return swing / _swing(open_box(standard, 4, Setup())) or 1.0
