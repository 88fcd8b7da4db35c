"""How often a decision matters: what a player loses by making some of them at random."""

from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import MAX_SCRIPT_RULES, WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Rule

ONE_IN = 20
_VERBS = ("play", "build", "draft")


def has_room_for_slips(player: Strategy) -> bool:
    return len(player.rules) + len(_VERBS) <= MAX_SCRIPT_RULES


def careless(player: Strategy, one_in: int = ONE_IN) -> Strategy:
    """The same player, but for one decision in so many."""
    slips = [Rule(when=f"chance < {1 / one_in}", do=f"{verb} at random") for verb in _VERBS]
    rules = [rule.model_dump(exclude_defaults=True) for rule in slips]
    rules += player.definition.get("rules", ())
    return player.model_copy(
        update={
            "name": f"careless {player.name}",
            "definition": player.definition | {"rules": rules},
            "rules": (*(rule.text for rule in slips), *player.rules),
        }
    )


def careless_arms(arm: Arm) -> tuple[Arm, ...]:
    """The table's first player, careless, among careful copies. None if its script is full."""
    player = arm.lineup[0]
    if not has_room_for_slips(player):
        return ()
    fields = {key: getattr(arm, key) for key in ("name", "edition", "setup", "first_deal")}
    return (Arm.against(careless(player), [player], arm.players, **fields),)


def wins_thrown_away(games: Games) -> tuple[Array, Array]:
    """The share of its wins that the careless player loses, for each decision made at random.

    It takes every seat of a deal in turn, so with care it would have won exactly an even share.
    """
    won, decided = ((games[tally] * games.tested).sum(axis=1) for tally in ("win", "decisions"))
    return ONE_IN * (WHOLE_WIN - games.arm.players * won), WHOLE_WIN * decided
