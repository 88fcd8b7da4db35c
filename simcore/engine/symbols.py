"""Counts of the six symbols, packed into one integer so that all six add or compare at once."""

from collections.abc import Iterable

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import ALL_PRIZES, SYMBOL_COUNT
from tajsim.simcore.words import SYMBOLS

# Nine bits hold every symbol of the largest deck. The tenth catches a subtraction's borrow.
WIDTH = 10
ONE_OF_EACH = sum(1 << (WIDTH * symbol) for symbol in range(SYMBOL_COUNT))
_GUARDS = ONE_OF_EACH << (WIDTH - 1)
_GATHER = sum(1 << (45 - 9 * symbol) for symbol in range(SYMBOL_COUNT))


def pack(names: Iterable[str]) -> int:
    return sum(1 << (WIDTH * SYMBOLS.index(name)) for name in names)


@kernel
def count_of(counts: int, symbol: int) -> int:
    return (counts >> (WIDTH * symbol)) & (2**WIDTH - 1)


@kernel
def most_of_each(counts: int, others: int) -> int:
    at_least = ((counts | _GUARDS) - others) & _GUARDS
    keep = at_least - (at_least >> (WIDTH - 1))
    return (counts & keep) | (others & ~keep)


@kernel
def sum_of(counts: int) -> int:
    """All six counts together, which must be below 2**WIDTH."""
    return count_of(bits.wrapping_multiply(counts, ONE_OF_EACH), SYMBOL_COUNT - 1)


@kernel
def marks_where_ahead(counts: int, others: int) -> int:
    """A mark on each symbol of which `counts` has more than `others`. A mark is its tenth bit."""
    return (counts + (_GUARDS - ONE_OF_EACH - others)) & _GUARDS


@kernel
def marked(marks: int) -> int:
    """The set of symbols that have a mark."""
    return (bits.wrapping_multiply(marks >> (WIDTH - 1), _GATHER) >> 45) & ALL_PRIZES


@kernel
def marks_on(symbols: int) -> int:
    """The reverse of `marked`."""
    return (symbols * _GATHER & ONE_OF_EACH) << (WIDTH - 1)


@kernel
def ahead_in(counts: int, others: int) -> int:
    """The set of symbols of which `counts` has more than `others`."""
    return marked(marks_where_ahead(counts, others))
