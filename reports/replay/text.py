"""A game as plain text for a terminal."""

import re
import textwrap

from tajsim.analyses.recorded import Record, RecordedTable
from tajsim.reports.replay.edition import edition_changes, edition_title
from tajsim.reports.replay.story import (
    StoryStep,
    card_names,
    game_title,
    in_hand_order,
    score_table,
    steps,
)
from tajsim.reports.wording import counted
from tajsim.simcore.edition import load_edition

WIDTH = 100


def tell_game(record: Record, viewer: int | None = None) -> str:
    """Tell a game record move by move, with every card face up or as one seat sees it."""
    lines = [game_title(record, viewer)]
    edition = load_edition(record["edition"])
    if changes := edition_changes(edition, record["players"]):
        lines += _wrap(f"{edition_title(edition)}:", 2)
        lines += [line for change in changes for line in _wrap(change, 4)]
    between_visits = False
    for step, table in steps(record, edition):
        opens_visit = step.kind in ("gift", "visit")
        if step.kind == "end" or (opens_visit and not between_visits):
            lines.append("")
        between_visits = step.kind == "gift"
        match step.kind:
            case "deal":
                lines += _deal(record, step, table, viewer)
            case "end":
                lines += _end(record, step)
            case _:
                lines += _move(step.seen_by(viewer), indent=0 if opens_visit else 2)
    return "\n".join(lines)


def _printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _wrap(text: str, indent: int) -> list[str]:
    return textwrap.wrap(
        _printable(text),
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 2),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _move(step: StoryStep, indent: int) -> list[str]:
    lines = _wrap(step.headline.text, indent)
    for text in [*(line.text for line in step.details), *step.reasons]:
        lines += _wrap(text, 6 if indent else 2)
    return lines


def _deal(record: Record, step: StoryStep, table: RecordedTable, viewer: int | None) -> list[str]:
    tiles = ", ".join(f"{city} {tile}" for city, tile in table.bonus_tiles.items())
    lines = _wrap(step.details[0].text, 2) + _wrap(f"Bonus tiles: {tiles}.", 2)
    for number, seat in enumerate(table.seats, 1):
        name = f" ({record['strategies'][number - 1]})" if record.get("strategies") else ""
        start = f"starts on {seat.score} and " if seat.score else ""
        cards = in_hand_order(seat.hand)
        hand = card_names(cards) if viewer in (None, number) else counted(len(cards), "card")
        lines += _wrap(f"Seat {number}{name} {start}is dealt {hand}.", 2)
    return lines


def _end(record: Record, step: StoryStep) -> list[str]:
    rows = score_table(record)
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    table = ["".join(map(str.rjust, row, widths)) for row in rows]
    if record.get("strategies"):
        names = map(_printable, ["strategy", *record["strategies"]])
        table = [f"{row}  {name}" for row, name in zip(table, names, strict=True)]
    return ["Final scores", *_wrap(step.details[0].text, 2), *table, step.headline.text]
