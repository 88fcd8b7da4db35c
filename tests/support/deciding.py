"""Asking users' strategies about positions. Seats count from 1."""

import copy

import layout

from tajsim.simcore.engine import steps
from tajsim.simcore.engine.state import Mind
from tajsim.simcore.handles import new_handle
from tajsim.strategies import Plugin
from tajsim.strategies.definition import Definition, Rule
from tajsim.strategies.loading import load, resolve

TINY_BUDGET = 20


def cheap(name):
    """A registered strategy, at a tiny budget if it is slow."""
    return f"search:playouts={TINY_BUDGET}" if name == "search" else name


class Seated:
    """A strategy in one seat of a position."""

    def __init__(self, position, strategy, seat=1):
        self.brain = load(resolve([strategy])[0], position.box)
        self.mind = new_handle(Mind, self.brain.mind)
        steps.take_seat(self.mind, seat - 1, position.deal)

    def move(self, position):
        return layout.ask(position, self.mind)

    def would_move(self, position):
        """Its move, leaving its memory and random stream as they are."""
        return layout.ask(position, copy.copy(self.mind))


def script(*rules, base="greedy@1"):
    """Each rule is an action, or a condition and an action."""
    pairs = [("", rule) if isinstance(rule, str) else rule for rule in rules]
    rules = tuple(Rule(when=when, do=do) for when, do in pairs)
    return Definition(base=base, rules=rules).strategy("script")


def decided(scene, *rules):
    """The number of the rule that decides here (None if none does), and its move."""
    seated = Seated(scene.state, script(*rules), layout.to_move(scene.state))
    move = str(seated.move(scene.state))
    fired = seated.mind.fired.nonzero()[0]
    return (fired[0] + 1 if len(fired) else None), move


def holds(scene, condition):
    usual = {"turn": "play", "build": "build", "draft": "draft", "choose": "choose"}[
        scene["decision"]
    ]
    return decided(scene, (condition, f"{usual} as usual"))[0] == 1


def seen(scene, look):
    """What `look(view)` gives for the seat that decides, run as plain Python."""
    found = []

    def decide(view):
        found.append(look(view))
        return view.usual()

    plugin = Plugin(extends="greedy", turn=decide, build=decide, draft=decide, choose=decide)
    (strategy,) = resolve([plugin], plain_python=True)
    Seated(scene.state, strategy, layout.to_move(scene.state)).move(scene.state)
    return found[0]
