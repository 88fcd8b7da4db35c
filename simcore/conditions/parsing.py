"""The parser of conditions and numbers. It makes steps for `evaluation`, and runs nothing."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.steps import MAX_STEPS
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.facts.kinds import SPECIAL, Kind
from tajsim.simcore.facts.listing import FACTS
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.numbers import MAX_NUMBER

MAX_LENGTH, MAX_DEPTH = 1000, 16
WOULD_WITHDRAW = "would_withdraw"
SPECIAL_CARDS = ("mogul", "elephant", "colour", "points")

_COMPARISONS = {"<": op.LESS, "<=": op.AT_MOST, ">": op.MORE, ">=": op.AT_LEAST}
_COMPARISONS |= {"=": op.EQUAL, "==": op.EQUAL, "!=": op.UNEQUAL, "<>": op.UNEQUAL}
_FUNCTIONS = {"min": op.MIN, "max": op.MAX, "abs": op.ABS}
_TRUTHS = {"true": 1.0, "always": 1.0, "false": 0.0}
_JOINERS = ("and", "or", "not", "unless")
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*"}
_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[^\W\d]\w*|[<>=!]=|<>|\S")
# Scripts that are older than these facts may have parameters of the same names, which come first.
_YOUNGER_FACTS = {"won", "prizes_won"}
_ALSO_CALLED = {"crown": "mogul", "purple": "violet", "princesses": "princess"}


class Step(NamedTuple):
    operation: int
    number: float = 0
    name: str = ""  # of a fact, or of the parameter that gives the number
    word: str = ""  # a fact's argument
    skip: int = 0


Steps = tuple[Step, ...]


@lru_cache(maxsize=1024)
def parse_condition(text: str, parameters: tuple[str, ...]) -> Steps:
    """No text means always."""
    if not text.strip():
        return (Step(op.NUMBER, 1),)
    parser = _Parser(text, parameters)
    return parser.whole(parser.condition)


def parse_number(text: str, parameters: tuple[str, ...]) -> Steps:
    parser = _Parser(text, parameters)
    return parser.whole(parser.sum)


def check_parameter_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w{0,79}", name):
        raise InputError(f"a name must be like keep_cards, not {shown(name)}")
    if name in {*FACTS, WOULD_WITHDRAW, *_FUNCTIONS, *_TRUTHS, *_JOINERS} - _YOUNGER_FACTS:
        raise InputError(f"{name} already means something in a condition; choose another name")


def known_word(typed: str, words: tuple[str, ...]) -> str | None:
    """One of `words`, in the singular or the plural."""
    for word in (typed, typed.removesuffix("s")):
        if _ALSO_CALLED.get(word, word) in words:
            return _ALSO_CALLED.get(word, word)
    return None


def words_for(kind: Kind) -> tuple[str, ...]:
    return SPECIAL_CARDS + kind.words if kind == SPECIAL else kind.words


def _is_name(token: str) -> bool:
    return bool(re.match(r"[^\W\d]", token)) and token not in _JOINERS


def _tokens(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    tokens: list[str] = []
    for token in _TOKEN.findall(normalise(text).translate(str.maketrans(_SIGNS))):
        # `hand size` is `hand_size`.
        if tokens and _is_name(token) and _is_name(tokens[-1]):
            tokens[-1] += f"_{token}"
        else:
            tokens.append(token)
    return tokens


class _Parser:
    """Recursive descent, with one method for each level from the loosest binding."""

    def __init__(self, text: str, parameters: tuple[str, ...]) -> None:
        self.text, self.parameters = text, parameters
        self.waiting = _tokens(text)[::-1]
        self.depth = -1  # the whole text is not nested in anything

    def whole(self, level: Callable[[], Steps]) -> Steps:
        steps = self.nested(level)
        if self.waiting:
            raise self.expected("`and`, `or`, a comparison or the end")
        return steps

    def take(self, *options: str) -> str | None:
        return self.waiting.pop() if self.waiting and self.waiting[-1] in options else None

    def demand(self, token: str) -> None:
        if not self.take(token):
            raise self.expected(f"`{token}`")

    def expected(self, wanted: str) -> InputError:
        found = shown(self.waiting[-1]) if self.waiting else "the end"
        return InputError(f"expected {wanted} but found {found}, in {shown(self.text)}")

    def nested(self, level: Callable[[], Steps]) -> Steps:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"it is nested more than {MAX_DEPTH} deep")
        steps = level()
        self.depth -= 1
        if len(steps) > MAX_STEPS:
            raise InputError(f"it has more than the limit of {MAX_STEPS} parts; split the rule")
        return steps

    def joined(self, left: Steps, operation: int, right: Steps) -> Steps:
        for side in (left, right):
            if len(side) == 1 and side[0].operation == op.NUMBER and not side[0].name:
                raise InputError(
                    f"{side[0].number:g} alone is no condition, in {shown(self.text)}; "
                    "write each comparison in full, as in `visit = 3 or visit = 4`"
                )
        return (*left, Step(operation, skip=len(right)), *right, Step(op.TRUTH))

    def condition(self) -> Steps:
        steps = self.either()
        if self.take("unless"):
            steps = self.joined(steps, op.AND, (*self.either(), Step(op.NOT)))
        return steps

    def either(self) -> Steps:
        steps = self.both()
        while self.take("or"):
            steps = self.joined(steps, op.OR, self.both())
        return steps

    def both(self) -> Steps:
        steps = self.denial()
        while self.take("and"):
            steps = self.joined(steps, op.AND, self.denial())
        return steps

    def denial(self) -> Steps:
        return (*self.nested(self.denial), Step(op.NOT)) if self.take("not") else self.comparison()

    def comparison(self) -> Steps:
        steps = left = self.sum()
        while sign := self.take(*_COMPARISONS):
            right = self.sum()
            compared = (*left, *right, Step(_COMPARISONS[sign]))
            steps = compared if steps is left else self.joined(steps, op.AND, compared)
            left = right
        return steps

    def sum(self) -> Steps:
        steps = self.product()
        while sign := self.take("+", "-"):
            steps = (*steps, *self.product(), Step(op.ADD if sign == "+" else op.SUBTRACT))
        return steps

    def product(self) -> Steps:
        steps = self.value()
        while sign := self.take("*", "/"):
            steps = (*steps, *self.value(), Step(op.MULTIPLY if sign == "*" else op.DIVIDE))
        return steps

    def value(self) -> Steps:
        if self.take("-"):
            return (Step(op.NUMBER), *self.nested(self.value), Step(op.SUBTRACT))
        if self.take("("):
            steps = self.nested(self.condition)
            self.demand(")")
            return steps
        if self.waiting and re.match(r"\.?[0-9]", self.waiting[-1]):
            number = float(self.waiting.pop())
            if number > MAX_NUMBER:
                raise InputError(f"a number is larger than the limit of {MAX_NUMBER:,}")
            return (Step(op.NUMBER, number / 100 if self.take("%") else number),)
        if not (self.waiting and _is_name(self.waiting[-1])):
            raise self.expected("a fact, a parameter or a number")
        return self.named(self.waiting.pop())

    def named(self, name: str) -> Steps:
        if name in self.parameters and not (name in FACTS and self.waiting[-1:] == ["("]):
            return (Step(op.NUMBER, name=name),)
        if name in _TRUTHS:
            return (Step(op.NUMBER, 1 - _TRUTHS[name]), Step(op.NOT))
        if name in _FUNCTIONS:
            return self.function(_FUNCTIONS[name])
        if name == WOULD_WITHDRAW:
            return (Step(op.WOULD_WITHDRAW),)
        if name not in FACTS:
            raise InputError(unknown("fact", name[:80], [*FACTS, WOULD_WITHDRAW, *self.parameters]))
        if not FACTS[name].kinds:
            return (Step(op.FACT, name=name),)
        (kind,) = FACTS[name].kinds
        words = words_for(kind)
        if not (self.take("(") and self.waiting):
            raise InputError(f"{name} needs a {kind.name} in brackets, as in {name}({words[-1]})")
        typed = self.waiting.pop()
        if (word := known_word(typed, words)) is None:
            raise InputError(f"{name}: {unknown(kind.name, typed[:80], words)}")
        self.demand(")")
        return (Step(op.FACT, name=name, word=word),)

    def function(self, operation: int) -> Steps:
        self.demand("(")
        steps = self.nested(self.sum)
        if operation == op.ABS:
            steps = (*steps, Step(operation))
        while operation != op.ABS and self.take(","):
            steps = (*steps, *self.nested(self.sum), Step(operation))
        self.demand(")")
        return steps
