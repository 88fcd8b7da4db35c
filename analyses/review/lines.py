"""The ways in which a decision can end. Two cards drafted in either order are one way."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tajsim.simcore.engine import steps
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import BUILD, DRAFT, Secrets, Stream
from tajsim.simcore.handles import new_handle
from tajsim.simcore.moves import Move, encode
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Brain
from tajsim.strategies.master.advice import Line, ratings

_MOST_LINES = 64


class Lines(NamedTuple):
    lines: list[Line]
    moves: list[frozenset[Move]]  # of each line
    ratings: Array  # the network's, of each line, in points
    after: dict[Move, list[int]]  # for each legal move, the lines that it leaves open


class _Path(NamedTuple):
    position: Position
    line: Line
    moves: frozenset[Move]
    first: set[Move]  # the moves with which it can start
    ratings: list[float]  # of each order of its moves


def lines_of(position: Position, master: Brain) -> Lines:
    """Each move of a turn; each set of cards of a draft; each set of cities of a withdrawal."""
    box, table, moves = position.box, position.table, position.legal_moves()
    if table.phase not in (BUILD, DRAFT):
        codes = [encode(box, table, move) for move in moves]
        after = {move: [number] for number, move in enumerate(moves)}
        alone = [frozenset({move}) for move in moves]
        return Lines([(code,) for code in codes], alone, ratings(position, codes, master), after)

    # A palace may draw a card, which must not be the real one.
    start = position.copy()
    start.rules, start.secrets = box.rules, new_handle(Secrets)
    steps.redeal(*position.records, table.seat, new_handle(Stream), start.secrets)
    paths = _longer([_Path(start, (), frozenset(), set(), [0.0])], position, master)
    while any(_goes_on(path, position) for path in paths):
        if len(longer := _longer(paths, position, master)) > _MOST_LINES:
            break
        paths = longer
    after = {move: [n for n, path in enumerate(paths) if move in path.first] for move in moves}
    worth = np.array([np.mean(path.ratings) for path in paths])
    return Lines([path.line for path in paths], [path.moves for path in paths], worth, after)


def _goes_on(path: _Path, start: Position) -> bool:
    table = path.position.table
    return (table.seat, table.phase) == (start.table.seat, start.table.phase)


def _longer(paths: list[_Path], start: Position, master: Brain) -> list[_Path]:
    found: dict[object, list[_Path]] = defaultdict(list)
    for path in paths:
        if not _goes_on(path, start):
            found[path.line].append(path)
            continue
        moves = path.position.legal_moves()
        codes = [encode(start.box, path.position.table, move) for move in moves]
        rated = ratings(path.position, codes, master)
        for move, code, rating in zip(moves, codes, rated, strict=True):
            after = path.position.copy()
            steps.try_move(*after.records, code)
            sums = [each + rating for each in path.ratings]
            found[_outcome(after, start.table.seat)].append(
                _Path(after, (*path.line, code), path.moves | {move}, path.first or {move}, sums)
            )
    return [
        same[0]._replace(
            first={move for path in same for move in path.first},
            ratings=[rating for path in same for rating in path.ratings],
        )
        for same in found.values()
    ]


def _outcome(position: Position, seat: int) -> object:
    """All that the order of cards or cities could change, even under house rules."""
    table, hand = position.table, position.secrets.hands[seat]
    parts = (hand.words, table.palaces, table.score, table.counters, table.goods, table.tokens)
    return table.occupied, table.phase, table.hand_size.tobytes(), *(p.tobytes() for p in parts)
