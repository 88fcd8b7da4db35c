"""`--retune`: players adapted to each edition, each time with the same budget and deals.

A master is trained, and any other player has its weights tuned.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.defaults import MASTER_WORK
from tajsim.analyses.lab.lineups import DEFAULT_WORK, Lineup, game_cost, names
from tajsim.analyses.lab.rungs import is_master
from tajsim.analyses.training import PRACTICE_COST, train_strategy, training_work
from tajsim.analyses.tuning import tune_strategy
from tajsim.analyses.untrained import is_new_to_master
from tajsim.simcore.edition import Edition
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import tunables, with_values

RETUNED, UNADAPTED = "retuned", "unadapted"
_MOST_GAMES, _FEWEST_GAMES = 500_000, 2_000


class Retune(BaseModel):
    """The budget for each tuning, and the names of the strategies that have something to tune."""

    model_config = ConfigDict(frozen=True)

    games: int
    strategies: tuple[str, ...]


def retuning(
    wanted: bool, games: int | None, lineup: Lineup, players: int, played: int, editions: int = 1
) -> Retune | None:
    """What the options ask for. A budget alone asks for retuning too.

    The default budget follows the games `played`, so that a quick look stays quick. Training
    masters for all the `editions` takes no longer than a command of theirs does by default.
    """
    if not wanted and games is None:
        return None
    if games is None:
        cost = max(PRACTICE_COST if is_master(each) else players * each.cost for each in lineup)
        affordable = int(DEFAULT_WORK / cost)
        if any(map(is_master, lineup)):
            affordable = min(affordable, int(MASTER_WORK / cost / editions))
        games = max(min(_MOST_GAMES, affordable, played), _FEWEST_GAMES)
    tunable = [s for s in dict.fromkeys(lineup) if any(w.step for w in tunables(s, players))]
    return Retune(games=count_of_games(games, "retune-games"), strategies=tuple(names(tunable)))


def adapted(runner: Runner, arm: Arm, retune: Retune | None) -> dict[Strategy, Strategy]:
    """What each strategy becomes in this arm. Masters with one network share its training."""
    results = {}
    for number, strategy in _to_adapt(arm, retune).items():
        assert retune
        adapt: Callable[..., Strategy] = train_strategy
        if not is_master(strategy):
            adapt = partial(tune_strategy, against=_rivals(arm, number))
        results[strategy] = adapt(
            runner.within(str(number)),
            strategy,
            edition=arm.edition,
            players=arm.players,
            games=retune.games,
        )
    return results


def _to_adapt(arm: Arm, retune: Retune | None) -> dict[int, Strategy]:
    chosen: dict[int, Strategy] = {}
    for number, strategy in enumerate(arm.lineup):
        shares = any(_share_a_network(strategy, other) for other in chosen.values())
        if retune and strategy.name in retune.strategies and not shares:
            chosen[number] = strategy
    return chosen


def reseated(arm: Arm, tuned: dict[Strategy, Strategy]) -> Arm:
    lineup = tuple(tuned.get(each) or _following(each, tuned, arm.players) for each in arm.lineup)
    return arm.model_copy(update={"lineup": lineup})


def standing(arm: Arm, tuned_at: Arm, retune: Retune | None) -> str:
    """Whether any player of `arm` gains from the tuning of those of `tuned_at`."""
    tuned = [each for each in tuned_at.lineup if retune and each.name in retune.strategies]
    gains = any(each == other or _extends(each, other) for each in arm.lineup for other in tuned)
    return RETUNED if gains else UNADAPTED


def adapting_work(arm: Arm, retune: Retune | None) -> float:
    """The work of `adapted`."""
    if retune is None:
        return 0.0
    return sum(
        training_work(each, arm.players, retune.games)
        if is_master(each)
        else retune.games * game_cost(arm)
        for each in _to_adapt(arm, retune).values()
    )


def adaptation(lineup: Lineup, retune: Retune | None) -> dict[str, Any]:
    """The facts that say whether the players were tuned to the rules that they played."""
    tuned = list(retune.strategies) if retune else []
    others = [name for name in dict.fromkeys(names(lineup)) if name not in tuned]
    return {
        "adapted": bool(tuned),
        "retuned": tuned,
        "nothing_to_tune": others if retune else [],
        "retune_games": retune.games if retune else None,
    }


def untrained(lineup: Lineup, players: int, editions: Iterable[Edition]) -> list[str]:
    """The masters that know only the standard game, if any of these editions is another."""
    masters = [each for each in dict.fromkeys(lineup) if is_master(each)]
    as_shipped = [each for each in masters if str(players) not in Definition.of(each).networks]
    is_new = as_shipped and any(is_new_to_master(each, players) for each in editions)
    return names(as_shipped) if is_new else []


def _share_a_network(first: Strategy, second: Strategy) -> bool:
    one, other = Definition.of(first), Definition.of(second)
    return is_master(first) and (one.base, one.networks) == (other.base, other.networks)


def _extends(strategy: Strategy, built_in: Strategy) -> bool:
    if is_master(strategy):
        return _share_a_network(strategy, built_in)
    return Definition.of(built_in) == Definition(base=Definition.of(strategy).base)


def _following(strategy: Strategy, tuned: dict[Strategy, Strategy], players: int) -> Strategy:
    """A plan takes its built-in's new weights or network, but keeps its own tastes.

    Tuning the plan itself would only turn it into that built-in.
    """
    for before, after in tuned.items():
        if before != after and _extends(strategy, before):
            if is_master(strategy):
                networks = {"networks": Definition.of(after).networks}
                taught = Definition.of(strategy).model_copy(update=networks)
                return taught.strategy(strategy.name, plain_python=strategy.plain_python)
            own, learnt = (Definition.of(each).values(players) for each in (strategy, after))
            values = {name: value for name, value in learnt.items() if name not in own}
            return with_values(strategy, values, players)
    return strategy


def _rivals(arm: Arm, number: int) -> list[Strategy]:
    table = list(next(table for table in arm.tables if number in table))
    table.remove(number)
    return [arm.lineup[taker] for taker in table]
