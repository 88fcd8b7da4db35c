"""Who played."""

from tajsim.analyses.lab.checks import DEEPER, SEARCH, TWIN
from tajsim.analyses.run import Run, parts_of
from tajsim.analyses.study.design import COMPARISON
from tajsim.reports.blocks import Text, unfitness
from tajsim.reports.views.effects import caveats
from tajsim.reports.wording import listed

NUMBERS = dict(enumerate(("no", "one", "two", "three", "four", "five")))
# Each completes "a plan that ...".
_HABITS = {
    "merchant": "collects goods",
    "builder": "links up palaces",
    "courtier": "buys special cards",
    "hoarder": "saves cards and then strikes",
    "brawler": "stays in fights",
}
_PLAYERS = {
    "master": "our strong computer player",
    "expert": "a sound all-round player",
    "greedy": "a short-sighted player",
    "random": "a player that moves at random",
    "search": "a slow player that tries out its choices before it moves",
}
_ROLES = {
    DEEPER: "The deeper master: the same player, thinking longer.",
    TWIN: "The twin: a master that was trained separately, from another seed.",
}


def quoted(name: str) -> str:
    return f"“{name}”"


def roles(run: Run) -> dict[str, str]:
    """The name of each player that checks page one, by its role."""
    rows = run.checks[run.checks["check"] == SEARCH]
    return dict(zip(rows["role"], rows["case"], strict=True))


def meaning(run: Run, name: str) -> str:
    """What a built-in strategy is. Of a user's own, nothing is known."""
    if name not in run.built_in:
        return ""
    return f"a plan that {_HABITS[name]}" if name in _HABITS else _PLAYERS.get(name, "")


def introduced(run: Run, name: str) -> str:
    """`“merchant” (a plan that collects goods)`."""
    return f"{quoted(name)} ({what})" if (what := meaning(run, name)) else quoted(name)


def rung(run: Run, name: str) -> str:
    """A player's name, where there is little room."""
    return DEEPER if name == roles(run).get(DEEPER) else name


def among(run: Run, name: str) -> str:
    """`among experts`."""
    if name == roles(run).get(DEEPER):
        return "among deeper masters"
    if name in ("master", "expert") and name in run.built_in:
        return f"among {name}s"
    return f"among {quoted(name)} players"


def even(run: Run) -> str:
    return f"{100 / run.players:.3g}%"


def warnings(run: Run) -> list[Text]:
    """What a reader must know before any finding: that the players did not know the game."""
    comparison = parts_of(run).get(COMPARISON)
    said = [unfitness(run)] if run.unfit else caveats(comparison or run)
    return [Text(" ".join(said), strong=True)] if said else []


def introduction(run: Run) -> Text:
    text = f"Measured with {introduced(run, run.player)} in all {NUMBERS[run.players]} seats. "
    if run.adapted:
        text += "It first practised this edition. "
    if not run.fit:
        return Text(f"{text}No finding counts as firm.")
    if DEEPER not in roles(run):
        return Text(f"{text}No master checked this study, so no finding counts as firm.")
    return Text(
        f"{text}A finding is firm if a deeper master, a separately trained twin and other "
        "versions of the components all agree."
    )


def cast(run: Run) -> list[tuple[str, str]]:
    """Each strategy in the study, and what it is."""
    checkers = roles(run)
    names = dict.fromkeys([run.player, *checkers.values(), *run.skill, *run.field, *run.rungs])
    told = {name: f"{what.capitalize()}." for name in names if (what := meaning(run, name))}
    told |= {name: _ROLES[role] for role, name in checkers.items() if role in _ROLES}
    own = [quoted(name) for name in names if name not in told]
    known = [(name, told[name]) for name in names if name in told]
    return known + [("others", f"Supplied with this study: {listed(own)}.")] * bool(own)
