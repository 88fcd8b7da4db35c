"""Which card to take from the display."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, group_of, group_size, longest_colour, symbols_in
from tajsim.simcore.engine.jit import Array, Record, array, subroutine
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.state import ELEPHANT, FIRST_WHITE, WHITE_GROUP, Cards, Rules, Table
from tajsim.simcore.engine.symbols import count_of
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.ratings import Ratings
from tajsim.strategies.expert.six import counted, flagged, total
from tajsim.strategies.expert.worth import (
    by_kind,
    end_share,
    goods_held,
    next_tile_points,
    one_token_short,
    special_earnings,
    visits_to_come,
)


class Held(Record):
    symbols: Array = array(int, WHITE_GROUP + 1)  # by colour, then on all the extras


_new_held = on_stack(Held)
# How strongly a taste for goods or tokens shows in the draft.
_BIAS = 1.5


@subroutine
def rate_drafts(rules: Rules, table: Table, hand: Cards, w: Weights, ratings: Ratings) -> None:
    ratings.count = table.display_count
    held, everything = _new_held(), 0
    clear_record(held)
    low, high = hand.words[0], hand.words[1]
    while low | high:
        slot = bits.first_of_pair(low, high)
        low, high = bits.pair_without_first(low, high)
        held.symbols[group_of(slot)] += rules.symbols[slot]
        everything += rules.symbols[slot]
    held.symbols[WHITE_GROUP] = symbols_in(rules, hand.words[EXTRAS], FIRST_WHITE)
    everything += held.symbols[WHITE_GROUP]

    elephant = w.draft_elephant + w.draft_for_tile * next_tile_points(rules, table)
    elephant += w.draft_for_goods * goods_held(table) + w.draft_elephant_late * table.visit
    wanted = by_kind(1.0, w.draft_mogul, elephant) + by_kind(0.0, 0.0, _BIAS * (w.goods_taste - 1))
    wanted += by_kind(_BIAS * (w.token_taste - 1), 0.0, 0.0)
    lasting = 1 - w.draft_special_fades * table.visit / rules.visits
    tokens = flagged(one_token_short(rules, table, table.seat)) * w.draft_for_token
    wanted += tokens + special_earnings(rules, w) * (w.draft_for_special * lasting)
    wanted += (counted(everything) < 0.5) * w.draft_variety
    wanted += counted(everything) * by_kind(w.draft_stock, w.draft_stock, w.draft_stock_elephant)
    matching = by_kind(w.draft_match, w.draft_match, w.draft_herd)
    longest, playable = longest_colour(hand), min(visits_to_come(rules, table), 1)
    ending = abs(w.draft_end) * end_share(rules, table, w) + 1e-3
    may_play_white = rules.allowed_extras[table.seat] & 1

    for position in range(table.display_count):
        card = table.display[position]
        group = group_of(card)
        size, symbols = group_size(hand, group), counted(rules.symbols[card])
        worth = total(symbols * (wanted + counted(held.symbols[group]) * matching))
        if group == WHITE_GROUP:
            worth += w.draft_white - w.draft_white_glut * size
            worth += w.draft_white_elephant * count_of(rules.symbols[card], ELEPHANT)
            worth = playable * may_play_white * worth + ending * rules.end_white_points
        else:
            worth += w.draft_colour * size + w.draft_new_colour * (size == 0)
            worth += w.draft_longest * (size == longest) + w.draft_pair * (size == 1)
            # At the very end, a longer colour may yet become the longest.
            points = ((size == longest) + 0.01 * size) * rules.end_colour_points
            worth = playable * worth + ending * points
        ratings.moves[position], ratings.worth[position] = position, worth
