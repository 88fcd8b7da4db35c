"""What a game's record needs and the table does not show: cards drawn, and house rules applied.

Only the copy of `Rules` with which a record is made has a journal. No strategy is handed that copy.
"""

from numpy import int32

from tajsim.simcore.engine.jit import Array, Record, array, kernel
from tajsim.simcore.engine.pointers import at_address
from tajsim.simcore.engine.state import MAX_DECK, Rules
from tajsim.simcore.words import MAX_HOUSE_RULES, MAX_SEATS

# An entry is its kind, a seat, a value and the seat's score. The value of the first three kinds is
# a card. That of RULE_BEGINS is the rule's number, and that of RULE_ENDS what its action came to.
DREW, TOOK_BACK, DISCARDED, RULE_BEGINS, RULE_ENDS = range(5)


class Journal(Record):
    """It has room for one step of the machine, in which each rule applies to a seat once."""

    entries: Array = array(int32, (MAX_HOUSE_RULES + 1) * MAX_SEATS * (MAX_DECK + 2), 4)
    count: int


_journal_at = at_address(Journal)


@kernel
def note(rules: Rules, kind: int, seat: int, value: int, score: int) -> None:
    if rules.journal:
        journal = _journal_at(rules.journal)
        journal.entries[journal.count, 0] = kind
        journal.entries[journal.count, 1] = seat
        journal.entries[journal.count, 2] = value
        journal.entries[journal.count, 3] = score
        journal.count += 1
