"""Which card to take from the display."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of, group_size, longest_colour
from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.pointers import clear_record, on_stack
from tajsim.simcore.engine.state import ELEPHANT, SPECIAL_GROUP, WHITE_GROUP, Cards, Rules, Table
from tajsim.simcore.engine.symbols import count_of
from tajsim.strategies.expert.meanings import Weights
from tajsim.strategies.expert.six import counted, flagged, total
from tajsim.strategies.expert.turns import Ratings
from tajsim.strategies.expert.worth import (
    by_kind,
    end_share,
    next_tile_points,
    one_token_short,
    special_earnings,
    visits_to_come,
)


class Held(Record):
    symbols: Array = array(int, SPECIAL_GROUP + 1)  # by group


_new_held = on_stack(Held)


@kernel
def rate_drafts(rules: Rules, table: Table, hand: Cards, w: Weights, ratings: Ratings) -> None:
    """The worth of each position of the display."""
    held, everything = _new_held(), 0
    clear_record(held)
    for word in range(3):
        slots = hand.words[word]
        while slots:
            slot = 64 * word + bits.first(slots)
            slots = bits.without_first(slots)
            held.symbols[group_of(slot)] += rules.symbols[slot]
            everything += rules.symbols[slot]

    elephant = w.draft_elephant + w.draft_for_tile * next_tile_points(rules, table)
    wanted = by_kind(1.0, w.draft_mogul, elephant * w.goods_taste)
    tokens = flagged(one_token_short(rules, table, table.seat)) * w.draft_for_token
    wanted += (tokens + special_earnings(rules, w) * w.draft_for_special) * w.token_taste
    wanted += (counted(everything) < 0.5) * w.draft_variety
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
            worth += w.draft_longest * (size == longest)
            # At the very end, a longer colour may yet become the longest.
            points = ((size == longest) + 0.01 * size) * rules.end_colour_points
            worth = playable * worth + ending * points
        ratings.worth[position] = worth
