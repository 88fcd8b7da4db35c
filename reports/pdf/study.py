"""The document for a study: page one, and the sections behind it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tajsim.analyses.run import Run, edition_of, parts_of
from tajsim.reports.blocks import Text
from tajsim.reports.figures.style import one_document
from tajsim.reports.page_one.cast import NUMBERS, quoted, warnings
from tajsim.reports.pdf import appendix, findings, front, sections
from tajsim.reports.pdf.document import Block, Document, Note, Section
from tajsim.reports.pdf.method import doubts
from tajsim.reports.pdf.runs import strategies_in
from tajsim.reports.pdf.sections import Parts
from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.words import PUBLISHED_COUNTS


class Chapter(NamedTuple):
    """A section's title, and what fills it. One with nothing to say is left out."""

    title: str
    blocks: Callable[[Run, Parts], Iterable[Block]]


CHAPTERS = (
    Chapter("The editions in detail", findings.editions),
    Chapter("The game as it is", findings.baseline),
    Chapter("The findings in detail", findings.in_detail),
    Chapter("Points, the lead and tension", sections.points),
    Chapter("The setup and the board", sections.seats),
    Chapter("Strategies and matchups", sections.strategies),
    Chapter("What components are worth", sections.components),
    Chapter("Remedies and other rules", sections.variants),
    Chapter("Other experiments", sections.unclaimed),
)


def study_document(run: Run, extra: Sequence[Section] = ()) -> Document:
    """`extra` sections go after the study's own, and before its method."""
    parts, edition = parts_of(run), edition_of(run)
    strategies = [run.player, *run.skill, *run.field, *strategies_in([run])]
    if "plan_verdicts" in run.tables:
        strategies += run.plan_verdicts["plan"].tolist()
    with one_document(strategies):
        body = [Section(title, list(blocks(run, parts))) for title, blocks in CHAPTERS]
    body += [*extra, Section("Method, limits and provenance", appendix.appendix(run))]
    title, subtitle = "Taj Mahal: balance report", f"The {_named(edition)}"
    if compares := "editions" in run.tables:
        count = len(run.editions) - 1
        title = "Taj Mahal: editions compared"
        subtitle += f" and {NUMBERS.get(count, count)} variant{'s' * (count > 1)}"
    subtitle += f", for {NUMBERS[run.players]} players"
    subtitle += " (our own variant)" * (run.players not in PUBLISHED_COUNTS)
    first = front.of_the_editions(run) if compares else front.of_the_game(run)
    first[:0] = warnings(run)
    if run.partial:
        first.insert(0, Text("This study is partial: its figures are from the games it has.", True))
    first += [Note(text) for text in [doubts(edition)] if text]
    filled = [section for section in body if section.blocks]
    return Document(title, subtitle, first, filled, strategies, run.files, appendix.guide(run))


def _named(edition: Edition) -> str:
    if edition.name != "standard":
        return f"edition {quoted(edition.name)}"
    return "standard edition" if edition == load_edition() else "standard edition, altered"
