"""What things score: goods, connections, and the cards left at the end."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_size, longest_colour
from tajsim.simcore.engine.house import house_rules
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.state import (
    COLOUR_COUNT,
    GAME_ENDS,
    GAME_OVER,
    GOOD_COUNT,
    GOOD_TILE,
    GOODS,
    HAND,
    POINTS_TILE,
    SPECIAL_GROUP,
    WHITE_GROUP,
    WHOLE_WIN,
    Cards,
    Rules,
    Secrets,
    Table,
)


@kernel
def award(table: Table, seat: int, source: int, points: int) -> None:
    table.points[seat, source] += points
    table.score[seat] += points


@kernel
def goods_points(held: int, gained: int) -> int:
    """Each good scores 1, and 1 for each of its kind already held."""
    return gained * held + (gained * (gained + 1) >> 1)


@kernel
def gain_goods(table: Table, seat: int, good: int, gained: int) -> None:
    award(table, seat, GOODS, goods_points(table.goods[seat, good], gained))
    table.goods[seat, good] += gained


@kernel
def province_tile_points(rules: Rules, table: Table, seat: int, visit: int) -> int:
    """What that visit's province tile would score with the goods held now."""
    points = 0
    for good in range(GOOD_COUNT):
        points += goods_points(table.goods[seat, good], rules.tile_goods[visit, good])
    return points


@kernel
def shows_good(tile: int) -> bool:
    return (tile >= GOOD_TILE) & (tile < POINTS_TILE)


@kernel
def good_on(tile: int) -> int:
    """The good on a bonus tile, or any good if it shows none."""
    return (tile - GOOD_TILE) % GOOD_COUNT


@kernel
def bonus_tile_points(table: Table, seat: int, tile: int) -> int:
    """What a bonus tile would score now."""
    for_good = goods_points(table.goods[seat, good_on(tile)], 1)
    return bits.either(shows_good(tile), for_good, max(tile - POINTS_TILE, 0))


@kernel
def provinces_of(rules: Rules, cities: int) -> int:
    """The set of provinces that these cities lie in."""
    provinces = 0
    while cities:
        provinces |= 1 << rules.province_of[bits.first(cities)]
        cities = bits.without_first(cities)
    return provinces


@kernel
def connections(rules: Rules, table: Table, palaces: int) -> int:
    """How many other provinces the new palaces are joined to, through cities with `palaces`."""
    provinces = 1 << table.province
    reached = waiting = palaces & rules.cities_of[table.province]
    while waiting:
        city = bits.first(waiting)
        provinces |= 1 << rules.province_of[city]
        waiting = bits.without_first(waiting) | (rules.roads[city] & palaces & ~reached)
        reached |= waiting
    return bits.count(provinces) - 1


@kernel
def hand_points(rules: Rules, hand: Cards) -> int:
    """White cards, special cards and the longest colour."""
    longest = longest_colour(hand)
    coloured = longest
    if rules.end_tied_colours:
        coloured = 0
        for colour in range(COLOUR_COUNT):
            coloured += longest * (group_size(hand, colour) == longest)
    return (
        rules.end_colour_points * coloured
        + rules.end_white_points * group_size(hand, WHITE_GROUP)
        + rules.end_special_points * group_size(hand, SPECIAL_GROUP)
    )


@kernel
def _standing(rules: Rules, table: Table, seat: int) -> int:
    """The score, with the tie-break as a fraction of a point."""
    return 8 * table.score[seat] + rules.tie_break[seat]


@subroutine
def end_game(rules: Rules, table: Table, secrets: Secrets) -> None:
    for seat in range(rules.players):
        award(table, seat, HAND, hand_points(rules, secrets.hands[seat]))
    house_rules(rules, table, secrets, GAME_ENDS, 0)
    best = _standing(rules, table, 0)
    for seat in range(rules.players):
        best = max(best, _standing(rules, table, seat))
    winners = 0
    for seat in range(rules.players):
        winners += _standing(rules, table, seat) == best
    for seat in range(rules.players):
        table.win[seat] = (_standing(rules, table, seat) == best) * (WHOLE_WIN // winners)
    table.phase = GAME_OVER
