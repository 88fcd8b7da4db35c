"""A condition or a sum as data: steps that work on a stack of numbers, where 0 is false."""

from tajsim.simcore.engine.jit import Record

MAX_STEPS = 250  # in one condition or number

# AND and OR skip `argument` steps once decided. Only NEXT_SEAT leads back, and only until the seats
# run out, so every run of steps ends.
END, NUMBER, FACT, COUNTER, DEALT, WOULD_WITHDRAW, AND, OR, NOT, TRUTH, ABS = range(11)
# These change whom or what the facts that follow are about.
EACH_SEAT, NEXT_SEAT, MY_SEAT, THEIR_SEAT, ARGUMENT = range(11, 16)
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX = range(16, 22)
LESS, AT_MOST, MORE, AT_LEAST, EQUAL, UNEQUAL = range(22, 28)

# As a fact's argument, that of the last ARGUMENT. As the latter's counter, the prize in question.
VARIABLE = -1
WORD_BITS = 4  # an ARGUMENT's `fact` has this many for each value of its counter


class PackedStep(Record):
    operation: int
    argument: int
    fact: int  # or the operation with which NEXT_SEAT gathers the seats' values
    number: float  # for NEXT_SEAT, 1 if the result is the same whoever asks
