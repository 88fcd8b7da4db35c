"""Which of two strategies is better, by how much, and where the difference comes from."""

from math import floor, log10

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import (
    counted,
    interval,
    listed,
    number,
    percent,
    percentage_points,
    places,
    seeds_of,
)
from tajsim.simcore.shell import quoted


def sides(run: Run) -> tuple[str, str]:
    """The two names, told apart if they are the same."""
    if run.first == run.second:
        return f"{run.first} (A)", f"{run.second} (B)"
    return run.first, run.second


def _places(low: float, high: float) -> int:
    """Enough digits to show that an interval stops short of 0, if it does."""
    near = min(abs(low), abs(high)) if low * high > 0 else 1
    return max(places(low, high), min(-floor(log10(2 * near)), 4))


def headline(run: Run) -> str:
    (first, second), (gap, low, high) = sides(run), run.difference.values()
    if run.identical:
        return f"{first} and {second} are equal: they are the same strategy, and play alike."
    if run.verdict == "second":
        first, second, gap, low, high = second, first, -gap, -high, -low
    if run.verdict in ("first", "second"):
        digits = _places(100 * low, 100 * high)
        size = "{} ({} to {})".format(*(number(100 * each, digits) for each in (gap, low, high)))
        return f"{first} is better than {second}, by {size} percentage points of win rate."
    change = f"{percentage_points(gap, low, high)} percentage points"
    if run.verdict == "equal":
        margin = f"±{100 * run.margin:g}"
        return (
            f"{first} and {second} are equal: their win rates differ by {change}, within {margin}."
        )
    return f"Undecided between {first} and {second}: their win rates differ by {change}."


def describe(run: Run) -> list[Text | Grid]:
    rivals = f"a mix of {listed(run.against)}" if len(run.against) > 1 else run.against[0]
    blocks: list[Text | Grid] = [
        Text(headline(run), strong=True),
        Text(
            f"{counted(run.facts['games'], 'game')} each at a table of {run.players}, in every "
            f"seat of the same deals, against {rivals}; {seeds_of(run)}. {_stopping(run)}"
        ),
        _win_rates(run),
        _differences(run),
    ]
    if pairing := _pairing(run):
        blocks.append(Text(pairing))
    if len(run.extremes):
        blocks.append(_extremes(run))
    return blocks


def _stopping(run: Run) -> str:
    if run.cap is None:
        return "Intervals are 95%."
    if len(run.seeds) > 1:
        return "Intervals are 95%, and allow for runs that stopped themselves."
    cap = f"its cap of {run.cap:,}"
    if run.partial:
        ending = f"It was interrupted before {cap}."
    elif run.verdict == "undecided":
        ending = f"It reached {cap}; --cap raises that."
    else:
        ending = f"It stopped at a verdict, within {cap}."
    return f"{ending} Intervals are 95%, and allow for stopping early."


def _win_rates(run: Run) -> Grid:
    rows = [
        (
            row.arm,
            row.strategy,
            percent(row.win_rate, row.low, row.high),
            interval(row.mean_score, row.score_low, row.score_high),
        )
        for row in run.win_rates.itertuples()
    ]
    note = f"An even share is {100 / run.players:.3g}%."
    return Grid("Win rates", ("Arm", "Strategy", "Win rate", "Mean score"), rows, note, labels=2)


def _differences(run: Run) -> Grid:
    rows = []
    # Both arms get the same starting points, so those matter only where there are any.
    for row in run.differences.query("measure != 'start' or first != 0").itertuples():
        scale, unit = (100, "%") if row.measure == "win_rate" else (1, "")
        gap, low, high = scale * row.estimate, scale * row.low, scale * row.high
        digits = min(places(low, high), 2) if low < high else 1
        both = (number(scale * value, digits) + unit for value in (row.first, row.second))
        name = {"win_rate": "Win rate", "score": "Score"}.get(row.measure, f"  {row.measure}")
        ends = (number(end, _places(low, high), signed=True) for end in (gap, low, high))
        rows.append((name, *both, "{} ({} to {})".format(*ends) if low < high else "0"))
    note = "The difference in win rate is in percentage points; the rest are points a game."
    return Grid("Differences", ("", "A", "B", "A less B"), rows, note)


def _pairing(run: Run) -> str:
    factor = run.pairing_factor
    if factor is None:
        return ""
    if factor < 1.05:
        return (
            f"Pairing the deals saved next to no games (separate deals would need {factor:.2f} "
            "times as many): the two soon take different paths."
        )
    saved = int(float(f"{run.games_saved:.2g}"))
    return (
        f"Pairing the deals saved about {counted(saved, 'game')} an arm: separate deals would "
        f"need {factor:,.1f} times as many for this precision."
    )


def _extremes(run: Run) -> Grid:
    pooled = len(run.seeds) > 1
    rows = [
        (
            *[str(row.seed)] * pooled,
            str(row.game),
            str(row.seat),
            f"{row.first_score} ({number(row.first_lead, 0, signed=True)})",
            f"{row.second_score} ({number(row.second_lead, 0, signed=True)})",
        )
        for row in run.extremes.itertuples()
    ]
    top, (first, second) = next(run.extremes.itertuples()), run.arm_numbers
    note = "In brackets, the lead over the best rival. "
    if run.folders:
        folder = quoted(run.folders[run.seeds.index(top.seed)])
        note += f"See one: tajsim replay {folder} --game {top.game} --arm {first} (or {second})"
    else:
        note += f"To replay them, play again with --seed {top.seed} --run FOLDER."
    headers = (*["Seed"] * pooled, "Game", "Seat", "A's score", "B's score")
    return Grid("Where they fared most differently", headers, rows, note)
