"""The plans: scripts that ship with the package, as NAME-VERSION.toml. A version never changes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple


class Plan(NamedTuple):
    name: str
    version: int
    path: Path

    @property
    def pinned(self) -> str:
        return f"{self.name}@{self.version}"


@cache
def plans() -> tuple[Plan, ...]:
    """Oldest version first."""
    files = {path: path.stem.rsplit("-", 1) for path in Path(__file__).parent.glob("*.toml")}
    return tuple(sorted(Plan(name, int(version), path) for path, (name, version) in files.items()))
