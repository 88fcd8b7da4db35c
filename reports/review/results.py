"""What `review` and `advise` return: tables, and the same in words."""

import json
import shutil
import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tajsim.analyses.review.game import RatedDecision, RatedGame
from tajsim.analyses.review.rating import RatedMove
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.replay.story import game_title
from tajsim.reports.review.options import Outlook, move_name
from tajsim.reports.review.reasons import reason
from tajsim.reports.wording import counted
from tajsim.simcore.moves import read_move
from tajsim.simcore.recorder import Record

_LISTED = 10
_MOVES = "visit seat move best loss low high mistake chance event decision reason"


def in_percent(value: float, low: float, high: float) -> str:
    """Always to a tenth, so that moves can be compared down a column."""
    return f"{value:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def _named(move: str) -> str:
    return move_name(read_move(move))


def _indented(text: str, label: str = "") -> str:
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    return textwrap.fill(text, width, initial_indent=f"{label:4}", subsequent_indent=" " * 4)


def _as_json(command: str, result: object) -> str:
    facts = {
        key: value.to_dict("records") if isinstance(value, pd.DataFrame) else value
        for key, value in vars(result).items()
    }
    return json.dumps({"command": command, **facts}, allow_nan=False)


@dataclass(frozen=True)
class Review:
    """A game's decisions, rated. Losses and chances are fractions of one win."""

    title: str
    judge: str
    seed: int
    moves: pd.DataFrame
    """A row for each decision, the costliest first."""
    seats: pd.DataFrame
    """What each seat that was rated lost in all."""
    chances: pd.DataFrame
    """Each seat's chance of winning as each visit opens."""

    def to_json(self) -> str:
        """The document that `--json` prints."""
        return _as_json("review", self)

    def describe(self) -> list[Text | Grid]:
        mistakes = self.moves[self.moves["mistake"]]
        blocks: list[Text | Grid] = [Text(f"{self.title}, judged by {self.judge}.", strong=True)]
        for rank, row in enumerate(mistakes.head(_LISTED).to_dict("records"), 1):
            loss = in_percent(row["loss"], row["low"], row["high"])
            place = f"Visit {row['visit']}, seat {row['seat']} (event {row['event']})"
            verdict = f"{place}: {_named(row['move'])} loses {loss}."
            why = f"Better: {_named(row['best'])}. {row['reason']}"
            blocks.append(Text(f"{_indented(verdict, f'{rank}.')}\n{_indented(why)}"))
        if len(mistakes) > _LISTED:
            more = counted(len(mistakes) - _LISTED, "smaller mistake")
            blocks.append(Text(f"And {more}: see them with --html or --json."))
        elif mistakes.empty:
            blocks.append(Text("No move was clearly worse than the best."))
        rows = [
            [str(seat), name, str(decisions), str(wrong), in_percent(*loss)]
            for seat, name, decisions, wrong, *loss in self.seats.itertuples(index=False)
        ]
        headers = ["seat", "player", "decisions", "mistakes", "lost in all"]
        note = "A loss is in chance of winning, from what that seat knew, with a 95% interval."
        return [*blocks, Grid("By seat", headers, rows, note, labels=2)]


def reason_for(rated: RatedDecision, outlook: Outlook | None = None) -> str:
    """None is given for a move that did no worse than the best."""
    if rated.made.loss.value == 0:
        return ""
    return reason(outlook or Outlook(rated.decision.position), rated.made.move, rated.best)


def review_of(record: Record, game: RatedGame, seed: int) -> Review:
    moves = pd.DataFrame([_row(each) for each in game.decisions], columns=_MOVES.split())
    moves = moves.astype({"mistake": bool})
    names = record.get("strategies") or [""] * record["players"]
    seats = [
        (seat, names[seat - 1], len(rows), rows["mistake"].sum(), *game.total_loss(seat))
        for seat, rows in moves.groupby("seat")
    ]
    openings = {decision.visit: chances for decision, chances in reversed(game.chances)}
    chances = [
        (visit, seat, *chance)
        for visit in sorted(openings)
        for seat, chance in enumerate(openings[visit], 1)
    ]
    return Review(
        game_title(record),
        game.judge,
        seed,
        moves.sort_values("loss", ascending=False, kind="stable", ignore_index=True),
        pd.DataFrame(
            seats, columns=["seat", "strategy", "decisions", "mistakes", "loss", "low", "high"]
        ),
        pd.DataFrame(chances, columns=["visit", "seat", "chance", "low", "high"]),
    )


def _row(rated: RatedDecision) -> tuple[Any, ...]:
    decision, made = rated.decision, rated.made
    kind = "turn" if decision.is_turn else made.move.action
    verdict = (str(made.move), str(rated.best), *made.loss, rated.is_mistake, made.chance.value)
    return decision.visit, decision.seat, *verdict, decision.event, kind, reason_for(rated)


@dataclass(frozen=True)
class Advice:
    """The legal moves of a position, rated. Chances and losses are fractions of one win."""

    title: str
    judge: str
    seed: int
    visit: int
    seat: int
    moves: pd.DataFrame
    """A row for each legal move, the best first."""
    assumed: list[str]
    """What a typed position left out, and what stood in for it."""

    def to_json(self) -> str:
        """The document that `--json` prints."""
        return _as_json("advise", self)

    def describe(self) -> list[Text | Grid]:
        rows = [
            [
                _named(row["move"]),
                row["note"],
                in_percent(row["chance"], row["low"], row["high"]),
                in_percent(row["loss"], row["loss_low"], row["loss_high"]) if rank else "",
            ]
            for rank, row in enumerate(self.moves.to_dict("records"))
        ]
        note = f"Judged by {self.judge}, with 95% intervals."
        headers = ["move", "what it does", "chance of winning", "behind the best"]
        blocks: list[Text | Grid] = [Grid(self.title, headers, rows, note, labels=2)]
        if self.assumed:
            blocks.append(Text("\n- ".join(["Assumed:", *self.assumed])))
        return blocks


def advice_of(
    outlook: Outlook, rated: list[RatedMove], judge: str, seed: int, assumed: list[str]
) -> Advice:
    rows = [(str(each.move), *each.chance, *each.loss, outlook.note(each.move)) for each in rated]
    names = ["move", "chance", "low", "high", "loss", "loss_low", "loss_high", "note"]
    visit = outlook.view["visit"]
    title = f"Visit {visit}: seat {outlook.seat} is to {outlook.question()}"
    return Advice(
        title, judge, seed, visit, outlook.seat, pd.DataFrame(rows, columns=names), assumed
    )
