"""Positions set up in the game's words, for the engine to play on from."""

import json
from collections import Counter
from functools import cache

import layout

from tajsim.simcore.box import open_box
from tajsim.simcore.edition import load_edition, load_setup
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position, view_of

NOTHING = {}


def position(
    *,
    players=3,
    visiting="A",
    visit=None,
    to_move=None,
    hands=NOTHING,
    played=NOTHING,
    display=None,
    deck=(),
    discards=(),
    other_cards=True,
    tiles=NOTHING,
    palaces=NOTHING,
    goods=NOTHING,
    tokens=NOTHING,
    scores=NOTHING,
    rules=NOTHING,
    settings=NOTHING,
    seed=1,
):
    """A visit under way. What is not mentioned is not there: no hands, palaces or bonus tiles.

    Tables are by seat; `tiles` is by city (None: as dealt). In `played`, an extra follows its card.
    `deck` lists the top cards; the rest of the box lies beneath them and fills the `display`,
    unless `other_cards` is false. `scores` count as starting points. `rules` alters keys of the
    edition's rules, and `settings` any dotted key. Seat 1 moves, unless `to_move` says otherwise.
    """
    visit = visit or (12 if visiting == "H" else 1)
    changes = {
        "rules.starting_hand": 0,
        **{f"rules.{key}": rules[key] for key in rules},
        **settings,
    }
    box = _box(json.dumps(changes), players, "H" if visit == 12 else visiting, visit)
    scene = Scene(Position(box, seed, [1] * len(STREAMS)))
    state, seats = scene.state, range(1, players + 1)
    layout.open_visit(state, visit)

    def named(cards):
        return [box.cards[box.card(card)] for card in cards]

    held = {seat: named([*hands.get(seat, ()), *played.get(seat, ())]) for seat in seats}
    placed = Counter(named([*deck, *discards, *(display or ())]))
    placed.update(card for hand in held.values() for card in hand if "special:" not in card)
    whole = cards_of(box.edition)
    assert placed <= whole, f"the box is short of {list(placed - whole)}"
    rest = list((whole - placed).elements()) if other_cards else []
    if display is None:
        display = [rest.pop(0) for _ in state.display()[: len(rest)]]
    layout.lay_cards(state, held, named(display), [*named(deck), *rest], named(discards))
    if tiles is not None:
        layout.lay_tiles(state, tiles)
    for seat in seats:
        pieces = (each.get(seat, ()) for each in (palaces, goods, tokens))
        layout.give_pieces(state, seat, *pieces, scores.get(seat, 0))
        for cards in _plays(played.get(seat, ())):
            layout.give_turn(state, seat)
            scene.play(*cards)
    layout.give_turn(state, to_move or 1)
    return scene


def cards_of(edition):
    deck = edition.deck
    return Counter({f"{group}:{face}": deck[group][face] for group in deck for face in deck[group]})


@cache
def _edition(changes):
    return load_edition(None, json.loads(changes))


@cache
def _box(changes, players, visiting, visit):
    edition = _edition(changes)
    order = [province for province in "ABCDEFGIJKLH" if province != visiting]
    order.insert(visit - 1, visiting)
    return open_box(edition, players, load_setup({"province_order": order}, edition))


def _plays(cards):
    plays = []
    for card in cards:
        if card.startswith(("white:", "special:")):
            plays[-1].append(card)
        else:
            plays.append([card])
    return plays


class Scene:
    """Moves are made for the seat whose turn it is. An illegal one raises `InputError`."""

    def __init__(self, state):
        self.state = state

    def view(self, seat=1):
        return view_of(self.state, seat - 1)

    def __getitem__(self, fact):
        return self.view()[fact]

    def of(self, seat, fact):
        return self["seats"][seat - 1][fact]

    def hand(self, seat):
        return sorted(self.state.hand(seat - 1))

    def points(self, seat, source):
        return self.state.points(seat - 1)[source]

    def legal(self):
        return sorted(map(str, self.state.legal_moves()))

    def move(self, *moves):
        for move in moves:
            self.state.apply(move)

    def play(self, *cards):
        self.move(" ".join(["play", *cards]))

    def withdraw(self, palaces=NOTHING, draft=()):
        """Withdraw, taking the first choice where none is given, and return the prizes won."""
        seat, palaces, draft = self["to_move"], dict(palaces), list(draft)
        self.move("withdraw")
        while (view := self.view())["decision"] in ("build", "draft"):
            if view["building"] in palaces:
                self.move(f"build {palaces.pop(view['building'])}")
            elif view["decision"] == "draft" and draft:
                self.move(f"draft {draft.pop(0)}")
            else:
                self.move(self.legal()[0])
        assert not palaces and not draft, f"the engine never asked for {palaces or draft}"
        return layout.prizes_won(self.state, seat)

    def end_visit(self):
        """Everyone who is still in withdraws."""
        while not layout.between_visits(self.state):
            self.withdraw()

    def next_visit(self):
        """End this visit, and open the next or score the end of the game."""
        self.end_visit()
        layout.go_on(self.state)

    def choices(self, strategy, times=60):
        """How often a strategy chooses each move here."""
        mind = layout.mind_of(self.state, strategy)
        return Counter(str(layout.ask(self.state, mind)) for _ in range(times))
