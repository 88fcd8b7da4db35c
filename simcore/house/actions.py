"""What a house rule does: whom an action is for, how much it comes to, and its effect."""

from tajsim.simcore.conditions.evaluation import Scratch, value_of
from tajsim.simcore.engine import bits
from tajsim.simcore.engine.cards import EXTRAS, WHOLE_GROUP, add_card, remove_card
from tajsim.simcore.engine.chance import below
from tajsim.simcore.engine.deck import (
    discard,
    draw,
    note_hidden,
    room_for,
    show_from_hand,
    take_hidden,
)
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.log import (
    ACTION_BEGINS,
    ACTION_ENDS,
    dictated_from,
    note,
    note_card,
    note_outcome,
)
from tajsim.simcore.engine.pointers import at_address, copy_record
from tajsim.simcore.engine.scoring import award, gain_goods
from tajsim.simcore.engine.state import (
    HOUSE,
    NO_CARD,
    NOBODY,
    START,
    THE_TABLE,
    Cards,
    Mind,
    Rules,
    Secrets,
    Table,
)
from tajsim.simcore.house import program as op
from tajsim.simcore.house.program import MOST_HELD, HouseProgram, PackedAction, PackedRule
from tajsim.simcore.words import MAX_POINTS, MAX_SEATS

# What a strategy that has no opinion takes things to be worth, in points.
_CARD, _LAST_CARD, _DRAFTED, _TOKEN, _COUNT = 1.5, 0.5, 1.2, 1.0, 0.5


class Workspace(Record):
    scratch: Scratch
    mind: Mind  # only its stream is used, by the fact `chance`
    count: int
    seats: Array = array(int, MAX_SEATS)  # those that the rule applies to, in order
    # What an action comes to, which is read for all those seats before any of them acts.
    targets: Array = array(int, MAX_SEATS)
    amounts: Array = array(int, MAX_SEATS, MAX_SEATS)
    hands: Array = array(Cards, MAX_SEATS)


program_at = at_address(HouseProgram)


@kernel
def value_for(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, seat: int, at: int
) -> float:
    """The steps' value for `seat`, with the hand of `scratch.me`. Chance is the deck's."""
    table.seat, work.mind.stream.state = seat, secrets.shuffles.state
    value = value_of(rules, table, secrets.hands[work.scratch.me], work.mind, work.scratch, at)
    secrets.shuffles.state = work.mind.stream.state
    return value


@kernel
def holds_for(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, rule: PackedRule, seat: int
) -> bool:
    if rule.role_value and table.counters[seat, rule.role] != rule.role_value:
        return False
    return value_for(rules, table, secrets, work, seat, rule.when) != 0


@subroutine
def _targets(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, action: PackedAction
) -> int:
    seat, found = work.scratch.me, 0
    has_oneself = action.target == op.EACH_PLAYER or action.target == op.FIRST_PLAYER
    for step in range(0 if has_oneself else 1, rules.players):
        away = rules.players - step if action.target == op.PREVIOUS_RIVAL else step
        other = (seat + away) % rules.players
        if value_for(rules, table, secrets, work, other, action.fits):
            found |= 1 << other
            if action.target >= op.FIRST_PLAYER:
                break
    return found & ~((action.verb >= op.PAY) << seat)


@kernel
def _read(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, action: PackedAction, seat: int
) -> None:
    work.scratch.me, targets = seat, 1 << seat
    if action.target != op.ONESELF:
        targets = _targets(rules, table, secrets, work, action)
    work.targets[seat] = targets
    while targets:
        other = bits.first(targets)
        targets = bits.without_first(targets)
        doer = seat if action.verb >= op.PAY else other
        value = value_for(rules, table, secrets, work, doer, action.amount)
        amount = int(min(max(value, -MAX_POINTS), MAX_POINTS)) if value == value else 0
        work.amounts[seat, other] = amount


@kernel
def _award(rules: Rules, table: Table, seat: int, points: int) -> None:
    award(table, seat, START if rules.house_points_as_start else HOUSE, points)


@kernel
def _take_back(rules: Rules, table: Table, secrets: Secrets, seat: int, count: int) -> None:
    """The last cards played, but for those taken back before. All see which they are."""
    left = table.played_count[seat] - table.taken_back
    count = room_for(rules, table, seat, min(count, left))
    table.taken_back += count
    for position in range(left - count, left):
        card = table.played[seat, position]
        take_hidden(rules, table, secrets, seat, card)
        add_card(rules, table.known[seat], card)
        note_card(rules, card)


@kernel
def _ordinary_count(hand: Cards) -> int:
    coloured = bits.count(hand.words[0]) + bits.count(hand.words[1])
    return coloured + bits.count(hand.words[EXTRAS] & WHOLE_GROUP)


@subroutine
def _give_up_card(rules: Rules, table: Table, secrets: Secrets, seat: int, held: Cards) -> int:
    """One of `held`, at random. Special cards are safe, since they come last in a hand."""
    word, place = 0, below(secrets.shuffles, _ordinary_count(held))
    while word < EXTRAS and place >= bits.count(held.words[word]):
        place -= bits.count(held.words[word])
        word += 1
    card = dictated_from(rules, held)
    if card == NO_CARD:
        card = rules.card_at[64 * word + bits.nth(held.words[word], place)]
    remove_card(rules, held, card)
    show_from_hand(rules, table, secrets, seat, card)
    note_card(rules, card)
    return card


@kernel
def _forget_hand(rules: Rules, table: Table, seat: int) -> None:
    known = table.known[seat]
    for word in range(EXTRAS + 1):
        slots = known.words[word] & (WHOLE_GROUP if word == EXTRAS else -1)
        known.words[word] ^= slots
        while slots:
            note_hidden(rules, table, rules.card_at[64 * word + bits.first(slots)], 1)
            slots = bits.without_first(slots)


@subroutine
def _pass_cards(
    rules: Rules, table: Table, secrets: Secrets, held: Cards, giver: int, taker: int, count: int
) -> None:
    """Face down, so nobody can be sure of any card of the giver's afterwards."""
    for _ in range(room_for(rules, table, taker, min(count, _ordinary_count(held)))):
        _forget_hand(rules, table, giver)
        card = _give_up_card(rules, table, secrets, giver, held)
        note_hidden(rules, table, card, 1)
        take_hidden(rules, table, secrets, taker, card)


@kernel
def _count(rules: Rules, table: Table, action: PackedAction, seat: int, amount: int) -> int:
    row = THE_TABLE if rules.counters[action.thing].of_table else seat
    if action.verb != op.SET:
        amount = table.counters[row, action.thing] + (amount if action.verb == op.ADD else -amount)
    table.counters[row, action.thing] = min(max(amount, -MAX_POINTS), MAX_POINTS)
    return table.counters[row, action.thing]


@kernel
def _act_alone(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    held: Cards,
    action: PackedAction,
    seat: int,
    amount: int,
) -> int:
    """Return the points scored, the counter's value, or how many things were gained or lost."""
    verb, thing, count = action.verb, action.thing, max(amount, 0)
    if verb <= op.LOSE:
        count = amount if verb == op.SCORE else -count
        _award(rules, table, seat, count)
    elif verb == op.DRAW:
        draw(rules, table, secrets, seat, count)
    elif verb == op.DRAFT:
        table.drafts_due[seat] += count
        table.drafters |= 1 << seat
    elif verb == op.TAKE_BACK:
        _take_back(rules, table, secrets, seat, count)
    elif verb == op.DISCARD:
        for _ in range(min(count, _ordinary_count(held))):
            discard(table, _give_up_card(rules, table, secrets, seat, held))
    elif verb == op.GAIN_GOOD:
        count = int(table.goods[seat, thing] < MOST_HELD)
        gain_goods(table, seat, thing, count)
    elif verb == op.GAIN_TOKEN:
        count = int(table.tokens[seat, thing] < MOST_HELD)
        table.tokens[seat, thing] += count
    elif verb == op.LOSE_TOKEN:
        count = int(table.tokens[seat, thing] > 0)
        table.tokens[seat, thing] -= count
    elif verb == op.START_NEXT:
        table.next_starter, table.next_starter_visit = seat + 1, table.visit + 1
    else:
        count = _count(rules, table, action, seat, amount)
    return count


@kernel
def _act(
    rules: Rules,
    table: Table,
    secrets: Secrets,
    work: Workspace,
    number: int,
    seat: int,
    other: int,
) -> None:
    action, amount = program_at(rules.house_program).actions[number], work.amounts[seat, other]
    note(rules, table, secrets, ACTION_BEGINS, seat, number)
    if action.verb < op.PAY:
        amount = _act_alone(rules, table, secrets, work.hands[other], action, other, amount)
        seat, other = other, NOBODY
    elif action.verb <= op.TAKE_POINTS:
        amount = max(amount, 0) * (-1 if action.verb == op.PAY else 1)
        _award(rules, table, seat, amount)
        _award(rules, table, other, -amount)
    else:
        giver, taker = (seat, other) if action.verb == op.GIVE_CARDS else (other, seat)
        _pass_cards(rules, table, secrets, work.hands[giver], giver, taker, amount)
    note(rules, table, secrets, ACTION_ENDS, seat, number)
    note_outcome(rules, other, amount)


@subroutine
def carry_out(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, rule: PackedRule, part: int
) -> None:
    """Do a rule's own actions, which are part 0, or an option's, for the workspace's seats."""
    for number in range(rule.starts[part], rule.starts[part + 1]):
        action = program_at(rules.house_program).actions[number]
        for place in range(work.count):
            _read(rules, table, secrets, work, action, work.seats[place])
        if action.verb == op.DISCARD or action.verb >= op.GIVE_CARDS:
            for seat in range(rules.players):
                copy_record(secrets.hands[seat], work.hands[seat])
        for place in range(work.count):
            seat = work.seats[place]
            targets = work.targets[seat] + 0
            while targets:
                _act(rules, table, secrets, work, number, seat, bits.first(targets))
                targets = bits.without_first(targets)


@kernel
def _rough_worth(rules: Rules, table: Table, action: PackedAction, seat: int, amount: int) -> float:
    """To the seat that acts."""
    verb, card = action.verb, _LAST_CARD if table.visit + 1 == rules.visits else _CARD
    if verb == op.SCORE or verb == op.TAKE_POINTS:
        return amount
    if verb == op.LOSE or verb == op.PAY:
        return -amount
    if verb == op.DISCARD or verb == op.GIVE_CARDS:
        return -card * amount
    if verb == op.TAKE_BACK:
        amount = min(amount, table.played_count[seat])
    if verb <= op.TAKE_BACK or verb == op.TAKE_CARDS:
        return card * room_for(rules, table, seat, amount) * (_DRAFTED if verb == op.DRAFT else 1)
    if verb == op.GAIN_GOOD:
        return table.goods[seat, action.thing] + 1 + _COUNT
    if verb <= op.LOSE_TOKEN:
        return _TOKEN if verb == op.GAIN_TOKEN else -_TOKEN
    if verb == op.ADD or verb == op.SUBTRACT:
        return _COUNT * amount * (1 if verb == op.ADD else -1)
    return 0.0


@subroutine
def offer_options(
    rules: Rules, table: Table, secrets: Secrets, work: Workspace, rule: PackedRule
) -> None:
    """An option that costs cards or a token that the seat lacks is left out, unless all do."""
    seat, best = work.scratch.me, -1e30
    for option in range(1, rule.option_count + 1):
        worth, cards, can_afford = 0.0, 0, True
        for number in range(rule.starts[option], rule.starts[option + 1]):
            action = program_at(rules.house_program).actions[number]
            _read(rules, table, secrets, work, action, seat)
            targets = work.targets[seat] + 0
            while targets:
                other = bits.first(targets)
                targets = bits.without_first(targets)
                doer, amount = seat if action.verb >= op.PAY else other, work.amounts[seat, other]
                # A rival's loss counts as its share of a gain on all rivals.
                share = (doer == seat) + (other != seat) * (2 * (doer == seat) - 1) / rules.players
                worth += share * _rough_worth(rules, table, action, doer, amount)
                if doer == seat and (action.verb == op.DISCARD or action.verb == op.GIVE_CARDS):
                    cards += amount
                elif doer == seat and action.verb == op.LOSE_TOKEN:
                    can_afford &= table.tokens[seat, action.thing] > 0
        can_afford &= cards <= table.hand_size[seat]
        table.options |= can_afford << option
        worth -= 1e9 * (not can_afford)
        if worth > best:
            best, table.usual_option = worth, option
    if not table.options:
        table.options = (2 << rule.option_count) - 2
