"""A study on the terminal: the first page of its report."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Answer, Grid, Text
from tajsim.reports.page_one import editions
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import introduction, warnings
from tajsim.reports.page_one.remedies import recommended
from tajsim.reports.wording import counted, seeds_of


def describe(run: Run) -> list[Text | Grid]:
    blocks: list[Text | Grid] = [] if run.unfit else [*warnings(run)]  # `blocks.describe` has that
    if "editions" in run.tables:
        rows = [
            (str(each.rank), each.name, each.changes, each.better or "–", each.worse or "–")
            for each in editions.places(run, run.editions, in_full=True)
        ]
        headers = ("Rank", "Edition", "What it changes", "Clearly better", "Clearly worse")
        blocks += [editions.opening(run), _told(editions.largest_change(run))]
        blocks += [_told(editions.winner(run)), Grid("The editions", headers, rows, labels=5)]
        blocks.append(Text("The game as it is", strong=True))
    games = Text(f"{counted(run.facts['games'], 'game')}, {seeds_of(run)}. Intervals are 95%.")
    return [*blocks, introduction(run), *map(_told, (*answers(run), *recommended(run))), games]


def _told(answer: Answer) -> Text:
    parts = (f"{answer.verdict}.", answer.evidence, answer.flip, answer.standing)
    return Text(" ".join(filter(None, parts)))
