"""A script's file. See docs/scripts.md."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictFloat

from tajsim.simcore.edition import load_edition
from tajsim.simcore.engine.state import MAX_PARAMETERS, MAX_SCRIPT_RULES
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import validated
from tajsim.simcore.files import (
    FilePath,
    check_format,
    normalise,
    normalise_keys,
    parse_toml,
    read_toml,
    shown,
    tidy,
)
from tajsim.simcore.words import PLAYER_COUNTS, PLAYER_RANGE
from tajsim.strategies.definition import MAX_NUMBER, Definition, Parameter, Rule, check_value
from tajsim.strategies.specs import parse_spec

SCRIPT_FORMAT, MAX_NAME_LENGTH = 1, 200
_OTHER_WORDS = {"rule": "rules", "if": "when", "then": "do", "min": "least", "max": "most"}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Declaration(_Table):
    value: Any
    meaning: str = ""
    step: StrictFloat | None = Field(None, ge=0, le=MAX_NUMBER)
    least: StrictFloat = Field(-MAX_NUMBER, ge=-MAX_NUMBER, le=MAX_NUMBER)
    most: StrictFloat = Field(MAX_NUMBER, ge=-MAX_NUMBER, le=MAX_NUMBER)
    whole: bool | None = None


class _Values(_Table):
    weights: dict[str, Any] = {}
    parameters: dict[str, Any] = {}


class _ForPlayers(_Values):
    network: str | None = None
    edition: str | None = None  # the one that the network learnt, as the text of its file


class Script(_Values):
    format: int
    name: str | None = None
    summary: str = ""
    extends: str
    adapt: Any = None
    players: dict[str, _ForPlayers] = {}
    rules: list[dict[str, Any]] = []

    def over(self, extended: Definition, where: str) -> Definition:
        """The extended strategy with this script's changes. Its own rules come first."""
        # A pinned version plays as it is, but a network of the script's own is no part of that.
        spec, has_network = parse_spec(self.extends), any(t.network for t in self.players.values())
        if has_network and not spec.is_file and "adapt" not in spec.values:
            extended = extended.model_copy(update={"adapt": 1.0})
        with _at(where):
            extended = extended.with_values({} if self.adapt is None else {"adapt": self.adapt})
        with _at(f"{where}: parameters"):
            definition = _declared(extended, self.parameters)
        with _at(f"{where}: weights"):
            definition = definition.with_values(self.weights)
        for count, table in self.players.items():
            with _at(f"{where}: players.{count[:20]}"):
                if count not in map(str, PLAYER_COUNTS):
                    raise InputError(f"the game is for {PLAYER_RANGE}")
                for values in (table.weights, table.parameters):
                    definition = definition.with_values(values, int(count))
                if table.network is not None:
                    network = "".join(table.network.split())
                    definition = definition.with_network(network, int(count), table.edition)
                if table.edition is not None:
                    load_edition(parse_toml(table.edition, "edition"))
        if len(self.rules) + len(extended.rules) > MAX_SCRIPT_RULES:
            raise InputError(f"{where}: there are more rules than the limit of {MAX_SCRIPT_RULES}")
        rules = [
            _rule(table, definition, f"{where}: rule {number}")
            for number, table in enumerate(self.rules, 1)
        ]
        return definition.model_copy(update={"rules": (*rules, *extended.rules)})


def read_script(path: FilePath) -> Script:
    where = f"script file {path}"
    table = normalise_keys(read_toml(path, "script"), where, _key)
    if "format" not in table:
        raise InputError(f"{where}: its first line must be: format = {SCRIPT_FORMAT}")
    check_format(table["format"], where, SCRIPT_FORMAT)
    if isinstance(table.get("rules"), dict):
        raise InputError(f"{where}: start each rule with [[rules]], in double brackets")
    if isinstance(table.get("players"), dict):
        table["players"] = {
            count: _respelt(values, f"{where}: players.{count[:20]}")
            for count, values in normalise_keys(table["players"], f"{where}: players").items()
        }
    script = validated(Script, table, where)
    if script.name is not None:
        with _at(where):
            script.name = check_name(script.name)
    return script


def check_name(name: object) -> str:
    if not (isinstance(name, str) and 0 < len(tidy(name)) <= MAX_NAME_LENGTH):
        raise InputError(f"name must be text of 1 to {MAX_NAME_LENGTH} characters")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", tidy(name)):
        raise InputError(f"name {shown(name)} has a control character")
    return tidy(name)


def declare(name: str, given: object) -> Parameter:
    """A parameter from a number, or from a table that also has its limits."""
    table = _respelt(given, name) if isinstance(given, dict) else {"value": given}
    fields = validated(_Declaration, table, name).model_dump()
    value = fields.pop("value")
    if fields["least"] > fields["most"]:
        raise InputError(f"{name}: least is above most")
    number = check_value(name, value, Parameter(value=0, **fields))
    return Parameter(value=int(number) if isinstance(value, int) else number, **fields)


def with_parameters(definition: Definition, new: dict[str, Parameter]) -> Definition:
    for weight in definition.built_in.weights:
        if weight.name in map(normalise, new):
            raise InputError(f"{weight.name} is a weight of {definition.base}; set it in weights")
    if len(parameters := definition.parameters | new) > MAX_PARAMETERS:
        raise InputError(f"there are more parameters than the limit of {MAX_PARAMETERS}")
    return definition.model_copy(update={"parameters": parameters})


def _declared(extended: Definition, table: dict[str, Any]) -> Definition:
    """A name that the extended strategy has is set; any other is declared."""
    from tajsim.simcore.conditions.parsing import check_parameter_name

    inherited = {normalise(name): name for name in extended.parameters}
    arrays = {name.partition("[")[0] for name in inherited}
    new, values = {}, {}
    for name, given in normalise_keys(table, "", _parameter_name).items():
        if name not in inherited and name not in arrays:
            check_parameter_name(name)
        elif name not in inherited or not isinstance(given, dict):
            values[name] = given
            continue
        name = inherited.get(name, name)
        new[name] = declare(name, given)
        values[name] = new[name].value
    return with_parameters(extended, new).with_values(values)


def _rule(table: dict[str, Any], definition: Definition, where: str) -> Rule:
    from tajsim.simcore.conditions.parsing import parse_condition
    from tajsim.strategies.scripts.actions import parse_action

    table = normalise_keys(table, where, _key)
    for key in table.keys() & (Script.model_fields.keys() - {"name"}):
        raise InputError(f"{where}: {key} belongs at the top of the file, above every table")
    for key in table.keys() - Rule.model_fields.keys():
        raise InputError(f"{where}: {unknown('key', key[:80], Rule.model_fields)}")
    rule = validated(Rule, table, where)
    rule = Rule(when=tidy(rule.when), do=tidy(rule.do), why=tidy(rule.why))
    names = tuple(map(normalise, definition.parameters))
    with _at(f"{where}: when"):
        parse_condition(rule.when, names)
    with _at(f"{where}: do"):
        parse_action(rule.do, names)
    return rule


def _key(key: str) -> str:
    return _OTHER_WORDS.get(normalise(key), normalise(key))


def _parameter_name(key: str) -> str:
    return normalise(key).replace(" ", "_")


def _respelt(table: Any, where: str, spell: Callable[[str], str] = _key) -> Any:
    return normalise_keys(table, where, spell) if isinstance(table, dict) else table


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
