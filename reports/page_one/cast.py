"""Who played."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Text
from tajsim.reports.wording import counted, listed, seeds_of

NUMBERS = {3: "three", 4: "four", 5: "five"}
# Each completes "which ...".
_HABITS = {
    "merchant": "collects goods",
    "builder": "links up palaces",
    "courtier": "buys special cards",
    "hoarder": "saves cards and then strikes",
    "brawler": "stays in fights",
}
_PLAYERS = {
    "expert": "a strong all-round player",
    "greedy": "a simple player that takes the best result now",
    "random": "a player that moves at random",
    "search": "a stronger and far slower player that plays out each choice before it moves",
}


def checker(run: Run) -> str:
    return str(run.search.partition(":")[0] if run.search in run.built_in else run.search)


def introduced(run: Run, name: str) -> str:
    """`merchant, which collects goods,` or just the name of a user's own strategy."""
    if name in run.built_in and name in _HABITS:
        return f"{name}, which {_HABITS[name]},"
    return f"{name}, {_PLAYERS[name]}," if name in run.built_in and name in _PLAYERS else name


def even(run: Run) -> str:
    return f"{100 / run.players:.3g}%"


def introduction(run: Run) -> Text:
    stronger = f", and by a stronger, slower player called {checker(run)}"
    if run.search not in run.built_in:
        stronger = f", and by a player called {checker(run)}"
    return Text(
        f"Computer players played {counted(run.facts['games'], 'game')} ({seeds_of(run)}). "
        f"Unless an answer says otherwise, {introduced(run, run.player)} took all "
        f"{NUMBERS[run.players]} seats, so an even share of the wins is {even(run)}. Brackets give "
        "the 95% range of a figure. A finding is firm only if it is borne out under other "
        f"plausible versions of the components and rules{stronger}."
    )


def cast(run: Run) -> list[tuple[str, str]]:
    """Each strategy in the study, and what it is."""
    playing = [*run.parts[f"field_{run.players}"]["lineup"], *run.field, *run.skill]
    names = dict.fromkeys([run.player, *run.skill, *run.field, *playing, run.search])
    meanings, own = [], []
    for name in names:
        kind = name.partition(":")[0] if name in run.built_in else None
        if kind in _HABITS:
            meanings.append((name, f"A plan: a player that {_HABITS[kind]}."))
        elif kind in _PLAYERS:
            meanings.append((name, f"{_PLAYERS[kind].capitalize()}."))
        else:
            own.append(name)
    return meanings + [("others", f"Supplied with this study: {listed(own)}.")] * bool(own)
