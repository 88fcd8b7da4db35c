"""A study on the terminal: the first page of its report."""

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.page_one.answers import answers
from tajsim.reports.page_one.cast import introduction
from tajsim.reports.page_one.variant import variant_blocks


def describe(run: Run) -> list[Text | Grid]:
    blocks: list[Text | Grid] = [introduction(run)]
    for answer in answers(run):
        blocks.append(Text(f"{answer.verdict}{answer.evidence} {answer.standing}".rstrip()))
    return [*blocks, *variant_blocks(run)]
