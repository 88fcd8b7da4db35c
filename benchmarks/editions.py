"""Editions at random, for a master to practise on, and those that it must never meet there.

As in KataGo's training, the main case keeps a large share of the games, every switch is drawn
afresh, and a number usually varies a little and now and then wildly.
"""

import random
from pathlib import Path

from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError

# Chosen before any network was measured on them.
HELD_OUT = (
    ("rules.connection_points=3",),
    ("rules.pass_cards=3",),
    ("rules.hand_limit=7", "rules.visits=9"),
    ("rules.turn_order=trailing", "rules.end_white_points=3"),
    ("rules.cards_drafted=3", "rules.starting_hand=4", "rules.palace_points=3"),
    ("specials.points.points=4", "specials.elephant.tokens=1", "rules.taj_mahal_points=8"),
    (
        *("rules.blind_draft=true", "rules.connection_points=2"),
        *("rules.palace_limit=10", "rules.end_colour_points=0"),
    ),
    (
        *("rules.start_player=leading", "rules.display_shortfall=3", "rules.visits=10"),
        *("rules.end_colour_points=2", "specials.mogul.tokens=3"),
    ),
)
TENFOLD = Path(__file__).parents[1] / "tests" / "data" / "tenfold.toml"
EXAMPLES = Path(__file__).parents[1] / "examples" / "editions"

_WILD, _WITH_HOUSE_RULES = 0.08, 0.3
# Each key's weight, its usual values and its wild ones.
_KEYS = {
    "rules.starting_hand": (3, (3, 4, 5, 7, 8, 9, 10), (0, 1, 14)),
    "rules.cards_drafted": (4, (1, 3), (0, 4)),
    "rules.display_shortfall": (3, (-3, -2, -1, 0, 2, 3), (-6, 4, 5)),
    "rules.pass_cards": (5, (0, 0, 2, 2, 3), (4, 6)),
    "rules.palace_points": (6, (0, 2, 2, 3, 4, 5, 8), (12, 20, 40, 100)),
    "rules.connection_points": (7, (0, 2, 2, 3, 4), (6, 10, 30)),
    "rules.taj_mahal_points": (2, (0, 2, 6, 8, 10), (20, 50)),
    "rules.end_white_points": (3, (0, 2, 3), (5, 10)),
    "rules.end_special_points": (2, (0, 2, 3, 4), (8, 15)),
    "rules.end_colour_points": (4, (0, 0, 2, 2, 3), (5, 10)),
    "rules.start_player": (3, ("trailing", "leading"), ()),
    "rules.start_player_step": (1, (0, 2), ()),
    "rules.turn_order": (4, ("trailing", "leading"), ()),
    "rules.palace_limit": (3, (6, 8, 10, 12, 14), (2, 3, 4, 5)),
    "rules.hand_limit": (4, (5, 6, 7, 8, 9, 10, 12), (3, 4)),
    "rules.visits": (6, (6, 7, 8, 9, 10, 11), (1, 2, 3, 4, 5)),
    "rules.blind_draft": (4, ("true",), ()),
    "rules.remember_drafts": (1, ("false",), ()),
    "rules.crown_first": (0.5, ("true",), ()),
    "rules.holder_hands_in": (0.5, ("false",), ()),
    "rules.end_tied_colours": (1, ("true",), ()),
    "specials.points.points": (4, (1, 1, 3, 3, 4, 5), (8, 20)),
    "specials.points.draw": (1, (1,), (2,)),
    "specials.mogul.symbols": (0.5, ('["mogul","mogul"]', '["mogul","vizier"]'), ()),
    "specials.elephant.symbols": (1, ('["elephant","elephant"]',), ()),
    **{
        f"specials.{card}.{key}": choices
        for card in ("mogul", "elephant", "colour", "points")
        for key, choices in (
            ("tokens", (1.5, (0, 1, 1, 3, 3), (4,))),
            ("returns", (0.4, ("false",), ())),
        )
    },
    "deck.white.elephant": (1.5, (0, 3, 11), (20,)),
    "deck.white.mogul": (0.5, (0, 4, 6), ()),
}
_PRIZES = ("vizier", "general", "monk", "princess", "mogul", "elephant", "elephant", "mogul")


def draw_edition(chance, players):
    """One that differs from the standard game, and is neither held out nor an example."""
    while True:
        with_rules = chance.random() < _WITH_HOUSE_RULES
        count = chance.choice((0, 0, 1, 2) if with_rules else (1, 1, 1, 2, 2, 3, 4, 5))
        settings = []
        for key in chance.choices(list(_KEYS), [each[0] for each in _KEYS.values()], k=count):
            _, usual, wild = _KEYS[key]
            settings.append(
                f"{key}={chance.choice(wild if wild and chance.random() < _WILD else usual)}"
            )
        rules = [_house_rule(chance) for _ in range(with_rules * chance.choice((1, 1, 2)))]
        try:
            edition = load_edition({"extends": "standard@1", "house_rules": rules}, settings)
            edition.check_players(players)
        except InputError:
            continue
        if edition not in _HELD_OUT and edition.house_rules not in _EXAMPLE_RULES:
            return edition


def _house_rule(chance: random.Random):
    pick = chance.choice
    few, prize, good = pick((1, 1, 2, 3)), pick(_PRIZES), pick(("rice", "tea", "spice", "jewel"))
    gain = pick(
        (f"score {few}", f"score {few + 2}", f"lose {few}", "draw 1", "draw 1", "discard 1")
    )
    standing = pick(("rank = 1", "rank = players", "points_behind >= 6", "hand_size <= 3"))
    at_the_end = pick(("palaces", "largest_network", f"goods({good})", "provinces_built"))
    rules = (
        *[{"on": "withdraw", "when": f"won({prize})", "do": gain}] * 4,
        {"on": "withdraw", "when": f"won({prize})", "do": f"take {few} points from the leader"},
        {"on": "withdraw", "when": f"won({prize}) and {standing}", "do": gain},
        {"on": "withdraw", "when": "cards_played = 0", "do": gain},
        {
            "on": "withdraw",
            "when": "cards_played > 0 and prizes_won = 0",
            "do": pick((gain, "take back 1")),
        },
        {"on": "withdraw", "when": f"prizes_won >= {pick((2, 3))}", "do": gain},
        {"on": "withdraw", "when": "won(elephant)", "do": f"score {few} * tile_points"},
        {
            "on": "build",
            "when": pick(("on_fortress", "own_neighbours > 0", "palaces > 0")),
            "do": gain,
        },
        {"on": pick(("visit_opens", "visit_ends")), "when": standing, "do": gain},
        {"on": "game_ends", "do": f"score {few} * {at_the_end}"},
        {"on": "game_ends", "do": f"score {few} * goods({good})"},
        {
            "on": "game_ends",
            "when": f"{at_the_end} = most({at_the_end})",
            "do": f"score {pick((3, 4, 6, 8))}",
        },
        {"forbid": "playing", "when": f"cards_played > {pick((2, 3, 5))}"},
        {
            "allow": "winning a tie for "
            + pick(("a courtier", "the mogul", "the elephant", "any prize"))
        },
        {"allow": "a new colour", "when": "colours_played < 2"},
    )
    return pick(rules)


_HELD_OUT = [load_edition(None, settings) for settings in HELD_OUT]
_EXAMPLE_RULES = {load_edition(path).house_rules for path in EXAMPLES.glob("*.toml")} - {()}
