"""How far a master's tastes tilt it towards a move, in points. Its own tastes tilt nothing."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    WITHDRAW,
    card_of,
    extra_of,
    most_shown_by_rivals,
    prize_to_build,
    prizes_open_to,
)
from tajsim.simcore.engine.state import (
    BUILD,
    CHOOSE,
    COURTIER_PRIZES,
    ELEPHANT,
    FIRST_SPECIAL,
    GOOD_TILE,
    MOGUL,
    PALACE_PRIZES,
    POINTS_TILE,
    TURN,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import ahead_in
from tajsim.strategies.master.lanes import lane, total
from tajsim.strategies.master.prospects import prospect_of
from tajsim.strategies.master.scale import scaled
from tajsim.strategies.master.settings import MasterWeights
from tajsim.strategies.master.stakes import Survey, tile_points, tile_promise

# Rough worths, in points, for the tastes to multiply.
_CARD, _TOKEN, _SYMBOL_DRAFTED = 1.5, 1.0, 0.4
_LEAD_HOLDS = 0.75  # the share of a prize that leading in it is worth


@kernel
def has_tastes(w: MasterWeights) -> bool:
    multiplies = w.goods_taste != 1 or w.connection_taste != 1 or w.token_taste != 1
    return multiplies or w.card_taste != 1 or w.pass_bonus != 0 or w.stay_bonus != 0


@kernel
def _for_prizes(rules: Rules, table: Table, survey: Survey, w: MasterWeights, shown: int) -> float:
    seat = table.seat
    won = ahead_in(shown, most_shown_by_rivals(table, seat)) & prizes_open_to(rules, table, seat)
    scale = survey.scale
    province = scaled(scale.road_points, scale.roads)
    roads = max(survey.stakes[seat].crown - scale.palace_points, 0) + province
    return (
        (w.goods_taste - 1) * lane(survey.prices[seat], ELEPHANT) * (won >> ELEPHANT)
        + (w.connection_taste - 1) * roads * (won & PALACE_PRIZES != 0)
        + (w.token_taste - 1) * _TOKEN * bits.count(won & COURTIER_PRIZES)
    )


@kernel
def _for_turn(rules: Rules, table: Table, survey: Survey, w: MasterWeights, move: int) -> float:
    shown, card_worth = table.shown[table.seat], (w.card_taste - 1) * _CARD
    if move == WITHDRAW:
        passing = (table.plays[table.seat] == 0) * (w.pass_bonus + card_worth * rules.pass_cards)
        return passing + _for_prizes(rules, table, survey, w, shown)
    extra, is_contested = extra_of(move), bits.count(table.staying) > 1
    shown += rules.symbols[card_of(move)] + rules.symbols[extra]
    prizes = _for_prizes(rules, table, survey, w, shown) * (_LEAD_HOLDS if is_contested else 1.0)
    return prizes + w.stay_bonus * is_contested - card_worth * (1 + (extra < FIRST_SPECIAL))


@kernel
def _for_city(rules: Rules, table: Table, survey: Survey, w: MasterWeights, city: int) -> float:
    prospect = prospect_of(rules, table, survey.prospects, table.palaces[table.seat] | 1 << city)
    tile, scale = table.tiles[city], survey.scale
    roads = scale.road_points * (prospect.now + prospect.hoped / 4)
    goods = (
        tile_points(scale, table, table.seat, tile) + tile_promise(rules, scale, table, tile) / 4
    )
    is_good = GOOD_TILE <= tile < POINTS_TILE and prize_to_build(rules, table) != MOGUL
    return (w.connection_taste - 1) * roads + (w.goods_taste - 1) * goods * is_good


@subroutine
def tilt(rules: Rules, table: Table, survey: Survey, w: MasterWeights, move: int) -> float:
    if table.phase == TURN:
        return _for_turn(rules, table, survey, w, move)
    if table.phase == BUILD:
        return _for_city(rules, table, survey, w, move)
    if table.phase == CHOOSE:
        return 0.0
    symbols = survey.faces.symbols[table.display[move]]
    wanted = (w.goods_taste - 1) * lane(symbols, ELEPHANT)
    wanted += (w.token_taste - 1) * total(symbols & 0xFFFFFFFF) / 2
    return _SYMBOL_DRAFTED * wanted * (table.visit + 1 < rules.visits)
