"""What every PDF says about its rules, its components and its limits."""

from collections.abc import Sequence

from tajsim.reports.blocks import Grid, Text
from tajsim.reports.changes import changes
from tajsim.reports.pdf.document import Block
from tajsim.reports.wording import listed
from tajsim.simcore.edition import Edition, load_edition

INTERVALS = Text(
    "Every game was played by computer players under the full rules. Ranges in brackets, ± figures "
    "and the bars in figures are 95% intervals: they allow for the luck of the sample, and are "
    "built to hold the true value 19 times in 20. A deal is one setup with one shuffled deck, and "
    "all the games of a deal count as one observation. A win rate is for each seat taken, and "
    "tied winners share the win."
)
LIMITS = (
    Text(
        "The players are programs. They do not bluff, talk or hold grudges, and a finding can "
        "change with the strength of the table, so each says who played. The intervals do not "
        "allow for that, nor for errors in the components."
    ),
    Text(
        "The rules come from a published summary and reviews, not from the rule book, and a few "
        "points on which those are silent are rulings. tajsim is unofficial, and contains none of "
        "the game's artwork or text."
    ),
)


def doubts(edition: Edition) -> str:
    """One sentence on the components that are not known for certain, or nothing."""
    parts = [
        f"{part.replace('_', ' ')} ({known.status})"
        for part, known in edition.provenance.items()
        if known.status != "confirmed"
    ]
    return f"Not checked against a real copy of the game: {listed(parts)}." if parts else ""


def provenance(editions: Sequence[Edition]) -> list[Block]:
    """How well each component is known, and how each edition departs from the standard one."""
    standard, blocks = load_edition(), list[Block]()
    rows = dict.fromkeys(
        (part.replace("_", " "), known.status, known.note)
        for edition in editions
        for part, known in edition.provenance.items()
    )
    if rows:
        headers = ("Component", "Status", "Source")
        blocks.append(Grid("How well the components are known", headers, list(rows), labels=3))
    else:
        blocks.append(Text("The edition does not say where its components come from."))
    for edition in dict.fromkeys(editions):
        if differences := changes(standard, edition):
            title = f"How the edition “{edition.name}” differs from the standard one"
            blocks.append(Grid(title, ("Key", "Standard", "Here"), differences, labels=3))
    return blocks
