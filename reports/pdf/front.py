"""Page one as blocks: of a comparison if the study has variants, and otherwise of the game."""

import pandas as pd

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Mark
from tajsim.reports.page_one import editions
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import even, introduction, rung
from tajsim.reports.page_one.pictures import clipped
from tajsim.reports.page_one.remedies import recommended
from tajsim.reports.pdf.document import Advice, Answers, Block, Note, Panels, Ranking
from tajsim.reports.wording import counted, seeds_of

# The title, the ranks and the small print take another 50 words.
_MOST_VARIANTS, _MOST_WORDS = 5, 395
_MOST_TOLD = 270  # words of findings and advice; the pictures and small print take the rest


def of_the_game(run: Run) -> list[Block]:
    rungs = [clipped(rung(run, name), 7) for name in run.rungs]
    key = (
        "Bars and brackets show what luck leaves uncertain (95% intervals). Dashed: an even share, "
        f"{even(run)}. Shaded: what we choose to allow."
    )
    found, advice = answers(run), recommended(run)
    told = [(each.verdict, each.evidence, each.flip, each.standing) for each in (*found, *advice)]
    while len(advice) > 1 and _words(told) > _MOST_TOLD:
        advice, told = advice[:-1], told[:-1]
    return [
        introduction(run),
        *[Advice("What to do", advice)] * bool(advice),
        Answers(found, rungs),
        Note(f"{key} {counted(run.facts['games'], 'game')} in all, {seeds_of(run)}."),
    ]


def of_the_editions(run: Run) -> list[Block]:
    """With as many variants as the page has words for."""
    pages = (_comparison(run, editions.best_of(run, most)) for most in range(_MOST_VARIANTS, 1, -1))
    fitting = (page for page in pages if _words(page) <= _MOST_WORDS)
    return next(fitting, None) or _comparison(run, editions.best_of(run, 1))


def _words(piece: object) -> float:
    if isinstance(piece, Mark):  # whose label stands once for three pictures
        return 1 + len(piece.label.split()) / 3
    if isinstance(piece, list | tuple):
        return sum(map(_words, piece))
    return len(piece.split()) if isinstance(piece, str) else 0


def _comparison(run: Run, shown: pd.DataFrame) -> list[Block]:
    left = len(run.editions) - len(shown)
    key = (
        "Dashed: the game as it is. Blue: clearly better; orange: clearly worse; black: clearly "
        "different; grey: could be chance in these games. Bars are 95% intervals; gaps are in "
        "percentage points. Editions rank by clear gains less clear losses"
    )
    key += f"; the first section has {left} more" * bool(left)
    return [
        editions.opening(run),
        Advice("In short", [editions.largest_change(run), editions.winner(run)]),
        Ranking(editions.places(run, shown)),
        Panels(editions.side_by_side(run, shown)),
        Note(f"{key}. {seeds_of(run).capitalize()}."),
    ]
