"""Who played."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Text
from tajsim.reports.wording import counted, listed, seeds_of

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
    "expert": "a strong all-round player",
    "greedy": "a short-sighted player",
    "random": "a player that moves at random",
    "search": "a slow player that tries out its choices before it moves",
}


def quoted(name: str) -> str:
    return f"“{name}”"


def checker(run: Run) -> str:
    """Its name, whatever the playouts that each check gave it."""
    name = str(run.searches[0])
    return name.partition(":")[0] if name in run.built_in else name


def meaning(run: Run, name: str) -> str:
    """What a built-in strategy is. Of a user's own, nothing is known."""
    if name not in run.built_in:
        return ""
    return f"a plan that {_HABITS[name]}" if name in _HABITS else _PLAYERS.get(name, "")


def introduced(run: Run, name: str) -> str:
    """`“merchant” (a plan that collects goods)`."""
    return f"{quoted(name)} ({what})" if (what := meaning(run, name)) else quoted(name)


def even(run: Run) -> str:
    return f"{100 / run.players:.3g}%"


def introduction(run: Run) -> Text:
    return Text(
        f"Computer players played {counted(run.facts['games'], 'game')} for this report "
        f"({seeds_of(run)}). Unless an answer says otherwise, {introduced(run, run.player)} took "
        f"all {NUMBERS[run.players]} seats, so an even share of the wins is {even(run)}. Ranges in "
        "brackets are 95% intervals, and the limits that we allow are our own choice. "
        "A finding is firm only if it is confirmed by "
        f"{introduced(run, checker(run))}, and holds in other plausible versions of the components "
        "and rules."
    )


def cast(run: Run) -> list[tuple[str, str]]:
    """Each strategy in the study, and what it is."""
    mixed = run.tables[f"field_{run.players}_win_rates"]["strategy"]
    names = dict.fromkeys([run.player, *run.skill, checker(run), *run.field, *mixed])
    known = [(name, f"{what.capitalize()}.") for name in names if (what := meaning(run, name))]
    own = [quoted(name) for name in names if not meaning(run, name)]
    return known + [("others", f"Supplied with this study: {listed(own)}.")] * bool(own)
