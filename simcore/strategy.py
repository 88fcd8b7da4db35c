"""The interface between the engine and any strategy.

A `Strategy` is plain data: it can be stored, compared and sent to another machine. A `Loader`
turns it into a `Brain`, whose `Mind` record holds the addresses of its three decisions. Each is
compiled as `decide(rules, table, hand, mind) -> move`, so it cannot reach a hidden card.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict

from tajsim.simcore.box import Box
from tajsim.simcore.engine.state import Mind


class Strategy(BaseModel):
    """A strategy's name and all that is needed to play it again."""

    model_config = ConfigDict(frozen=True)

    name: str
    definition: dict[str, Any]  # JSON, which only the loader reads
    cost: float  # microseconds for one seat in one game, roughly; it sizes chunks and forecasts
    rules: tuple[str, ...] = ()  # the text of each rule that `Mind.fired` counts
    plain_python: bool = False  # such a strategy plays in the main thread, where a debugger works

    def __hash__(self) -> int:
        return hash(self.name)


@dataclass(frozen=True)
class Brain:
    mind: Mind
    owns: object = None  # whatever the mind's addresses point to
    # The exception behind an illegal move, for a strategy that cannot raise through the engine.
    failure: Callable[[], BaseException | None] = lambda: None


def is_installed(file: str) -> bool:
    """Whether a file of code is a library's, and so not the user's own."""
    return bool(re.search(r"[/\\](site|dist)-packages[/\\]", file))


# It must be a module's function, so that it can be pickled.
Loader = Callable[[Strategy, Box], Brain]
