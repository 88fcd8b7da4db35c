"""The parser of conditions and numbers. It makes steps for `evaluation`, and runs nothing."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.steps import MAX_STEPS
from tajsim.simcore.edition.house_rules import Counter
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.facts.kinds import SPECIAL, SYMBOL, Kind
from tajsim.simcore.facts.listing import ALL_FACTS, FACTS
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.numbers import MAX_NUMBER

MAX_LENGTH, MAX_DEPTH = 1000, 16
WOULD_WITHDRAW, PRIZE = "would_withdraw", "prize"
SPECIAL_CARDS = ("mogul", "elephant", "colour", "points")

_COMPARISONS = {"<": op.LESS, "<=": op.AT_MOST, ">": op.MORE, ">=": op.AT_LEAST}
_COMPARISONS |= {"=": op.EQUAL, "==": op.EQUAL, "!=": op.UNEQUAL, "<>": op.UNEQUAL}
_FUNCTIONS = {"min": op.MIN, "max": op.MAX, "abs": op.ABS}
ROUNDS = {"most": op.MAX, "least": op.MIN, "total": op.ADD}  # of the table
_TRUTHS = {"true": 1.0, "always": 1.0, "false": 0.0}
_JOINERS = ("and", "or", "not", "unless")
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "–": "-", "×": "*"}
_TOKEN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[^\W\d]\w*|[<>=!]=|<>|\S")
# Users' files may have parameters of these names, which then come before the facts.
_FREE_NAMES = {"won", "prizes_won", "bid", "rival_bid", "played", "colours_played", "choosing"}
_FREE_NAMES |= {"rivals_in_colour", "withdrawal_order", "largest_network", "provinces_built"}
_FREE_NAMES |= {"palaces_here"}
_ALSO_CALLED = {"crown": "mogul", "purple": "violet", "princesses": "princess"}


class Step(NamedTuple):
    operation: int
    number: float = 0
    name: str = ""  # of a fact or a counter, or of the parameter that gives the number
    word: str = ""  # a fact's argument, or the dealt name that a number stands for
    skip: int = 0


Steps = tuple[Step, ...]
# A house rule is read with its edition's counters. A script has None, as it may meet any edition.
Counters = tuple[tuple[str, Counter], ...]


@lru_cache(maxsize=1024)
def parse_condition(
    text: str, parameters: tuple[str, ...], counters: Counters | None = None
) -> Steps:
    """No text means always."""
    if not text.strip():
        return (Step(op.NUMBER, 1),)
    parser = _Parser(text, parameters, counters)
    return parser.whole(parser.condition)


def parse_number(text: str, parameters: tuple[str, ...], counters: Counters | None = None) -> Steps:
    parser = _Parser(text, parameters, counters)
    return parser.whole(parser.sum)


def check_parameter_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w{0,79}", name):
        raise InputError(f"a name must be like keep_cards, not {shown(name)}")
    if name in {*FACTS, WOULD_WITHDRAW, *_FUNCTIONS, *_TRUTHS, *_JOINERS} - _FREE_NAMES:
        raise InputError(f"{name} already means something in a condition; choose another name")


def check_counter_name(name: str) -> None:
    check_parameter_name(name)
    if name in {*ALL_FACTS, *ROUNDS, PRIZE, "my"}:
        raise InputError(f"{name} already means something in a condition; choose another name")


def check_public(steps: Steps, counters: Mapping[str, Counter]) -> None:
    """Refuse steps that are read for other seats, if they would need those seats' secrets."""
    is_mine = False
    for step in steps:
        is_mine ^= step.operation in (op.MY_SEAT, op.THEIR_SEAT)
        name = step.word if step.operation == op.ARGUMENT else step.name
        is_secret = step.operation == op.FACT and "hand" in ALL_FACTS[name].records
        is_secret |= name in counters and counters[name].secret and counters[name].of == "seat"
        if (is_secret or step.operation == op.WOULD_WITHDRAW) and not is_mine:
            what = name or WOULD_WITHDRAW
            raise InputError(f"only its own seat knows {what}, so it cannot be read for others")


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

    def __init__(self, text: str, parameters: tuple[str, ...], counters: Counters | None) -> None:
        self.text, self.parameters = text, parameters
        self.is_script, self.counters = counters is None, dict(counters or ())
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
        is_called, facts = self.waiting[-1:] == ["("], FACTS if self.is_script else ALL_FACTS
        if name in self.parameters and not is_called:
            return (Step(op.NUMBER, name=name),)
        if name in self.counters:
            return self.counter(name)
        if name in _TRUTHS:
            return (Step(op.NUMBER, 1 - _TRUTHS[name]), Step(op.NOT))
        if name in _FUNCTIONS:
            return self.function(_FUNCTIONS[name])
        if name in (*ROUNDS, "my") and is_called:
            return self.for_other_seats(name)
        if name == WOULD_WITHDRAW and not self.is_script:
            raise InputError(f"{WOULD_WITHDRAW} asks a strategy, which only a script can do")
        if name == WOULD_WITHDRAW:
            return (Step(op.WOULD_WITHDRAW),)
        if name in ("counter", "dealt") and self.is_script:
            own = self.bracketed(name, "name", "pot" if name == "counter" else "builder")
            self.demand(")")
            return (Step(op.COUNTER, name=own) if name == "counter" else Step(op.DEALT, word=own),)
        if name not in facts:
            known = [*facts, *ROUNDS, WOULD_WITHDRAW, *self.parameters, *self.counters]
            raise InputError(unknown("fact", name[:80], known))
        if not facts[name].kinds:
            return (Step(op.FACT, name=name),)
        (kind,) = facts[name].kinds
        words = words_for(kind)
        typed = self.bracketed(name, kind.name, words[-1])
        steps: Steps = (Step(op.ARGUMENT, name=name, word=typed), Step(op.FACT, name=name))
        if typed in self.counters:
            if not set(self.counters[typed].names or [""]) <= set(words):
                raise InputError(f"{name}: {typed} must be dealt from among {', '.join(words)}")
        elif self.is_script or (typed, kind) != (PRIZE, SYMBOL):
            if (word := known_word(typed, words)) is None:
                raise InputError(f"{name}: {unknown(kind.name, typed[:80], words)}")
            steps = (Step(op.FACT, name=name, word=word),)
        self.demand(")")
        return steps

    def bracketed(self, name: str, kind: str, example: str) -> str:
        if not (self.take("(") and self.waiting):
            raise InputError(f"{name} needs a {kind} in brackets, as in {name}({example})")
        return self.waiting.pop()

    def counter(self, name: str) -> Steps:
        """One that holds a name can only be compared with a name."""
        counter, steps = self.counters[name], (Step(op.COUNTER, name=name),)
        if not counter.names:
            return steps
        sign = self.take("=", "==", "!=", "<>")
        if not (sign and self.waiting):
            raise InputError(f"{name} holds a name, so write `{name} = {counter.names[0]}`")
        if (word := self.waiting.pop()) not in counter.names:
            raise InputError(unknown(name, word[:80], counter.names))
        value = Step(op.NUMBER, counter.number_of(word), word=word)
        return (*steps, value, Step(_COMPARISONS[sign]))

    def for_other_seats(self, name: str) -> Steps:
        self.demand("(")
        steps = self.nested(self.condition)
        self.demand(")")
        inner = {step.operation for step in steps}
        if op.EACH_SEAT in inner or (name == "my" and op.MY_SEAT in inner):
            raise InputError(f"{name}() cannot hold most(), least() or total(), nor itself")
        if name == "my":
            return (Step(op.MY_SEAT), *steps, Step(op.THEIR_SEAT))
        check_public(steps, self.counters)
        varies = op.MY_SEAT in inner or Step(op.FACT, name="chance") in steps
        last = Step(op.NEXT_SEAT, float(not varies), word=name, skip=len(steps) + 1)
        return (Step(op.EACH_SEAT, skip=last.skip), *steps, last)

    def function(self, operation: int) -> Steps:
        self.demand("(")
        steps = self.nested(self.sum)
        if operation == op.ABS:
            steps = (*steps, Step(operation))
        while operation != op.ABS and self.take(","):
            steps = (*steps, *self.nested(self.sum), Step(operation))
        self.demand(")")
        return steps
