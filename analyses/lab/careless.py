"""How often a decision matters: what a player loses by making some of them at random."""

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import MAX_SCRIPT_RULES, WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Rule

ONE_IN = 20
_SLIPS = tuple(
    Rule(when=f"chance < {1 / ONE_IN}", do=f"{verb} at random")
    for verb in ("play", "build", "draft")
)


def careless(player: Strategy) -> Strategy:
    """The same player, but for one decision in ONE_IN."""
    slips = [rule.model_dump(exclude_defaults=True) for rule in _SLIPS]
    rules = [*slips, *player.definition.get("rules", ())]
    return player.model_copy(
        update={
            "name": f"careless {player.name}",
            "definition": player.definition | {"rules": rules},
            "rules": (*(rule.text for rule in _SLIPS), *player.rules),
        }
    )


def careless_arms(arm: Arm) -> tuple[Arm, ...]:
    """The table's first player, careless, among careful copies. None if its script is full."""
    player = arm.lineup[0]
    if len(player.rules) + len(_SLIPS) > MAX_SCRIPT_RULES:
        return ()
    fields = {key: getattr(arm, key) for key in ("name", "edition", "setup", "first_deal")}
    return (Arm.against(careless(player), [player], arm.players, **fields),)


def wins_thrown_away(games: Games) -> tuple[Array, Array]:
    """The share of its wins that the careless player loses, for each decision made at random.

    It takes every seat of a deal in turn, so with care it would have won exactly an even share.
    """
    won, decided = ((games[tally] * games.tested).sum(axis=1) for tally in ("win", "decisions"))
    return ONE_IN * (WHOLE_WIN - games.arm.players * won), WHOLE_WIN * decided
