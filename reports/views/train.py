"""What training gained against its starting point."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import counted, percent, seeds_of

_NEXT_STEPS = {
    "unchanged": "It may know these rules already. If not, more --games may find a gain.",
    "unfit": "More --games may help, unless the rules' numbers are past what a network can read.",
    "undecided": "The new network is kept. More --games would show whether it wins more.",
}


def headline(run: Run) -> str:
    if run.verdict == "unchanged":
        return f"Training found no clear gain for {run.strategy}, and kept it as it was."
    if run.verdict == "unfit":
        return f"Training did not make {run.strategy} a good player of this edition."
    verb = "improved" if run.verdict == "better" else "may have improved"
    return (
        f"Training {verb} {run.strategy}: among its starting point it wins "
        f"{percent(run.win_rate, run.low, run.high)}."
    )


def describe(run: Run) -> list[Text | Grid]:
    games, *rate = run.exam.values()
    rows = [("exam", f"{games:,}", percent(*rate))]
    note = (
        f"One trained seat, with {run.strategy} or a yardstick in the others; even is "
        f"{100 / run.players:.3g}%. The exam decides whether the new network is kept."
    )
    if run.fresh_games:
        rows.append(
            ("fresh deals", f"{run.fresh_games:,}", percent(run.win_rate, run.low, run.high))
        )
        note += " On the fresh deals it scored {:+.1f} points a game ({:+.1f} to {:+.1f}) ".format(
            *run.lead.values()
        )
        note += "against its rivals' mean."
    rows += [
        (
            f"among {name}",
            f"{each['games']:,}",
            percent(each["win_rate"], each["low"], each["high"]),
        )
        for name, each in run.yardsticks.items()
    ]
    blocks: list[Text | Grid] = [
        Text(headline(run), strong=True),
        Text(
            f"{counted(run.practice_games, 'practice game')} of {run.players} players, in "
            f"{counted(len(run.lessons), 'lesson')}; {seeds_of(run)}. Intervals are 95%."
        ),
        Grid(
            "Against the starting point, and the yardsticks",
            ("Test", "Games", "Win rate"),
            rows,
            note,
        ),
    ]
    if run.verdict in _NEXT_STEPS:
        blocks.append(Text(_NEXT_STEPS[run.verdict]))
    return blocks
