"""House rules that the referee can read, at random, from the whole language."""

import re
from pathlib import Path

from tajsim.simcore.words import COLOURS, COURTIERS, EVENTS, GOODS, SYMBOLS

EXAMPLES = Path(__file__).parents[2] / "examples" / "editions"
PARAMETERS = {"size": 2}
COUNTERS = {
    "pot": {"of": "table", "start": 1},
    "streak": {},
    "role": {"deal": ["first", "second", "second", "third", "third"]},
    "goal": {"deal": [*GOODS, *GOODS], "secret": True},
    "trump": {"of": "table", "deal": list(GOODS), "secret": True},
}
_PUBLIC = """visit visits_left players seat turn_order score rank points_behind tile_points palaces
cards_played rivals_in alone prizes_won hand_size display_size deck_size palaces_here
provinces_built largest_network colours_played rivals_in_colour withdrawal_order pot streak"""
_GROUPS = (*COLOURS, "white", "special")
_NAMED = {"goods": GOODS, "tokens": COURTIERS, "played": _GROUPS}
_NAMED |= dict.fromkeys(("won", "shown", "rival_shown", "is_open", "bid", "rival_bid"), SYMBOLS)


def _public_fact(chance):
    name = chance.choice([*_PUBLIC.split(), *_NAMED])
    return f"{name}({chance.choice(_NAMED[name])})" if name in _NAMED else name


def _fact(chance, about):
    """`about` is the event, or what is forbidden or allowed."""
    group, symbol = chance.choice(_GROUPS), chance.choice(SYMBOLS)
    facts = [_public_fact(chance) for _ in range(6)]
    facts += [f"{chance.choice(['most', 'least', 'total'])}({_public_fact(chance)})"]
    facts += [chance.choice([f"cards({group})", "longest_colour", "goods(goal)"])]
    if about.startswith(("play", "draft")):
        facts += [f"card_is({group})", f"card_shows({symbol})"] * 3
    if about.startswith("build"):
        facts += [f"built_for({symbol})", "on_fortress", "own_neighbours", "rival_neighbours"] * 2
    if about.startswith("winning"):
        facts += ["shown(prize)"] * 4
    return chance.choice(facts)


def _comparison(chance, fact):
    return f"{fact} {chance.choice(['<', '>=', '=', '!='])} {chance.randrange(3)}"


def _condition(chance, about):
    forms = [
        "",
        "{}",
        "{}",
        "{} or {}",
        "{} and not {}",
        "role = second and {}",
        "role = third or {}",
    ]
    return chance.choice(forms).format(*(_comparison(chance, _fact(chance, about)) for _ in "ab"))


def _target(chance):
    whom = chance.choice(["each player", "each rival", "the next rival", "the previous rival"])
    fits = chance.choice([_comparison(chance, _public_fact(chance)), "score > my(score)"])
    return chance.choice(["the leader", "the last player", whom, f"{whom} with {fits}"])


def _action(chance, on):
    def amount(fact):
        return chance.choice(["1", "2", "size", "{} / 2", "size - {}", "min({}, 3)"]).format(fact)

    own, public = amount(_fact(chance, on)), amount(_public_fact(chance))
    whom, courtier = _target(chance), chance.choice(COURTIERS)
    actions = [f"score {own}", f"lose {own}", f"gain {chance.choice(GOODS)}"]
    actions += [f"pay {own} points to {whom}", f"take {own} points from {whom}"]
    actions += [f"{whom} scores {public}"]
    if on != "game_ends":
        verbs = ["draw", "discard", *["take back"] * 3 * (on == "withdraw")]
        actions += [f"{verb} {own}" for verb in (*verbs, *["draft"] * (on != "draft"))]
        actions += [f"gain a {courtier} token", f"lose a {courtier} token", "start the next visit"]
        actions += [f"give {own} cards to {whom}", f"take {own} cards from {whom}"]
        actions += [f"{whom} discards {public}", f"{whom} draws {public}", "set role to first"]
        actions += [f"add {own} to pot", f"subtract {own} from streak", f"set streak to {own}"]
    return chance.choice(actions)


def any_rule(chance):
    if chance.random() < 0.3:
        prize = chance.choice(["any prize", f"the {chance.choice(SYMBOLS)}"])
        forbidden = ("playing", "building", "drafting", "withdrawing", f"winning {prize}")
        allowed = (
            "a new colour",
            "a shared city",
            f"winning {prize}",
            f"winning a tie for {prize}",
        )
        key, what = chance.choice(
            [*(("forbid", w) for w in forbidden), *(("allow", w) for w in allowed)]
        )
        return {key: what, "when": _condition(chance, what)}
    on = chance.choice(EVENTS)

    def actions():
        return "; ".join(_action(chance, on) for _ in range(chance.choice([1, 1, 2])))

    rule = {"on": on, "when": _condition(chance, on)}
    if on == "game_ends":
        return rule | {"do": chance.choice([actions(), "score goods(trump)"])}
    if chance.random() < 0.25:
        return rule | {"choose": [actions(), chance.choice([actions(), "nothing"])]}
    return rule | {"do": actions()}


def with_rules(rules, /, **tables):
    """The standard edition with these house rules, and the names that they use."""
    words = set(re.findall(r"\w+", str(rules)))
    if any(re.search(r"\bdraft ", str(rule)) for rule in rules) and "rules" in tables:
        tables["rules"] = tables["rules"] | {"blind_draft": False}
    for key, named in (("parameters", PARAMETERS), ("counters", COUNTERS)):
        if used := {name: value for name, value in named.items() if name in words}:
            tables[key] = used
    return {"extends": "standard@1", **tables, "house_rules": rules}
