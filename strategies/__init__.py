"""Built-in strategies, scripts and plug-ins. `__all__` is what a plug-in imports.

The names are imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import Any

__all__ = [
    *("Plugin", "WITHDRAW", "NOTHING"),
    *("SYMBOLS", "COURTIERS", "VIZIER", "GENERAL", "MONK", "PRINCESS", "MOGUL", "ELEPHANT"),
    *("COLOURS", "RED", "YELLOW", "GREEN", "VIOLET", "WHITE", "SPECIAL", "NO_EXTRA"),
    *("GOODS", "RICE", "TEA", "SPICE", "JEWEL"),
    *("FROM_GOODS", "FROM_PALACES", "FROM_CONNECTIONS", "FROM_BONUS", "FROM_SPECIAL", "FROM_START"),
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tajsim.strategies' has no attribute {name!r}")
    module = "plugin" if name == "Plugin" else "constants"
    return getattr(import_module(f"tajsim.strategies.plugins.{module}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
