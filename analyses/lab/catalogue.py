"""The changes that a search may make, and the sentences that tell them to a table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator

from tajsim.analyses.editions import as_text, in_play
from tajsim.analyses.lab.goals import WORDS
from tajsim.analyses.lab.handicaps import Handicap
from tajsim.analyses.lab.variants import BASELINE, Vary, axes_of, checked, grid, spelt
from tajsim.simcore.edition import Edition, load_edition, parse_key
from tajsim.simcore.edition.house_rules import HouseRule
from tajsim.simcore.edition.rules import CHOICES
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.faults import KeyFault, validated
from tajsim.simcore.files import (
    FilePath,
    check_format,
    normalise,
    normalise_keys,
    parse_toml,
    read_toml,
)
from tajsim.strategies.starters import starter_text

HANDICAPS, HOUSE_RULES, COMPONENTS = "handicaps", "house_rules", "components"
_HANDICAP_KEYS = {f"rules.{key}": key for key in Handicap._fields}
_REACH = 2  # of a key that --vary names without values
_LIMITS = ("rules.hand_limit", "rules.palace_limit")  # where 0 means none, so 1 is not near it
_BLANK = re.compile(r"\{(new|old|name)(?: (\w+))?\}")
_FOR_A_FAR_VALUE = 0.2  # the most that the size of a change adds to its burden
_FOR_A_LOST_SOURCE = 0.5  # where a part of the game no longer scores at all
_MOST_SHOWN = 80  # characters of a value in a sentence
_Few = Field(max_length=40)


class Entry(BaseModel):
    """A key and the values to try, or a house rule and the numbers to put in it."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    key: str = ""
    name: str = ""
    rule: dict[str, Any] | None = None
    values: Annotated[tuple[Any, ...], _Few] = ()
    by: Annotated[tuple[StrictInt, ...], _Few] = ()
    times: Annotated[tuple[Annotated[float, Field(ge=0, le=1000)], ...], _Few] = ()
    burden: Annotated[float, Field(gt=0, le=100)] = 1
    components: StrictBool = False
    aims: tuple[str, ...] = ()
    say: str | dict[str, str] = ""
    say_zero: str = ""

    @model_validator(mode="before")
    @classmethod
    def _respelt(cls, given: Any) -> Any:
        return normalise_keys(given, "") if isinstance(given, Mapping) else given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.name == BASELINE or not re.fullmatch(r"[\w -]{0,60}", self.name):
            raise KeyFault(["name"], "it must be a short name of its own, such as last-draws")
        is_house_rule = bool(self.name and (self.rule or self.name == HANDICAPS))
        if bool(self.key) == is_house_rule or (self.key and (self.name or self.rule)):
            raise InputError("an entry has either a key, or a name and a rule")
        if self.rule and bool(self.values) != ("{new}" in str(self.rule)):
            raise KeyFault(["values"], "a rule has values if, and only if, it has {new} in it")
        for word in set(self.aims) - WORDS.keys():
            raise KeyFault(["aims"], unknown("goal", word[:80], WORDS))
        return self

    @property
    def title(self) -> str:
        """What --vary and --forbid call it."""
        return normalise(self.key or (f"{HOUSE_RULES}.{self.name}" if self.rule else self.name))

    def match(self, key: str) -> re.Match[str] | None:
        return re.fullmatch(re.escape(self.title).replace(r"\*", "(?P<name>[^.]+)"), key)

    def rule_with(self, value: Any) -> dict[str, Any]:
        def filled(part: Any) -> Any:
            if isinstance(part, list):
                return list(map(filled, part))
            return part.replace("{new}", str(value)) if isinstance(part, str) else part

        rule = {key: filled(part) for key, part in (self.rule or {}).items()}
        return validated(HouseRule, rule, "rule").model_dump(mode="json", exclude_none=True)

    def sentence(self, new: Any, old: Any = None, name: str = "") -> str:
        """Empty if the entry has no words for this value."""
        given = {"new": new, "old": old, "name": name}

        def blank(found: re.Match[str]) -> str:
            value, noun = given[found[1]], found[2]
            if isinstance(value, list):
                return " and ".join(map(str, value)) or "nothing"
            return f"{value} {noun}{'' if value == 1 else 's'}" if noun else str(value)

        text = self.say.get(as_text(new), "") if isinstance(self.say, dict) else self.say
        return _BLANK.sub(blank, self.say_zero if self.say_zero and new == 0 else text)


class Catalogue(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: StrictInt = 1
    changes: Annotated[tuple[Entry, ...], Field(max_length=200)] = ()

    def entry(self, key: str) -> Entry:
        """The last one for this key, which is the user's if there are two."""
        return next((each for each in self.changes[::-1] if each.match(key)), Entry(key=key))


class Change(BaseModel):
    """One value of a key, or one house rule to add or drop. Two of one `key` exclude each other."""

    model_config = ConfigDict(frozen=True)

    name: str
    key: str
    value: Any = None
    adds: dict[str, Any] | None = None
    drops: int | None = None  # a place in `house_rules`
    burden: float = 1
    components: bool = False
    aims: tuple[str, ...] = ()  # metrics
    is_towards_standard: bool = False

    def __hash__(self) -> int:
        return hash(self.name)


class Choices(BaseModel):
    """What a search may do."""

    model_config = ConfigDict(frozen=True)

    changes: tuple[Change, ...] = ()
    handicaps: tuple[str, ...] = Handicap._fields  # the keys that a handicap may set
    handicap_burden: float = 1


@cache
def built_in_catalogue() -> Catalogue:
    return Catalogue.model_validate(parse_toml(starter_text("catalogue.toml"), "the catalogue"))


def read_catalogue(path: FilePath | None, edition: Edition, players: int) -> Catalogue:
    """The built-in one, with a file's entries. One that can never apply is refused."""
    if path is None:
        return built_in_catalogue()
    where = f"catalogue {path}"
    table = normalise_keys(read_toml(path, "catalogue"), where)
    check_format(table.get("format", 1), where)
    entries = {each.title: each for each in built_in_catalogue().changes}
    for number, entry in enumerate(validated(Catalogue, table, where).changes, 1):
        if entries.get(entry.title) != entry:
            try:
                _check(entry, edition, players)
            except InputError as error:
                cause = str(error).removeprefix("--set: ")
                raise InputError(f"{where}: changes[{number}]: {cause}") from None
        entries[entry.title] = entry
    return Catalogue.model_construct(changes=tuple(entries.values()))


def _check(entry: Entry, edition: Edition, players: int) -> None:
    known = _values(edition, players)
    is_listed = entry.values and "*" not in entry.key  # the edition then says if it is unknown
    if entry.key and not (is_listed or any(map(entry.match, [*known, "parameters.any"]))):
        raise InputError(unknown("key", entry.key[:80], known))
    faults, changes = [], list(_changes_of(entry, edition, players))
    for change in changes:
        try:
            applied(edition, players, [change])
        except InputError as error:
            faults.append(error)
    if faults and len(faults) == len(changes):
        raise faults[0]


def choices(
    catalogue: Catalogue,
    edition: Edition,
    players: int,
    vary: Vary = (),
    forbid: Sequence[str] = (),
) -> Choices:
    """Only the values that `vary` lists are sure to give a valid edition."""
    every = {
        change.name: change
        for entry in catalogue.changes
        for change in _changes_of(entry, edition, players)
    }
    offered, handicaps = list(every.values()), list(_HANDICAP_KEYS)
    titles = [*(each.key for each in offered), *(each.title for each in catalogue.changes)]
    titles += [*_HANDICAP_KEYS, COMPONENTS]
    if vary:
        varied, named = _varied(catalogue, edition, players, vary, titles)
        kept = [each for each in offered if any(_is_named(each.key, name) for name in named)]
        offered = list({each.name: each for each in (*kept, *varied)}.values())
        handicaps = [
            k for k in handicaps if any(_is_named(f"{HANDICAPS}.{k}", name) for name in named)
        ]
    for name in map(_name, forbid):
        known = [*titles, *_values(edition, players)]
        if not any(_is_named(title, name) for title in known):
            raise InputError(f"--forbid: {unknown('change', name[:80], known)}")
        offered = [each for each in offered if not _is_named(each.key, name)]
        offered = [each for each in offered if not (name == COMPONENTS and each.components)]
        handicaps = [key for key in handicaps if not _is_named(f"{HANDICAPS}.{key}", name)]
    return Choices(
        changes=tuple(offered),
        handicaps=tuple(_HANDICAP_KEYS[key] for key in handicaps),
        handicap_burden=catalogue.entry(HANDICAPS).burden,
    )


def _is_named(key: str, name: str) -> bool:
    """By the whole key, or by some of its parts in a row, such as `specials` or `visits`."""
    return f".{name}." in f".{key}."


def _varied(
    catalogue: Catalogue, edition: Edition, players: int, vary: Vary, titles: Sequence[str]
) -> tuple[list[Change], list[str]]:
    """The values that --vary gives or implies, and the names that it has without values."""
    known, named = _values(edition, players), []
    if not isinstance(vary, Mapping):
        texts = [vary] if isinstance(vary, str) else list(map(str, vary))
        named = [_name(each) for each in texts if "=" not in each]
        vary = [each for each in texts if "=" in each]
    axes = {}
    for typed, values in axes_of(vary).items():
        checked(grid(edition, {typed: values}, only_for=players), players)
        axes[".".join(spelt(typed))] = values
    for name in named:
        if name in axes:
            raise InputError(f"--vary names {name} twice; list all its values in one")
        axes[name] = _nearby(name, known.get(name))
        if not (axes[name] or any(_is_named(title, name) for title in titles)):
            if name not in known:
                raise InputError(f"--vary: {unknown('key', name[:80], [*known, *titles])}")
            raise InputError(f"--vary cannot choose values for {name}; list them, as {name}=V1,V2")
    changes = [
        _setting(catalogue.entry(key), key, value, known.get(key))
        for key, values in axes.items()
        for value in values
        if as_text(value) != as_text(known.get(key))
    ]
    return changes, named


def _name(typed: str) -> str:
    return ".".join(map(normalise, parse_key(typed.strip())))


def _nearby(key: str, now: Any) -> list[Any]:
    if isinstance(now, bool):
        return [not now]
    if isinstance(now, int) and (now or key not in _LIMITS):
        return list(range(now - _REACH, now + _REACH + 1))
    return list(CHOICES.get(key.removeprefix("rules."), ())) if now else []


def _values(edition: Edition, players: int) -> dict[str, Any]:
    found = {".".join(key): value for key, value in in_play(edition, players).items()}
    return found | {"rules.visits": edition.visits_for(players)}


def _changes_of(entry: Entry, edition: Edition, players: int) -> Iterator[Change]:
    known, usual = _values(edition, players), _values(load_edition(), players)
    if entry.rule:
        for value in entry.values or [None]:
            name = entry.name if value is None else f"{entry.name}={as_text(value)}"
            if (rule := entry.rule_with(value)) not in known[HOUSE_RULES]:
                yield Change(name=name, key=entry.title, adds=rule, **_traits(entry))
    elif entry.title == HOUSE_RULES:
        for place in range(len(edition.house_rules)):
            name, key = f"no house rule {place + 1}", f"{HOUSE_RULES}.{place + 1}"
            yield Change(
                name=name, key=key, drops=place, is_towards_standard=True, **_traits(entry)
            )
    elif entry.key:
        for key in list(filter(entry.match, known)) if "*" in entry.key else [entry.title]:
            now = known.get(key)
            is_altered = usual.get(key) != now
            for value in _to_try(entry, now, usual.get(key, now)):
                change = _setting(entry, key, value, now)
                yield change.model_copy(update={"is_towards_standard": is_altered})


def _to_try(entry: Entry, now: Any, usual: Any) -> list[Any]:
    """The standard edition's value is always among them."""
    values = [usual, *entry.values]
    if type(now) is int:
        near = [now + step for step in entry.by] + [round(now * factor) for factor in entry.times]
        near += [(now + usual) // 2] if entry.by else []
        values += [each for each in near if each >= 0 or now < 0]
    elif isinstance(now, list):
        values += [now[:step] for step in entry.by if step < 0 < len(now) + step]
    return list({as_text(each): each for each in values if each != now}.values())


def _traits(entry: Entry) -> dict[str, Any]:
    aims = tuple(WORDS[word].metric for word in entry.aims)
    return {"burden": entry.burden, "components": entry.components, "aims": aims}


def _setting(entry: Entry, key: str, value: Any, now: Any) -> Change:
    """Of two values of a key, the nearer is a slightly lighter burden."""
    steps = 0.0
    with suppress(TypeError, ValueError):
        pairs = zip(value, now, strict=False) if isinstance(now, list) else [(value, now)]
        steps = sum(abs(new - old) for new, old in pairs)
    traits = _traits(entry)
    traits["burden"] += _FOR_A_FAR_VALUE * steps / (steps + 4)
    if key.endswith("_points") and value == 0:
        traits["burden"] += _FOR_A_LOST_SOURCE
    return Change(name=f"{key}={as_text(value)}", key=key, value=value, **traits)


def applied(edition: Edition, players: int, changes: Iterable[Change]) -> Edition:
    """Keys of `rules` change for this number of players alone. Raises if it cannot be dealt."""
    settings: dict[str, Any] = {}
    rules: list[Any] = edition.as_table()[HOUSE_RULES]
    for change in changes:
        if change.adds:
            rules.append(change.adds)
        elif change.drops is not None:
            rules[change.drops] = None
        else:
            only = f"players.{players}." if change.key.startswith("rules.") else ""
            settings[only + change.key] = change.value
    if rules != edition.as_table()[HOUSE_RULES]:
        settings[HOUSE_RULES] = list(filter(None, rules))
    changed = edition.altered(settings) if settings else edition
    changed.check_players(players)
    return changed


def sentences(before: Edition, after: Edition, players: int, catalogue: Catalogue) -> list[str]:
    """What differs in a game of that many players, as one would tell the table."""
    old, new = _values(before, players), _values(after, players)
    gone = [name for name in before.specials if name not in after.specials]
    new |= {f"specials.{name}.tokens": 0 for name in gone}
    said = []
    for key, value in new.items():
        if value != old.get(key) and key not in (HOUSE_RULES, *_HANDICAP_KEYS):
            entry = catalogue.entry(key)
            name = found.groupdict().get("name", "") if (found := entry.match(key)) else ""
            text = entry.sentence(value, old[key], name) if key in old else ""
            said.append(text or f"Set {key} to {as_text(value)[:_MOST_SHOWN]}.")
    said += [f"Drop this rule: {text}" for text in _only_in(before, after, {})]
    known = {
        str(entry.rule_with(value)): entry.sentence(value)
        for entry in catalogue.changes
        if entry.rule
        for value in entry.values or [None]
    }
    said += _only_in(after, before, known)
    return said + Handicap.of(after, players).sentences(Handicap.of(before, players))


def _only_in(edition: Edition, other: Edition, known: Mapping[str, str]) -> list[str]:
    """The house rules that the other lacks, in the words that `known` has, or else their own."""
    rules = zip(edition.as_table()[HOUSE_RULES], edition.rule_sentences, strict=True)
    others = other.as_table()[HOUSE_RULES]
    return [known.get(str(rule)) or text for rule, text in rules if rule not in others]
