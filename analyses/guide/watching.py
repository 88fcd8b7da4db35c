"""Watching a player's decisions: what it could see, and how a master rates what it might do."""

import threading
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy import int16

from tajsim.analyses.guide.opinion import rate_every_move
from tajsim.simcore.conditions.evaluation import NO_ROUND, Scratch, value_of
from tajsim.simcore.conditions.packing import Packer
from tajsim.simcore.conditions.parsing import parse_number
from tajsim.simcore.engine.jit import Array, Record, array, array_type, entry, kernel, subroutine
from tajsim.simcore.engine.legal import WITHDRAW
from tajsim.simcore.engine.machine import Deal, apply, go_on, set_up, take_seat
from tajsim.simcore.engine.pointers import at_address, call_decision, on_stack
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    CHOOSE,
    DRAFT,
    TURN,
    Cards,
    Mind,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Stopped, seat_minds
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.definition import Definition, Rule
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.loading import load

PER_POINT = 32  # gains are whole numbers, so that their sums are the same on every machine
MOST_FACTS, MOST_ACTIONS = 48, 64
_ROOM = 4096  # for one game's decisions; any more are not noted
_LARGEST = 2**15 - 1
NO_MOVE = -(2**15)


class Sighting(Record):
    """One decision that had more than one move."""

    deal: int
    phase: int
    withdrew: int
    facts: Array = array(int16, MOST_FACTS)
    gains: Array = array(int16, MOST_ACTIONS)  # of each action over the move made, or NO_MOVE


class _Watch(Record):
    deal: Deal
    seating: Array = array(int, MAX_SEATS)  # the line-up's first is watched
    rate: int  # addresses: of `rate_every_move`,
    judge: int  # its mind,
    steps: int  # and the facts' steps
    fact_counts: Array = array(int, CHOOSE)  # these four are by phase
    facts: Array = array(int, CHOOSE, MOST_FACTS)  # where each one's steps start
    action_counts: Array = array(int, CHOOSE)
    actions: Array = array(int, CHOOSE, MOST_ACTIONS)  # the address of a mind with that one rule


class Checklist(NamedTuple):
    """What to note at one kind of decision, in the words of a script."""

    facts: Sequence[str] = ()
    actions: Sequence[str] = ()


_mind_at, _ratings_at = at_address(Mind), at_address(Ratings)
_new_table, _new_secrets, _new_scratch = on_stack(Table), on_stack(Secrets), on_stack(Scratch)


@kernel
def _rating(table: Table, ratings: Ratings, move: int) -> float:
    """Of several equal cards on display, a master rates only the first."""
    for place in range(ratings.count):
        rated = ratings.moves[place]
        if rated == move or (table.phase == DRAFT and table.display[rated] == table.display[move]):
            return ratings.worth[place]
    return ratings.worth[0]


@subroutine
def _note(
    rules: Rules, table: Table, hand: Cards, watch: _Watch, luck: int, move: int, seen: Sighting
) -> bool:
    phase, judge, scratch = table.phase, _mind_at(watch.judge), _new_scratch()
    ratings = _ratings_at(call_decision(watch.rate, rules, table, hand, judge))
    if ratings.count < 2:
        return False
    seen.deal, seen.phase = watch.deal.indices[0], phase
    seen.withdrew = phase == TURN and move == WITHDRAW
    scratch.steps, scratch.me, scratch.secrets = watch.steps, table.seat, 0
    scratch.round_at = NO_ROUND
    for fact in range(watch.fact_counts[phase]):
        value = value_of(rules, table, hand, judge, scratch, watch.facts[phase, fact])
        seen.facts[fact] = int(min(max(value, -_LARGEST), _LARGEST))
    made = _rating(table, ratings, move)
    for action in range(watch.action_counts[phase]):
        mind = _mind_at(watch.actions[phase, action])
        mind.stream.state, mind.fired[0] = luck, 0
        other = call_decision(mind.decisions[phase], rules, table, hand, mind)
        gain = PER_POINT * (_rating(table, ratings, other) - made)
        seen.gains[action] = int(min(max(gain, -_LARGEST), _LARGEST)) if mind.fired[0] else NO_MOVE
    return True


@entry
def _watch_game(
    rules: Rules,
    watch: _Watch,
    minds: Annotated[Array, array_type(Mind, 2)],  # seat, strategy
    seen: Annotated[Array, array_type(Sighting, 1)],
) -> int:
    """Gives the number of sightings. Only built-ins and scripts may play: no move is checked."""
    table, secrets, count = _new_table(), _new_secrets(), 0
    set_up(rules, table, secrets, watch.deal)
    for seat in range(rules.players):
        take_seat(minds[seat, watch.seating[seat]], seat, watch.deal)
    for _ in range(rules.visits):
        go_on(rules, table, secrets)
        while table.phase != BETWEEN_VISITS:
            taker = watch.seating[table.seat]
            hand, mind = secrets.hands[table.seat], minds[table.seat, taker]
            is_watched = taker == 0 and table.phase < CHOOSE and count < len(seen)
            luck = mind.stream.state + 0
            move = call_decision(mind.decisions[table.phase], rules, table, hand, mind)
            if is_watched and watch.fact_counts[table.phase]:
                count += _note(rules, table, hand, watch, luck, move, seen[count])
            apply(rules, table, secrets, move)
    return count


def _always(action: str) -> Strategy:
    return Definition(base="greedy@1", rules=(Rule(do=action),)).strategy(action)


def watch_games(
    arm: Arm,
    judge: Strategy,
    lists: Sequence[Checklist],
    seed: int,
    deals: range,
    stop: threading.Event | None,
) -> Array:
    """The `Sighting`s of the arm's first strategy, in a game of each deal. `lists` go by phase."""
    box, watch, packer = arm.box, _Watch.new(), Packer({}, arm.edition)
    brains, rater = [load(each, box) for each in arm.lineup], load(judge, box)
    tries = [[load(_always(do), box) for do in each.actions] for each in lists]
    for phase, (each, own) in enumerate(zip(lists, tries, strict=True)):
        watch.fact_counts[phase], watch.action_counts[phase] = len(each.facts), len(own)
        watch.facts[phase, : len(each.facts)] = [
            packer.add(parse_number(f, ())) for f in each.facts
        ]
        watch.actions[phase, : len(own)] = [brain.mind.decisions.ctypes.data for brain in own]
    steps, minds = packer.packed(), seat_minds(arm, brains)
    watch.rate, watch.judge = rate_every_move.address, rater.mind.decisions.ctypes.data
    watch.steps, watch.deal.seed = steps.ctypes.data, seed

    seen, found = np.zeros(_ROOM, Sighting.dtype), []
    for deal in deals:
        if stop is not None and stop.is_set():
            raise Stopped
        watch.deal.indices[:] = deal
        watch.seating[: arm.players] = np.roll(arm.tables[0], deal % arm.players)
        found.append(seen[: _watch_game(box.rules, watch, minds, seen)].tobytes())
    return np.frombuffer(b"".join(found), Sighting.dtype)
