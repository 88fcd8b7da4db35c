"""The editions that ship with the package. A released file never changes."""

import tomllib
from functools import cache
from importlib.resources import files

from tajsim.simcore.edition.layers import Layer, respelt
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.files import normalise

# Oldest first: a bare name means its last entry.
BUILT_IN = ("standard@1",)
STANDARD = "standard@1"


def pinned(name: str) -> str | None:
    """The version that `name` means, or None where it does not name a built-in edition."""
    stem, at, version = normalise(name).replace(" ", "").partition("@")
    versions = [known for known in BUILT_IN if known.partition("@")[0] == stem]
    if not versions or "." in version:
        return None
    if not at:
        return versions[-1]
    if f"{stem}@{version}" not in versions:
        raise InputError(unknown("edition", name, versions))
    return f"{stem}@{version}"


@cache
def built_in(version: str) -> Layer:
    """The tables of a pinned version. Callers must not alter them."""
    resource = files("tajsim.simcore.edition") / f"{version.replace('@', '-')}.toml"
    table = respelt(tomllib.loads(resource.read_text(encoding="utf-8")))
    return Layer(f"edition {version}", table, sound=True)
