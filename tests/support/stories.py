"""Records for the replay's tests: the example game, and a short one full of awkward names."""

import json
from pathlib import Path

from boards import largest_board

STRATEGIES = ["</script><script>window.ran=1</script>", "<b>$1 {{style}}</b>", "Zoë <!--"]
RULE = "if <img src=x onerror='window.ran=1'> then play"
BAZAAR = "special:<u>bazaar</u>"


def example_game():
    return json.loads((Path(__file__).parents[1] / "data" / "example-game.json").read_text())


def awkward_game():
    """Two visits on the largest board, with gifts, reasons and a palace limit of one."""
    edition = largest_board()
    gifts = [{"seat": 1, "special": BAZAAR.partition(":")[2]}, {"seat": 2, "card": "white"}]
    gifts += [{"seat": 3, "good": "rice"}, {"seat": 3, "card": "red:vizier+princess"}]
    edition["rules"] = {"starting_hand": 2, "palace_limit": 1, "starting_points": [0, 3, 0]}
    edition["rules"] |= {"gifts": gifts, "visits": 2, "start_player_step": 2}
    monk, vizier = "violet:monk+elephant", "violet:vizier+elephant"
    passes = {"drawn": ["violet:general+elephant"], "drafted": [monk, vizier]}
    twin, spare = "red:vizier+elephant", "green:monk+elephant"
    nothing = {"type": "withdraw", "palaces": {}, "province_tile": False, "drawn": []}
    events = [
        {"type": "gift", "seat": 1, "card": BAZAAR, "score": 0},
        {"type": "gift", "seat": 2, "card": "white:princess", "score": 3},
        {"type": "gift", "seat": 3, "good": "rice", "score": 1},
        {"type": "gift", "seat": 3, "card": None, "score": 1},
        {"type": "visit", "number": 1, "display": [twin, spare, spare, spare, "white:monk"]},
        {"type": "play", "seat": 1, "cards": [twin, BAZAAR], "score": 1}
        | {"drawn": ["white:general"], "why": [{"decision": "turn", "rule": RULE}]},
        {**nothing, "seat": 2, "drawn": ["white:mogul"], "drafted": [spare, spare], "score": 3},
        {**nothing, "seat": 3, "drawn": ["white:vizier"], "drafted": [twin, spare], "score": 1},
        {**nothing, "seat": 1, "drafted": ["white:monk"], "score": 15}
        | {"prizes": ["vizier", "monk", "mogul", "elephant"], "province_tile": True}
        | {"palaces": {"vizier": "Fatehpur Sikri"}},
        {"type": "visit", "number": 2, "display": [monk, monk, monk, vizier, vizier]},
        {"type": "play", "seat": 3, "cards": [twin], "score": 1},
        {**nothing, **passes, "seat": 1, "score": 15},
        {**nothing, **passes, "seat": 2, "score": 3},
        {**nothing, "seat": 3, "drafted": [monk], "score": 10}
        | {"palaces": {"vizier": "c63"}, "province_tile": True},
    ]
    return {
        "format": 1,
        "edition": edition,
        "players": 3,
        "arm": 2,
        "game": 41,
        "strategies": STRATEGIES,
        "setup": {
            "province_order": list(edition["board"]["provinces"]),
            "bonus_tiles": {"Fatehpur Sikri": "+10", "</script>": "rice"},
        },
        "hands": [
            [twin, "red:vizier+princess"],
            ["yellow:monk+elephant"] * 2,
            [twin, "white:elephant"],
        ],
        "events": events,
        "scores": [20, 8, 13],
        "wins": [1, 0, 0],
        "points": [
            {"goods": 3, "palaces": 1, "bonus": 10, "special": 1, "hand": 5, "start": 0},
            {"goods": 0, "palaces": 0, "bonus": 0, "special": 0, "hand": 5, "start": 3},
            {"goods": 5, "palaces": 1, "bonus": 4, "special": 0, "hand": 3, "start": 0},
        ],
    }
