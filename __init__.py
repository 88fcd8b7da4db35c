"""Monte Carlo strategy and balance toolkit for the board game Taj Mahal.

The names in `__all__` are the public API, with those of `tajsim.strategies`. They are imported on
first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_COMMANDS = {
    "simulate": "analyses.simulate:simulate",
    "compare": "analyses.comparison:compare",
    "tournament": "analyses.tournament:tournament",
    "tune": "analyses.tuning:tune",
    "fairness": "analyses.lab.fairness:fairness",
    "whatif": "analyses.lab.whatif:whatif",
    "worth": "analyses.lab.worth:worth",
    "robustness": "analyses.lab.robustness:robustness",
    "rebalance": "analyses.lab.rebalance:rebalance",
    "load": "analyses.stored:analyse",
    "analyse": "analyses.stored:analyse",
    "resume": "analyses.stored:resume",
}
_PUBLIC = {
    **_COMMANDS,
    "report": "reports.pdf:report",
    "replay": "reports.replay.command:replay",
    "figures": "reports.export:figures",
    "export": "reports.export:export",
    "Run": "analyses.run:Run",
    "Game": "simcore.game:Game",
    "Move": "simcore.moves:Move",
    "environment": "simcore.environment:environment",
    "TajsimError": "simcore.errors:TajsimError",
    "InputError": "simcore.errors:InputError",
    "StrategyError": "simcore.errors:StrategyError",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'tajsim' has no attribute {name!r}")
    module, attribute = _PUBLIC[name].split(":")
    import_module("tajsim.reports.progress").watch_by_default()
    found = getattr(import_module(f"tajsim.{module}"), attribute)
    if name in _COMMANDS:
        return import_module("tajsim.reports.functions").exporting(found)
    return found


def __dir__() -> list[str]:
    return sorted(__all__)
