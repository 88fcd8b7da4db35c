"""House rules that the referee can read, at random."""

from tajsim.simcore.words import COLOURS, COURTIERS, EVENTS, GOODS, SYMBOLS

PARAMETERS = {"size": 2}


def _fact(chance):
    plain = "visit visits_left players seat turn_order score rank points_behind tile_points palaces"
    plain += " cards_played rivals_in alone prizes_won hand_size longest_colour display_size"
    named = {"goods": GOODS, "tokens": COURTIERS, "cards": (*COLOURS, "white", "special")}
    named |= dict.fromkeys(("won", "shown", "rival_shown", "is_open"), SYMBOLS)
    name = chance.choice([*plain.split(), "deck_size", *named])
    return f"{name}({chance.choice(named[name])})" if name in named else name


def _condition(chance):
    def comparison():
        return f"{_fact(chance)} {chance.choice(['<', '>=', '=', '!='])} {chance.randrange(3)}"

    forms = ["", "{}", "{}", "{} or {}", "{} and not {}"]
    return chance.choice(forms).format(comparison(), comparison())


def any_rule(chance):
    on = chance.choice(EVENTS)
    amount = chance.choice(["1", "2", "size", "{} / 2", "size - {}", "min({}, 3)"])
    verbs = ["score", "draw", "discard", *["take back"] * 3 * (on == "withdraw")]
    actions = [f"{verb} {amount.format(_fact(chance))}" for verb in verbs]
    actions += [f"gain {chance.choice(GOODS)}", f"gain a {chance.choice(COURTIERS)} token"]
    do = chance.choice([*actions, "start the next visit"])
    return {"on": on, "when": _condition(chance), "do": do}


def with_rules(rules, /, **tables):
    """The standard edition with these house rules, and the parameters that they use."""
    used = any("size" in rule["do"].replace("_size", "") for rule in rules)
    return {"extends": "standard@1", **tables, "house_rules": rules} | (
        {"parameters": PARAMETERS} if used else {}
    )
