"""`--retune`: players tuned again for each edition, each time with the same budget and deals."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.lineups import DEFAULT_WORK, Lineup, game_cost, names
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.strategy import Strategy

_DEFAULT_GAMES, _FEWEST_GAMES = 500_000, 2_000


class Retune(BaseModel):
    """The budget for each tuning, and the names of the strategies that have something to tune."""

    model_config = ConfigDict(frozen=True)

    games: int
    strategies: tuple[str, ...]


def retuning(wanted: bool, games: int | None, lineup: Lineup, players: int) -> Retune | None:
    """What the options ask for. A budget alone asks for retuning too."""
    if not wanted and games is None:
        return None
    from tajsim.strategies.loading import tunables

    if games is None:
        affordable = int(DEFAULT_WORK / (players * max(each.cost for each in lineup)))
        games = max(min(_DEFAULT_GAMES, affordable), _FEWEST_GAMES)
    tunable = [s for s in dict.fromkeys(lineup) if any(w.step for w in tunables(s, players))]
    return Retune(games=count_of_games(games, "retune-games"), strategies=tuple(names(tunable)))


def adapted(runner: Runner, arm: Arm, retune: Retune | None) -> dict[Strategy, Strategy]:
    """What each strategy becomes when it is tuned against its rivals in this arm."""
    if retune is None:
        return {}
    from tajsim.analyses.tuning import tune_strategy

    return {
        strategy: tune_strategy(
            runner.within(str(number)),
            strategy,
            edition=arm.edition,
            players=arm.players,
            against=_rivals(arm, number),
            games=retune.games,
        )
        for number, strategy in enumerate(arm.lineup)
        if strategy.name in retune.strategies
    }


def reseated(arm: Arm, tuned: dict[Strategy, Strategy]) -> Arm:
    return arm.model_copy(update={"lineup": tuple(tuned.get(each, each) for each in arm.lineup)})


def adapting_work(arm: Arm, retune: Retune | None) -> float:
    """The work of `adapted`."""
    if retune is None:
        return 0.0
    return len(retune.strategies) * retune.games * game_cost(arm)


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


def _rivals(arm: Arm, number: int) -> list[Strategy]:
    table = list(next(table for table in arm.tables if number in table))
    table.remove(number)
    return [arm.lineup[taker] for taker in table]
