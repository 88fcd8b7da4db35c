"""What tuning gained on fresh deals, and the values that it chose."""

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import counted, listed, percent, percentage_points, seeds_of

_MOST_WEIGHTS = 15


def largest_moves(run: Run) -> pd.DataFrame:
    """The weights that moved furthest, each in its own steps."""
    weights = run.weights
    moved = weights.assign(steps=(weights["after"] - weights["before"]) / weights["step"])
    return moved.sort_values("steps", key=abs, ascending=False, kind="stable").head(_MOST_WEIGHTS)


def headline(run: Run) -> str:
    change = f"{percentage_points(*run.gain.values())} percentage points"
    return {
        "better": f"Tuning improved {run.strategy}: its win rate changed by {change}.",
        "worse": f"Tuning made {run.strategy} worse: its win rate changed by {change}.",
        "undecided": f"Tuning showed no clear gain for {run.strategy}: {change}.",
        "unchanged": f"Tuning found no gain for {run.strategy}, and kept its values.",
    }[run.verdict]


def describe(run: Run) -> list[Text | Grid]:
    rates = [
        ("tuned", percent(run.win_rate, run.low, run.high)),
        ("untuned", percent(*run.untuned.values())),
    ]
    note = (
        f"{counted(run.fresh_games, 'game')} each, on the same deals, none of which the search "
        f"played. An even share is {100 / run.players:.3g}%."
    )
    blocks: list[Text | Grid] = [
        Text(headline(run), strong=True),
        Text(
            f"{counted(run.facts['games'], 'game')} of {run.players} players against "
            f"{listed(run.against)}, in {counted(len(run.generations), 'generation')}; "
            f"{seeds_of(run)}. Intervals are 95%."
        ),
        Grid("Win rates on fresh deals", ("Values", "Win rate"), rates, note),
    ]
    if run.verdict != "unchanged":
        rows = [(r.name, f"{r.before:g}", f"{r.after:g}") for r in largest_moves(run).itertuples()]
        note = f"They are set for {run.players} players alone."
        if len(rows) < len(run.weights):
            note += f" These {len(rows)} moved furthest; the script has all {len(run.weights)}."
        blocks.append(Grid("Weights and parameters", ("Name", "Before", "After"), rows, note))
    if run.verdict != "better":
        advice = "Keep the untuned strategy. " * (run.verdict == "worse")
        fewer = ", or fewer weights with --only," if len(run.weights) > 1 else ""
        blocks.append(Text(f"{advice}More --games{fewer} may find a gain."))
    return blocks
