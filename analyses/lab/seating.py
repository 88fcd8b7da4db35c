"""Who sits at the lab's tables: the line-up, the plans, and the ladder of skill."""

from collections.abc import Sequence
from itertools import permutations
from math import ceil
from typing import Any

from tajsim.analyses.lab.careless import careless, has_room_for_slips
from tajsim.analyses.tournament.schedule import schedule
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import resolve

PLANS = ("merchant", "builder", "courtier", "hoarder", "brawler")

Lineup = tuple[Strategy, ...]
MASTER, TWIN = "master", "master-twin"
BELOW_MASTER = ("random", "greedy", "expert")  # from the weakest up
HASTY, HASTY_ONE_IN = "hasty", 5
_DEEPER = 4  # times the effort


def built_in(*names: str) -> Lineup:
    return tuple(resolve(names))


def field_arm(field: Lineup, players: int, **fields: Any) -> Arm:
    """An arm in which each of a field takes every seat, beside every other, equally often."""
    size = len(field)
    if size > len(PLANS):  # Every order of so many would be too many tables.
        tables = [each for each in schedule(size, players) if len(set(each)) == players]
        return Arm(lineup=field, tables=tuple(dict.fromkeys(tables)), rotate=True, **fields)
    if size >= players:
        patterns = [(0, *rest) for rest in permutations(range(1, size), players - 1)]
    else:
        patterns = [(0, *rest) for rest in permutations(range(1, players))]
    tables = [
        tuple((taker + step) % size for taker in pattern)
        for pattern in patterns
        for step in range(size)
    ]
    return Arm(lineup=field, tables=tuple(tables), rotate=True, **fields)


def names(lineup: Sequence[Strategy]) -> list[str]:
    return [strategy.name for strategy in lineup]


def game_cost(arm: Arm) -> float:
    return arm.cost / arm.games_per_deal


def share_of(arm: Arm, games: float) -> int:
    """The deals that make this many games, and at least one observation."""
    return arm.deals_for(max(ceil(round(games, 6)), 1))


def base_of(strategy: Strategy) -> str:
    """The built-in that it is, or extends."""
    return Definition.of(strategy).base.partition("@")[0]


def is_master(strategy: Strategy) -> bool:
    """Whether it plays by a network, and so is trained where others are tuned."""
    return Definition.of(strategy).built_in.learns


def adapting(strategy: Strategy, adapt: float) -> Strategy:
    """The same strategy, with this much practice at a new edition if it is a master."""
    if not is_master(strategy):
        return strategy
    definition = Definition.of(strategy).model_copy(update={"adapt": adapt})
    return definition.strategy(strategy.name, plain_python=strategy.plain_python)


def without_playouts(strategy: Strategy) -> Strategy:
    """A master at its quickest, and any other strategy as it is."""
    definition = Definition.of(strategy)
    if not is_master(strategy) or (quick := definition.with_values({"effort": 0})) == definition:
        return strategy
    return quick.strategy(f"{strategy.name} at effort 0", plain_python=strategy.plain_python)


def hasty(master: Strategy) -> Strategy:
    """A weaker copy of a master. It learns what the master does, so no rule misleads it alone.

    It makes some moves at random, which is the same weakness whatever points are worth.
    """
    quick = without_playouts(master)
    weaker = careless(quick, HASTY_ONE_IN) if has_room_for_slips(quick) else quick
    return weaker.model_copy(update={"name": f"{HASTY} {master.name}"})


def deeper(master: Strategy, players: int) -> Strategy:
    """The same master with more effort, and never less than that many times the usual."""
    definition = Definition.of(master)
    effort = _DEEPER * max(definition.values(players).get("effort", 1), 1)
    most = next(weight.most for weight in definition.built_in.weights if weight.name == "effort")
    effort = min(effort, most)
    name = f"{master.name.partition(':')[0]}:effort={effort:g}"
    return definition.with_values({"effort": effort}).strategy(
        name, plain_python=master.plain_python
    )


def replayed(plan: str, by: Strategy) -> Strategy | None:
    """One of the five plans with that player's strength, if it can follow a plan."""
    if plan not in PLANS or not (is_master(by) or base_of(by) == "expert"):
        return None
    (own,) = built_in(f"{MASTER}-{plan}" if is_master(by) else plan)
    tastes, player = Definition.of(own), Definition.of(by)
    if player == Definition(base=tastes.base, adapt=player.adapt):
        return adapting(own, player.adapt)
    script = {
        "rules": (*tastes.rules, *player.rules),
        "parameters": player.parameters | tastes.parameters,
    }
    mixed = player.model_copy(update=script).with_values(tastes.weights)
    for players, values in tastes.players.items():
        mixed = mixed.with_values(values, int(players))
    return mixed.strategy(f"{plan} by {by.name}", plain_python=by.plain_python)


def master_in(lineup: Lineup) -> Strategy | None:
    """Its first master, or better still its first that follows no script."""
    return min(filter(is_master, lineup), key=lambda each: bool(each.rules), default=None)


def plans_for(lineup: Lineup) -> Lineup:
    """The five plans, with `expert`'s strength or that of the line-up's master."""
    if master := master_in(lineup):
        return tuple(filter(None, (replayed(plan, master) for plan in PLANS)))
    return built_in(*PLANS)


def skill_for(lineup: Lineup) -> Lineup:
    """A player, and a weaker one."""
    master = master_in(lineup)
    return (master, hasty(master)) if master else built_in("expert", "greedy")
