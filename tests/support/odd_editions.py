"""Editions at the limits, by name, and any edition at all, from hypothesis."""

from boards import largest_board
from house_rules import any_rule, with_rules
from hypothesis import strategies as st

from tajsim.simcore.words import (
    BANS,
    COLOURS,
    COURTIERS,
    GOODS,
    START_PLAYERS,
    SYMBOLS,
    TURN_ORDERS,
)

SEATS = range(1, 6)
DECK = ["deck.red", "deck.yellow", "deck.green", "deck.violet", "deck.white"]


def _edition(replace=(), **tables):
    return {"extends": "standard@1", "replace": list(replace), **tables}


def _specials(**card):
    return {f"{courtier} card": {"won_with": courtier, **card} for courtier in COURTIERS}


def _board(provinces, size, roads):
    """Every city is a fortress. `roads` joins cities by their numbers."""
    cities = [f"c{number:02}" for number in range(provinces * size)]
    return {
        "provinces": {
            f"P{each:02}": {city: [each, 0] for city in cities[each * size : (each + 1) * size]}
            for each in range(provinces)
        },
        "capital": cities[0],
        "fortresses": cities,
        "roads": [[cities[one], cities[other]] for one, other in roads if one != other],
    }


_THREES = [f"{one}+{other}+elephant" for one in SYMBOLS for other in SYMBOLS if one <= other]
_ALL_FACES = dict.fromkeys([*_THREES, *SYMBOLS, *(f"{each}+mogul" for each in SYMBOLS[:5])], 1)
_FULL_DECK = dict.fromkeys((*COLOURS, "white"), _ALL_FACES)
_GIFTS = [
    *({"special": name} for name in ("points", "colour")),
    *({"card": kind} for kind in ("any", "white", "monk", "red:vizier+princess")),
    *({"good": "tea"}, {"token": "monk"}, {"token": "vizier"}, {"points": -7}, {"points": 3}),
]

EXTREMES = {
    "tiny deck": _edition(
        DECK,
        deck={
            "red": {"monk+elephant": 4, "vizier": 2},
            "violet": {"mogul": 4},
            "white": {"monk": 2},
        },
        rules={"starting_hand": 2, "pass_cards": 3},
        specials={"colour": {"draw": 3, "tokens": 1}},
    ),
    "one card": _edition(
        DECK, deck={"violet": {"vizier+monk+mogul": 1}}, rules={"starting_hand": 0}
    ),
    "no display": _edition(
        rules={"cards_drafted": 0, "display_shortfall": 0, "starting_hand": 19, "pass_cards": 0}
    ),
    "left-over display": _edition(
        rules={"cards_drafted": 0, "display_shortfall": -40, "pass_cards": 8}
    ),
    "largest": largest_board()
    | {
        "replace": ["board.provinces", "tiles.bonus", *DECK],
        "deck": _FULL_DECK,
        "rules": {"cards_drafted": 3, "extra_cards": [4, 0, 2]},
    },
    "most of everything": _edition(
        ["board.provinces", "tiles.bonus", "specials", *DECK],
        board=_board(16, 4, [(one, other) for one in range(64) for other in range(0, one, 3)]),
        tiles={"province": [["tea"] * 8] * 16, "bonus": {"tea": 30, "card": 17, "+1000": 16}},
        deck={group: {"elephant+elephant+elephant": 32} for group in _FULL_DECK}
        | {"violet": {"vizier+general+mogul": 32}},
        specials=_specials(tokens=1, draw=8, points=1000, any_colour=True, symbols=["monk"] * 3),
        rules={
            "starting_hand": 0,
            "extra_cards": [160],
            "cards_drafted": 8,
            "display_shortfall": 0,
            "starting_points": [1000, -1000],
            "gifts": [{"seat": 1, "special": f"{each} card"} for each in COURTIERS] * 8,
            **dict.fromkeys(["palace_points", "connection_points", "end_colour_points"], 1000),
        },
    ),
    "one province": _edition(
        ["board.provinces", "tiles.bonus", "specials"],
        board=_board(1, 64, []),
        tiles={"province": [[]], "bonus": {"card": 32, "+0": 31}},
        rules={"tie_break": [5, 2]},
    ),
    "invented cards": _edition(
        ["specials"],
        specials={
            "spy": {"won_with": "vizier", "tokens": 1, "draw": 2, "returns": False},
            "army": {"won_with": "general", "tokens": 3, "symbols": ["general", "elephant"]},
            "sage": {"won_with": "monk", "any_colour": True, "points": 1, "symbols": ["monk"]},
        },
        rules={"holder_hands_in": False, "start_player": "leading", "remember_drafts": False},
    ),
    "few palaces": _edition(
        rules={"palace_limit": 5, "end_tied_colours": True, "start_player": "trailing"},
        players={"4": {"rules": {"crown_first": True, "start_player_step": 3}}},
    ),
    "gifts": _edition(
        rules={
            "gifts": [
                {"seat": number % 5 + 1, "visit": number % 12 + 1, **_GIFTS[number % len(_GIFTS)]}
                for number in range(32)
            ]
        }
    ),
    "house rules without end": with_rules(
        [
            *({"on": on, "do": "gain a monk token"} for on in ("play", "visit_opens")),
            *[{"on": "play", "do": "gain tea"}] * 6,
            {"on": "play", "do": "draw 160"},
            {"on": "withdraw", "do": "take back 160"},
            {"on": "withdraw", "do": "score score * score + 9"},
            {"on": "visit_ends", "when": "rank = 1", "do": "discard 160"},
            {"on": "visit_ends", "do": "start the next visit"},
            {"on": "visit_opens", "do": "draw 20"},
        ],
        specials={"colour": {"tokens": 0}},
        rules={"visits": 10, "turn_order": "leading", "blind_draft": True, "hand_limit": 40},
    ),
    "bans": _edition(
        rules={
            "bans": [
                *({"seat": 1, "ban": ban} for ban in BANS),
                *({"seat": number % 4 + 2, "ban": ban} for number, ban in enumerate(BANS)),
            ]
        }
    ),
}

_seats, _small, _flag = st.sampled_from(SEATS), st.integers(0, 3), st.booleans()
_symbols, _goods = st.sampled_from(SYMBOLS), st.sampled_from(GOODS)
_faces = st.lists(_symbols, min_size=1, max_size=3).map(lambda face: "+".join(sorted(face)))
_special = st.fixed_dictionaries(
    {
        "tokens": st.integers(1, 3),
        "symbols": st.lists(_symbols, max_size=3),
        **{"points": _small, "draw": _small, "any_colour": _flag, "returns": _flag},
    }
)
_RULES = {
    **dict.fromkeys(["pass_cards", "palace_points", "connection_points"], _small),
    **dict.fromkeys(["taj_mahal_points", "start_player_step"], _small),
    **dict.fromkeys(["end_white_points", "end_special_points", "end_colour_points"], _small),
    **dict.fromkeys(["crown_first", "holder_hands_in", "end_tied_colours"], _flag),
    **dict.fromkeys(["remember_drafts", "blind_draft"], _flag),
    "hand_limit": st.sampled_from([0, 1, 4, 7]),
    "turn_order": st.sampled_from(TURN_ORDERS),
    "start_player": st.sampled_from(START_PLAYERS),
    "tie_break": st.lists(_seats, unique=True),
    "palace_limit": st.sampled_from([0, 1, 4, 9]),
    "starting_points": st.lists(st.integers(-5, 5), max_size=5),
    "bans": st.lists(st.fixed_dictionaries({"seat": _seats, "ban": st.sampled_from(BANS)})),
}


@st.composite
def editions(draw):
    """A valid edition for any number of players, as the tables of a file."""
    provinces = draw(st.sampled_from([6, 1, 3, 9, 16]))
    size = draw(st.integers(4, min(6, 64 // provinces)))
    chance = draw(st.randoms(use_true_random=True))
    cities = range(provinces * size)
    board = _board(provinces, size, [chance.sample(cities, 2) for _ in range(2 * len(cities))])
    board["fortresses"] = board["fortresses"][:: draw(st.integers(1, 5))]
    bonus = chance.choices([*GOODS, "card", "+0", "+3"], k=len(board["fortresses"]) - 1)

    copies = st.integers(1, draw(st.sampled_from([8, 2])))
    deck = {
        group: draw(st.dictionaries(_faces, copies, min_size=group == "violet", max_size=4))
        for group in (*COLOURS, "white")
    }
    cards = sum(sum(faces.values()) for faces in deck.values())
    specials = {
        f"{courtier} card": {"won_with": courtier, **draw(_special)}
        for courtier in COURTIERS
        if chance.random() < 0.8
    }
    things = [{"card": "any"}, {"card": "violet"}, {"good": "tea"}, {"points": 4}]
    things += [*({"token": each} for each in COURTIERS), *({"special": each} for each in specials)]
    drafted, hand = draw(st.sampled_from([2, 0, 1, 4])), min(draw(st.integers(0, 8)), cards // 5)
    visits = draw(st.integers(1, provinces))
    rules = draw(st.fixed_dictionaries({}, optional=_RULES)) | {
        "visits": visits,
        "starting_hand": hand,
        "extra_cards": [min(draw(_small), cards // 5 - hand) for _ in SEATS],
        "cards_drafted": drafted,
        "display_shortfall": draw(st.integers(-3, 2 * drafted)),
        "gifts": [
            {
                "seat": draw(_seats),
                "visit": chance.randint(1, visits),
                **chance.choice(things),
            }
            for _ in range(draw(st.integers(0, 8)))
        ],
    }
    tiles = {
        "province": [chance.choices(GOODS, k=chance.randrange(4)) for _ in range(provinces)],
        "bonus": {tile: bonus.count(tile) for tile in bonus},
    }
    replace = ["board.provinces", "tiles.bonus", "specials", *DECK]
    tables = {"board": board, "deck": deck, "specials": specials, "rules": rules, "tiles": tiles}
    house_rules = [any_rule(chance) for _ in range(draw(st.sampled_from([0, 0, 2, 6])))]
    return with_rules(house_rules, replace=replace, **tables)
