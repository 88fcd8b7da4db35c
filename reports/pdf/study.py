"""The document for a study: page one, and the six sections behind it."""

from tajsim.analyses.run import Run
from tajsim.analyses.study import parts_of
from tajsim.reports.blocks import Text
from tajsim.reports.figures import report as own
from tajsim.reports.figures.style import one_document
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import NUMBERS, introduction, quoted
from tajsim.reports.page_one.variant import variant_blocks
from tajsim.reports.pdf import sections
from tajsim.reports.pdf.appendix import appendix, guide
from tajsim.reports.pdf.document import Block, Document, Note, Section
from tajsim.reports.pdf.method import doubts
from tajsim.reports.pdf.runs import strategies_in
from tajsim.simcore.edition import Edition, load_edition


def study_document(run: Run) -> Document:
    parts, edition = parts_of(run), run.arms[0].edition
    strategies = [run.player, *run.skill, *run.field, *strategies_in([run])]
    with one_document(strategies):
        body = [
            Section("Strategies and matchups", [*sections.strategies(run, parts)]),
            Section("Seats and setups", [*sections.seats(run, parts)]),
            Section("Points and the lead", [*sections.points(run, parts)]),
            Section("What components are worth", [*sections.components(parts["worth"])]),
            Section("Variants and the recommended fix", [*sections.variants(run, parts)]),
            Section("Method, limits and provenance", appendix(run)),
        ]
    subtitle = f"The {_named(edition)}, for {NUMBERS[run.players]} players"
    if "variant" in run.subjects:
        subtitle += f", and the variant {quoted(run.subjects['variant'][0])}"
    title = "Taj Mahal: balance report"
    return Document(title, subtitle, _front(run), body, strategies, run.files, guide(run))


def _front(run: Run) -> list[Block]:
    front: list[Block] = [introduction(run), *answers(run)]
    if variant := variant_blocks(run):
        front[2:2] = variant
    else:
        front.append(own.seats_everywhere(run, small=True))
    if run.partial:
        front.insert(0, Text("This study is partial: its figures are from the games it has.", True))
    return front + [Note(text) for text in [doubts(run.arms[0].edition)] if text]


def _named(edition: Edition) -> str:
    if edition.name != "standard":
        return f"edition {quoted(edition.name)}"
    return "standard edition" if edition == load_edition() else "standard edition, altered"
