"""What is stored of a plug-in holds the values that it reads, and none of the user's others."""

import base64
import json
import pickle
from pathlib import Path

import pytest

import tajsim
from tajsim.strategies import Plugin, Policy
from tajsim.strategies.plugins import sources

NOTEBOOK = """
import argparse, collections, dataclasses, functools, os, types, typing, numba
TOKEN = "hunter" + str(2)
SETTINGS = {"depth": 3, "token": TOKEN, "bot": {"depth": 3, "key": TOKEN}, "lock": [TOKEN]}
KEY, ROW = "depth", [TOKEN, 3]
ARGS = argparse.Namespace(depth=3, token=TOKEN)
config = types.ModuleType("config")
config.depth, config.token = 3, TOKEN
environ = os.environ

@dataclasses.dataclass
class Bot:
    settings: dict
    token: str = TOKEN
    depth: int = 3
    def turn(self, view): return self.read()
    def read(self): return self.settings["depth"]
    def __call__(self, view): return self.depth
    def constant(self, view): return 3
    @property
    def deep(self): return self.settings["depth"]

class Pair(typing.NamedTuple):
    depth: int
    token: str = TOKEN

BOT, PAIR = Bot(SETTINGS), Pair(3)
def depth_of(settings, more=0): return settings["depth"] + more
def aliased(view):
    bot = SETTINGS["bot"]
    return bot["depth"] if bot is not None else 0
def made_with(settings): return lambda view: settings["depth"]
def wrapped(function): return functools.wraps(function)(lambda *given: function(*given))
@numba.njit
def jitted(): return config.depth
RULES = [lambda view: SETTINGS["depth"]]

WEIGHTS, COUNTS = {"a": 1, "b": 2}, collections.defaultdict(lambda: 3)
def by_turns(view):
    key = "a"
    for _ in range(2):
        found, key = WEIGHTS[key], "b"
    return found + 1
def rekeyed(view):
    global KEY
    KEY = "b"
    return WEIGHTS[KEY] + 1
class Notes:
    seen = []
    count = property(lambda self: len(self.seen))
    def turn(self, view):
        self.seen.extend("abc")
        return self.count
class Child(Bot):
    def read(self): return super().read()
"""


def revived(expression, make=lambda function: Plugin(turn=function)):
    """The stored bytes, and the function that another process would find in them."""
    notebook = {"__name__": "__main__"}
    exec(NOTEBOOK, notebook)
    stored = base64.b64decode(sources.code_of_object(make(eval(expression, notebook))).pickled)
    return stored, next(iter(pickle.loads(stored).own_code.values()))


@pytest.mark.parametrize(
    "expression",
    [
        'lambda view: SETTINGS["depth"]',
        'lambda view: SETTINGS["bot"]["depth"]',
        'lambda view: SETTINGS.get("depth", 1) + SETTINGS.get("absent", 0)',
        'lambda view: SETTINGS.get("bot").get("depth")',
        'lambda view: 3 * ("depth" in SETTINGS) + ("absent" in SETTINGS)',
        "lambda view: SETTINGS[KEY]",
        'lambda view: sum([SETTINGS["depth"] for _ in range(1)])',
        'lambda view, settings=SETTINGS, unread=TOKEN: settings["depth"]',
        "lambda view: depth_of(SETTINGS, view + 0)",
        "lambda view: depth_of(more=0, settings=SETTINGS)",
        'lambda view: int(environ["DEPTH"])',
        "lambda view: ROW[-1]",
        "lambda view: ARGS.depth",
        "lambda view: config.depth",
        "lambda view: PAIR.depth",
        "lambda view: Bot.depth",
        "lambda view: BOT.deep",
        "lambda view: max(rule(view) for rule in RULES)",
        "lambda view: jitted()",
        "aliased",
        "made_with(SETTINGS)",
        "wrapped(aliased)",
        "functools.partial(lambda settings, view: depth_of(settings), SETTINGS)",
        "BOT.turn",
        "BOT.constant",
        "BOT",
    ],
)
def test_only_what_is_read_is_stored(expression, monkeypatch):
    monkeypatch.setenv("DEPTH", "3")
    monkeypatch.setenv("TOKEN", "hunter2")
    stored, turn = revived(expression)
    assert b"hunter2" not in stored
    assert turn(0) == 3


@pytest.mark.parametrize(
    "expression",
    [
        'lambda view: WEIGHTS["a"] * sum(WEIGHTS.values())',
        'lambda view: WEIGHTS["a"] + len(WEIGHTS)',
        'lambda view: WEIGHTS["a"] + WEIGHTS.get("ab"[view + 1], 0)',
        'lambda view: WEIGHTS["a"] + WEIGHTS["a" if view else "b"]',
        'lambda view: WEIGHTS["a"] + WEIGHTS.get("b", [view])',
        'lambda view: WEIGHTS["a"] + (lambda a, b: b)(**WEIGHTS)',
        'lambda view: WEIGHTS["a"] + (lambda table: table["b"])(WEIGHTS)',
        'lambda view: sum(WEIGHTS[key] for key in "ab")',
        'lambda view: COUNTS["absent"]',
        'lambda view: len(ARGS.token) * 0 + getattr(ARGS, "dep" + "th"[view:])',
        "lambda view: isinstance(BOT, Bot) * BOT.depth",
        "lambda view: (3 in ROW) * 3",
        "by_turns",
        "rekeyed",
        "Notes().turn",
        "Child(SETTINGS).turn",
    ],
)
def test_all_that_may_be_read_is_stored(expression):
    assert revived(expression)[1](0) == 3


def test_a_policy_is_trimmed_too():
    stored, function = revived('lambda seen: SETTINGS["depth"]', Policy)
    assert b"hunter2" not in stored and function(0) == 3


PLUGIN = """
import helpers
from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    first = helpers.SETTINGS["depth"] + helpers.STEPS[1][view.seat] + helpers.PAIR.depth
    return WITHDRAW if view.visit < first else view.usual()

me = Plugin(extends="greedy", turn=turn)
"""
HELPERS = """
from collections import namedtuple
TOKEN = "hunter2"
SETTINGS, STEPS = {"depth": 3, "token": TOKEN}, [[9, 9, 9, 9, 9], [0, 0, 1, 2, 3]]
PAIR = namedtuple("Pair", "depth token")(1, TOKEN)
"""


def test_a_runs_own_copy_compiles_and_plays_the_same_games(command):
    Path("me.py").write_text(PLUGIN)
    Path("helpers.py").write_text(HELPERS)
    command("simulate", "me.py", "--games", 2, "--run", "r", "--plain-python")
    (arm,) = json.loads(Path("r/run.json").read_bytes())["arms"]
    assert b"hunter2" not in base64.b64decode(arm["lineup"][0]["definition"]["code"]["pickled"])
    copy = pickle.loads(base64.b64decode(arm["lineup"][0]["definition"]["code"]["pickled"]))
    original = tajsim.simulate("me.py", games=20, seed=1, plain_python=True)
    assert tajsim.simulate(copy, games=20, seed=1, jobs=1).seats.equals(original.seats)
