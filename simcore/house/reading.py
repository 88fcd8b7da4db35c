"""The parser of a house rule. It refuses any rule that could keep a game from ending."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from tajsim.simcore.conditions import steps as op
from tajsim.simcore.conditions.parsing import (
    MAX_LENGTH,
    WOULD_WITHDRAW,
    Step,
    Steps,
    known_word,
    parse_condition,
    parse_number,
)
from tajsim.simcore.engine.state import MAX_DECK
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import KeyFault
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.house import program
from tajsim.simcore.words import COURTIERS, GOODS, MAX_POINTS

_STARTS = "start the next visit"
# The actions that take a number: each one's code, and the words that may follow the number.
_COUNTED = {
    "score": (program.SCORE, " points?"),
    "draw": (program.DRAW, " cards?"),
    "take back": (program.TAKE_BACK, " cards?"),
    "discard": (program.DISCARD, "( cards?)?( at random)?"),
}
_FORMS = (*(f"{verb} N" for verb in _COUNTED), "gain GOOD", "gain a COURTIER token", _STARTS)
_ONE = (Step(op.NUMBER, 1),)


class ParsedRule(NamedTuple):
    when: Steps
    action: int
    amount: Steps = _ONE
    thing: int = 0  # the good or the courtier

    @property
    def effect(self) -> str:
        return program.EFFECTS[self.action]

    @property
    def parameters(self) -> list[str]:
        """Those that it uses, in order."""
        steps = (*self.when, *self.amount)
        return list(dict.fromkeys(s.name for s in steps if s.operation == op.NUMBER and s.name))


@lru_cache(maxsize=1024)
def parse_rule(on: str, when: str, do: str, parameters: tuple[str, ...]) -> ParsedRule:
    with _at("when"):
        condition = _without_strategy(parse_condition(when, parameters))
    with _at("do"):
        rule = ParsedRule(condition, *_action(do, parameters))
        if rule.action == program.TAKE_BACK and on != "withdraw":
            reason = (
                "a card could be played for ever" if on == "play" else "no card is on the table"
            )
            raise InputError(f'`take back` needs on = "withdraw"; on {on}, {reason}')
    return rule


def check_amount(rule: ParsedRule, values: Mapping[str, float]) -> None:
    """A sum over facts is kept in range as the game goes. A plain number can be refused now."""
    match [step.operation for step in rule.amount]:
        case [op.NUMBER]:
            sign, step = 1, rule.amount[0]
        case [op.NUMBER, op.NUMBER, op.SUBTRACT] if rule.amount[0] == Step(op.NUMBER):
            sign, step = -1, rule.amount[1]
        case _:
            return
    amount = sign * values.get(step.name, step.number)
    least, most = (-MAX_POINTS, MAX_POINTS) if rule.action == program.SCORE else (0, MAX_DECK)
    if amount % 1 or not least <= amount <= most:
        cause = f"{step.name or 'N'} must be a whole number from {least} to {most}, not {amount:g}"
        raise KeyFault(["do"], cause)


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise KeyFault([key], str(error)) from None


def _without_strategy(steps: Steps) -> Steps:
    if any(step.operation == op.WOULD_WITHDRAW for step in steps):
        raise InputError(f"{WOULD_WITHDRAW} asks a strategy, which only a script can do")
    return steps


def _action(text: str, parameters: tuple[str, ...]) -> tuple[int, Steps, int]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    words = normalise(text).rstrip(".")
    if re.fullmatch("start (the )?next visit", words):
        return program.START_NEXT, _ONE, 0
    if found := re.fullmatch(r"gain (?:(?:an?|one|1) )?([^\W\d]+)( token)?", words):
        return _gain(found[1], bool(found[2]))
    if words.startswith("gain "):
        raise InputError(
            f"{shown(text)}: a rule gains one good or one token, as in `gain tea` or "
            "`gain a monk token`; for points write `score N`, and for cards `draw N`"
        )
    for verb, (action, unit) in _COUNTED.items():
        if words == verb:
            raise InputError(f"`{verb}` needs a number, as in `{verb} 1`")
        if found := re.fullmatch(rf"{verb}\b ?\+?(.*)", words):
            return action, _without_strategy(_amount(found[1], unit, parameters)), 0
    raise InputError(unknown("action", text[:80], _FORMS))


def _gain(word: str, is_token: bool) -> tuple[int, Steps, int]:
    if courtier := known_word(word, COURTIERS):
        return program.GAIN_TOKEN, _ONE, COURTIERS.index(courtier)
    if is_token:
        raise InputError(unknown("courtier", word[:80], COURTIERS))
    if good := known_word(word, GOODS):
        return program.GAIN_GOOD, _ONE, GOODS.index(good)
    raise InputError(unknown("good", word[:80], GOODS))


def _amount(text: str, unit: str, parameters: tuple[str, ...]) -> Steps:
    # The unit may be the end of a fact, as in `score hand points`.
    with suppress(InputError):
        return parse_number(text, parameters)
    number = re.sub(f"{unit}$", "", text)
    return _ONE if number in ("a", "one") else parse_number(number, parameters)
