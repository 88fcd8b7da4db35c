"""What things are worth in points, early, midway and late. `worth` and `guide` share this.

Every seat is given a thing at random at each stage, and the game is played to its end. So one game
is a dozen experiments, and least squares takes them apart.
"""

import threading
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tajsim.analyses.lab.worth import gifts
from tajsim.analyses.stats.intervals import t_quantile
from tajsim.simcore.box import Box
from tajsim.simcore.edition import parse_card
from tajsim.simcore.edition.cards import face_order
from tajsim.simcore.engine import state
from tajsim.simcore.engine.batch import Batch
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.moves import describe_illegal
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Stopped, blame, seat_minds
from tajsim.simcore.words import COURTIERS, GOODS
from tajsim.strategies.loading import load

STAGES = ("early", "midway", "late")
COLUMNS = ["thing", "stage", "points", "low", "high", "kind", "visit", "lead"]
_POINTS_GIVEN = 4  # in the standard game; one would be lost in the noise
# How likely each kind is, where most have 2. A later gift of a special card takes it from its
# holder, and every price rests on the gift of points.
_WEIGHTS = {"special": 1, "points": 10}
_EMPTY_SHARE = 1 / 6  # of the menu: every price is measured against getting nothing
_FEWEST_GIVEN = 20
_CALL_COST = 50_000  # microseconds; compiled code sees no Ctrl-C
_ROADS = ("no road", "1 road", "2+ roads")


class Thing(NamedTuple):
    name: str
    kind: str
    gift: int  # the engine's kind
    value: int = 0
    cards: tuple[int, ...] = ()


def things_in(box: Box) -> list[Thing]:
    edition, faces = box.edition, dict[tuple[bool, str], list[int]]()
    for card, name in box.cards.items():
        group, face = parse_card(name)
        if group != "special":
            faces.setdefault((group == "white", face), []).append(card)
    goods = {*edition.tiles.bonus, *(good for tile in box.province_tiles for good in tile)}
    specials = {name: COURTIERS.index(card.won_with) for name, card in edition.specials.items()}
    deck = tuple(card for cards in faces.values() for card in cards)
    rules = box.rules
    scale = max(1, rules.palace_points, rules.connection_points, rules.end_colour_points)
    return [
        *(
            Thing(f"{'white ' if is_white else ''}{face}", "face", state.GIFT_CARD, 0, tuple(cards))
            for (is_white, face), cards in sorted(
                faces.items(), key=lambda item: (item[0][0], face_order(item[0][1]))
            )
        ),
        Thing("a card in hand", "card", state.GIFT_CARD, 0, deck),
        Thing("a card of your longest colour", "card", gifts.GIFT_LONGEST),
        *(
            Thing(f"a {COURTIERS[n]} token", "token", state.GIFT_TOKEN, n)
            for n in specials.values()
        ),
        *(
            Thing(f"the {name} card", "special", state.GIFT_SPECIAL, n)
            for name, n in specials.items()
        ),
        *(Thing(f"one {g}", "good", state.GIFT_GOOD, n) for n, g in enumerate(GOODS) if g in goods),
        *(
            Thing(f"a palace with {roads} ahead", "palace", gifts.GIFT_PALACE, number)
            for number, roads in enumerate(_ROADS)
        ),
        Thing("one point", "points", state.GIFT_POINTS, _POINTS_GIVEN * int(scale)),
    ]


def stage_visits(box: Box) -> dict[str, int]:
    """The visit, from 0, in the middle of each third. A very short game has fewer stages."""
    visits = {(2 * third + 1) * int(box.rules.visits) // 6: STAGES[third] for third in (0, 2, 1)}
    return {visits[visit]: visit for visit in sorted(visits)}


def _menu(things: list[Thing]) -> tuple[Array, Array]:
    """The gifts to draw from, and the thing that each is."""
    numbers = [n for n, each in enumerate(things) for _ in range(_WEIGHTS.get(each.kind, 2))]
    menu = np.zeros(round(len(numbers) / (1 - _EMPTY_SHARE)), state.Gift.dtype)
    menu["kind"] = gifts.NO_GIFT
    for gift, thing in zip(menu, (things[number] for number in numbers), strict=False):
        gift.kind, gift.value = thing.gift, thing.value
        for card in thing.cards:
            gift.faces.words[card // 64] |= np.int64(1) << card % 64
    return menu, np.array(numbers)


def price_sums(arm: Arm, seed: int, games: range, stop: threading.Event | None) -> dict[str, Array]:
    """Play these games, counted from 0. Each has a deal of its own."""
    box, things = arm.box, things_in(arm.box)
    (menu, thing_at), visits = _menu(things), np.array(list(stage_visits(box).values()))
    brains, numbers = [load(each, box) for each in arm.lineup], np.array(games)
    seating = arm.seating(0, len(arm.tables)).astype(np.int64).take(numbers, 0, mode="wrap")
    outcomes, batch = np.zeros(len(games), gifts.Outcome.dtype), Batch.new()
    batch.deal.seed, step = seed, max(int(_CALL_COST * arm.games_per_deal / arm.cost), 1)
    fixed = seat_minds(arm, brains), seating, numbers + first_deal("report", 2), menu, visits
    while batch.game < len(games):
        if stop is not None and stop.is_set():
            raise Stopped
        cause: str | BaseException
        try:
            last = min(batch.game + step, len(games))
            if gifts.play_with_gifts(box.rules, batch, *fixed, outcomes, last):
                continue
            brain = brains[seating[batch.game, batch.table.seat]]
            cause = brain.failure() or describe_illegal(box, batch.table, batch.move)
        except Exception as error:
            cause = error
        strategy = arm.lineup[seating[batch.game, batch.table.seat]]
        raise blame(strategy, games[batch.game] + 1, batch.decisions.sum(), batch.table, cause)

    seats, moments, counts = slice(arm.players), [], []
    for stage in range(len(visits)):
        given = outcomes["given"][:, stage, seats, None]
        has = (given != gifts.NOT_GIVEN) & (thing_at[given] == np.arange(len(things)))
        parts = has, outcomes["standings"][:, stage, seats], outcomes["scores"][:, seats, None]
        rows = np.concatenate(parts, axis=2, dtype=float)
        # Each seat less the table's mean, times the number of seats to keep the numbers whole.
        rows = (arm.players * rows - rows.sum(axis=1, keepdims=True)).reshape(-1, rows.shape[2])
        moments.append(rows.T @ rows)
        counts.append(has.sum(axis=(0, 1)))
    return {"moments": np.array(moments), "given": np.array(counts), "games": np.array(len(games))}


def prices_table(box: Box, sums: dict[str, Array]) -> pd.DataFrame:
    """A price is the points on the track that add as much to the final `lead` as the thing does.

    The two differ, because strong rivals turn on a leader. There is no row for a thing that could
    hardly ever be given at a stage, nor for a stage at which points were not shown to help.
    """
    things, rows = things_in(box), list[tuple[Any, ...]]()
    point, given = len(things) - 1, things[-1].value
    stages = zip(stage_visits(box).items(), sums["moments"], sums["given"], strict=True)
    for (stage, visit), moments, counts in stages:
        leads, margins = _least_squares(moments, int(sums["games"]) * (box.players - 1))
        if counts[point] < _FEWEST_GIVEN or leads[point] <= np.sqrt(margins[point, point]):
            continue
        for number in np.flatnonzero(counts[:point] >= _FEWEST_GIVEN).tolist():
            pair, thing = [number, point], things[number]
            price = given * _ratio(leads[pair], margins[np.ix_(pair, pair)])
            rows.append((thing.name, stage, *price, thing.kind, visit + 1, leads[number]))
        rows.append((things[point].name, stage, 1, 1, 1, "points", visit + 1, leads[point] / given))
    order = {thing.name: number for number, thing in enumerate(things)}
    return pd.DataFrame(sorted(rows, key=lambda row: order[row[0]]), columns=COLUMNS)


def _least_squares(moments: Array, observations: float) -> tuple[Array, Array]:
    """What each column adds to the last; and their covariance, scaled to a 95% interval's reach."""
    inputs, with_score = moments[:-1, :-1], moments[:-1, -1]
    sizes = np.sqrt(np.maximum(np.diag(inputs), 1))
    scale, freedom = np.outer(sizes, sizes), max(observations - len(inputs), 1)
    inverse = np.linalg.pinv(inputs / scale, 1e-10, hermitian=True) / scale
    effects = inverse @ with_score
    noise = max(moments[-1, -1] - effects @ with_score, 0) / freedom
    return effects, t_quantile(freedom + 1, 0.95) ** 2 * noise * inverse


def _ratio(pair: Array, margins: Array) -> Array:
    """The first over the second, which is clearly above 0, with Fieller's interval."""
    (top, shared), (_, bottom) = np.outer(pair, pair) - margins
    reach = np.sqrt(max(shared**2 - top * bottom, 0))
    return np.array([pair[0] / pair[1], (shared - reach) / bottom, (shared + reach) / bottom])
