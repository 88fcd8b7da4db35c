"""A record's edition, merged over the referee's own copy of the standard one."""

import json
import tomllib
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import Path

COURTIERS = ("vizier", "general", "monk", "princess")
SYMBOLS = (*COURTIERS, "mogul", "elephant")
COLOURS = ("red", "yellow", "green", "violet")
GOODS = ("rice", "tea", "spice", "jewel")
SOURCES = ("goods", "palaces", "connections", "bonus", "special", "hand", "start", "house")

STANDARD = tomllib.loads((Path(__file__).parents[2] / "data" / "standard.toml").read_text("utf-8"))
RULE_DEFAULTS = {
    **STANDARD["rules"],
    "crown_first": False,
    "holder_hands_in": True,
    "buyer_hands_in_all": False,
    "house_rules_in_turn": False,
    "house_points_as_start": False,
    "end_tied_colours": False,
    "visits": 0,
    "hand_limit": 0,
    "turn_order": "clockwise",
    "blind_draft": False,
    "bans": [],
    "gifts": [],
}
SPECIAL_DEFAULTS = {
    "tokens": 2,
    "symbols": [],
    "points": 0,
    "draw": 0,
    "any_colour": False,
    "returns": True,
}


@cache
def read_card(text):
    """`red:monk+elephant` is ("red", ("elephant", "monk")); `special:x` is ("special", "x")."""
    group, _, face = text.partition(":")
    return (group, face) if group == "special" else (group, tuple(sorted(face.split("+"))))


def name_cards(cards):
    names = (f"{group}:{face if group == 'special' else '+'.join(face)}" for group, face in cards)
    return ", ".join(names) or "nothing"


def with_sorted_faces(edition):
    if "deck" not in edition:
        return edition
    deck = {
        group: {"+".join(sorted(face.split("+"))): count for face, count in faces.items()}
        for group, faces in edition["deck"].items()
    }
    return {**edition, "deck": deck}


def merge(base, changes, replaced, path=""):
    merged = {key: value for key, value in base.items() if path + key not in replaced}
    for key in merged.keys() | changes.keys():
        old, new = merged.get(key), changes.get(key, {})
        both_tables = isinstance(old, dict) and isinstance(new, dict)
        if both_tables:
            merged[key] = merge(old, new, replaced, f"{path}{key}.")
        elif key in changes:
            merged[key] = new
    return merged


class Edition:
    """The numbers and components in force for one number of players."""

    def __init__(self, changes, players):
        if changes.get("extends") not in (None, "standard", "standard@1"):
            raise ValueError(f"the referee does not know the edition {changes['extends']!r}")
        base = with_sorted_faces(STANDARD) if "extends" in changes else {}
        data = merge(base, with_sorted_faces(changes), changes.get("replace", ()))

        for_this_table = data.get("players", {}).get(str(players), {}).get("rules", {})
        self.rules = {**RULE_DEFAULTS, **data.get("rules", {}), **for_this_table}
        self.house_rules, self.parameters = data.get("house_rules", []), data.get("parameters", {})
        self.counters = data.get("counters", {})
        self.specials = {
            name: {**SPECIAL_DEFAULTS, **special}
            for name, special in data.get("specials", {}).items()
            if special.get("tokens") != 0
        }
        self.bought_with = {special["won_with"]: name for name, special in self.specials.items()}
        self.deck = +Counter(
            {
                read_card(f"{group}:{face}"): count
                for group, faces in data["deck"].items()
                for face, count in faces.items()
            }
        )
        tiles = data["tiles"]["province"]
        self.visits = self.rules["visits"] or len(tiles)
        self.province_tiles = tiles[: self.visits - 1] + tiles[-1:]
        self.bonus_tiles = +Counter(data["tiles"].get("bonus", {}))

        board = data["board"]
        self.capital = board["capital"]
        self.fortresses = set(board["fortresses"]) - {self.capital}
        self.cities = {province: list(cities) for province, cities in board["provinces"].items()}
        self.province_of = {city: name for name, cities in self.cities.items() for city in cities}
        self.neighbours = defaultdict(set)
        for one, other in board["roads"]:
            self.neighbours[one].add(other)
            self.neighbours[other].add(one)

    def symbols(self, card):
        group, face = card
        return self.specials[face]["symbols"] if group == "special" else face

    def effect(self, cards, key):
        """The `points`, `draw` or `any_colour` of the special card in a play; 0 without one."""
        group, name = cards[-1]
        return self.specials[name][key] if group == "special" else 0


def edition_of(record):
    return parse_edition(json.dumps(record["edition"]), record["players"])


@lru_cache(maxsize=16)
def parse_edition(text, players):
    return Edition(json.loads(text), players)
