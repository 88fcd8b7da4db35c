"""The document for stored runs of any command."""

from collections.abc import Iterable, Sequence

from tajsim.analyses.run import Run
from tajsim.reports.blocks import Chart, Grid, Text, charts, describe
from tajsim.reports.figures.style import one_document
from tajsim.reports.house_rules import house_rule_blocks
from tajsim.reports.pdf.document import Block, Document, Heading, Section
from tajsim.reports.pdf.method import INTERVALS, LIMITS, doubts, provenance
from tajsim.reports.wording import counted, listed, seeds_of

_MOST_NAMED = 8
TITLES = {
    "simulate": "A line-up",
    "compare": "A comparison",
    "tournament": "A tournament",
    "tune": "Tuning",
    "train": "Training",
    "fairness": "Fairness",
    "whatif": "Rule changes",
    "worth": "What components are worth",
    "robustness": "Robustness",
    "rebalance": "Rebalancing",
    "calibrate": "Playtests",
    "report": "A balance study",
}


def strategies_in(runs: Iterable[Run]) -> list[str]:
    names = (strategy.name for run in runs for arm in run.arms for strategy in arm.lineup)
    return list(dict.fromkeys(names))


def told(run: Run) -> list[Block]:
    """A run's opening words, then its figures, then its tables."""
    blocks = describe(run)
    first = next((n for n, block in enumerate(blocks) if isinstance(block, Grid)), len(blocks))
    figures: list[Chart] = charts(run)
    return [*blocks[:first], *figures, *blocks[first:], *house_rule_blocks(run)]


def runs_document(runs: Sequence[Run]) -> Document:
    editions = [run.arms[0].edition for run in runs]
    rows = [
        (
            _name(run),
            run.command,
            _some(strategies_in([run])),
            listed([str(count) for count in sorted({arm.players for arm in run.arms})]),
            seeds_of(run).partition(" ")[2],
            f"{run.facts['games']:,}",
        )
        for run in runs
    ]
    headers = ("Run", "Command", "Who played", "Players", "Seed", "Games")
    front: list[Block] = [Grid("What was played", headers, rows, labels=3)]
    front += [Text(text) for text in dict.fromkeys(map(doubts, editions)) if text]
    with one_document(strategies_in(runs)):
        sections = [Section(f"{TITLES[run.command]}: {_name(run)}", told(run)) for run in runs]
    method: list[Block] = [Heading("Method"), INTERVALS, Heading("Limits"), *LIMITS]
    method += [Heading("The components' provenance"), *provenance(editions)]
    return Document(
        "Taj Mahal: simulation report",
        f"{counted(sum(run.facts['games'] for run in runs), 'simulated game')}",
        front,
        [*sections, Section("Method and limits", method)],
        strategies_in(runs),
    )


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return listed(names)


def _name(run: Run) -> str:
    return listed([folder.resolve().name for folder in run.folders]) or run.command
