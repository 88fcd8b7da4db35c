"""All that users can name, as plain data: what `tajsim strategies` lists."""

from typing import Any

from tajsim.simcore.conditions.parsing import WOULD_WITHDRAW
from tajsim.simcore.facts.listing import FACTS
from tajsim.simcore.words import PLAYER_COUNTS
from tajsim.strategies.catalogue import ADAPT, BuiltIn
from tajsim.strategies.finding import find
from tajsim.strategies.plans import Plan
from tajsim.strategies.plugins.accessors import OTHERS, OWN_ACCESSORS
from tajsim.strategies.scripts.actions import ACTIONS
from tajsim.strategies.scripts.reading import read_script
from tajsim.strategies.scripts.writing import script_text
from tajsim.strategies.specs import find_registered, parse_spec, registered
from tajsim.strategies.weights import Weight

Rows = list[dict[str, Any]]


def reference() -> dict[str, Rows]:
    facts = {each.usage.removesuffix("()"): each.meaning for each in FACTS.values()}
    facts[WOULD_WITHDRAW] = "The extended strategy would withdraw on this turn. For scripts only."
    accessors = {each.usage: each.meaning for each in OWN_ACCESSORS.values()} | OTHERS
    return {
        "strategies": [_entry(each) for each in registered().values()],
        "facts": _rows(facts),
        "actions": _rows(ACTIONS),
        "accessors": _rows(accessors),
        "weights": [
            {"strategy": name, **_weight(weight)}
            for name, each in registered().items()
            for weight in _own_numbers(each)
        ],
    }


def described(spec: str) -> dict[str, Any]:
    """One strategy as a script, with every weight and parameter that it has."""
    found, typed = find(spec), parse_spec(spec)
    known = None if typed.is_file or typed.values else find_registered(typed.target)
    if isinstance(known, Plan):
        script = known.path.read_text("utf-8")
        if found.definition.adapt:  # by its bare name, which the file does not have
            script = script.replace("\nextends = ", "\nadapt = 1\nextends = ")
    else:
        script = script_text(found.definition.strategy(found.name))
    if isinstance(known, BuiltIn) and known.weights:
        script += "\n# The values are those for 4 players. Take away a # to set one.\n[weights]\n"
        script += "".join(f"# {w.name} = {w.default(4):g}  # {w.meaning}\n" for w in known.weights)
    weights = list(map(_weight, found.definition.tunables()))
    return {"name": found.name, "script": script, "weights": weights}


def _entry(strategy: BuiltIn | Plan) -> dict[str, Any]:
    is_plan = isinstance(strategy, Plan)
    source = read_script(strategy.path) if isinstance(strategy, Plan) else strategy
    return {
        "name": strategy.name,
        "version": strategy.version,
        "kind": "script" if is_plan else "compiled",
        "summary": source.summary,
    }


def _own_numbers(strategy: BuiltIn | Plan) -> list[Weight]:
    """A plan also has the weights of the built-in that it extends, which are listed there."""
    if isinstance(strategy, BuiltIn):
        return [*strategy.weights, *([ADAPT] if strategy.learns else [])]
    definition = find(strategy.pinned).definition
    return [each for each in definition.tunables() if each.name in definition.parameters]


def _weight(weight: Weight) -> dict[str, Any]:
    values = {str(players): weight.default(players) for players in PLAYER_COUNTS}
    limits = {"least": weight.least, "most": weight.most}
    return {"name": weight.name, "meaning": weight.meaning, "values": values, **limits}


def _rows(meanings: dict[str, str]) -> Rows:
    return [{"name": name, "meaning": meaning} for name, meaning in meanings.items()]
