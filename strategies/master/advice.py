"""What `master` makes of a position, for people: chances of winning, by playouts of the visit."""

from typing import Annotated

import numpy as np

from tajsim.simcore.box import Box
from tajsim.simcore.engine.chance import DECISIONS_STREAM, start_stream
from tajsim.simcore.engine.jit import Array, array_type, entry
from tajsim.simcore.engine.pointers import at_address, copy_record, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import BETWEEN_VISITS, Cards, Mind, Rules, Secrets, Table
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.strategies.loading import load, resolve
from tajsim.strategies.master.playouts import (
    UNCHOSEN,
    Desk,
    chance_and_margin,
    guess_rivals,
    play_out,
)
from tajsim.strategies.master.settings import settings_of
from tajsim.strategies.master.stakes import take_stock

_desk_at, _new_secrets = at_address(Desk), on_stack(Secrets)


@entry
def _fill_chances(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    guesses: bool,
    mind: Mind,
    seed: int,
    moves: Annotated[Array, array_type(int, 1)],
    chances: Annotated[Array, array_type(float, 3)],  # move, sample, seat
) -> None:
    desk, w, cards = _desk_at(mind.model), settings_of(mind), _new_secrets()
    start_stream(mind.stream, seed, DECISIONS_STREAM, 0)
    copy_record(secrets, cards)
    for sample in range(chances.shape[1]):
        if guesses:
            imagine(rules, table, secrets.hands[table.seat], table.seat, mind.stream, cards)
        if table.phase < BETWEEN_VISITS and sample == 0:
            take_stock(rules, table, desk.survey)
        guess_rivals(rules, table, desk, w.rival_whim, w.rival_plain, mind.stream)
        for number in range(len(moves)):
            play_out(rules, table, cards, desk, moves[number], False)
            for seat in range(rules.players):
                chances[number, sample, seat], _ = chance_and_margin(rules, desk.table, desk, seat)


def _chances(
    box: Box,
    table: Table,
    secrets: Secrets,
    moves: list[int],
    samples: int,
    seed: int,
    adviser: Strategy | Brain | None,
) -> Array:
    brain = adviser if isinstance(adviser, Brain) else load(adviser or resolve(["master"])[0], box)
    chances = np.empty((len(moves), samples, box.players))
    guesses, listed = moves != [UNCHOSEN], np.array(moves, np.int64)
    _fill_chances(box.rules, table, secrets, guesses, brain.mind, seed, listed, chances)
    return np.asarray(chances / chances.sum(axis=2, keepdims=True))


def move_chances(
    box: Box,
    table: Table,
    hand: Cards,
    moves: list[int],
    samples: int,
    seed: int,
    adviser: Strategy | Brain | None = None,
) -> Array:
    """The deciding seat's chance of winning, by legal move and by guess at the cards it cannot see.

    Every move meets the same guesses. The adviser must extend a master. One that is
    already loaded saves milliseconds, but serves one thread.
    """
    secrets = Secrets.new()
    secrets.hands[table.seat].words[:] = hand.words
    return _chances(box, table, secrets, list(moves), samples, seed, adviser)[..., table.seat]


def seat_chances(
    box: Box,
    table: Table,
    secrets: Secrets,
    samples: int,
    seed: int,
    adviser: Strategy | Brain | None = None,
) -> Array:
    """Each seat's chance of winning, in any phase, to one who sees every card."""
    return np.asarray(_chances(box, table, secrets, [UNCHOSEN], samples, seed, adviser)[0].mean(0))
