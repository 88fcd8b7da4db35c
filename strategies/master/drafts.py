"""Rating the cards on display."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import group_of, group_size
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import legal_drafts
from tajsim.simcore.engine.pointers import copy_record, on_stack
from tajsim.simcore.engine.state import WHITE_GROUP, Cards, Rules, Table
from tajsim.strategies.master.clock import next_turn, read_clock
from tajsim.strategies.master.hands import Suits, cards_in, force_of, sum_up
from tajsim.strategies.master.inputs import DraftOption
from tajsim.strategies.master.lanes import as_input, minus, plus
from tajsim.strategies.master.network import (
    OWN_BIASES,
    Network,
    Sheet,
    enter_move,
    rate_draft_options,
)
from tajsim.strategies.master.scale import scaled
from tajsim.strategies.master.stakes import Survey, short_of_tokens

_new_suits, _new_option = on_stack(Suits), on_stack(DraftOption)


@kernel
def _describe_seat(
    rules: Rules, table: Table, survey: Survey, suits: Suits, option: DraftOption
) -> None:
    seat = table.seat
    option.force, option.rivals_force = force_of(suits), survey.rivals_force[seat]
    copy_record(survey.stakes[seat], option.stake)
    option.stake.short = short_of_tokens(rules, table, seat, 1)
    read_clock(rules, table, option.clock)
    option.whites = cards_in(suits.symbols[WHITE_GROUP])
    option.cards, option.to_draft = as_input(table.hand_size[seat]), table.to_draft
    option.rivals = bits.count(table.staying)
    option.next_turn = next_turn(rules, survey.scale, table, seat)


@kernel
def _describe_card(
    rules: Rules, table: Table, survey: Survey, suits: Suits, card: int, option: DraftOption
) -> None:
    group, symbols = group_of(card), survey.faces.symbols[card]
    is_white, suit = group == WHITE_GROUP, suits.symbols[group]
    option.symbols, option.suit, option.is_white = symbols, suit, is_white
    option.gain = bits.either(is_white, symbols, minus(plus(suit, symbols), suits.coloured))
    below = (cards_in(suits.coloured) - cards_in(suit)) * (not is_white)
    points = bits.either(is_white, rules.end_white_points, rules.end_colour_points * (below == 0))
    option.below_longest, option.end_points = below, as_input(scaled(points, survey.scale.hand))
    option.is_new_colour = (cards_in(suit) == 0) & (not is_white)
    same_colour = same_face = -1
    for position in range(table.display_count):
        same_colour += group_of(table.display[position]) == group
        same_face += table.display[position] == card
    option.same_colour, option.same_face = same_colour, same_face
    wanted = 0
    for rival in range(rules.players):
        wanted = max(wanted, group_size(table.known[rival], group) * (table.staying >> rival & 1))
    option.others_want = wanted


@subroutine
def rate_drafts(
    rules: Rules, table: Table, hand: Cards, network: Network, survey: Survey, sheet: Sheet
) -> None:
    ratings = sheet.ratings
    ratings.count = 0
    if table.display_count <= table.to_draft:
        enter_move(ratings, bits.first(legal_drafts(table)))
        return
    suits, shared = _new_suits(), _new_option()
    sum_up(rules, survey.faces, hand, table.seat, suits)
    _describe_seat(rules, table, survey, suits, shared)
    for position in range(table.display_count):
        card, option = table.display[position], sheet.drafts[ratings.count]
        earlier = 0
        while table.display[earlier] != card:
            earlier += 1
        if earlier == position and not table.exceptions >> position & 1:
            copy_record(shared, option)
            _describe_card(rules, table, survey, suits, card, option)
            enter_move(ratings, position)
    rows, worth = sheet.drafts.ctypes.data, ratings.worth.ctypes.data
    rate_draft_options(network.draft, rows, ratings.count, OWN_BIASES, worth)
