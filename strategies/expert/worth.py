"""What goods, special cards and cards in hand are worth to the seat that decides."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_size
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.scoring import province_tile_points
from tajsim.simcore.engine.state import (
    COURTIER_COUNT,
    ELEPHANT,
    FIRST_SPECIAL,
    GOOD_COUNT,
    NOBODY,
    SPECIAL_GROUP,
    Rules,
    Table,
)
from tajsim.simcore.engine.symbols import count_of, sum_of
from tajsim.simcore.words import MAX_SEATS
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.six import Six, flagged, six_of, where


@kernel
def by_kind(courtier: float, mogul: float, elephant: float) -> Six:
    return six_of(courtier, courtier, courtier, courtier, mogul, elephant)


@kernel
def visits_to_come(rules: Rules, table: Table) -> int:
    return rules.visits - 1 - table.visit


@kernel
def best_rival_score(rules: Rules, table: Table) -> int:
    best = -(2**30)
    for seat in range(MAX_SEATS):
        is_rival = (seat != table.seat) & (seat < rules.players)
        best = max(best, bits.either(is_rival, table.score[seat], best))
    return best


@kernel
def next_tile_points(rules: Rules, table: Table) -> int:
    return province_tile_points(rules, table, table.seat, min(table.visit + 1, rules.visits - 1))


@kernel
def goods_held(table: Table) -> int:
    goods = table.goods[table.seat]
    return goods[0] + goods[1] + goods[2] + goods[3]


@kernel
def good_promise(rules: Rules, table: Table, w: Weights, good: int) -> float:
    """What one more of a good will add to the goods gained later."""
    held = table.goods[table.seat, good]
    share = w.goods_to_come + w.goods_momentum * held + w.goods_hunger * goods_held(table)
    later = rules.goods_to_come[table.visit, good]
    return share * later + w.goods_time * visits_to_come(rules, table)


@kernel
def province_tile_worth(rules: Rules, table: Table, w: Weights) -> float:
    worth = w.province_tile + province_tile_points(rules, table, table.seat, table.visit)
    for good in range(GOOD_COUNT):
        worth += rules.tile_goods[table.visit, good] * good_promise(rules, table, w, good)
    return w.goods_taste * worth


@kernel
def card_worth(rules: Rules, table: Table, w: Weights) -> float:
    """What a card would win if it were kept for a later visit."""
    held, later = table.hand_size[table.seat], visits_to_come(rules, table)
    lead = table.score[table.seat] - best_rival_score(rules, table)
    worth = w.card + w.card_scarce / (held + 1) + w.card_growth * table.visit / rules.visits
    worth += w.card_specials * group_size(table.known[table.seat], SPECIAL_GROUP)
    worth += (
        w.card_rivals * (rules.deck_size - table.deck_count - table.discard_count) / rules.players
    )
    worth += w.card_last * (later == 1)
    usable = later / (later + abs(w.card_glut) * held + 1e-6)
    return w.card_taste * usable * (worth + w.card_lead * min(max(lead, -20), 20))


@kernel
def end_share(rules: Rules, table: Table, w: Weights) -> float:
    """How much the points for the last hand count now."""
    return 1 / (1 + abs(w.keep_end_fades) * visits_to_come(rules, table))


@kernel
def _earns(rules: Rules, w: Weights, courtier: int) -> float:
    card = FIRST_SPECIAL + courtier
    elephants = count_of(rules.symbols[card], ELEPHANT)
    return (
        w.special_points * (rules.card_points[card] + w.card * rules.card_draws[card])
        + w.special_elephant * elephants
        + w.special_symbol * (sum_of(rules.symbols[card]) - elephants)
        + w.special_colour * rules.frees_colour[card]
    )


@kernel
def special_earnings(rules: Rules, w: Weights) -> Six:
    """What each courtier's special card earns in one visit."""
    vizier, general = _earns(rules, w, 0), _earns(rules, w, 1)
    return six_of(vizier, general, _earns(rules, w, 2), _earns(rules, w, 3), 0.0, 0.0)


@kernel
def one_token_short(rules: Rules, table: Table, seat: int) -> int:
    """The set of courtiers whose next token would buy this seat a special card."""
    short = 0
    for courtier in range(COURTIER_COUNT):
        short |= (table.tokens[seat, courtier] + 1 == rules.special_tokens[courtier]) << courtier
    return short


@kernel
def special_worth(rules: Rules, table: Table, w: Weights) -> Six:
    """What each courtier's special card would earn from the next visit on."""
    later, exists, returns = visits_to_come(rules, table), 0, 0
    for courtier in range(COURTIER_COUNT):
        exists |= (rules.special_tokens[courtier] > 0) << courtier
        returns |= rules.special_returns[courtier] << courtier
    span = later * abs(w.special_span) / (later + abs(w.special_span) + 1e-6)
    uses = where(flagged(returns), span, min(later, 1))
    ending = w.special_end * rules.end_special_points * end_share(rules, table, w)
    return w.token_taste * flagged(exists) * (special_earnings(rules, w) * uses + ending)


@kernel
def specials_held(table: Table, seat: int) -> int:
    held = 0
    for courtier in range(COURTIER_COUNT):
        held |= (table.holder[courtier] == seat) << courtier
    return held


@kernel
def token_share(rules: Rules, table: Table, w: Weights) -> Six:
    """How much of its special card's worth each token brings."""
    later, mine = visits_to_come(rules, table), specials_held(table, table.seat)
    step = w.token_step * later / (later + abs(w.token_step_fades) + 1e-6)
    share = where(flagged(one_token_short(rules, table, table.seat)), 1.0, step)
    unheld = where(flagged(specials_held(table, NOBODY)), 1.0, 1 + w.token_theft)
    return share * where(flagged(mine), w.token_held, unheld)
