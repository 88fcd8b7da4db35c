"""`--retune`, for players who do not learn by themselves; and the facts on who knew which rules.

Their weights are tuned for each edition, each time with the same budget and deals.
"""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.analyses.adapting.courses import PRACTICE_GAMES
from tajsim.analyses.adapting.teacher import is_untrained
from tajsim.analyses.editions import changes, game_to_learn
from tajsim.analyses.lab.budget import DEFAULT_WORK
from tajsim.analyses.lab.seating import Lineup, adapting, game_cost, is_master, names
from tajsim.analyses.tuning import tune_strategy
from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.numbers import count_of_games
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.loading import tunables, with_values

RETUNED, UNADAPTED = "retuned", "unadapted"
_MOST_GAMES, _FEWEST_GAMES = 500_000, 2_000
# What `expert` and the weaker players never read, and so cannot plan for however they are tuned.
_UNSEEN = re.compile(
    r"house_rules|(parameters|counters)\..+|rules\.(start_player\w*|turn_order|blind_draft|crown_first"
    r"|display_shortfall|holder_hands_in|buyer_hands_in_all|house_rules_in_turn|end_tied_colours)"
)


class Retune(BaseModel):
    """The budget for each tuning, and the names of the strategies that have something to tune."""

    model_config = ConfigDict(frozen=True)

    games: int
    strategies: tuple[str, ...]


def with_practice(lineup: Lineup, wanted: bool, games: int | None) -> Lineup:
    """For masters, `--retune` undoes `adapt=0`, and `--retune-games` sets their practice."""
    if games is not None:
        size = count_of_games(games, "retune-games") / PRACTICE_GAMES
        return tuple(adapting(each, size) for each in lineup)
    return tuple(adapting(s, Definition.of(s).adapt or 1) if wanted else s for s in lineup)


def retuning(
    wanted: bool, games: int | None, lineup: Lineup, players: int, played: int
) -> Retune | None:
    """What the options ask for. A budget alone asks for retuning too.

    The default budget follows the games `played`, so that a quick look stays quick.
    """
    others = [each for each in dict.fromkeys(lineup) if not is_master(each)]
    if not others or (not wanted and games is None):
        return None
    if games is None:
        affordable = int(DEFAULT_WORK / max(players * each.cost for each in lineup))
        games = max(min(_MOST_GAMES, affordable, played), _FEWEST_GAMES)
    tunable = [each for each in others if any(w.step for w in tunables(each, players))]
    return Retune(games=count_of_games(games, "retune-games"), strategies=tuple(names(tunable)))


def retuned(runner: Runner, arm: Arm, retune: Retune | None) -> dict[Strategy, Strategy]:
    """What each strategy that is to be tuned becomes in this arm."""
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
        if retune and strategy.name in retune.strategies
    }


def retuning_work(arm: Arm, retune: Retune | None) -> float:
    if retune is None:
        return 0.0
    return len(set(names(arm.lineup)) & set(retune.strategies)) * retune.games * game_cost(arm)


def reseated(arm: Arm, tuned: dict[Strategy, Strategy]) -> Arm:
    lineup = tuple(tuned.get(each) or _following(each, tuned, arm.players) for each in arm.lineup)
    return arm.model_copy(update={"lineup": lineup})


def standing(arm: Arm, played: Sequence[Arm], tuned_at: Arm, retune: Retune | None) -> str:
    """Whether any player of `arm` practised before it `played`, or gains from tuning `tuned_at`."""
    tuned = [each for each in tuned_at.lineup if retune and each.name in retune.strategies]
    gains = any(each == other or _extends(each, other) for each in arm.lineup for other in tuned)
    return RETUNED if gains or _practised(played) else UNADAPTED


def preparation(
    arm: Arm, editions: Sequence[Edition], played: Sequence[Arm], retune: Retune | None = None
) -> dict[str, Any]:
    """How well the players of `arm` knew these editions. `played` is what became of that arm."""
    tuned, players = list(retune.strategies) if retune else [], arm.players
    masters = {each.name: Definition.of(each) for each in arm.lineup if is_master(each)}
    games = {game_to_learn(each, players) for each in editions}
    learnt = list(dict.fromkeys([*tuned, *_practised(played)]))
    others = [name for name in names(arm.lineup) if name not in (*tuned, *masters)]
    return {
        "adapted": bool(learnt),
        "retuned": learnt,
        "nothing_to_tune": others if retune else [],
        "retune_games": retune.games if retune else None,
        "untrained": [name for name, each in masters.items() if is_untrained(each, games, players)],
        "unseen": _unseen(arm, editions),
    }


def _practised(arms: Sequence[Arm]) -> list[str]:
    exams = ((each.name, Definition.of(each).exam) for arm in arms for each in arm.lineup)
    return list(dict.fromkeys(name for name, exam in exams if exam and exam.practice_games))


def _unseen(arm: Arm, editions: Sequence[Edition]) -> dict[str, list[str]]:
    """For each player that cannot see one, the keys that these editions alter."""
    pairs = [(load_edition(), editions[0]), *((editions[0], each) for each in editions[1:])]
    altered = (change for pair in pairs for change in changes(*pair, arm.players))
    found = (_UNSEEN.match(change.removeprefix("no ")) for change in altered)
    keys = list(dict.fromkeys(key[0] for key in found if key))
    blind = (each for each in arm.lineup if not (is_master(each) or Definition.of(each).code))
    return {each.name: keys for each in blind if keys}


def _extends(strategy: Strategy, built_in: Strategy) -> bool:
    return Definition.of(built_in) == Definition(base=Definition.of(strategy).base)


def _following(strategy: Strategy, tuned: dict[Strategy, Strategy], players: int) -> Strategy:
    """A plan takes its built-in's new weights, but keeps its own tastes.

    Tuning the plan itself would only turn it into that built-in.
    """
    for before, after in tuned.items():
        if before != after and _extends(strategy, before):
            own, learnt = (Definition.of(each).values(players) for each in (strategy, after))
            values = {name: value for name, value in learnt.items() if name not in own}
            return with_values(strategy, values, players)
    return strategy


def _rivals(arm: Arm, number: int) -> list[Strategy]:
    table = list(next(table for table in arm.tables if number in table))
    table.remove(number)
    return [arm.lineup[taker] for taker in table]
