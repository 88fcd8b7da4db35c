"""The expert's weights with their tuned values."""

import tomllib
from importlib.resources import files

from tajsim.strategies.expert.meanings import MEANINGS
from tajsim.strategies.weights import Weight, as_published

_TUNED = tomllib.loads(files(__package__).joinpath("tuned.toml").read_text("utf-8"))

WEIGHTS = tuple(
    Weight(name, meaning, as_published(_TUNED[name]["values"]), _TUNED[name]["step"], -1000, 1000)
    for name, meaning in MEANINGS.items()
)
