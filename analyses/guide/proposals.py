"""Rules of thumb that would recover much of what a player loses by a master's ratings."""

from collections.abc import Iterator, Sequence

import numpy as np

from tajsim.analyses.guide.tips import FACTS, Action, Clause, Tip, Tips
from tajsim.analyses.guide.watching import NO_MOVE, PER_POINT
from tajsim.simcore.engine.jit import Array

MOST_CLAUSES = 2
_QUANTILES = (0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
_CLAUSE_COST = 0.04  # points a game that a clause must add


def _holds(clause: Clause, facts: Array, phase: int) -> Array:
    values = facts[:, FACTS[phase].index(clause.fact)]
    return np.asarray(values >= clause.limit if clause.is_floor else values <= clause.limit)


def _clauses(facts: Array, phase: int, columns: Sequence[int]) -> Iterator[Clause]:
    for column in columns:
        values = facts[:, column]
        for limit in np.unique(np.quantile(values, _QUANTILES, method="lower")).tolist():
            if limit < values.max():
                yield Clause(FACTS[phase][column], False, limit)
                yield Clause(FACTS[phase][column], True, limit + 1)


def propose(
    seen: Array,
    games: int,
    tips: Tips,
    actions: Sequence[Action],
    phase: int,
    columns: Sequence[int],
    toll: float,
) -> list[tuple[float, Tip, bool]]:
    """For each action: the points a game that it recovers, the best tip, and whether it goes first.

    `seen` are the sightings of a player that follows `tips`. Clauses are about the facts in
    `columns`. Each changed move pays the `toll`, in points, so a higher one gives narrower tips.
    """
    seen = seen[seen["phase"] == phase]
    if not len(seen):
        return []
    facts, gains = seen["facts"], seen["gains"][:, : len(actions)].T
    clauses = list(_clauses(facts, phase, columns))
    # Row 0 is no clause. Sums of whole numbers are exact, in whatever order they are added.
    holds = np.array([np.ones(len(seen), bool), *(_holds(c, facts, phase) for c in clauses)])
    weights, costs = holds.T.astype(float), np.full(len(holds), _CLAUSE_COST * PER_POINT * games)
    costs[0] = 0

    is_open = np.ones(len(seen), bool)
    for tip in (each for each in tips if each.phase == phase):
        fits = [_holds(clause, facts, phase) for clause in tip.clauses]
        is_open &= ~np.all([gains[actions.index(tip.action)] != NO_MOVE, *fits], axis=0)
    worth = np.where((gains == NO_MOVE) | (gains == 0), 0.0, gains - round(toll * PER_POINT))

    found = []
    for is_first in (True,) if is_open.all() else (True, False):
        own, chosen = worth * (is_first | is_open), np.zeros((len(actions), MOST_CLAUSES), int)
        # Each clause in turn is the best beside the others. At first losses count half, since
        # the next clause may yet remove them.
        for step in range(MOST_CLAUSES + 1):
            chosen[:, step % MOST_CLAUSES] = 0
            counted = (own if step else np.maximum(own, own / 2)) * holds[chosen].all(axis=1)
            chosen[:, step % MOST_CLAUSES] = (counted @ weights - costs).argmax(axis=1)
        values = (own * holds[chosen].all(axis=1)).sum(axis=1) - costs[chosen].sum(axis=1)
        for action, value, rows in list(zip(actions, values, chosen, strict=True))[1:]:
            tip = Tip(phase, action, tuple(clauses[row - 1] for row in sorted(set(rows) - {0})))
            found.append((float(value) / PER_POINT / games, tip, is_first))
    return [each for each in found if each[0] > 0]
