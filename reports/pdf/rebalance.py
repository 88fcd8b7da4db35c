"""The document for one run of `rebalance`. Its first page stands alone, for a publisher."""

from tajsim.analyses.run import Run, edition_of
from tajsim.reports.blocks import Answer, Chart, Grid, Text, charts, unfitness
from tajsim.reports.pdf.document import Advice, Block, Document, Note, Section, Terms
from tajsim.reports.pdf.method import doubts
from tajsim.reports.pdf.runs import runs_document
from tajsim.reports.views import rebalance as view
from tajsim.reports.views.effects import headline
from tajsim.reports.wording import counted, seeds_of, who_played

_MOST_EFFECTS, _BESIDE_A_PLOT = 5, 2  # on page one, but for those that got worse

_STEPS = (
    ("Screening", "Quick players try single changes, and then combinations of the best."),
    ("Finalists", "Up to three go on. Masters first practise each, and a handicap is fitted if the "
     "seats need one."),
    ("Confirmation", "The finalists and the game as it is play the same fresh deals. All figures "
     "for them come from these."),
    ("The answer", "Of the editions that meet every goal, it is the one with the fewest and "
     "simplest changes."),
)  # fmt: skip


def rebalance_document(run: Run) -> Document:
    whole = runs_document([run])
    trade_off = charts(run)[:1] if run.conflict else []
    front: list[Block] = [Text(unfitness(run), strong=True)] if run.unfit else []
    front.append(headline(run, view.finding(run)))
    if run.changed:
        front.append(Advice(view.rules_title(run), [Answer("rule", r, "") for r in run.rules]))
    front += [view.goals(run), *trade_off]
    if run.changed:
        front.append(view.side_effects(run, _BESIDE_A_PLOT if trade_off else _MOST_EFFECTS))
    if run.runners_up:
        rows = [
            (f"{place}. {' '.join(each['rules'])}", view.verdict(each["verdict"]))
            for place, each in enumerate(run.runners_up, 1)
        ]
        front.append(Grid("Runners-up", ("Rules", "The goals"), rows, labels=2))
    small_print = (
        f"The players are programs, not people: {who_played(run.lineup)}, in "
        f"{counted(run.facts['games'], 'simulated game')} ({seeds_of(run)}). Brackets and ± show "
        f"what luck leaves uncertain. {view.skill(run)} {doubts(edition_of(run))}"
    )
    detail, *others = whole.sections
    shown = [chart.name for chart in trade_off]
    blocks = [
        each for each in detail.blocks if not (isinstance(each, Chart) and each.name in shown)
    ]
    return whole._replace(
        title="Taj Mahal, rebalanced",
        subtitle=f"For {run.players} players: {view.aims(run, list(run.goals['goal']))}",
        front=[*front, Note(small_print)],
        guide=[Terms(_STEPS)],
        sections=[Section("The search in detail", blocks), *others],
        files=run.files,
    )
