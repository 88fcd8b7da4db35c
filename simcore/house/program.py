"""An edition's house rules as the data that the interpreter reads."""

from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.simcore.words import EVENTS, MAX_HOUSE_RULES

SCORE, DRAW, TAKE_BACK, DISCARD, GAIN_GOOD, GAIN_TOKEN, START_NEXT = range(7)
# The key of a record's event that says what each of those did.
EFFECTS = ("points", "drawn", "taken_back", "discarded", "good", "token", "starts")

# A rule gives no more of one good or token to a seat that has this many.
MOST_HELD = 100


class PackedRule(Record):
    number: int  # its place in the edition
    when: int  # where its condition's steps start
    amount: int  # and those of its N
    action: int
    thing: int  # the good or the courtier


class HouseProgram(Record):
    starts: Array = array(int, len(EVENTS) + 1)  # of each event's rules
    steps: int  # the address of the packed steps
    rules: Array = array(PackedRule, MAX_HOUSE_RULES)
