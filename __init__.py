"""Monte Carlo strategy and balance toolkit for the board game Taj Mahal.

The names in `__all__` are the public API, with those of `tajsim.strategies`. They are imported on
first use, so that the command starts quickly.
"""

from typing import TYPE_CHECKING

__version__ = "0.1.0"

# A line here makes a name public: for editors, for `__all__` and at run time.
if TYPE_CHECKING:
    from tajsim.analyses.comparison import compare as compare
    from tajsim.analyses.lab.fairness import fairness as fairness
    from tajsim.analyses.lab.rebalance import rebalance as rebalance
    from tajsim.analyses.lab.robustness import robustness as robustness
    from tajsim.analyses.lab.whatif import whatif as whatif
    from tajsim.analyses.lab.worth import worth as worth
    from tajsim.analyses.playtests import calibrate as calibrate
    from tajsim.analyses.run import Run as Run
    from tajsim.analyses.simulate import simulate as simulate
    from tajsim.analyses.stepping.environment import environment as environment
    from tajsim.analyses.stepping.game import Game as Game
    from tajsim.analyses.stored import analyse as analyse, load as load, resume as resume
    from tajsim.analyses.tournament import tournament as tournament
    from tajsim.analyses.train import train as train
    from tajsim.analyses.tuning import tune as tune
    from tajsim.reports.export import export as export, figures as figures
    from tajsim.reports.guide.command import guide as guide
    from tajsim.reports.pdf import report as report
    from tajsim.reports.play.command import play as play
    from tajsim.reports.replay.command import replay as replay
    from tajsim.reports.review.command import advise as advise, review as review
    from tajsim.simcore.errors import (
        InputError as InputError,
        StrategyError as StrategyError,
        TajsimError as TajsimError,
    )
    from tajsim.simcore.moves import Move as Move
else:
    from importlib import import_module

    from tajsim.simcore.lazy import declared_imports

    _MODULES = declared_imports(__file__)
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'tajsim' has no attribute {name!r}")
        import_module("tajsim.reports.progress").watch_by_default()
        found = getattr(import_module(_MODULES[name]), name)
        return import_module("tajsim.reports.functions").published(found)

    def __dir__() -> list[str]:
        return __all__
