"""What `review` and `advise` return: tables, and the same in words."""

import json
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from tajsim.analyses.review.calibration import fitted
from tajsim.analyses.review.game import RatedDecision, RatedGame, RatedSeat, by_habit, total
from tajsim.analyses.review.rating import RatedMove
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.replay.story import game_title
from tajsim.reports.review.options import Outlook, move_name
from tajsim.reports.review.reasons import reason
from tajsim.reports.wording import counted, number
from tajsim.simcore.moves import read_move
from tajsim.simcore.recorder import Record

_LISTED = 10
_POINTS, _LUCK = "points points_low points_high", "luck luck_low luck_high"
_MOVES = (
    "visit seat move best loss low high mistake chance event decision reason "
    f"{_POINTS} verdict habit game"
)
_SEATS = f"seat strategy decisions mistakes loss low high {_POINTS} grade lead {_LUCK} game"
_PLAYERS = f"strategy games mistakes {_POINTS} grade lead {_LUCK}"
_MEANING = "Points are of the final lead over the best rival, and intervals are 95%."


def _figure(row: Any, name: str, *, signed: bool = False) -> str:
    """Always to a tenth, so that figures can be compared down a column."""
    value, low, high = (number(row[name + end], 1, signed=signed) for end in ("", "_low", "_high"))
    return f"{value} ({low} to {high})"


def _percent(value: float, low: float, high: float) -> str:
    return f"{value:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def _named(move: str) -> str:
    return move_name(read_move(move))


def _indented(text: str, label: str = "") -> str:
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    return textwrap.fill(text, width, initial_indent=f"{label:4}", subsequent_indent=" " * 4)


def _as_json(command: str, result: object) -> str:
    facts = {
        key: value.replace({np.nan: None}).to_dict("records")
        if isinstance(value, pd.DataFrame)
        else value
        for key, value in vars(result).items()
    }
    return json.dumps({"command": command, **facts}, allow_nan=False)


@dataclass(frozen=True)
class Review:
    """The decisions of one game or several, rated.

    A `loss` or `chance` is a fraction of one win. `points` are lost from the final lead.
    """

    title: str
    judge: str
    seed: int
    moves: pd.DataFrame
    """A row for each decision, the greatest `loss` first."""
    seats: pd.DataFrame
    """What each seat that was rated lost in each game, its grade, and its luck."""
    players: pd.DataFrame
    """The same for each player, as averages over its games."""
    habits: pd.DataFrame
    """The points that each kind of fault lost in all, the costliest first."""
    chances: pd.DataFrame
    """Each seat's chance of winning as each visit opens, to an onlooker who sees every hand."""

    def to_json(self) -> str:
        """The document that `--json` prints."""
        return _as_json("review", self)

    def describe(self) -> list[Text | Grid]:
        has_many = self.seats["game"].nunique() > 1
        blocks: list[Text | Grid] = [Text(f"{self.title}, judged by {self.judge}.", strong=True)]
        blocks += self._costliest(has_many)
        if len(self.habits):
            rows = [
                [habit, f"{moves:,}", f"{points:.1f} ({low:.1f} to {high:.1f})"]
                for habit, moves, points, low, high in self.habits.itertuples(index=False)
            ]
            blocks.append(Grid("By habit", ["habit", "moves", "points lost"], rows))
        return [*blocks, self._by_player(has_many)] if len(self.seats) else blocks

    def _costliest(self, has_many: bool) -> list[Text]:
        worse, texts = self.moves[self.moves["verdict"] != ""], []
        for rank, row in enumerate(worse.head(_LISTED).to_dict("records"), 1):
            start = f"Game {row['game']}, visit" if has_many else "Visit"
            place = f"{start} {row['visit']}, seat {row['seat']} (event {row['event']})"
            chance = _percent(row["loss"], row["low"], row["high"])
            points = _figure(row, "points").replace(" ", " points ", 1)
            lines = (
                _indented(f"{place}: {_named(row['move'])}.", f"{rank}."),
                _indented(f"{row['verdict'].capitalize()}: loses {chance} of a win, and {points}."),
                _indented(f"Better: {_named(row['best'])}. {row['reason']}"),
            )
            texts.append(Text("\n".join(lines)))
        if len(worse) > _LISTED:
            texts.append(
                Text(f"And {len(worse) - _LISTED:,} more: see them with --html or --json.")
            )
        return texts or [Text("No move was clearly worse than the best.")]

    def _by_player(self, has_many: bool) -> Grid:
        rows = []
        for row in (self.players if has_many else self.seats).to_dict("records"):
            name, digits = row["strategy"], int(has_many)
            who = [name, f"{row['games']:,}"] if has_many else [str(row["seat"]), name]
            play = [row["grade"], number(row["mistakes"], digits), _figure(row, "points")]
            lead, earned = (
                "" if pd.isna(each) else number(each, digits, signed=True)
                for each in (row["lead"], row["lead"] - row["luck"])
            )
            rows.append([*who, *play, lead, _figure(row, "luck", signed=True), earned])
        headers = ["player", "games"] if has_many else ["seat", "player"]
        headers += ["played like", "mistakes", "points lost", "lead", "luck", "without luck"]
        return Grid("By player, a game" if has_many else "By seat", headers, rows, _MEANING, 3)


def reason_for(rated: RatedDecision, outlook: Outlook | None = None) -> str:
    """None is given for a move that did no worse than the best."""
    if rated.made.loss.value == rated.made.points.value == 0:
        return ""
    return reason(outlook or Outlook(rated.decision.position), rated.made.move, rated.best)


def review_of(games: Iterable[tuple[int, Record, RatedGame]], seed: int) -> Review:
    """Only the rows of each numbered game are kept, so there may be any number of them."""
    moves, seats, chances, losses, titles, judges = [], [], [], [], [], []
    players: dict[str, list[tuple[RatedSeat, int]]] = {}
    for game, record, rated in games:
        titles.append(game_title(record))
        judges.append(rated.judge)
        moves += [(*_row(each), game) for each in rated.decisions]
        losses += [(each.habit, each.made.points) for each in rated.decisions]
        for visit, found in rated.chances.items():
            chances += [(visit, seat, *chance, game) for seat, chance in enumerate(found, 1)]
        for seat in rated.seats:
            own = [each for each in rated.decisions if each.decision.seat == seat.seat]
            wrong, loss = sum(d.is_mistake for d in own), total([d.made.loss for d in own])
            play = (len(own), wrong, *loss, *seat.points, seat.grade)
            seats.append((seat.seat, seat.strategy, *play, seat.lead, *seat.luck, game))
            players.setdefault(seat.strategy or f"seat {seat.seat}", []).append((seat, wrong))
    habits = [(habit, count, *points) for habit, count, points in by_habit(losses)]
    return Review(
        titles[0] if len(titles) == 1 else counted(len(titles), "game"),
        max(judges, key=len),  # a longer name carries a warning
        seed,
        _table(moves, _MOVES)
        .astype({"mistake": bool})
        .sort_values(["loss", "points"], ascending=False, ignore_index=True),
        _table(seats, _SEATS).astype({"lead": float}),
        _table([(name, *_averages(own)) for name, own in players.items()], _PLAYERS),
        _table(habits, "habit moves points low high"),
        _table(chances, "visit seat chance low high game"),
    )


def _table(rows: Sequence[tuple[Any, ...]], columns: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns.split())


def _row(rated: RatedDecision) -> tuple[Any, ...]:
    decision, made = rated.decision, rated.made
    kind = "turn" if decision.is_turn else made.move.action
    chance = (str(made.move), str(rated.best), *made.loss, rated.is_mistake, made.chance.value)
    points = (*made.points, rated.verdict, rated.habit)
    return decision.visit, decision.seat, *chance, decision.event, kind, reason_for(rated), *points


def _averages(games: Sequence[tuple[RatedSeat, int]]) -> tuple[Any, ...]:
    """The intervals are for these games, and not for others that the player may play."""
    seats, count = [seat for seat, _ in games], len(games)
    points = total([loss for seat in seats for loss in seat.losses])
    grade = fitted().grade(points.value, sum(seat.at_stake for seat in seats))
    luck = sum(seat.luck.value for seat in seats)
    error = np.hypot.reduce([seat.luck.high - seat.luck.value for seat in seats])
    lead = np.array([seat.lead for seat in seats], float).mean()
    mistakes = sum(wrong for _, wrong in games) / count
    lucks = np.array([luck, luck - error, luck + error]) / count
    return count, mistakes, *np.divide(points, count), grade, lead, *lucks


@dataclass(frozen=True)
class Advice:
    """The legal moves of a position, rated.

    A `chance` or `loss` is a fraction of one win. `points` are lost from the final lead.
    """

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
        moves = self.moves.to_dict("records")
        rows = [
            [
                _named(row["move"]),
                row["note"],
                _percent(row["chance"], row["low"], row["high"]),
                _figure(row, "points") if rank else "",
            ]
            for rank, row in enumerate(moves)
        ]
        note = f"Judged by {self.judge}. {_MEANING}"
        if close := sum(not (row["loss_low"] or row["points_low"]) for row in moves[1:]):
            note += (
                f"\nToo close to call: {counted(close, 'other move')} may be as good as the first."
            )
        headers = ["move", "what it does", "chance of winning", "points behind"]
        blocks: list[Text | Grid] = [Grid(self.title, headers, rows, note, labels=2)]
        if self.assumed:
            blocks.append(Text("\n- ".join(["Assumed:", *self.assumed])))
        return blocks


def advice_of(
    outlooks: Sequence[Outlook], rated: list[RatedMove], judge: str, seed: int, assumed: list[str]
) -> Advice:
    """Where guesses at the table differ in what a move does, the commonest is told."""
    outlook, visit, rows = outlooks[0], outlooks[0].view["visit"], []
    for move, chance, loss, points, _ in rated:
        note = mode(each.note(move) for each in outlooks)
        rows.append((str(move), *chance, *loss, note, *points))
    moves = _table(rows, f"move chance low high loss loss_low loss_high note {_POINTS}")
    title = f"Visit {visit}: seat {outlook.seat} is to {outlook.question()}"
    return Advice(title, judge, seed, visit, outlook.seat, moves, assumed)
