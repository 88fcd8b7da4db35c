"""How a master's network is examined: among a rival, and among the yardsticks."""

from collections.abc import Mapping, Sequence

from tajsim.analyses.stats.intervals import Estimate, mean_interval, rate_interval, ratio_sums
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.trial import Outcome, Trial
from tajsim.simcore.strategy import Strategy
from tajsim.strategies.definition import Result
from tajsim.strategies.loading import resolve

# Both, because under rules that mislead `expert` too, `greedy` is the stronger.
YARDSTICKS = ("expert", "greedy")
YARDSTICK_GAMES, FEWEST_GAMES = 1_200, 300
# A master is fit if its win rate among each yardstick is surely within this of an even share,
# or above it. Where luck decides, nobody can do better than even.
_FIT_MARGIN = 0.05
_YARDSTICK_DEALS = first_deal("confirm", 200)  # which no experiment reports on


def exam(
    label: str, player: Strategy, rival: Strategy, edition: Edition, players: int, deals: range
) -> Trial:
    """The player in each seat in turn, with the rival in all the others."""
    arm = Arm.against(player, [rival], players, name=label, edition=edition, first_deal=deals.start)
    return Trial(label, (arm,), len(deals), result_sums)


def yardstick_exams(
    player: Strategy, edition: Edition, players: int, games: int = YARDSTICK_GAMES
) -> list[Trial]:
    deals = range(_YARDSTICK_DEALS, _YARDSTICK_DEALS + games // players)
    rivals = resolve(f"{name}@1" for name in YARDSTICKS)
    return [
        exam(f"among {name}", player, rival, edition, players, deals)
        for name, rival in zip(YARDSTICKS, rivals, strict=True)
    ]


def yardstick_results(outcomes: Mapping[str, Outcome]) -> dict[str, Result]:
    """Those of `yardstick_exams` that were played, by the yardstick's name."""
    found = {name: outcomes.get(f"among {name}") for name in YARDSTICKS}
    return {name: result_of(outcome) for name, outcome in found.items() if outcome}


def is_fit(results: Mapping[str, Result], players: int) -> bool:
    measured = (results[name] for name in YARDSTICKS if name in results)
    return all(each.low > 1 / players - _FIT_MARGIN for each in measured)


def result_sums(played: Sequence[Games]) -> dict[str, Array]:
    """The tested seat's wins, and its score less its rivals' mean, for each observation."""
    (games,) = played
    rivals, score = games.arm.players - 1, games["score"]
    wins = games.by_observation(games["win"][games.tested])
    leads = games.by_observation(score[games.tested] * (rivals + 1) - score.sum(axis=1))
    return {
        "wins": ratio_sums(wins.sum(axis=1), wins.shape[1]),
        "leads": ratio_sums(leads.sum(axis=1), leads.shape[1] * rivals),
    }


def win_rate_of(outcome: Outcome) -> Estimate:
    return rate_interval(outcome.sums["wins"], scale=WHOLE_WIN)


def lead_of(outcome: Outcome) -> Estimate:
    return mean_interval(outcome.sums["leads"])


def result_of(outcome: Outcome) -> Result:
    # Rounded, since it is stored with the network, and last digits differ between machines.
    rate, low, high = (round(float(each), 6) for each in win_rate_of(outcome))
    return Result(games=outcome.games, win_rate=rate, low=low, high=high)
