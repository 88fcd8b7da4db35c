"""The game as a PettingZoo environment, for reinforcement learning. See docs/python.md."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from tajsim.simcore.edition import EditionSource, Settings, SetupSource
from tajsim.simcore.errors import TajsimError
from tajsim.simcore.game import Game

if TYPE_CHECKING:
    from tajsim.simcore.environment.aec import Environment


def environment(
    players: int = 4,
    *,
    edition: EditionSource = None,
    set: Settings = (),
    setup: SetupSource = None,
    reward: str = "win",
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo AEC environment with action masks. It needs the extra `rl`.

    Args:
        players: The number of players.
        reward: "win", for a seat's share of the win at the end, or "points", as they are scored.
        render_mode: "ansi" makes `render` give the position as text.
    """
    if not all(map(find_spec, ("pettingzoo", "gymnasium"))):
        raise TajsimError(
            'the environment needs pettingzoo and gymnasium: install tajsim with the extra "rl", '
            'as in pip install ".[rl]" in its folder'
        )
    from tajsim.simcore.environment.aec import Environment

    return Environment(Game(players, edition=edition, set=set, setup=setup), reward, render_mode)
