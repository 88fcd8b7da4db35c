"""What a player can see before the first move, and how win rates go with it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tajsim.analyses.lab.effects import levels, within
from tajsim.analyses.lab.measures import together
from tajsim.analyses.stats.moments import Joint, bonferroni_level, contrast, select
from tajsim.analyses.stats.slopes import slope_sums, slopes
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import GOOD_TILE, POINTS_TILE, WHOLE_WIN
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums

# In the order of the stored sums.
FEATURES = ("neighbours", "early_goods", "early_points", "tiles_when_opening")
HAND = {
    "white_cards": "start_white",
    "longest_colour": "start_longest_colour",
    "elephants": "start_elephants",
}


def setup_features(games: Games) -> Array:
    """FEATURES by game and seat. Early is the first third of the visits."""
    arm, box = games.arm, games.arm.box
    visits = games.orders.shape[1]
    homes = [box.provinces.index(arm.edition.board.cities[city]) for city in box.fortresses]
    # A shorter game never reaches some provinces.
    visit_of = np.full((len(games), len(box.provinces)), visits, games.orders.dtype)
    np.put_along_axis(visit_of, games.orders.astype(np.intp), np.arange(visits), axis=1)
    reached = visit_of[:, np.array(homes, np.intp)]
    early = reached < max(round(visits / 3), 1)
    step = arm.edition.rules_for(arm.players).start_player_step
    opener = np.where(reached < visits, reached * step % arm.players, -1)

    found = np.empty((len(games), arm.players, len(FEATURES)))
    found[..., 0] = games.neighbours[:, None]
    found[..., 1] = (early & (games.tiles >= GOOD_TILE) & (games.tiles < POINTS_TILE)).sum(axis=1)[
        :, None
    ]
    found[..., 2] = (early & (games.tiles >= POINTS_TILE)).sum(axis=1)[:, None]
    for seat in range(arm.players):
        found[:, seat, 3] = (opener == seat).sum(axis=1)
    return found


def reduce_seats(played: Sequence[Games]) -> dict[str, Array]:
    (games,) = played
    arm, split = games.arm, games.by_observation
    features, win = split(setup_features(games)), split(games["win"])
    by_seat = [slope_sums(features[:, :, seat], win[:, :, seat]) for seat in range(arm.players)]

    hands = np.stack([games[tally] for tally in HAND.values()], axis=-1)
    if any(arm.edition.rules_for(arm.players).extra_cards):
        # Otherwise a seat's own advantage would be put down to its larger hand.
        seats = np.broadcast_to(np.eye(arm.players)[:, 1:], (*hands.shape[:2], arm.players - 1))
        hands = np.concatenate([hands, seats], axis=-1)
    rows = hands.reshape(len(win), -1, hands.shape[-1])
    worth = [slope_sums(rows, games[tally].reshape(len(win), -1)) for tally in ("win", "score")]
    return {**together("seats", played), "features": np.array(by_seat), "hands": np.array(worth)}


def reduce_plans(played: Sequence[Games]) -> dict[str, Array]:
    """A plan has at most one seat in a game."""
    (games,) = played
    features, split = setup_features(games), games.by_observation
    rows, by_plan = np.arange(len(games)), []
    for plan in range(len(games.arm.lineup)):
        taken = games.seating == plan
        at = rows, taken.argmax(axis=1)
        by_plan.append(slope_sums(*map(split, (features[at], games["win"][at], taken.any(axis=1)))))
    return {"features": np.array(by_plan)}


def features_table(arm: Arm, by_seat: Sums, by_plan: dict[str, Array]) -> pd.DataFrame:
    """The change in win rate for one more of each feature, with the others held level."""
    fitted = [("seat", str(seat), sums) for seat, sums in enumerate(by_seat["features"], 1)]
    fitted += [("plan", name, sums) for name, sums in by_plan.items()]
    kept = _varying(arm)
    strict = bonferroni_level(len(fitted) * len(kept))
    parts = [
        _slope_table(select(slopes(sums, scale=WHOLE_WIN), kept), strict).assign(
            feature=[FEATURES[number] for number in kept], kind=kind, who=who
        )
        for kind, who, sums in fitted
    ]
    columns = ["feature", "kind", "who", "estimate", "low", "high", "clear"]
    return pd.concat(parts, ignore_index=True)[columns]


def hands_table(sums: Sums) -> pd.DataFrame:
    """What one more is worth in a starting hand, with the other two held level."""
    kept = np.arange(len(HAND))
    wins = _slope_table(select(slopes(sums["hands"][0], scale=WHOLE_WIN), kept), 1 - 0.05 / 3)
    points = levels(select(slopes(sums["hands"][1]), kept), is_rate=False)
    wins.insert(0, "feature", list(HAND))
    return wins.assign(points=points.estimate, points_low=points.low, points_high=points.high)


def _slope_table(joint: Joint, strict: float) -> pd.DataFrame:
    joint = joint._replace(values=joint.values.clip(-1, 1))
    found = within(contrast(joint, bound=1.0), -1, 1)
    adjusted = contrast(joint, bound=1.0, level=strict)
    return pd.DataFrame(found._asdict()).assign(clear=(adjusted.low > 0) | (adjusted.high < 0))


def _varying(arm: Arm) -> list[int]:
    """The features that differ from deal to deal, and that mean something under these rules."""
    tiles, rules = arm.edition.tiles.bonus, arm.edition.rules_for(arm.players)
    shuffled = arm.setup.province_order is None and len(arm.edition.board.provinces) > 2
    shuffled &= arm.edition.visits_for(arm.players) > 1
    tiles_move = shuffled or (arm.setup.bonus_tiles is None and len(tiles) > 1)
    rotates = rules.start_player == "rotate" and rules.start_player_step % arm.players != 0
    rotates &= rules.turn_order == "clockwise" and "starts" not in arm.edition.house_effects
    varies = (
        shuffled,
        tiles_move and any(tile != "card" and not tile.startswith("+") for tile in tiles),
        tiles_move and any(tile.startswith("+") for tile in tiles),
        shuffled and rotates and bool(tiles),
    )
    return [number for number, each in enumerate(varies) if each]
