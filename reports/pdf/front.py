"""Page one as blocks: of a comparison if the study has variants, and otherwise of the game."""

from tajsim.analyses.run import Run
from tajsim.reports.page_one import editions
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import even, introduction, rung
from tajsim.reports.page_one.pictures import clipped
from tajsim.reports.page_one.remedies import recommended
from tajsim.reports.pdf.document import Advice, Answers, Block, Note, Panels, Ranking
from tajsim.reports.wording import counted, seeds_of


def of_the_game(run: Run) -> list[Block]:
    rungs = [clipped(rung(run, name), 7) for name in run.facts.get("rungs", ())]
    key = (
        "Bars and brackets are 95% intervals. Dashed: an even share, "
        f"{even(run)}. Shaded: what we allow, by our own choice."
    )
    key += " At right, each finding's size from the weakest players to the strongest." * bool(rungs)
    return [
        introduction(run),
        Advice("What to do", recommended(run)),
        Answers(answers(run), rungs),
        Note(f"{key} {counted(run.facts['games'], 'game')} in all, {seeds_of(run)}."),
    ]


def of_the_editions(run: Run) -> list[Block]:
    shown = editions.on_page_one(run)
    left = len(run.editions) - len(shown)
    key = (
        "Dashed: the game as it is. Blue: clearly better; orange: clearly worse; black: clearly "
        "different. Bars are 95% intervals; gaps are in percentage points. Editions rank by clear "
        "gains less clear losses"
    )
    key += f"; the first section has {left} more" * bool(left)
    return [
        editions.opening(run),
        Advice("In short", [editions.largest_change(run), editions.winner(run)]),
        Ranking(editions.places(run, shown)),
        Panels(editions.side_by_side(run, shown)),
        Note(f"{key}. {seeds_of(run).capitalize()}."),
    ]
