"""What a master makes of an edition before play: its scale of points, and how its rules differ.

House rules can say anything, so they are read by what they do to a few games between experts.
"""

from functools import lru_cache, reduce
from itertools import permutations
from operator import or_
from typing import NamedTuple

import numpy as np

from tajsim.simcore.box import Box, members, open_box
from tajsim.simcore.edition import Edition, Setup, load_edition
from tajsim.simcore.engine import state
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import COURTIER_COUNT, FIRST_SPECIAL, FIRST_WHITE, Rules
from tajsim.simcore.engine.symbols import WIDTH
from tajsim.simcore.engine.tally import POINTS
from tajsim.simcore.runs.arm import Arm, first_deal
from tajsim.simcore.runs.games import Games, play_games
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.simcore.words import MAX_GROUP_CARDS
from tajsim.strategies.catalogue import EXPERT
from tajsim.strategies.master.layers import TRAIT_STEPS, TRAITS
from tajsim.strategies.master.scale import ONE, Scale

# What each courtier's special card does in the published game.
_SYMBOL, _ELEPHANT, _COLOUR, _POINTS = range(COURTIER_COUNT)
# A master's usual points in the standard game, from goods, palaces, connections, bonus tiles,
# special cards and the hand.
_USUAL_POINTS = (16, 8, 10, 3, 3, 8)
_USUAL_COUNTS = {"tokens": 10, "palaces": 13, "province_tiles": 3, "passes": 2}
_SOURCES = len(_USUAL_POINTS)
_PROBE_GAMES, _PROBE_ERRORS = 160, 4  # a rate within so many standard errors of 0 counts as 0
_PROBE_TALLIES = {"cards_played": 4, "passes": 8, "palaces": 8, "province_tiles": 30}
_FURTHEST_TRAIT = 4


class Reading(NamedTuple):
    scale: Scale
    traits: Array  # how it differs from the standard game of four, in TRAIT_STEPS


class _HouseEffects(NamedTuple):
    # By source, in halves: the points that house rules add to each, in all and at the end.
    added: Array = np.zeros(_SOURCES, int)
    late: Array = np.zeros(_SOURCES, int)
    for_counts: float = 0  # what they pay in a game for prizes and passes
    other_points: float = 0  # the standard deviation of all that they pay beside `added`
    play: tuple[float, ...] = (0,) * len(_PROBE_TALLIES)  # their changes, for a seat in a visit


def courtiers_roles(rules: Rules) -> list[int]:
    """For each courtier, the published game's courtier whose special card is most like its own."""
    roles = [_role(rules, courtier) for courtier in range(COURTIER_COUNT)]
    orders = permutations(range(COURTIER_COUNT))
    return list(max(orders, key=lambda order: np.equal(order, roles).sum()))


def at_face_value(rules: Rules) -> Scale:
    scale = Scale.new()
    scale.unit, scale.spread = 1, 1.0
    scale.point = scale.goods = scale.bonus = scale.special = scale.hand = scale.roads = ONE
    scale.road_points, scale.palace_points = rules.connection_points, rules.palace_points
    return scale


@lru_cache(maxsize=128)
def read_edition(edition: Edition, players: int) -> Reading:
    box, standard = (
        open_box(edition, players, Setup()),
        open_box(load_edition("standard@1"), 4, Setup()),
    )
    effects = _probe(edition, players) if edition.house_rules else _HouseEffects()
    scale = _scale(box.rules, standard.rules, effects)
    scale.ties = reduce(or_, _tied_prizes(edition), 0)
    usual = _traits(standard, at_face_value(standard.rules), _HouseEffects())
    traits = np.clip(_traits(box, scale, effects) - usual, -_FURTHEST_TRAIT, _FURTHEST_TRAIT)
    return Reading(scale, np.rint(traits * TRAIT_STEPS).astype(np.int64))


def _tied_prizes(edition: Edition) -> list[int]:
    """For each house rule that lets a tie win, the prizes for which it always does."""
    rules = zip(edition.house_rules, edition.parsed_rules, strict=True)
    return [
        0 if rule.when else parsed.prizes
        for rule, parsed in rules
        if rule.allow and parsed.ties_only
    ]


def _role(rules: Rules, courtier: int) -> int:
    card = FIRST_SPECIAL + courtier
    if rules.card_points[card] or rules.card_draws[card]:
        return _POINTS
    if rules.symbols[card] >> WIDTH * state.ELEPHANT:
        return _ELEPHANT
    return _COLOUR if rules.frees_colour[card] else _SYMBOL


def _experts_games(edition: Edition, players: int) -> Games:
    seats = [Strategy(name="expert", definition={}, cost=EXPERT.cost)] * players
    arm = Arm.seated(seats, name="probe", edition=edition, first_deal=first_deal("tune", 300))
    return play_games(Games(arm, 0, _PROBE_GAMES), 0, lambda *_: Brain(EXPERT.mind({}, players)))


def _probe(edition: Edition, players: int) -> _HouseEffects:
    games = _experts_games(edition, players)
    without = _experts_games(edition.model_copy(update={"house_rules": ()}), players)
    sources = games.tallies[:, :, POINTS : POINTS + _SOURCES]
    added = games["score"] - sources.sum(axis=2)
    late = games["score"] - games.scores[:, :, -1] - games["points_hand"]
    # With these beside them, a bonus for the elephant is not mistaken for one on goods.
    causes = np.dstack([sources, *(games[name] for name in _USUAL_COUNTS)])
    rates, late_rates = _rates(causes, added), _rates(causes, late)
    for_counts = abs(int(rates[_SOURCES:] @ list(_USUAL_COUNTS.values()))) / 2
    rates, late_rates = (np.maximum(each[:_SOURCES], -2) for each in (rates, late_rates))
    rest = added - sources @ rates / 2
    unexplained = round(float(np.std(rest - rest.mean(axis=1, keepdims=True))), 2)
    play = (
        weight * (int(games[name].sum()) - int(without[name].sum())) / games.scores.size
        for name, weight in _PROBE_TALLIES.items()
    )
    return _HouseEffects(rates, late_rates, for_counts, unexplained, tuple(play))


def _rates(causes: Array, points: Array) -> Array:
    """Least squares within games, in halves. That keeps out chance, and a library's last digits."""
    known = (causes - causes.mean(axis=1, keepdims=True)).reshape(points.size, -1)
    wanted = (points - points.mean(axis=1, keepdims=True)).ravel()
    inverse = np.linalg.pinv(known.T @ known, hermitian=True)
    rates = inverse @ known.T @ wanted
    errors = np.std(wanted - known @ rates) * np.sqrt(np.abs(np.diag(inverse)))
    is_clear = np.abs(rates) > _PROBE_ERRORS * errors
    return np.asarray(np.floor(2 * rates + 0.499).astype(int) * is_clear)


def _prices(rules: Rules) -> list[float]:
    """For each source, a number that its points follow."""
    tiles = np.maximum(rules.bonus_tiles - state.POINTS_TILE, 0).sum() + rules.taj_mahal_points
    hand = rules.end_white_points + rules.end_special_points + 2 * rules.end_colour_points
    special = rules.card_points.sum()
    return [*map(float, (1, rules.palace_points, rules.connection_points, tiles, special, hand))]


def _scale(rules: Rules, standard: Rules, effects: _HouseEffects) -> Scale:
    rates = [1 + halves / 2 for halves in effects.added.tolist()]
    parts = zip(_USUAL_POINTS, rates, _prices(rules), _prices(standard), strict=True)
    width = effects.for_counts + sum(
        usual * rate * price / own for usual, rate, price, own in parts
    )
    scale = Scale.new()
    scale.spread = max(width / sum(_USUAL_POINTS), 0.5)
    # A whole unit, so that a small change of the rules rounds no input.
    scale.reads_rules, scale.unit = 1, max(int(scale.spread + 0.25), 1)
    goods, palaces, roads, bonus, special, hand = (rate / int(scale.unit) for rate in rates)
    scale.point, scale.roads = round(ONE / scale.unit), round(ONE * roads * rules.connection_points)
    scale.goods, scale.bonus = round(ONE * goods), round(ONE * bonus)
    scale.special, scale.hand = round(ONE * special), round(ONE * hand)
    scale.road_points, scale.palace_points = 1, round(palaces * rules.palace_points)
    scale.added[:_SOURCES], scale.added_late[:_SOURCES] = effects.added, effects.late
    scale.adds_late = int(effects.late.any())
    return scale


def _symbols(rules: Rules, cards: Array | int) -> Array:
    shifts = WIDTH * np.arange(state.SYMBOL_COUNT)
    return np.asarray(rules.symbols[cards][..., None] >> shifts & (2**WIDTH - 1))


def _special_traits(rules: Rules, scale: Scale) -> list[float]:
    """How cheap and how strong each special card is, in the order of the published game's."""
    traits: list[float] = []
    for courtier in np.argsort(courtiers_roles(rules)):
        card, tokens = FIRST_SPECIAL + courtier, rules.special_tokens[courtier]
        strength = _symbols(rules, card).sum() + rules.frees_colour[card] + rules.card_draws[card]
        strength += int(rules.card_points[card]) * scale.special / ONE / 2
        traits += [
            2 / tokens if tokens else 0,
            strength * (1 + rules.special_returns[courtier]) / 2,
        ]
    return traits


def _traits(box: Box, scale: Scale, effects: _HouseEffects) -> Array:
    """Each is sized so that a large change of its rule is about 1."""
    rules, hand = box.rules, scale.hand / ONE
    deck = rules.deck[: rules.deck_size]
    symbols = _symbols(rules, deck).sum(axis=0)
    traits = (
        *(rules.players == count for count in (2, 3, 5)),
        *(rules.starting_hand / 3, rules.cards_drafted, rules.display_shortfall / 2),
        *(rules.pass_cards, rules.blind_draft, rules.remember_drafts),
        *(scale.palace_points / 2, scale.roads / ONE, 2 * scale.goods / ONE),
        *(rules.taj_mahal_points * scale.bonus / ONE / 4, scale.spread / scale.unit),
        *(rules.end_white_points * hand, rules.end_special_points * hand),
        *(rules.end_colour_points * hand, rules.end_tied_colours),
        *(rules.start_player == order for order in (state.TRAILING, state.LEADING)),
        *(rules.turn_order == order for order in (state.TRAILING, state.LEADING)),
        *(rules.start_player_step % rules.players == 1, rules.visits / 4),
        max(16 - rules.palace_limit, 0) / 8 * (rules.palace_limit > 0),
        max(14 - rules.hand_limit, 0) / 6 * (rules.hand_limit > 0),
        *(rules.crown_first, rules.holder_hands_in),
        10 * np.count_nonzero(deck >= FIRST_WHITE) / len(deck),
        8 * symbols[state.ELEPHANT] / symbols.sum(),
        3 * symbols.sum() / len(deck),
        len(set(deck[deck < FIRST_WHITE] // MAX_GROUP_CARDS)),
        *_special_traits(rules, scale),
        sum(len(members(roads)) for roads in rules.roads) / len(box.cities),
        2 * rules.tile_goods.sum() / rules.visits,
        sum(1 if prizes == state.ALL_PRIZES else 0.25 for prizes in _tied_prizes(box.edition)),
        effects.other_points / scale.unit / 3,
        *effects.play,
    )
    assert len(traits) == TRAITS
    return np.array(traits, float)
