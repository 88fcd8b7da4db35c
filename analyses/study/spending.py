"""How many deals each table's checks get. That is fixed before they play, as a fair test needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tajsim.analyses.study.judging import FEWEST_DEALS

# An effect may be smaller in a check, so it gets this many times the deals that would do.
_RESERVE, _MOST_RESERVE = 1.5, 16
# With this many games a gap is known to within half of `SLACK`, so that every check is decided.
ENOUGH_GAMES = 120_000


class Wanted(NamedTuple):
    """One table's checks."""

    cost: float  # of one deal in all of them
    games_per_deal: int
    least: float  # deals, however little they settle, so that the ladder has its top rung
    needs: Sequence[float]  # the deals that would confirm each finding at the table


def share_out(wanted: Mapping[str, Wanted], work: float) -> dict[str, int]:
    """The findings that are cheapest to confirm go first, and what is left goes to the others."""
    floor = sum(each.cost * each.least for each in wanted.values())
    scale = min(work / 3 / floor, 1) if floor else 0.0
    deals = {table: each.least * scale for table, each in wanted.items()}
    left, most = work - floor * scale, dict(deals)
    needs = [
        (min(_RESERVE * need, ENOUGH_GAMES / each.games_per_deal), need, table)
        for table, each in wanted.items()
        for need in each.needs
        if need < float("inf")
    ]
    for enough, need, table in sorted(needs, key=lambda each: each[0] * wanted[each[2]].cost):
        each = wanted[table]
        more = min(max(enough - deals[table], 0), left / each.cost)
        deals[table], left = deals[table] + more, left - more * each.cost
        ample = min(_MOST_RESERVE * need, ENOUGH_GAMES / each.games_per_deal)
        most[table] = max(most[table], ample, each.least)
    room = {table: max(most[table] - deals[table], 0) for table in deals}
    spare = min(left / max(sum(room[t] * wanted[t].cost for t in room), 1), 1)
    sized = {table: int(deals[table] + spare * room[table]) for table in deals}
    return {table: count for table, count in sized.items() if count >= FEWEST_DEALS}
