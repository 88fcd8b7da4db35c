"""Page one when it compares editions: the largest change, a ranking, and measures side by side."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from tajsim.analyses.run import Run, editions_of, parts_of
from tajsim.analyses.study.design import COMPARISON
from tajsim.analyses.study.ranking import MERITS, judged
from tajsim.reports.blocks import Answer, Mark, Picture, Place, Text
from tajsim.reports.changes import in_words
from tajsim.reports.page_one.cast import NUMBERS, introduced, quoted
from tajsim.reports.page_one.pictures import clipped, span
from tajsim.reports.views.effects import change, moved
from tajsim.reports.wording import brief, counted, listed

# Each measure's title, and for a merit the words for better and for worse.
_SHOWN: dict[str, tuple[str, ...]] = {
    "seat_spread": ("Gap between seats", "fairer seats", "less fair seats"),
    "plan_spread": ("Gap between plans", "more even plans", "less even plans"),
    "card_spread": ("Gap between special cards", "more even cards", "less even cards"),
    "leader_after_4_wins": ("Early leader wins", "more comebacks", "fewer comebacks"),
    "decisiveness": ("Visits with a clear winner", "longer suspense", "shorter suspense"),
    "skill": ("Stronger player wins", "more reward for skill", "less reward for skill"),
    "mean_score": ("Mean score",),
    "winning_margin": ("Winning margin",),
    "decisions": ("Decisions a game",),
}
# Beside the merits' units, a change counts as 1 if it is this share of a mean, or this in a rate.
_OF_A_MEAN, _OF_A_RATE = 0.25, 0.10
_WORDS_FOR_CHANGES, _LONGEST_NAME, _LONGEST_LABEL = 80, 48, 22


def changes_of(run: Run) -> dict[str, list[str]]:
    (_, edition), *variants = editions_of(run).items()
    return {name: in_words(edition, each, run.players) for name, each in variants}


def opening(run: Run) -> Text:
    comparison = parts_of(run).get(COMPARISON)
    how = "not adapted to the changes"
    if comparison and comparison.adapted:
        how = "adapted to each edition"
    return Text(
        f"Measured with {introduced(run, run.player)} in all {NUMBERS[run.players]} seats, over "
        f"{counted(run.games_compared, 'game')} of each edition on the same deals. "
        f"The players were {how}."
    )


def largest_change(run: Run) -> Answer:
    """Of the measures on this page if any of them moved, and otherwise of all.

    What the new rule plainly implies, such as a lower score in a shorter game, comes last.
    """
    clear = run.variant_effects[run.variant_effects["clear"]]
    shown = clear[clear["metric"].isin(_SHOWN)]
    news = shown[shown["metric"].isin(MERITS) | ~shown["expected"]]
    rows = list(next((each for each in (news, shown) if len(each)), clear).itertuples())
    if not rows:
        evidence = "No measure moved by more than chance could explain in these games."
        return Answer("change", "No edition plays clearly differently", evidence)
    row = max(rows, key=lambda each: abs(each.estimate) / _unit(each))
    unit = " percentage points" * row.is_rate
    figure, _, ends = change(row, short=False).partition(" ")
    beyond = ", beyond the obvious" * (0 < len(news) < len(shown))
    evidence = f"It is the largest clear change{beyond}: {figure}{unit} {ends}".rstrip()
    return Answer("change", f"{_name(row.variant)} {moved(row, run.skill)}", f"{evidence}.")


def winner(run: Run) -> Answer:
    first, second = run.editions.head(2).itertuples()
    better, worse = _words(first.better, 1), _words(first.worse, 2)
    if first.is_baseline:
        has_gains = (run.editions["better"] != "").any()
        reason = (
            "No variant gains more than it loses."
            if has_gains
            else "No variant is clearly better in these games."
        )
        return Answer("rank", f"{_name(first.edition)}, the game as it is, ranks first", reason)
    reason = f"It brings {better}, " + (
        f"which outweighs {worse}." if worse else "and nothing is clearly worse."
    )
    if first.score - second.score < 0.5:
        reason += f" {_name(second.edition)} is close behind."
    return Answer("rank", f"{_name(first.edition)} ranks first", reason)


def best_of(run: Run, most: int) -> pd.DataFrame:
    """The best editions, and always the game as it is."""
    table = run.editions
    variants = table[~table["is_baseline"]].head(most)
    return table[table["is_baseline"] | table.index.isin(variants.index)]


def places(run: Run, table: pd.DataFrame, *, in_full: bool = False) -> list[Place]:
    changes, found = changes_of(run), []
    for row in table.itertuples():
        told, otherwise = "The game as it is.", ""
        if not row.is_baseline:
            phrases = changes[row.edition]
            told = "; ".join(
                phrases if in_full else _few(phrases, _WORDS_FOR_CHANGES // (len(table) - 1))
            )
            told = told or f"The same game, with {run.players} players."
            otherwise = "Nothing clearly better or worse." * (not row.better and not row.worse)
            otherwise = f"{otherwise} {_largest_shift(run, row.edition)}".strip()
        name = row.edition if in_full else clipped(row.edition, _LONGEST_NAME)
        sides = _words(row.better, 1), _words(row.worse, 2)
        found.append(Place(row.rank, name, told, *sides, otherwise))
    return found


def side_by_side(run: Run, table: pd.DataFrame) -> list[Picture]:
    """A picture for each measure, with the game as it is as its dashed line."""
    effects = run.variant_effects
    gains = judged(effects)["gain"].reindex(effects.index)
    pictures = []
    for metric, (title, *_) in _SHOWN.items():
        rows = {r.variant: r for r in effects.assign(gain=gains).itertuples() if r.metric == metric}
        if rows:
            first = next(iter(rows.values()))
            marks = [
                _mark(each.edition, first, "baseline")
                if each.is_baseline
                else (each.edition in rows and _mark(each.edition, rows[each.edition], "value"))
                or None
                for each in table.itertuples()
            ]
            # Never so narrow that a change of no importance looks large.
            around = [max(first.baseline + side * _unit(first) / 2, 0) for side in (-1, 1)]
            scale = span([mark for mark in marks if mark], *around)
            pictures.append(Picture(marks, *scale, first.baseline, None, title))
    return pictures


def _largest_shift(run: Run, edition: str) -> str:
    """The seat, plan or special card whose win rate moved most, if any did clearly."""
    effects = run.variant_effects
    rows = [
        row
        for row in effects[effects["clear"] & (effects["variant"] == edition)].itertuples()
        if row.metric.startswith(("seat_", "plan_", "card_")) and row.metric not in MERITS
    ]
    if not rows:
        return ""
    told = moved(max(rows, key=lambda row: abs(row.estimate)))
    return f"It {told.replace(' master-', ' ').replace(' among the plans', '')}."


def _mark(name: str, row: Any, column: str) -> Mark:
    figures = [float(getattr(row, column + end)) for end in ("", "_low", "_high")]
    value, low, high = (figure * (100 if row.is_rate else 1) for figure in figures)
    text = brief(value, low, high) + "%" * (row.is_rate and not row.metric.endswith("_spread"))
    tone = "good" if row.gain > 0 else "bad" if row.gain < 0 else "strong"
    label = clipped(name, _LONGEST_LABEL)
    return Mark(label, *figures, text, tone if row.clear and column == "value" else "")  # type: ignore[arg-type, call-arg]


def _unit(row: Any) -> float:
    usual = _OF_A_RATE if row.is_rate else _OF_A_MEAN * max(abs(row.baseline), 10)
    return float(MERITS.get(row.metric, usual))


def _name(edition: str) -> str:
    return quoted(clipped(edition, _LONGEST_NAME))


def _words(metrics: str, side: int) -> str:
    return listed([_SHOWN[metric][side] for metric in metrics.split("; ") if metric])


def _few(phrases: Sequence[str], words: int) -> list[str]:
    """As many as fit in that many words. The section on editions has them all."""
    kept: list[str] = []
    for phrase in phrases:
        parts = phrase.split()
        if len(parts) > words and kept:
            break
        kept.append(" ".join(parts[:words]) + "…" * (len(parts) > words))
        words -= len(parts)
    left = len(phrases) - len(kept)
    return kept + [f"and {left} more"] * bool(left)
