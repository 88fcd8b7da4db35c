"""Built-in strategies, scripts and plug-ins. `__all__` is what a plug-in imports.

The names are imported on first use, so that the command starts quickly.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tajsim.strategies.plugins.constants import (
        COLOURS as COLOURS,
        COURTIERS as COURTIERS,
        ELEPHANT as ELEPHANT,
        FROM_BONUS as FROM_BONUS,
        FROM_CONNECTIONS as FROM_CONNECTIONS,
        FROM_GOODS as FROM_GOODS,
        FROM_HOUSE as FROM_HOUSE,
        FROM_PALACES as FROM_PALACES,
        FROM_SPECIAL as FROM_SPECIAL,
        FROM_START as FROM_START,
        GENERAL as GENERAL,
        GOODS as GOODS,
        GREEN as GREEN,
        JEWEL as JEWEL,
        MOGUL as MOGUL,
        MONK as MONK,
        NO_EXTRA as NO_EXTRA,
        NOTHING as NOTHING,
        PRINCESS as PRINCESS,
        RED as RED,
        RICE as RICE,
        SPECIAL as SPECIAL,
        SPICE as SPICE,
        SYMBOLS as SYMBOLS,
        TEA as TEA,
        VIOLET as VIOLET,
        VIZIER as VIZIER,
        WHITE as WHITE,
        WITHDRAW as WITHDRAW,
        YELLOW as YELLOW,
    )
    from tajsim.strategies.plugins.plugin import Plugin as Plugin
    from tajsim.strategies.plugins.policy import Policy as Policy
else:
    from importlib import import_module

    from tajsim.simcore.lazy import declared_imports

    _MODULES = declared_imports(__file__)
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'tajsim.strategies' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return __all__
