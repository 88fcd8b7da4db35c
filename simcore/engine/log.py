"""The engine's log of events, from which records, replays and reviews are made.

Only a recorder's copy of `Rules` has a log, and no strategy is handed that copy. The log also
works the other way: it can dictate chance, so that a record without a seed is played again.
"""

from numpy import int16

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import Array, Record, array, kernel, subroutine
from tajsim.simcore.engine.pointers import at_address, copy_record
from tajsim.simcore.engine.state import MAX_DECK, NO_CARD, Cards, Rules, Secrets, Table
from tajsim.simcore.words import MAX_ACTIONS, MAX_SEATS

# Kinds of entry. The `number` is a gift's, a card's, a courtier's or a house rule's action's.
GIFT_GIVEN, VISIT_OPENED, DRAFTED, TURN_ENDED, HANDED_IN, ACTION_BEGINS, ACTION_ENDS = range(7)
# Whose cards are dictated: the turn's or the display's, the nth action's, or a gift's.
THE_TURN, FIRST_GIFT, _TAKEN = 0, -2, -1

# There is room for one step of the machine, in which every seat may act on every rival.
MOST_ACTIONS, _MOST_HANDED_IN = MAX_ACTIONS * MAX_SEATS * (MAX_SEATS - 1), 2600
MOST_CARDS, MOST_ROLLS = (MOST_ACTIONS + 2) * MAX_DECK, 2**19


class Entry(Record):
    kind: int
    seat: int
    number: int
    rival: int
    amount: int
    card_count: int  # of the log's cards so far
    table: Table
    secrets: Secrets


class Log(Record):
    entries: Array = array(Entry, 2 * MOST_ACTIONS + _MOST_HANDED_IN)
    count: int
    cards: Array = array(int16, MOST_CARDS)  # drawn, given or moved by a house rule
    card_count: int
    rolls: Array = array(float, MOST_ROLLS)  # the values of the fact `chance`
    roll_count: int
    actions: int  # how many have begun
    owner: int
    # What is dictated: the first so many rolls, and each of these cards for its owner.
    dictated_rolls: int
    dictated_count: int
    dictated: Array = array(int16, MOST_CARDS)
    owners: Array = array(int16, MOST_CARDS)


log_at = at_address(Log)


@subroutine
def _add_entry(log: Log, table: Table, secrets: Secrets, kind: int, seat: int, number: int) -> None:
    entry = log.entries[log.count]
    entry.kind, entry.seat, entry.number, entry.card_count = kind, seat, number, log.card_count
    copy_record(table, entry.table)
    copy_record(secrets, entry.secrets)
    log.count += 1
    log.actions += kind == ACTION_BEGINS
    log.owner = log.actions if kind == ACTION_BEGINS else THE_TURN


@kernel
def note(rules: Rules, table: Table, secrets: Secrets, kind: int, seat: int, number: int) -> None:
    """Log an event, with the game as it leaves it."""
    if bits.rarely(rules.log):
        _add_entry(log_at(rules.log), table, secrets, kind, seat, number)


@kernel
def note_outcome(rules: Rules, rival: int, amount: int) -> None:
    """Add to the last entry whom an action was done to, and what it came to."""
    if bits.rarely(rules.log):
        log = log_at(rules.log)
        log.entries[log.count - 1].rival, log.entries[log.count - 1].amount = rival, amount


@kernel
def note_card(rules: Rules, card: int) -> None:
    if bits.rarely(rules.log):
        log = log_at(rules.log)
        log.cards[log.card_count] = card
        log.card_count += 1


@kernel
def logged_roll(rules: Rules, roll: float) -> float:
    """This roll of chance, or the one that is dictated in its place."""
    if bits.rarely(rules.log):
        log = log_at(rules.log)
        if log.roll_count < log.dictated_rolls:
            roll = log.rolls[log.roll_count]
        log.rolls[log.roll_count] = roll
        log.roll_count = min(log.roll_count + 1, MOST_ROLLS - 1)
    return roll


@subroutine
def stack_deck(rules: Rules, table: Table, secrets: Secrets, position: int, owner: int) -> None:
    """Bring to this position the owner's first dictated card that the deck holds."""
    log = log_at(rules.log)
    for number in range(log.dictated_count):
        for place in range(table.deck_count * (log.owners[number] == owner)):
            slot = secrets.deck[place]
            if rules.card_at[slot] == log.dictated[number]:
                secrets.deck[place], secrets.deck[position] = secrets.deck[position], slot
                log.owners[number] = _TAKEN
                return


@kernel
def dictated_from(rules: Rules, hand: Cards) -> int:
    """The action's first dictated card that this hand holds, or NO_CARD."""
    if bits.rarely(rules.log):
        log = log_at(rules.log)
        for number in range(log.dictated_count):
            card = log.dictated[number] + 0
            if log.owners[number] == log.owner and hand.words[card >> 6] >> (card & 63) & 1:
                log.owners[number] = _TAKEN
                return card
    return NO_CARD
