"""From what a user types to a `Strategy`, and from that to a `Brain`."""

from collections.abc import Iterable, Mapping
from itertools import count

from tajsim.simcore.box import Box
from tajsim.simcore.errors import InputError
from tajsim.simcore.files import folded
from tajsim.simcore.progress import watcher
from tajsim.simcore.strategy import Brain, Strategy
from tajsim.strategies.definition import Definition
from tajsim.strategies.finding import Found, find
from tajsim.strategies.plugins.policy import Policy
from tajsim.strategies.scripts.writing import script_text
from tajsim.strategies.weights import Weight

__all__ = ["check_stored", "load", "resolve", "script_text", "tunables", "with_values"]


def resolve(specs: Iterable[object], *, plain_python: bool = False) -> list[Strategy]:
    """One strategy for each of `specs`. Different strategies get different names."""
    given = list(specs)
    keys = [spec if isinstance(spec, str) else id(spec) for spec in given]
    found, strategies = {}, {}
    for key, spec in dict(zip(keys, given, strict=True)).items():
        if isinstance(spec, Strategy):
            found[key] = Found(Definition.of(spec), spec.name, spec.name, is_registered=True)
            strategies[key] = spec
            continue
        found[key] = find(spec)
        definition, name = found[key][:2]
        is_plain = plain_python or _is_policy(definition)
        # Now, so that a typing error comes before anything is played or written.
        if doubt := not is_plain and _refusal_to_compile(definition):
            watcher().warn(
                f"{doubt}\nCompiled, {name!r} might not play as it does in Python. So it plays as "
                "plain Python, about a thousand times slower, until that line is changed."
            )
        strategies[key] = definition.strategy(name, plain_python=is_plain or bool(doubt))
    names = dict(zip(found, _distinct_names(list(found.values())), strict=True))
    return [
        strategies[key]
        if strategies[key].name == names[key]
        else strategies[key].model_copy(update={"name": names[key]})
        for key in keys
    ]


def _is_policy(definition: Definition) -> bool:
    if not definition.code:
        return False
    from tajsim.strategies.plugins.sources import revive

    return isinstance(revive(definition.code).plugin, Policy)


def _refusal_to_compile(definition: Definition) -> str | None:
    """Compile any plug-in, or else say which line would not keep its meaning."""
    if definition.code:
        from tajsim.strategies.plugins.compiling import NotFaithful, compile_plugin

        try:
            compile_plugin(definition)
        except NotFaithful as error:
            return str(error)
    return None


def _distinct_names(found: list[Found]) -> list[str]:
    """A clash is settled by what was typed after the name, or else by a number.

    Two files are two strategies, even while one is a copy of the other.
    """
    names = [
        each.fuller_name
        if any(other.name == each.name and other.definition != each.definition for other in found)
        else each.name
        for each in found
    ]
    wanted = set(map(folded, names))
    owners: dict[str, object] = {}
    # The package's own strategies choose first, so that a file never takes the name of one.
    for index in sorted(range(len(found)), key=lambda index: not found[index].is_registered):
        name, identity = names[index], (found[index].definition, found[index].file)
        numbered = (f"{name}-{number}" for number in count(2))
        free = (each for each in numbered if folded(each) not in wanted)
        while owners.setdefault(names[index], identity) != identity:
            names[index] = next(free)
    return names


def load(strategy: Strategy, box: Box) -> Brain:
    """Make a strategy ready to play, from its definition alone. This executes a plug-in's code."""
    definition = Definition.of(strategy)
    mind = definition.built_in.mind(definition.values(box.players), box.players)
    owns: list[object] = []
    if definition.built_in.learns:
        from tajsim.strategies.master.storing import install_network, network_of

        network = network_of(definition.base, definition.networks, box.players)
        owns.append(install_network(network, definition.built_in.version, box, mind))
    if definition.code and (strategy.plain_python or _refusal_to_compile(definition)):
        from tajsim.strategies.plugins.plain import install_plain

        owns.append(install_plain(definition, box, mind))
    elif definition.code:
        from tajsim.strategies.plugins.compiling import install_compiled

        owns.append(install_compiled(definition, box, mind))
    if definition.rules:
        from tajsim.strategies.scripts.assembly import install_rules

        owns.append(install_rules(definition, box, mind))
    return Brain(mind, owns)


def check_stored(strategy: Strategy, *, trust_code: bool = False) -> None:
    """Refuse a stored run's strategy if it cannot be played again exactly, or safely."""
    definition = Definition.of(strategy)
    try:
        definition.with_values(definition.weights)
        for players, text in definition.networks.items():
            definition.with_network(text, int(players) if players.isdecimal() else 0)
        if definition.code and not trust_code:
            from tajsim.strategies.plugins.sources import check_unchanged

            check_unchanged(definition.code)
    except InputError as error:
        raise InputError(f"strategy {strategy.name!r}: {error}") from None


def tunables(strategy: Strategy, players: int) -> list[Weight]:
    """Its own parameters and then its built-in's weights. `default(players)` is the value now.

    An array parameter gives one for each element, named `name[0]`, `name[1]` and so on.
    """
    return Definition.of(strategy).tunables()


def with_values(
    strategy: Strategy, values: Mapping[str, float], players: int, name: str | None = None
) -> Strategy:
    """The strategy with these weights or parameters, for this number of players alone."""
    definition = Definition.of(strategy).with_values(values, players)
    return definition.strategy(name or strategy.name, plain_python=strategy.plain_python)
