"""A field's standings, matchups, crowding and equilibrium mix."""

from typing import Any

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.wording import (
    brief,
    counted,
    interval,
    listed,
    percent,
    rate,
    seeds_of,
)

NO_GAMES = "–"
# Among many rates from a deal or two, some would look clear by chance.
FEWEST_DEALS = 10
# Wider tables of matchups are split, so that they fit a terminal or a page.
_COLUMNS, _LONGEST_HEADER = 6, 14
# A mix that fewer of the redraws keep is not worth much.
_STABLE = 0.8
_MOST_OTHERS = 6


def ranked(run: Run, table: str) -> pd.DataFrame:
    """One of the run's tables, in order of win rate. Strategies that never played come last."""
    rates = run.win_rates
    order = rates["win_rate"].where(rates["seats_taken"] > 0).sort_values(ascending=False).index
    place = {name: n for n, name in enumerate(rates["strategy"][order])}
    keys = run.tables[table].columns.intersection(["strategy", "against"]).tolist()
    return run.tables[table].sort_values(keys, key=lambda names: names.map(place), kind="stable")


def headline(run: Run) -> str:
    best, *others = ranked(run, "win_rates").itertuples()
    if not others:
        return f"{best.strategy} is alone in the field, and wins exactly its even share."
    even = f"the even share is {100 / run.players:.3g}%"
    close = [row.strategy for row in others if row.high >= best.low]
    if not close:
        return f"{best.strategy} leads the field, winning {rate(best)} of its games; {even}."
    rest = listed(close) if len(close) < 3 else f"{len(close)} others"
    return f"{best.strategy} won most often, {rate(best)}, but is not clear of {rest}; {even}."


def mix_sentence(run: Run) -> str:
    mix = run.equilibrium.query("share >= 0.005").sort_values("share", ascending=False)
    if len(mix) == 1:
        what = f"everyone plays {mix['strategy'].iloc[0]}"
    elif len(mix) <= 4:
        shares = [f"{row.share:.0%} {row.strategy}" for row in mix.itertuples()]
        what = f"the field is {listed(shares)}"
    else:
        what = f"{len(mix)} strategies share the field"
    which = "equilibrium" if run.equilibria == 1 else f"one of {run.equilibria} equilibria"
    doubt = ", but these games leave that uncertain" if run.stability < _STABLE else ""
    return f"In {which}, {what}{doubt}."


def crowding_sentence(run: Run) -> str:
    """Names the strategy that gains most from being alone, beyond what its strength explains."""
    alone = run.crowding.query("followers == 0")
    enough = alone["seats_taken"] >= FEWEST_DEALS * run.players
    clear = list(alone[enough & (alone["low"] > alone["by_strength"])].itertuples())
    if not clear:
        return "No strategy clearly suffers from its own followers, beyond what strength explains."
    one = max(clear, key=lambda row: row.win_rate - row.by_strength)
    expected = brief(100 * one.by_strength, 100 * one.low, 100 * one.high)
    return (
        f"{one.strategy} gains from having its plan to itself: it then wins {rate(one)}, "
        f"where its strength alone would give {expected}%."
    )


def describe(run: Run) -> list[Text | Grid]:
    games, size = run.facts["games"], len(run.field)
    field = "one strategy" if size == 1 else f"a field of {size}, each deal in every rotation"
    blocks: list[Text | Grid] = [
        Text(headline(run), strong=True),
        Text(
            f"{counted(games, 'game')} of {run.players} players from {field}; {seeds_of(run)}. "
            "Intervals are 95%."
        ),
    ]
    if games < run.round_games:
        blocks.append(
            Text(
                f"The whole schedule takes {run.round_games:,} games, so the strategies met only "
                "a part of it."
            )
        )
    blocks.append(_standings(run))
    if size > 1:
        # Of two players, one with a follower has no other rival.
        crowding = (Text(crowding_sentence(run)), _crowding(run)) if run.players > 2 else ()
        blocks += [*_matchups(run), *crowding, *_equilibrium(run)]
    return blocks


def _cell(row: Any, *, short: bool = True) -> str:
    unplayed = (row.low, row.high) == (0, 1)
    return NO_GAMES if unplayed else percent(row.win_rate, row.low, row.high, short=short)


def _standings(run: Run) -> Grid:
    pairs = zip(*(ranked(run, name).itertuples() for name in ("win_rates", "ratings")), strict=True)
    rows = [
        (
            row.strategy,
            _cell(row, short=False),
            interval(rated.rating, rated.low, rated.high, signed=True),
            interval(row.mean_score, row.score_low, row.score_high),
        )
        if row.seats_taken
        else (row.strategy, *[NO_GAMES] * 3)
        for row, rated in pairs
    ]
    note = (
        "Win rates are for each seat taken. Ratings come from the finishing order: a strategy "
        "rated 1 higher finishes ahead 73% of the time."
    )
    return Grid("Standings", ("Strategy", "Win rate", "Rating", "Mean score"), rows, note)


def _matchups(run: Run) -> list[Grid]:
    names = ranked(run, "win_rates")["strategy"].tolist()
    cells = {(row.strategy, row.against): _cell(row) for row in run.matchups.itertuples()}
    parts = -(-len(names) // _COLUMNS)
    width = -(-len(names) // parts)
    # Long names head the rows only, and the columns take their numbers.
    numbered = max(map(len, names)) > _LONGEST_HEADER
    heads = {name: str(n) if numbered else name for n, name in enumerate(names, 1)}
    grids = []
    for start in range(0, len(names), width):
        rivals = names[start : start + width]
        rows = [
            (
                f"{heads[name]}. {name}" if numbered else name,
                *(cells.get((name, rival), "") for rival in rivals),
            )
            for name in names
        ]
        note = "Win rate of the row's strategy, alone against a table of the column's."
        title = "Matchups, continued" if start else "Matchups"
        headers = ("Alone", *(heads[rival] for rival in rivals))
        grids.append(Grid(title, headers, rows, "" if start else note))
    return grids


def _crowding(run: Run) -> Grid:
    cells = ranked(run, "crowding").query("followers < @run.players - 1")
    rows = [
        (str(name), *map(_cell, own.itertuples()))
        for name, own in cells.groupby("strategy", sort=False)
    ]
    headers = ("Strategy", "Alone", *(f"With {n} more" for n in range(1, run.players - 1)))
    note = (
        "Win rate by how many rivals follow the same strategy, while the rest follow one other. "
        f"When all do, it is {100 / run.players:.3g}%, so a strong strategy's rate has to fall."
    )
    return Grid("Crowding", headers, rows, note)


def _equilibrium(run: Run) -> list[Text | Grid]:
    mix = ranked(run, "equilibrium").sort_values("share", ascending=False, kind="stable")
    rows = [
        (row.strategy, f"{row.share:.0%}", f"{row.low:.0%} to {row.high:.0%}", f"{row.support:.0%}")
        for row in mix.query("share > 0 or support >= 0.025").itertuples()
    ]
    gain = run.best_reply_gain
    reply = f"gains at most {100 * gain['high']:.2g} percentage points against it"
    if gain["high"] < 1e-6:
        reply = "gains nothing against it"
    elif gain["estimate"] >= 1e-6:
        reply = f"(most often {run.best_reply}) {reply}, and typically {100 * gain['estimate']:.2g}"
    note = (
        "No strategy wins more than an even share against rivals drawn from this mix. In "
        f"{run.resamples} redraws of the results within their errors, the mix stays the same in "
        f"{run.stability:.0%}, and the best reply {reply}."
    )
    if run.measured < 1:
        note += f" Of the mix's tables, {run.measured:.0%} were played; a model supplies the rest."
    if run.contenders < len(run.field):
        note += f" Only the {run.contenders} strategies that won most were considered."
    headers = ("Strategy", "Share", "Interval", "Redraws with a share")
    blocks: list[Text | Grid] = [Text(mix_sentence(run)), Grid("Equilibrium", headers, rows, note)]
    others = [
        (str(number), listed([f"{row.share:.0%} {row.strategy}" for row in shares.itertuples()]))
        for number, shares in run.other_equilibria.groupby("equilibrium")
    ]
    if others:
        note = "Which one a group settles on depends on where it starts."
        if len(others) > _MOST_OTHERS:
            note += " The table `other_equilibria` has the rest."
        blocks.append(Grid("Other equilibria", ("", "Mix"), others[:_MOST_OTHERS], note, labels=2))
    return blocks
