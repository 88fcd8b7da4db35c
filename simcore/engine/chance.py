"""Random streams: SplitMix64, seeded from the run's seed, the stream's name and an index."""

from tajsim.simcore.engine import bits
from tajsim.simcore.engine.jit import kernel
from tajsim.simcore.engine.state import Stream

STREAMS = ("province_order", "bonus_tiles", "hands", "draws", "decisions")
ORDER_STREAM, TILES_STREAM, HANDS_STREAM, DRAWS_STREAM, DECISIONS_STREAM = range(5)
COUNTERS_STREAM = -1  # it has the index of the hands

_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


@kernel
def scramble(value: int) -> int:
    value = bits.wrapping_multiply(value ^ bits.shift_down(value, 30), _FIRST_FACTOR)
    value = bits.wrapping_multiply(value ^ bits.shift_down(value, 27), _SECOND_FACTOR)
    return value ^ bits.shift_down(value, 31)


@kernel
def random_bits(stream: Stream) -> int:
    stream.state = bits.wrapping_add(stream.state, _STEP)
    return scramble(stream.state)


@kernel
def start_stream(stream: Stream, seed: int, name: int, index: int) -> None:
    """Scramble after each part, so that neighbouring seeds and indices share nothing."""
    stream.state = seed
    stream.state = random_bits(stream) ^ name
    stream.state = random_bits(stream) ^ index
    stream.state = random_bits(stream)


@kernel
def below(stream: Stream, n: int) -> int:
    """A whole number from 0 to n - 1, for n below 2**15. Its bias is under 2**-33."""
    return (bits.shift_down(random_bits(stream), 16) * n) >> 48


@kernel
def uniform(stream: Stream) -> float:
    return bits.shift_down(random_bits(stream), 11) * 2.0**-53


@kernel
def any_of(stream: Stream, members: int) -> int:
    return bits.nth(members, below(stream, bits.count(members)))
