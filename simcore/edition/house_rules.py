"""The `house_rules`, `parameters` and `counters` tables: a designer's own rules."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictStr, model_validator

from tajsim.simcore.edition.fields import Flag, Part, SignedPoints, one_of, pick
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import KeyFault
from tajsim.simcore.files import normalise, shown, tidy
from tajsim.simcore.numbers import MAX_NUMBER
from tajsim.simcore.words import (
    EVENTS,
    MAX_ACTIONS,
    MAX_COUNTERS,
    MAX_DEALT,
    MAX_HOUSE_RULES,
    MAX_OPTIONS,
)

if TYPE_CHECKING:
    from tajsim.simcore.house.reading import ParsedRule

MAX_WHY, MAX_DEALT_NUMBER = 200, 100


def _event(value: object) -> str:
    return pick("event", "_".join(value.split()) if isinstance(value, str) else value, EVENTS)


def _reason(text: str) -> str:
    if len(text) > MAX_WHY or not text.isprintable():
        raise InputError(f"must be at most {MAX_WHY} printable characters, unlike {shown(text)}")
    return text


def _in_one_line(actions: Any) -> Any:
    is_listed = isinstance(actions, list) and all(isinstance(each, str) for each in actions)
    return "; ".join(actions) if is_listed else actions


def _options(options: Any) -> Any:
    if not isinstance(options, list | tuple) or not 2 <= len(options) <= MAX_OPTIONS:
        raise InputError(f'must list 2 to {MAX_OPTIONS} options, as in ["score 2", "draw 1"]')
    return options


_Text = Annotated[StrictStr, AfterValidator(tidy)]
_Actions = Annotated[_Text, BeforeValidator(_in_one_line)]


class HouseRule(Part):
    """If `when` holds for a seat, it does `do` and chooses at the event `on`.

    A rule without an event is about what is legal, and has `forbid` or `allow`.
    """

    why: Annotated[_Text, AfterValidator(_reason)] = ""
    on: Annotated[str, BeforeValidator(_event)] | None = None
    forbid: _Text | None = None
    allow: _Text | None = None
    when: _Text = ""
    do: _Actions | None = None
    choose: Annotated[tuple[_Actions, ...], BeforeValidator(_options)] | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = [key for key in ("forbid", "allow", "on", "do", "choose") if getattr(self, key)]
        if (self.forbid or self.allow) and len(given) > 1:
            raise KeyFault([given[1]], f"this cannot go with {given[0]}; give it a rule of its own")
        if not (self.forbid or self.allow or self.on):
            raise KeyFault(["on"], "this is missing; a rule has on, forbid or allow")
        if self.on and len(given) == 1:
            raise KeyFault(["do"], "this is missing; a rule with on has do, choose or both")
        return self


def _dealt(value: object) -> int | str:
    if type(value) is int and abs(value) <= MAX_DEALT_NUMBER:
        return value
    if isinstance(value, str):
        name = normalise(value).replace(" ", "_")
        if re.fullmatch(r"[^\W\d]\w{0,39}", name) and not re.search("(^|_)(and|or|not)(_|$)", name):
            return name
    raise InputError(
        f"must be a name like builder, or a number within ±{MAX_DEALT_NUMBER}, not {shown(value)}"
    )


class Counter(Part):
    """A number that house rules keep, or a name or number that is dealt as the game starts."""

    of: Annotated[str, one_of("owner", ("seat", "table"))] = "seat"
    start: SignedPoints = 0
    deal: Annotated[
        tuple[Annotated[int | str, BeforeValidator(_dealt)], ...], Field(max_length=MAX_DEALT)
    ] = ()
    secret: Flag = False

    @model_validator(mode="after")
    def _starts_in_one_way(self) -> Self:
        if len({type(value) for value in self.deal}) > 1:
            raise KeyFault(["deal"], "it must hold names or numbers, not both")
        if self.deal and self.start:
            raise KeyFault(["start"], "a counter that is dealt starts as it is dealt")
        if self.secret and not self.deal:
            raise KeyFault(["secret"], "only a counter with a deal can be secret")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        """The engine has each as its place here, from 1."""
        return tuple(value for value in dict.fromkeys(self.deal) if isinstance(value, str))

    def number_of(self, value: int | str) -> int:
        return self.names.index(value) + 1 if isinstance(value, str) else value

    def value_of(self, number: int) -> int | str:
        return self.names[number - 1] if self.names else int(number)


def _listed(rules: Any) -> Any:
    if isinstance(rules, dict) and not all(map(str.isdigit, rules)):
        raise InputError("start each rule with [[house_rules]], in double brackets")
    if isinstance(rules, dict):
        raise InputError("to change a rule's number, name it under [parameters] and set that")
    return rules


def _number(value: Any) -> Any:
    if type(value) not in (int, float) or not abs(value) <= MAX_NUMBER:
        raise InputError(f"must be a number within ±{MAX_NUMBER:,}, not {shown(value)}")
    return value


HouseRules = Annotated[
    tuple[HouseRule, ...], Field(max_length=MAX_HOUSE_RULES), BeforeValidator(_listed)
]
Parameters = dict[str, Annotated[int | float, BeforeValidator(_number)]]
Counters = Annotated[dict[str, Counter], Field(max_length=MAX_COUNTERS)]


def fault_in(rules: tuple[HouseRule, ...], number: int, fault: KeyFault) -> KeyFault:
    named = f" (the rule {shown(rules[number].why)})" if rules[number].why else ""
    return KeyFault(["house_rules", number, *fault.key], fault.cause + named)


def parsed_rules(
    rules: tuple[HouseRule, ...], parameters: Mapping[str, float], counters: Mapping[str, Counter]
) -> tuple["ParsedRule", ...]:
    parsed = []
    for number, rule in enumerate(rules):
        # Only here, since the facts bring numba with them and most editions need none.
        from tajsim.simcore.house.reading import check_amounts, parse_rule

        try:
            parsed.append(parse_rule(rule, tuple(parameters), tuple(counters.items())))
            check_amounts(parsed[-1], parameters)
        except KeyFault as fault:
            raise fault_in(rules, number, fault) from None
    if sum(len(rule.actions) for rule in parsed) > MAX_ACTIONS:
        raise KeyFault(["house_rules"], f"they have more actions than the limit of {MAX_ACTIONS}")
    return tuple(parsed)


def check_names(parameters: Mapping[str, float], counters: Mapping[str, Counter]) -> None:
    for table, names in (("parameters", parameters), ("counters", counters)):
        for name in names:
            from tajsim.simcore.conditions.parsing import check_counter_name, check_parameter_name

            try:
                (check_counter_name if table == "counters" else check_parameter_name)(name)
                if table == "counters" and name in parameters:
                    raise InputError("a parameter has this name too")
            except InputError as error:
                raise KeyFault([table, name], str(error)) from None
