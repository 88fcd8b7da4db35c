"""What a user types for a strategy: a name or a file, and perhaps `:NAME` and `:key=value,...`."""

import re
from pathlib import Path
from typing import NamedTuple

from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import normalise, parse_toml, shown, tidy
from tajsim.strategies.catalogue import BUILT_INS, BuiltIn
from tajsim.strategies.plans import Plan, plans

MAX_SPEC_LENGTH = 10_000
# The last suffix that ends the text or has a colon after it, so a path may hold colons too.
_FILE = re.compile(r"(.*\.(?:toml|py))\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)
_COMMA_OUTSIDE_LISTS = re.compile(r",(?=[^,=]*=)")


class Spec(NamedTuple):
    target: str
    is_file: bool
    variable: str | None  # which plug-in of a file
    values: dict[str, object]

    @property
    def is_plugin(self) -> bool:
        return self.is_file and self.target.lower().endswith(".py")

    @property
    def stem(self) -> str:
        stem = re.split(r"[/\\]", self.target)[-1].rpartition(".")[0]
        # A byte that is not UTF-8 is read as Windows would, like those inside a file.
        stem = re.sub("[\udc80-\udcff]", _as_on_windows, stem)
        return tidy(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", stem)) or "unnamed"

    @property
    def settings(self) -> str:
        """The values as they follow a name, or nothing."""
        pairs = (f"{name}={value}".replace(" ", "") for name, value in self.values.items())
        return f":{','.join(pairs)}" if self.values else ""


def _as_on_windows(byte: re.Match[str]) -> str:
    return byte[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def parse_spec(text: str) -> Spec:
    if len(text) > MAX_SPEC_LENGTH:
        raise InputError(f"a strategy is longer than the limit of {MAX_SPEC_LENGTH:,} characters")
    file = _FILE.fullmatch(text.strip())
    if file is None and re.search(r"[/\\]|\.\w+$", text.partition("=")[0]):
        raise InputError(f"strategy {shown(text)}: a strategy's file must end in .toml or .py")
    target, rest = (file[1], file[2] or "") if file else text.partition(":")[::2]
    variable = None
    if file and target.lower().endswith(".py") and "=" not in rest.partition(":")[0]:
        variable, _, rest = rest.partition(":")
    try:
        return Spec(target.strip(), bool(file), (variable or "").strip() or None, _values(rest))
    except InputError as error:
        raise InputError(f"strategy {shown(text)}: {error}") from None


def _values(text: str) -> dict[str, object]:
    values: dict[str, object] = {}
    for setting in _COMMA_OUTSIDE_LISTS.split(text.strip(", ")) if text.strip() else ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise InputError(f"write parameters as name=number,name=number, not {shown(setting)}")
        if name in values:
            raise InputError(f"{name} is set twice")
        values[name] = _number(name, value)
    return values


def _number(name: str, text: str) -> object:
    for spelling in (text.lower(), re.sub(r"^([-+]?)0*(?=\d)|^([-+]?)(?=\.)()", _lead, text)):
        try:
            return parse_toml(f"value = {spelling}", name)["value"]
        except InputError:
            continue
    raise InputError(f"{name} must be a number such as 8 or 0.5, not {shown(text)}")


def _lead(found: re.Match[str]) -> str:
    """TOML takes neither 08 nor .5."""
    return found[1] if found[1] is not None else f"{found[2]}0"


def registered() -> dict[str, BuiltIn | Plan]:
    """The newest version of each strategy that the package holds."""
    return {each.name: each for each in _versions()}


def _versions() -> list[BuiltIn | Plan]:
    return [*BUILT_INS, *plans()]


def find_registered(typed: str) -> BuiltIn | Plan:
    name, at, version = (part.strip() for part in normalise(typed).partition("@"))
    if name not in registered():
        for suffix in (".toml", ".py"):
            if name.isidentifier() and len(name) < 80 and Path(typed + suffix).is_file():
                raise InputError(f"unknown strategy {typed!r}; did you mean {typed + suffix!r}?")
        raise InputError(unknown("strategy", typed[:80], registered()))
    versions = {str(each.version): each for each in _versions() if each.name == name}
    if at and version not in versions:
        have = ", ".join(each.pinned for each in versions.values())
        raise InputError(f"there is no {shown(typed)} in this release, which has {have}")
    return versions[version] if at else registered()[name]


def shown_name(found: BuiltIn | Plan) -> str:
    """Tables show the newest version by its bare name."""
    return found.name if registered()[found.name] == found else found.pinned
