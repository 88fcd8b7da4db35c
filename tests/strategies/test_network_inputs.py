"""A network's inputs are 0 to 127 under any edition.

x86 reads the bytes as unsigned and Arm as signed, so any other value would give other games.
"""

import layout
import numpy as np
import pytest
from deciding import Seated
from odd_editions import EXTREMES
from playing import arm_of

from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position

POINTS = ("palace", "connection", "taj_mahal", "end_white", "end_special", "end_colour")
EDITIONS = EXTREMES | {
    f"{points} points for everything": {
        "extends": "standard@1",
        "rules": {f"{source}_points": points for source in POINTS} | {"starting_hand": 15},
        "specials": {"points": {"points": points}},
    }
    for points in (10, 150)
}


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("name", EDITIONS)
def test_no_input_is_negative(name, players):
    game = Position(arm_of(["random"] * players, EDITIONS[name]).box, 1, [1] * len(STREAMS))
    seats = [Seated(game, f"master@{2 - n % 2}:effort=0.25", n + 1) for n in range(players)]
    while not layout.over(game):
        if layout.between_visits(game):
            layout.go_on(game)
            continue
        seat = seats[layout.to_move(game) - 1]
        game.apply(seat.move(game))
        desk = seat.brain.owns[0].desk
        read = {part: desk.sheet[part] for part in ("detail", "fight", "turns", "builds", "drafts")}
        for part, inputs in (read | {"standings": desk.standings}).items():
            bytes_read = np.frombuffer(inputs.tobytes(), np.int8)
            assert bytes_read.min() >= 0, (part, bytes_read.argmin())
