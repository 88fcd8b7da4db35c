"""How many deals each check gets. That is settled before it is played, as a fair test needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tajsim.analyses.study.judging import FEWEST_DEALS
from tajsim.simcore.runs.trial import Trial

# An effect may be smaller in a check, so it gets these multiples of the deals that would do:
# the first before search is made stronger, and the second at most.
_SOME_RESERVE, _MOST_RESERVE = 2, 16
_FOR_STRENGTH = 0.15  # of search's budget, which the first reserve leaves alone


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
        if spent + each.trials[0].cost * each.deals <= work:
            chosen.append(each)
            spent += each.trials[0].cost * each.deals
    if not chosen:
        return []
    reserve = min(max((1 - _FOR_STRENGTH) * work / spent, 1), _SOME_RESERVE)
    left, picked = work - reserve * spent, []
    for trials, deals in chosen:
        extra = [(trial.cost - trials[0].cost) * deals * reserve for trial in trials]
        rung = max(n for n, more in enumerate(extra) if n == 0 or more <= left)
        left -= extra[rung]
        picked.append((trials[rung], deals))
    reserve = min(reserve * work / (work - left), _MOST_RESERVE)
    return [replace(trial, deals=int(deals * reserve)) for trial, deals in picked]


def under_doubts(wanted: Sequence[Wanted], work: float) -> Iterator[Trial]:
    """All of each finding's trials. Each gets an equal part of what the easier ones left."""
    priced = [(sum(trial.cost for trial in each.trials), each) for each in wanted if each.trials]
    priced.sort(key=lambda pair: pair[0] * pair[1].deals)
    for done, (cost, each) in enumerate(priced):
        deals = int(min(_MOST_RESERVE * each.deals, work / (len(priced) - done) / cost))
        if deals >= FEWEST_DEALS:
            work -= deals * cost
            yield from (replace(trial, deals=deals) for trial in each.trials)
