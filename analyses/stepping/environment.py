"""The game as an environment for reinforcement learning. See docs/python.md."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, overload

from tajsim.analyses.stepping.game import Game
from tajsim.simcore.edition import EditionSource, Settings, SetupSource
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.strategies.loading import resolve
from tajsim.strategies.plugins.plugin import Plugin

if TYPE_CHECKING:
    from tajsim.analyses.stepping.one_seat import OneSeatEnvironment
    from tajsim.simcore.environment.aec import Environment

Opponent = str | os.PathLike[str] | Plugin


@overload
def environment(
    players: int | None = None,
    *,
    opponents: None = None,
    edition: EditionSource = None,
    set: Settings = (),
    setup: SetupSource = None,
    reward: str = "win",
    render_mode: str | None = None,
) -> "Environment[Game]": ...


@overload
def environment(
    players: int | None = None,
    *,
    opponents: Opponent | Sequence[Opponent],
    seat: int | None = None,
    edition: EditionSource = None,
    set: Settings = (),
    setup: SetupSource = None,
    reward: str = "win",
    render_mode: str | None = None,
) -> "OneSeatEnvironment": ...


def environment(
    players: int | None = None,
    *,
    opponents: Opponent | Sequence[Opponent] | None = None,
    seat: int | None = None,
    edition: EditionSource = None,
    set: Settings = (),
    setup: SetupSource = None,
    reward: str = "win",
    render_mode: str | None = None,
) -> Any:
    """An environment with action masks. It needs the extra `rl`.

    It is PettingZoo's, with an agent in every seat. With `opponents` it is Gymnasium's, with one.

    Args:
        players: The number of players. By default one more than a list of opponents, or 4.
        opponents: A strategy for all the other seats, or one for each, clockwise from the agent.
        seat: The agent's seat among opponents. By default it moves on one with each deal.
        reward: "win", for a seat's share of the win at the end, or "points", as they are scored.
        render_mode: "ansi" makes `render` give the position as text, and "human" prints it.
    """
    if not all(map(find_spec, ("pettingzoo", "gymnasium"))):
        raise TajsimError(
            'the environment needs pettingzoo and gymnasium: install tajsim with the extra "rl", '
            'as in pip install ".[rl]" in its folder'
        )
    specs = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    if players is None:
        players = len(specs) + 1 if len(specs) > 1 else 4
    game = Game(players, edition=edition, set=set, setup=setup)
    if opponents is None:
        from tajsim.simcore.environment.aec import Environment

        if seat is not None:
            raise InputError("seat needs opponents: without them, every seat is an agent")
        return Environment(game, reward, render_mode)

    from tajsim.analyses.stepping.one_seat import OneSeatEnvironment

    others = game.players - 1
    if len(specs) not in (1, others):
        raise InputError(
            f"give one opponent for all, or {others} for {game.players} players, not {len(specs)}"
        )
    rivals = resolve(specs) * (others // len(specs))
    return OneSeatEnvironment(game, rivals, seat, reward, render_mode)
