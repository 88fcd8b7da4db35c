"""Games in which every seat is given a thing at random, early, midway and late."""

from typing import Annotated

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.batch import Batch
from tajsim.simcore.engine.cards import group_size, longest_colour
from tajsim.simcore.engine.chance import DECISIONS_STREAM, below, start_stream
from tajsim.simcore.engine.jit import Array, Record, array, array_type, entry, kernel, subroutine
from tajsim.simcore.engine.legal import is_legal
from tajsim.simcore.engine.machine import apply, go_on, set_up, take_seat
from tajsim.simcore.engine.pointers import (
    call_decision,
    clear_record,
    copy_record,
    on_stack,
)
from tajsim.simcore.engine.scoring import provinces_of
from tajsim.simcore.engine.state import (
    BETWEEN_VISITS,
    COLOUR_COUNT,
    COURTIER_COUNT,
    GIFT_CARD,
    GIFT_POINTS,
    GIFT_SPECIAL,
    GOOD_COUNT,
    WHITE_GROUP,
    Gift,
    Mind,
    Rules,
    Secrets,
    Stream,
    Table,
)
from tajsim.simcore.engine.visit import give_gifts
from tajsim.simcore.words import MAX_GROUP_CARDS, MAX_SEATS

# Kinds of gift beyond an edition's.
GIFT_PALACE, GIFT_LONGEST, NO_GIFT = range(GIFT_POINTS + 1, GIFT_POINTS + 4)
MOST_ROADS = 2  # a palace with more counts as one with this many
STAGES = 3
STANDING = 7 + COURTIER_COUNT
NOT_GIVEN = -1


class Outcome(Record):
    scores: Array = array(int, MAX_SEATS)
    given: Array = array(int, STAGES, MAX_SEATS)  # a place in the menu, or NOT_GIVEN
    standings: Array = array(int, STAGES, MAX_SEATS, STANDING)  # just before the gifts


_new_rules, _new_stream = on_stack(Rules), on_stack(Stream)


@kernel
def _note_standing(
    rules: Rules, table: Table, secrets: Secrets, stage: int, seat: int, outcome: Outcome
) -> None:
    """What foretells a seat's final score, so that less of it is left to noise."""
    row, hand = outcome.standings[stage, seat], secrets.hands[seat]
    row[0], row[1], row[2] = table.score[seat], table.hand_size[seat], table.palace_count[seat]
    row[3], row[4], row[5], row[6] = group_size(hand, WHITE_GROUP), longest_colour(hand), 0, 0
    for good in range(GOOD_COUNT):
        row[5] += table.goods[seat, good] * rules.goods_to_come[max(table.visit, 0), good]
    for courtier in range(COURTIER_COUNT):
        row[6] += table.tokens[seat, courtier]
        row[7 + courtier] = table.holder[courtier] == seat


@subroutine
def _give_palace(rules: Rules, table: Table, seat: int, roads: int) -> bool:
    """On an empty city with roads to this many provinces to come, as lately visited as can be."""
    to_come, built = 0, 0
    for visit in range(table.visit + 1, rules.visits):
        to_come |= 1 << table.order[visit]
    for each in range(rules.players):
        built |= table.palaces[each]
    for visit in range(table.visit, -1, -1):
        cities = rules.cities_of[table.order[visit]] & ~built
        while cities:
            ahead = bits.count(provinces_of(rules, rules.roads[bits.first(cities)]) & to_come)
            if min(ahead, MOST_ROADS) == roads:
                table.palaces[seat] |= bits.only_first(cities)
                table.occupied |= bits.only_first(cities)
                return True
            cities = bits.without_first(cities)
    return False


@subroutine
def _give(rules: Rules, table: Table, secrets: Secrets, seat: int, thing: Gift) -> bool:
    """False if the seat has it already, or it is not to be had."""
    if thing.kind == GIFT_PALACE:
        return _give_palace(rules, table, seat, thing.value)
    if thing.kind == NO_GIFT or (thing.kind == GIFT_SPECIAL and table.holder[thing.value] == seat):
        return False
    giving, cards = _new_rules(), table.hand_size[seat] + 0
    copy_record(rules, giving)
    gift = giving.gifts[0]
    copy_record(thing, gift)
    giving.gift_count, gift.seat, gift.visit = 1, seat, table.visit
    if thing.kind == GIFT_LONGEST:
        gift.kind, hand = GIFT_CARD, secrets.hands[seat]
        clear_record(gift.faces)
        for colour in range(COLOUR_COUNT):
            if group_size(hand, colour) == longest_colour(hand):
                slots = (1 << MAX_GROUP_CARDS) - 1
                gift.faces.words[colour >> 1] |= slots << MAX_GROUP_CARDS * (colour & 1)
    give_gifts(giving, table, secrets)
    return gift.kind != GIFT_CARD or table.hand_size[seat] > cards


@entry
def play_with_gifts(
    rules: Rules,
    batch: Batch,
    minds: Annotated[Array, array_type(Mind, 2)],  # seat, strategy
    seating: Annotated[Array, array_type(int, 2)],  # game, seat
    deals: Annotated[Array, array_type(int, 1)],  # game
    menu: Annotated[Array, array_type(Gift, 1)],
    visits: Annotated[Array, array_type(int, 1)],  # the one before which each stage's gifts come
    outcomes: Annotated[Array, array_type(Outcome, 1)],  # game
    last: int,
) -> bool:
    """Play on from `batch.game` up to `last`. False means that a strategy chose an illegal move."""
    table, secrets, deal, luck = batch.table, batch.secrets, batch.deal, _new_stream()
    while batch.game < last:
        takers, outcome = seating[batch.game], outcomes[batch.game]
        for stream in range(len(deal.indices)):
            deal.indices[stream] = deals[batch.game]
        set_up(rules, table, secrets, deal)
        start_stream(luck, deal.seed, DECISIONS_STREAM, -deals[batch.game])  # no deal's own
        for seat in range(rules.players):
            take_seat(minds[seat, takers[seat]], seat, deal)
            batch.decisions[seat] = 0
        for visit in range(rules.visits):
            for stage in range(len(visits)):
                for seat in range(rules.players * (visits[stage] == visit)):
                    _note_standing(rules, table, secrets, stage, seat, outcome)
                first = below(luck, rules.players)  # of two who want one thing, the first gets it
                for turn in range(rules.players * (visits[stage] == visit)):
                    seat, thing = (first + turn) % rules.players, below(luck, len(menu))
                    is_given = _give(rules, table, secrets, seat, menu[thing])
                    outcome.given[stage, seat] = thing if is_given else NOT_GIVEN
            go_on(rules, table, secrets)
            while table.phase != BETWEEN_VISITS:
                hand, mind = secrets.hands[table.seat], minds[table.seat, takers[table.seat]]
                batch.decisions[table.seat] += 1
                batch.move = call_decision(mind.decisions[table.phase], rules, table, hand, mind)
                if not is_legal(rules, table, hand, batch.move):
                    return False
                apply(rules, table, secrets, batch.move)
        go_on(rules, table, secrets)
        for seat in range(rules.players):
            outcome.scores[seat] = table.score[seat]
        batch.game += 1
    return True
