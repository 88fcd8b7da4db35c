"""Who contests a prize, and which roads a palace joins. The engine decides; this only explains."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tajsim.simcore.edition import Board, Rules

Bids = Mapping[int, Mapping[str, int]]
"""The symbols that each seat still in the visit has played."""


class Contest(NamedTuple):
    """How a seat stands for one prize."""

    own: int
    most: int  # that any rival shows
    rivals: list[int]  # who show that many


class Chain(NamedTuple):
    provinces: list[str]  # reached, beside the one visited
    roads: list[tuple[str, str]]


def contest(bids: Bids, seat: int, symbol: str) -> Contest:
    shown = {rival: bid.get(symbol, 0) for rival, bid in bids.items() if rival != seat}
    most = max(shown.values(), default=0)
    rivals = [rival for rival, count in shown.items() if count == most > 0]
    return Contest(bids[seat].get(symbol, 0), most, rivals)


def banned_prizes(rules: Rules, seat: int) -> set[str]:
    return {"mogul" if ban.ban == "crown" else ban.ban for ban in rules.bans if ban.seat == seat}


def chain_from(board: Board, province: str, palaces: Iterable[str]) -> Chain:
    """The shortest ways, through cities with these palaces, to each province that they reach."""
    home, owned = board.cities, set(palaces)
    roads = [road for road in board.roads if owned.issuperset(road)]
    reached = sorted(city for city in owned if home[city] == province)
    came_from: dict[str, str] = {}
    first_in: dict[str, str] = {}
    for city in reached:  # which grows: a search by breadth
        for start, end in (*roads, *(road[::-1] for road in roads)):
            if start == city and end not in reached:
                reached.append(end)
                came_from[end] = city
                first_in.setdefault(home[end], end)
    used: dict[str, str] = {}
    for city in first_in.values():
        while city in came_from:
            used[city], city = came_from[city], came_from[city]
    return Chain(list(first_in), [(start, end) for end, start in used.items()])
