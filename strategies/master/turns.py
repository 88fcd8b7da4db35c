"""Rating the moves of a turn: all of them carefully, or the likely ones quickly."""

from collections.abc import Callable
from typing import Any

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, coloured_slots
from tajsim.simcore.engine.jit import kernel, subroutine
from tajsim.simcore.engine.legal import (
    NO_EXTRA_SLOT,
    WITHDRAW,
    card_of,
    legal_extras,
    may_withdraw,
    play_of,
    required_colour,
)
from tajsim.simcore.engine.pointers import address_of, on_stack
from tajsim.simcore.engine.state import ANY_COLOUR, FIRST_WHITE, NO_EXTRA, Cards, Rules, Table
from tajsim.strategies.expert.ratings import Ratings, drop_forbidden
from tajsim.strategies.master.details import describe_detail, describe_moves_closely
from tajsim.strategies.master.fights import Bid, describe_fight, describe_moves
from tajsim.strategies.master.network import (
    ROWS_AT_ONCE,
    Backdrop,
    CarefulNetwork,
    Network,
    QuickNetwork,
    Sheet,
    enter_move,
    rate_carefully,
    rate_quickly,
    read_carefully,
    read_quickly,
)
from tajsim.strategies.master.payoffs import PAYING, find_payoffs
from tajsim.strategies.master.stakes import Survey

_new_bid, _new_backdrop = on_stack(Bid), on_stack(Backdrop)


def _rater(kind: Any, rate: Callable[..., None], is_careful: bool) -> Callable[..., None]:
    @subroutine
    def rate_from(
        rules: Rules,
        table: Table,
        network: kind,
        survey: Survey,
        bid: Bid,
        backdrop: Backdrop,
        sheet: Sheet,
        start: int,
    ) -> None:
        """Rate the sheet's moves from `start` on."""
        ratings = sheet.ratings
        while start < ratings.count:
            row = start % ROWS_AT_ONCE
            count = min(ratings.count - start, ROWS_AT_ONCE - row)
            describe_moves(rules, table, survey, bid, sheet, start, start + count)
            if is_careful:
                describe_moves_closely(rules, table, survey, bid, sheet, start, start + count)
            rows, worth = address_of(sheet.turns[row]), ratings.worth.ctypes.data + 8 * start
            rate(network.options, rows, count, address_of(backdrop), worth)
            start += count

    return rate_from


_rate_carefully, _rate_quickly = (
    _rater(CarefulNetwork, rate_carefully, is_careful=True),
    _rater(QuickNetwork, rate_quickly, is_careful=False),
)


@kernel
def _enter_plays(rules: Rules, low: int, high: int, extra: int, ratings: Ratings) -> None:
    """Each face among these slots of words 0 and 1, with this extra."""
    low, high = low & rules.faces.words[0], high & rules.faces.words[1]
    while low | high:
        enter_move(ratings, play_of(bits.first_of_pair(low, high), extra))
        low, high = bits.pair_without_first(low, high)


@kernel
def _enter_withdrawal(rules: Rules, table: Table, hand: Cards, ratings: Ratings) -> None:
    ratings.count = 0
    if may_withdraw(rules, table, hand):
        enter_move(ratings, WITHDRAW)


@subroutine
def rate_turns(
    rules: Rules, table: Table, hand: Cards, network: Network, survey: Survey, sheet: Sheet
) -> None:
    ratings, bid, backdrop = sheet.ratings, _new_bid(), _new_backdrop()
    _enter_withdrawal(rules, table, hand, ratings)
    extras = legal_extras(rules, table, hand) & rules.faces.words[EXTRAS]
    while extras:
        extra = FIRST_WHITE + bits.first(extras)
        extras = bits.without_first(extras)
        colour = required_colour(rules, table, extra)
        low, high = coloured_slots(hand, 0, colour), coloured_slots(hand, 1, colour)
        _enter_plays(rules, low, high, extra, ratings)
    if bits.rarely(rules.restricts_turns):
        drop_forbidden(rules, table, hand, ratings, 0)
    if ratings.count > 1:
        if bits.rarely(rules.house_requests & PAYING) and survey.scale.reads_rules:
            find_payoffs(rules, table, hand, survey.scale, survey.payoffs)
        describe_fight(rules, table, hand, survey, bid, sheet.fight)
        describe_detail(rules, table, hand, survey, bid, sheet.detail)
        read_carefully(network.careful, sheet.fight, backdrop)
        _rate_carefully(rules, table, network.careful, survey, bid, backdrop, sheet, 0)


@subroutine
def rate_likely_turns(
    rules: Rules, table: Table, hand: Cards, network: Network, survey: Survey, sheet: Sheet
) -> None:
    """Each card is rated alone, and only the best of them with each extra.

    House rules may forbid some of these plays.
    """
    ratings, bid, backdrop = sheet.ratings, _new_bid(), _new_backdrop()
    _enter_withdrawal(rules, table, hand, ratings)
    colour, first_play = required_colour(rules, table, NO_EXTRA), ratings.count
    low, high = coloured_slots(hand, 0, colour), coloured_slots(hand, 1, colour)
    _enter_plays(rules, low, high, NO_EXTRA, ratings)
    last_plain = ratings.count
    extras = legal_extras(rules, table, hand) & rules.faces.words[EXTRAS] & ~NO_EXTRA_SLOT
    if extras & survey.faces.freeing and colour != ANY_COLOUR:
        freeing = FIRST_WHITE + bits.first(extras & survey.faces.freeing)
        _enter_plays(rules, hand.words[0] ^ low, hand.words[1] ^ high, freeing, ratings)
    if ratings.count == first_play:
        return
    describe_fight(rules, table, hand, survey, bid, sheet.fight)
    read_quickly(network.quick, sheet.fight, backdrop)
    _rate_quickly(rules, table, network.quick, survey, bid, backdrop, sheet, 0)
    if last_plain == first_play or not extras:
        return
    best, rated = first_play, ratings.count
    for number in range(first_play + 1, last_plain):
        best = bits.either(ratings.worth[number] > ratings.worth[best], number, best)
    while extras:
        enter_move(ratings, play_of(card_of(ratings.moves[best]), FIRST_WHITE + bits.first(extras)))
        extras = bits.without_first(extras)
    _rate_quickly(rules, table, network.quick, survey, bid, backdrop, sheet, rated)
