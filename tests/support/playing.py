"""Short ways to have the engine play."""

from tajsim.simcore.edition import load_edition, load_setup
from tajsim.simcore.records import record_game
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games, play_games
from tajsim.strategies.loading import load, resolve


def arm_of(seats, edition=None, setup=None, *, rotate=False, **fields):
    edition = load_edition(edition)
    setup = load_setup(setup, edition)
    return Arm.seated(
        resolve(seats), rotate=rotate, name="test", edition=edition, setup=setup, **fields
    )


def play(arm, deals, seed=1, *, start=0, visits=False):
    return play_games(Games(arm, start, start + deals, visits=visits), seed, load)


def record(arm, game=1, seed=1):
    return record_game(arm, game, seed, load)
