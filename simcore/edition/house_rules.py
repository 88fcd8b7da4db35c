"""The `house_rules` and `parameters` tables: a designer's own rules, and their named numbers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StrictStr

from tajsim.simcore.edition.fields import Part, pick
from tajsim.simcore.errors import InputError
from tajsim.simcore.faults import KeyFault
from tajsim.simcore.files import shown, tidy
from tajsim.simcore.numbers import MAX_NUMBER
from tajsim.simcore.words import EVENTS, MAX_HOUSE_RULES

if TYPE_CHECKING:
    from tajsim.simcore.house.reading import ParsedRule

MAX_WHY = 200


def _event(value: object) -> str:
    return pick("event", "_".join(value.split()) if isinstance(value, str) else value, EVENTS)


def _reason(text: str) -> str:
    if len(text) > MAX_WHY or not text.isprintable():
        raise InputError(f"must be at most {MAX_WHY} printable characters, unlike {shown(text)}")
    return text


_Text = Annotated[StrictStr, AfterValidator(tidy)]


class HouseRule(Part):
    """At the event `on`, each seat that it concerns does `do`, if `when` holds for that seat."""

    why: Annotated[_Text, AfterValidator(_reason)] = ""
    on: Annotated[str, BeforeValidator(_event)]
    when: _Text = ""
    do: _Text

    @property
    def text(self) -> str:
        text = f"on {self.on}, {self.do}" + f" when {self.when}" * bool(self.when)
        return f"{self.why} ({text})" if self.why else text

    def parsed(self, parameters: Mapping[str, float]) -> "ParsedRule":
        # Only here, since the facts bring numba with them and most editions need none.
        from tajsim.simcore.house.reading import check_amount, parse_rule

        rule = parse_rule(self.on, self.when, self.do, tuple(parameters))
        check_amount(rule, parameters)
        return rule

    def text_with(self, parameters: Mapping[str, float]) -> str:
        """Its text, and the values of the parameters that it uses."""
        used = self.parsed(parameters).parameters
        values = ", ".join(f"{name} = {parameters[name]:.10g}" for name in used)
        return f"{self.text}, with {values}" if values else self.text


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


def used_parameters(rules: tuple[HouseRule, ...], parameters: Mapping[str, float]) -> set[str]:
    """Check each rule, and return the parameters that any of them uses."""
    used: set[str] = set()
    for number, rule in enumerate(rules):
        try:
            used.update(rule.parsed(parameters).parameters)
        except KeyFault as fault:
            named = f" (the rule {shown(rule.why)})" * bool(rule.why)
            raise KeyFault(["house_rules", number, *fault.key], fault.cause + named) from None
    return used


def check_parameter_names(parameters: Mapping[str, float]) -> None:
    for name in parameters:
        from tajsim.simcore.conditions.parsing import check_parameter_name

        try:
            check_parameter_name(name)
        except InputError as error:
            raise KeyFault(["parameters", name], str(error)) from None
