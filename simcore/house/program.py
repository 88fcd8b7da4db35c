"""An edition's house rules as the data that the interpreter reads."""

from tajsim.simcore.engine.jit import Array, Record, array
from tajsim.simcore.words import EVENTS, MAX_ACTIONS, MAX_HOUSE_RULES, MAX_OPTIONS

# Beside the events, a rule may be about what is legal. The first three are in the order of phases.
OCCASIONS = len(EVENTS) + 8
FORBID_PLAY, FORBID_BUILD, FORBID_DRAFT, FORBID_WITHDRAW = range(len(EVENTS), len(EVENTS) + 4)
NEW_COLOUR, SHARED_CITY, ALLOW_PRIZE, FORBID_PRIZE = range(len(EVENTS) + 4, OCCASIONS)

# Verbs. From PAY on, something passes between the seat and its target. Otherwise the target acts.
SCORE, LOSE, DRAW, DRAFT, TAKE_BACK, DISCARD, GAIN_GOOD, GAIN_TOKEN, LOSE_TOKEN = range(9)
START_NEXT, ADD, SUBTRACT, SET, PAY, TAKE_POINTS, GIVE_CARDS, TAKE_CARDS = range(9, 17)
# The key of a record's event that says what each of those did.
EFFECTS = (
    *("points", "points", "drawn", "drafts", "taken_back", "discarded", "good", "token"),
    *("token_lost", "starts", "value", "value", "value", "points", "points", "given", "taken"),
)

# Targets. The search for a first one goes round the table from the seat.
ONESELF, EACH_PLAYER, EACH_RIVAL, FIRST_PLAYER, NEXT_RIVAL, PREVIOUS_RIVAL = range(6)

# A rule gives no more of one good or token to a seat that has this many.
MOST_HELD = 100


class PackedAction(Record):
    verb: int
    amount: int  # where the steps of its N start
    thing: int  # the good, the courtier or the counter
    target: int
    fits: int  # where the steps of the target's condition start


class PackedRule(Record):
    number: int  # its place in the edition
    when: int
    # To save time: the rule can hold only for a seat whose counter `role` has this value, if any.
    role: int
    role_value: int
    once: int  # it is about the table, and so does not apply again for each seat
    prizes: int
    ties_only: int
    option_count: int
    # Where its actions start: those of `do`, and then those of each option.
    starts: Array = array(int, MAX_OPTIONS + 2)


class HouseProgram(Record):
    starts: Array = array(int, OCCASIONS + 1)  # of each occasion's rules
    steps: int  # the address of the packed steps
    places: Array = array(int, MAX_HOUSE_RULES)  # in `rules`, by number
    rules: Array = array(PackedRule, MAX_HOUSE_RULES)
    actions: Array = array(PackedAction, MAX_ACTIONS)
