"""What `Strategy.definition` holds: all that is needed to play, without any file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Self

from pydantic import BaseModel, ConfigDict

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import validated
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.numbers import MAX_NUMBER
from tajsim.simcore.strategy import Strategy
from tajsim.simcore.words import PLAYER_COUNTS, PUBLISHED_COUNTS
from tajsim.strategies.catalogue import ADAPT, BUILT_INS, BuiltIn
from tajsim.strategies.weights import Weight, always

_SCRIPT_COST, _PLUGIN_COST, _PLAIN_PYTHON_COST = 2, 2, 5000  # see `Strategy.cost`


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Parameter(Frozen):
    """A number of a script's or plug-in's own. An array is one for each element, as `name[0]`."""

    value: int | float
    meaning: str = ""
    step: float | None = None
    least: float = -MAX_NUMBER
    most: float = MAX_NUMBER
    whole: bool | None = None  # None: for as long as it is given whole numbers


class Rule(Frozen):
    when: str = ""
    do: str
    why: str = ""

    @property
    def text(self) -> str:
        text = f"{self.do} when {self.when}" if self.when else self.do
        return f"{self.why} ({text})" if self.why else text


class Code(Frozen):
    """A plug-in: the text of its file, and its pickled object unless that text is enough."""

    digest: str  # tells it from every other plug-in
    decisions: tuple[str, ...]
    shapes: dict[str, tuple[int, ...]]  # of its parameters, in order; () for one number
    file: str | None = None
    variable: str | None = None
    source: str | None = None
    pickled: str | None = None
    python: str  # the version in which `fingerprint` was taken
    fingerprint: str  # of its functions and the constants that they use


class Result(Frozen):
    """A win rate in one seat, with its 95% interval."""

    games: int
    win_rate: float
    low: float
    high: float


class Exam(Frozen):
    """What a master did to get ready for the game that it plays, and how it then fared."""

    course: str  # tells it from every other exam
    changes: str  # of that game, from the standard one
    practice_games: int
    among: dict[str, Result]  # by the rival in the other seats
    fit: bool


class Definition(Frozen):
    base: str  # a built-in, with its version
    weights: dict[str, float] = {}  # where they differ from the built-in's
    parameters: dict[str, Parameter] = {}
    players: dict[str, dict[str, float]] = {}  # weights and parameters for one number of players
    rules: tuple[Rule, ...] = ()
    code: Code | None = None
    networks: dict[str, str] = {}  # by the number of players, in place of the built-in's
    editions: dict[str, str] = {}  # the file of the edition that each of those learnt, if known
    adapt: float = 0  # see ADAPT
    exam: Exam | None = None  # once it has adapted

    @classmethod
    def of(cls, strategy: Strategy) -> Self:
        return validated(cls, strategy.definition, f"strategy {strategy.name!r}")

    @property
    def built_in(self) -> BuiltIn:
        for built_in in BUILT_INS:
            if built_in.pinned == self.base:
                return built_in
        raise InputError(f"it needs {self.base}, which this release lacks; upgrade tajsim")

    def strategy(self, name: str, *, plain_python: bool = False) -> Strategy:
        plain_python = plain_python and self.code is not None
        counts = {*PUBLISHED_COUNTS, *map(int, self.players)}
        cost = max(self.built_in.cost_with(self.values(players)) for players in counts)
        cost += _SCRIPT_COST * bool(self.rules) + _PLUGIN_COST * bool(self.code)
        data = self.model_dump(mode="json", exclude_defaults=True)
        return Strategy(
            name=name,
            definition={"base": self.base, "weights": {}} | data,
            cost=cost + _PLAIN_PYTHON_COST * plain_python,
            rules=tuple(rule.text for rule in self.rules),
            plain_python=plain_python,
        )

    def values(self, players: int) -> dict[str, float]:
        """Every parameter, and each weight that is not the built-in's own."""
        own = {name: parameter.value for name, parameter in self.parameters.items()}
        return self.weights | own | self.players.get(str(players), {})

    def tunables(self) -> list[Weight]:
        """Its parameters and then its built-in's weights, with their present values."""
        given = {players: self.values(players) for players in PLAYER_COUNTS}

        def now(name: str, defaults: Mapping[int, float]) -> dict[int, float]:
            return {count: values.get(name, defaults[count]) for count, values in given.items()}

        own = [
            _as_weight(name, each, now(name, always(0))) for name, each in self.parameters.items()
        ]
        return own + [
            weight._replace(defaults=now(weight.name, weight.defaults))
            for weight in self.built_in.weights
        ]

    def with_values(self, values: Mapping[str, object], players: int | None = None) -> Self:
        """With weights or parameters set, for one number of players or for all."""
        weights, parameters = dict(self.weights), dict(self.parameters)
        by_players = {count: dict(table) for count, table in self.players.items()}
        checked = self._checked(values)
        adapt = self.adapt if ADAPT.name in parameters else checked.pop(ADAPT.name, self.adapt)
        for name, value in checked.items():
            if players is not None:
                by_players.setdefault(str(players), {})[name] = value
                continue
            for table in by_players.values():
                table.pop(name, None)
            if name in parameters:
                stays_whole = isinstance(parameters[name].value, int) and value.is_integer()
                update = {"value": int(value) if stays_whole else value}
                parameters[name] = parameters[name].model_copy(update=update)
            else:
                weights[name] = value
        by_players = {count: table for count, table in by_players.items() if table}
        changed = {"weights": weights, "parameters": parameters, "players": by_players}
        return self.model_copy(update=changed | {"adapt": adapt})

    def with_network(self, text: str, players: int, edition: str | None = None) -> Self:
        """With a network as `master.storing` writes it. One that cannot be played is refused."""
        if not self.built_in.learns:
            raise InputError(f"{self.base} plays by no network; only a master does")
        from tajsim.strategies.master.storing import from_text

        from_text(text, players)
        editions = {count: each for count, each in self.editions.items() if count != str(players)}
        editions |= {} if edition is None else {str(players): edition}
        networks = self.networks | {str(players): text}
        return self.model_copy(update={"networks": networks, "editions": editions})

    def _checked(self, values: Mapping[str, object]) -> dict[str, float]:
        limits: dict[str, Weight | Parameter] = {each.name: each for each in self.built_in.weights}
        limits |= ({ADAPT.name: ADAPT} if self.built_in.learns else {}) | self.parameters
        spelt = {normalise(name): name for name in limits}
        checked: dict[str, float] = {}
        for typed, value in _elements(values, spelt):
            name = typed if typed in limits else spelt.get(normalise(typed).replace(" ", "_"))
            if name is None:
                raise InputError(unknown("weight or parameter", typed[:80], limits))
            if name in checked:
                raise InputError(f"{name} is set twice")
            checked[name] = check_value(name, value, limits[name])
        return checked


def check_value(name: str, value: object, limits: Weight | Parameter) -> float:
    number = float(value) if isinstance(value, Real) else float("nan")
    if not limits.least <= number <= limits.most or (limits.whole and not number.is_integer()):
        kind = "a whole number" if limits.whole else "a number"
        raise InputError(
            f"{name} must be {kind} from {limits.least:,.10g} to {limits.most:,.10g}, "
            f"not {shown(value)}"
        )
    return number


def flattened(value: object) -> list[object]:
    if not isinstance(value, list):
        return [value]
    return [element for part in value for element in flattened(part)]


def _elements(values: Mapping[str, object], known: Iterable[str]) -> Iterable[tuple[str, object]]:
    """Each name and value, with a list for an array taken apart."""
    sizes = Counter(each.partition("[")[0] for each in known if "[" in each)
    for name, value in values.items():
        size = sizes[normalise(name)]
        if not size:
            yield name, value
        elif len(elements := flattened(value)) != size:
            raise InputError(f"{name} must be a list of {size} numbers, not {shown(value)}")
        else:
            yield from ((f"{name}[{index}]", each) for index, each in enumerate(elements))


def _as_weight(name: str, parameter: Parameter, values: dict[int, float]) -> Weight:
    whole, step = parameter.whole, parameter.step
    if whole is None:
        whole = isinstance(parameter.value, int) and all(each % 1 == 0 for each in values.values())
    if step is None:
        step = min(abs(parameter.value) / 3 or 0.5, (parameter.most - parameter.least) / 4)
        step = max(1, round(step)) if whole and step else step
    return Weight(name, parameter.meaning, values, step, parameter.least, parameter.most, whole)
