"""What `master` makes of a position, for people: its networks' ratings, and playouts of the visit.

These figures are raw. `analyses/review/calibration.py` turns them into true ones.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from tajsim.simcore.engine.chance import DECISIONS_STREAM, DRAWS_STREAM, random_bits, start_stream
from tajsim.simcore.engine.deck import shuffle
from tajsim.simcore.engine.jit import Array, array_type, entry, kernel, subroutine
from tajsim.simcore.engine.legal import is_legal
from tajsim.simcore.engine.machine import apply, go_on
from tajsim.simcore.engine.pointers import at_address, copy_record, on_stack
from tajsim.simcore.engine.sampling import imagine
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    GAME_OVER,
    Cards,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.engine.visit import give_gifts
from tajsim.simcore.position import Position
from tajsim.simcore.strategy import Brain
from tajsim.strategies.master.playouts import (
    UNCHOSEN,
    Desk,
    chance_and_margin,
    forecast,
    guess_rivals,
    play_out,
    rate_moves,
)
from tajsim.strategies.master.settings import settings_of
from tajsim.strategies.master.stakes import take_stock

Line = tuple[int, ...]  # moves that one seat makes in a row, such as both cards of a draft

_desk_at, _new_stream = at_address(Desk), on_stack(Stream)
_new_table, _new_secrets = on_stack(Table), on_stack(Secrets)


@entry
def _fill_ratings(
    rules: Rules,
    table: Table,
    hand: Cards,
    mind: Mind,
    moves: Annotated[Array, array_type(int, 1)],
    worth: Annotated[Array, array_type(float, 1)],
) -> None:
    desk = _desk_at(mind.model)
    take_stock(rules, table, desk.survey)
    rate_moves(rules, table, hand, desk)
    rated = desk.sheet.ratings
    for number in range(len(moves)):
        for place in range(rated.count if rated.count > 1 else 0):
            if rated.moves[place] == moves[number]:
                worth[number] = rated.worth[place] * desk.survey.scale.unit


@subroutine
def lead_up(
    rules: Rules, table: Table, secrets: Secrets, line: Annotated[Array, array_type(int, 1)]
) -> int:
    """Make all of a line's moves but the last, which is returned, unless chance cuts it short."""
    seat, phase, move = table.seat, table.phase, line[0]
    for step in range(1, len(line)):
        if line[step] == UNCHOSEN:
            break
        apply(rules, table, secrets, move)
        move, is_due = line[step], table.seat == seat and table.phase == phase
        if not (is_due and is_legal(rules, table, secrets.hands[seat], move)):
            return UNCHOSEN
    return move


@kernel
def final_lead(rules: Rules, table: Table, seat: int) -> int:
    best = -(2**62)
    for rival in range(rules.players):
        if rival != seat:
            best = max(best, table.score[rival])
    return table.score[seat] - best


@subroutine
def _to_next_decision(rules: Rules, table: Table, secrets: Secrets, move: int) -> None:
    if move != UNCHOSEN:
        apply(rules, table, secrets, move)
    if table.phase == BETWEEN_VISITS and table.visit + 1 < rules.visits:
        go_on(rules, table, secrets)


@subroutine
def _count_later_gifts(rules: Rules, desk: Desk) -> None:
    """Forecast again as if they had been given: no network knows of an edition's handicaps."""
    table, visit = desk.table, desk.table.visit
    for later in range(visit + 1, rules.visits):
        table.visit = later
        give_gifts(rules, table, desk.secrets)
    table.visit = visit
    forecast(rules, table, desk.secrets, desk)


@entry
def _fill_playouts(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    sees_hands: bool,
    mind: Mind,
    seed: int,
    lines: Annotated[Array, array_type(int, 2)],
    chances: Annotated[Array, array_type(float, 3)],  # line, sample, seat
    leads: Annotated[Array, array_type(float, 3)],
) -> None:
    desk, w, moods = _desk_at(mind.model), settings_of(mind), _new_stream()
    guess, after, cards = _new_secrets(), _new_table(), _new_secrets()
    start_stream(mind.stream, seed, DRAWS_STREAM, 0)
    start_stream(moods, seed, DECISIONS_STREAM, 0)
    copy_record(secrets, guess)
    if not sees_hands:
        take_stock(rules, table, desk.survey)
    for sample in range(chances.shape[1]):
        if sees_hands:
            shuffle(guess, table.deck_count, mind.stream)
            guess.shuffles.state = random_bits(mind.stream)
        else:
            imagine(rules, table, secrets.hands[table.seat], table.seat, mind.stream, guess)
        guess_rivals(rules, table, desk, w.rival_whim, w.rival_plain, moods)
        for number in range(len(lines)):
            copy_record(table, after)
            copy_record(guess, cards)
            move = lead_up(rules, after, cards, lines[number])
            if sees_hands:
                _to_next_decision(rules, after, cards, move)
                move = UNCHOSEN
                if after.phase < BETWEEN_VISITS:
                    take_stock(rules, after, desk.survey)
            play_out(rules, after, cards, desk, move, False)
            if rules.gift_count:
                _count_later_gifts(rules, desk)
            for seat in range(rules.players):
                chance, lead = chance_and_margin(rules, desk.table, desk, seat)
                if desk.table.phase == GAME_OVER:
                    lead = final_lead(rules, desk.table, seat)
                chances[number, sample, seat], leads[number, sample, seat] = chance, lead


def as_array(lines: Sequence[Line]) -> Array:
    longest = max(1, *map(len, lines))
    return np.array([line + (UNCHOSEN,) * (longest - len(line)) for line in lines], np.int64)


def ratings(position: Position, moves: Sequence[int], master: Brain) -> Array:
    """The points by which the master's network puts each of these legal moves behind the best."""
    table, worth = position.table, np.zeros(len(moves))
    hand, listed = position.secrets.hands[table.seat], np.array(moves, np.int64)
    _fill_ratings(position.box.rules, table, hand, master.mind, listed, worth)
    return np.asarray(worth - worth.max())


def playouts(
    position: Position,
    lines: Sequence[Line],
    samples: int,
    seed: int,
    master: Brain,
    *,
    sees_hands: bool = False,
) -> tuple[Array, Array]:
    """Chances of winning and final leads, by line, guess at the hidden cards, and seat.

    Every line meets the same guesses. They are those of the seat that decides, or those of an
    onlooker who `sees_hands` but not the deck, and who plays on into the next visit if the line
    ends this one. A `master` serves one thread.
    """
    chances, leads = np.empty((2, len(lines), samples, position.box.players))
    game = position.box.rules, position.table, position.secrets
    _fill_playouts(*game, sees_hands, master.mind, seed, as_array(lines), chances, leads)
    return chances / chances.sum(axis=2, keepdims=True), leads
