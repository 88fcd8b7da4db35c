"""The ladder of skill: who stands where, and a plan at another player's strength."""

from tajsim.analyses.lab.lineups import PLANS, built_in
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition

MASTER, TWIN = "master", "master-twin"
BELOW_MASTER = ("random", "greedy", "expert")  # from the weakest up
DEEPER = 4  # times the effort


def base_of(strategy: Strategy) -> str:
    """The built-in that it is, or extends."""
    return Definition.of(strategy).base.partition("@")[0]


def is_master(strategy: Strategy) -> bool:
    """Whether it plays by a network, and so is trained where others are tuned."""
    return base_of(strategy) in (MASTER, TWIN)


def rival_below(strategy: Strategy) -> Strategy:
    """The built-in on the rung below. `random` has only itself."""
    base = base_of(strategy)
    place = BELOW_MASTER.index(base) if base in BELOW_MASTER else len(BELOW_MASTER)
    return built_in(BELOW_MASTER[max(place - 1, 0)])[0]


def deeper(master: Strategy, players: int) -> Strategy:
    """The same master with more effort, and never less than that many times the usual."""
    definition = Definition.of(master)
    effort = DEEPER * max(definition.values(players).get("effort", 1), 1)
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
    if player == Definition(base=tastes.base):
        return own
    script = {
        "rules": (*tastes.rules, *player.rules),
        "parameters": player.parameters | tastes.parameters,
    }
    mixed = player.model_copy(update=script).with_values(tastes.weights)
    for players, values in tastes.players.items():
        mixed = mixed.with_values(values, int(players))
    return mixed.strategy(f"{plan} by {by.name}", plain_python=by.plain_python)
