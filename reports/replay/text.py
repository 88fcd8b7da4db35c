"""A game as plain text for a terminal."""

import re
import textwrap

from tajsim.analyses.review.from_record import play_record
from tajsim.reports.replay.edition import edition_changes, edition_title
from tajsim.reports.replay.story import (
    StoryStep,
    bonus_tiles,
    card_names,
    counters_named,
    game_title,
    in_hand_order,
    score_table,
    steps,
)
from tajsim.reports.wording import counted
from tajsim.simcore.recorder import Record, Recorder, Snapshot

WIDTH = 100


def tell_game(record: Record, viewer: int | None = None) -> str:
    """Tell a game record move by move, with every card face up or as one seat sees it."""
    lines = [game_title(record, viewer)]
    game = play_record(record)
    edition = game.box.edition
    if changes := edition_changes(edition, record["players"]):
        lines += _wrap(f"{edition_title(edition)}:", 2)
        lines += [line for change in changes for line in _wrap(change, 4)]
    between_visits = False
    for step, table in steps(record, game):
        opens_visit = step.kind in ("gift", "visit")
        if step.kind == "end" or (opens_visit and not between_visits):
            lines.append("")
        between_visits = step.kind == "gift"
        match step.kind:
            case "deal":
                lines += _deal(record, step, table, viewer)
            case "end":
                lines += _end(record, game, step)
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


def _deal(record: Record, step: StoryStep, table: Snapshot, viewer: int | None) -> list[str]:
    tiles = ", ".join(f"{city} {tile}" for city, tile in bonus_tiles(table).items())
    lines = _wrap(step.details[0].text, 2) + _wrap(f"Bonus tiles: {tiles}.", 2)
    if shared := counters_named(table.position.counters(None, secret=viewer is None)):
        lines += _wrap(f"The table's {', '.join(shared)}.", 2)
    for number, score in enumerate(table.scores, 1):
        name = f" ({record['strategies'][number - 1]})" if record.get("strategies") else ""
        start = f"starts on {score} and " if score else ""
        cards, is_seen = in_hand_order(table.position.hand(number - 1)), viewer in (None, number)
        hand = card_names(cards) if is_seen else counted(len(cards), "card")
        own = ", ".join(counters_named(table.position.counters(number - 1, secret=is_seen)))
        lines += _wrap(f"Seat {number}{name} {start}is dealt {hand}.{own and f' Its {own}.'}", 2)
    return lines


def _end(record: Record, game: Recorder, step: StoryStep) -> list[str]:
    rows = score_table(game)
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    table = ["".join(map(str.rjust, row, widths)) for row in rows]
    if record.get("strategies"):
        names = map(_printable, ["strategy", *record["strategies"]])
        table = [f"{row}  {name}" for row, name in zip(table, names, strict=True)]
    return ["Final scores", *_wrap(step.details[0].text, 2), *table, step.headline.text]
