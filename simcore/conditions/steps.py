"""A condition or a sum as data: steps that work on a stack of numbers, where 0 is false."""

from tajsim.simcore.engine.jit import Record

MAX_STEPS = 250  # in one condition or number

# AND and OR skip `argument` steps once decided. Nothing leads back, so every run of steps ends.
END, NUMBER, FACT, WOULD_WITHDRAW, AND, OR, NOT, TRUTH, ABS = range(9)
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, LESS, AT_MOST, MORE, AT_LEAST, EQUAL, UNEQUAL = range(
    9, 21
)


class PackedStep(Record):
    operation: int
    argument: int
    fact: int
    number: float
