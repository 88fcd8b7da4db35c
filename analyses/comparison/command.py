"""`compare`, from its options to a finished run."""

from numbers import Real
from typing import Unpack

from tajsim.analyses.comparison.design import MARGIN, Comparison
from tajsim.analyses.comparison.options import rivals_of
from tajsim.analyses.request import Options, Request
from tajsim.analyses.run import Run
from tajsim.simcore.edition import SetupSource, load_setup
from tajsim.simcore.errors import InputError
from tajsim.simcore.numbers import count_of_games


def compare(
    first: object,
    second: object,
    *,
    games: int | None = None,
    margin: float = MARGIN,
    cap: int | None = None,
    against: object = None,
    own_stream: bool = False,
    players: int | None = None,
    setup: SetupSource = None,
    **options: Unpack[Options],
) -> Run:
    """The first strategy's win rate less the second's, in the same seat on the same deals.

    The answer is `verdict` and `difference`; the tables are `win_rates`, `differences` and
    `extremes`.

    Args:
        first: A strategy: a name, a file or a Plugin.
        second: The strategy to hold it against.
        games: Play this many in each arm, instead of stopping at a verdict.
        margin: Win rates this close are equal.
        cap: Without `games`, the most to play in each arm.
        own_stream: Give the second strategy a decision stream of its own.
    """
    request = Request(options)
    if isinstance(margin, bool) or not isinstance(margin, Real) or not 0 <= float(margin) < 1:
        raise InputError(
            f"margin must be a fraction from 0 to below 1, such as 0.005 for half a percentage "
            f"point, not {margin!r}"
        )
    if games is not None and cap is not None:
        raise InputError("cap is for a comparison that stops itself, so it cannot go with games")
    one, other, *rivals = request.strategies([first, second, *rivals_of(against)])
    comparison = Comparison.of(
        one,
        other,
        against=rivals,
        edition=request.edition,
        players=request.players(players),
        games=None if games is None else count_of_games(games),
        margin=float(margin),
        cap=None if cap is None else count_of_games(cap, "cap"),
        own_stream=own_stream,
        setup=load_setup(setup, request.edition),
    )
    return request.conduct(comparison)
