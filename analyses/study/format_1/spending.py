"""How many deals each check gets. That is settled before it is played, as a fair test needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tajsim.analyses.study.judging import FEWEST_DEALS
from tajsim.simcore.runs.trial import Trial

# An effect may be smaller in a check, so it gets multiples of the deals that would do: the first
# before a dearer check is let in, the second before search is made stronger, and the third at most.
_LEAST_RESERVE, _SOME_RESERVE, _MOST_RESERVE = 2, 4, 16


class Wanted(NamedTuple):
    """One finding's trials, and the deals that would resolve it."""

    trials: Sequence[Trial]
    deals: float


def by_search(wanted: Sequence[Wanted], work: float) -> list[Trial]:
    """One of each finding's trials, which go from the weakest search to the strongest.

    The cheapest to resolve go first, and one that the budget cannot resolve is left out.
    """
    chosen, spent = [], 0.0
    for each in sorted(wanted, key=lambda each: each.trials[0].cost * each.deals):
        if _LEAST_RESERVE * spent + each.trials[0].cost * each.deals <= work:
            chosen.append(each)
            spent += each.trials[0].cost * each.deals
    left, sized = work - spent, []
    for trials, deals in chosen:
        more = min((_SOME_RESERVE - 1) * deals, max(left, 0) / trials[0].cost)
        left -= more * trials[0].cost
        sized.append((trials, deals + more))
    picked = []
    for trials, deals in sized:
        extra = [(trial.cost - trials[0].cost) * deals for trial in trials]
        rung = max(n for n, more in enumerate(extra) if n == 0 or more <= left)
        left -= extra[rung]
        picked.append((trials[rung], deals))
    spare = min(max(work / max(work - left, 1), 1), _MOST_RESERVE / _SOME_RESERVE)
    return [replace(trial, deals=int(deals * spare)) for trial, deals in picked]


def under_doubts(wanted: Sequence[Wanted], work: float) -> Iterator[Trial]:
    """All of each finding's trials. Each gets an equal part of what the easier ones left."""
    priced = [(sum(trial.cost for trial in each.trials), each) for each in wanted if each.trials]
    priced.sort(key=lambda pair: pair[0] * pair[1].deals)
    for done, (cost, each) in enumerate(priced):
        deals = int(min(_MOST_RESERVE * each.deals, work / (len(priced) - done) / cost))
        if deals >= FEWEST_DEALS:
            work -= deals * cost
            yield from (replace(trial, deals=deals) for trial in each.trials)
