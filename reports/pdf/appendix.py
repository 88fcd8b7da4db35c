"""A study's guide to its words, and its last section: method, checks, limits and provenance."""

import shlex

from tajsim import __version__
from tajsim.analyses.lab.thresholds import RUNAWAY
from tajsim.analyses.run import Run
from tajsim.analyses.study.checks import DOUBT, FRESH, SEARCH
from tajsim.analyses.study.judging import CONFIRMS, CONTRADICTS, INCONCLUSIVE, NOT_RUN
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.page_one.cast import cast, checker, quoted
from tajsim.reports.pdf.document import Block, Command, Heading, Terms
from tajsim.reports.pdf.method import INTERVALS, LIMITS, provenance
from tajsim.reports.special_cards import describe_special
from tajsim.reports.wording import counted, percent, percentage_points

# A finding's short name, and its metric.
_TOPICS = {
    "seats": ("Seats", "best seat less worst"),
    "plans": ("Plan", "best plan less an even share"),
    "skill": ("Skill", "{} against {}, less an even share"),
    "leader": ("Leader", f"early leader's win rate less {RUNAWAY:.0%}"),
    "cards": ("Cards", "strongest card less weakest"),
    "variant": ("Variant", "narrowing of the seats' gap"),
    "fix": ("Seat fix", "narrowing of the seats' gap"),
    "curb": ("Plan fix", "fall in the best plan's win rate"),
    "trim": ("Card fix", "narrowing of the two cards' gap"),
}
_VERDICTS = {"present": "above", "within": "within", "undecided": "undecided"}
_UNDER_DOUBT = {CONFIRMS: "holds", CONTRADICTS: "FAILS", INCONCLUSIVE: "unclear", NOT_RUN: "–"}
_WORDS = (
    ("visit", "A round. Players bid cards for the prizes of one province, and then withdraw."),
    ("deal", "One setup of the board with one shuffled deck."),
    ("special card", "Won with tokens, and normally kept after use, until a rival wins it."),
    ("win rate", "Games won for each game played. Tied winners share the win."),
    ("even share", "The win rate that each player would have if all had equal chances."),
    ("unadapted", "The players kept their usual habits, and were not tuned to a changed rule."),
    ("percentage points", "The gap between two rates: 28% is 3 percentage points above 25%."),
)


def guide(run: Run) -> list[Block]:
    specials = run.arms[0].edition.specials
    cards = [(f"{name} card", describe_special(card)) for name, card in specials.items()]
    lists = {"Who played": cast(run), "The special cards": cards, "Words used": _WORDS}
    return [
        block
        for title, meanings in lists.items()
        for block in (Text(title, strong=True), Terms(meanings))
        if meanings
    ]


def appendix(run: Run) -> list[Block]:
    command = shlex.join(["tajsim", "report", *run.arguments, "--seed", str(run.seed)])
    return [
        Heading("Method"),
        INTERVALS,
        Text(
            "The games in the sections above pick out the best seat, the best plan and a fix. "
            "Whatever is picked for coming first is likely to have been lucky, so page one "
            "measures each again on fresh deals, and its figures differ a little from the "
            "sections'. A metric is above its limit, or within it, only if its whole interval is."
        ),
        _findings(run),
        Heading("How firm the findings are"),
        Text(
            f"The second opinion came from {quoted(checker(run))}, which took the place of "
            f"{quoted(run.player)}, or one "
            "seat at the table of plans, where we then count which plan scores most. "
            "It confirms a finding if its own interval is clear of 0 "
            "on the same side (or lies within the limit, for a finding that something is even), "
            "and contradicts it if the interval lies on the other side. It played "
            f"only where the budget was likely to settle the matter.{_strength(run)}"
        ),
        _by_search(run),
        *_by_doubts(run),
        Heading("Limits"),
        *LIMITS,
        Text(
            "The players were not tuned again for variants, gifts or fixes, so a change may be "
            "worth more or less to people who adapt to it. The luck on page one is the share of "
            "the variance of a seat's win that its seat, the order of provinces, the bonus tiles "
            "and the starting hands explain one at a time; later draws are luck too, but cannot "
            "be told apart from play. What page one allows, such as the gap between seats, is this "
            "report's own choice."
        ),
        Heading("The components' provenance"),
        *provenance([run.arms[0].edition]),
        Heading("Reproducing this report"),
        Text(
            "The data folder beside this PDF holds each figure's data, the edition that was played "
            "(edition.toml), and the fixes and setups that the study found. With tajsim "
            f"{__version__} and any files that it names, this command plays the same "
            f"{counted(run.facts['games'], 'game')} on any machine:"
        ),
        Command(command),
    ]


def _findings(run: Run) -> Grid:
    rows = [
        (
            _TOPICS[row.topic][0],
            _TOPICS[row.topic][1].format(*run.skill),
            percentage_points(row.estimate, row.low, row.high),
            f"{100 * row.threshold:g}",
            _VERDICTS[row.verdict],
            f"{row.games:,}",
        )
        for row in run.headlines.itertuples()
    ]
    headers = ("Finding", "Metric", "Value", "Limit", "Verdict", "Games")
    return Grid("Page one's findings on fresh deals", headers, rows, "In percentage points.", 2)


def _by_search(run: Run) -> Grid:
    fresh, search = (run.checks[run.checks["check"] == c].itertuples() for c in (FRESH, SEARCH))
    rows = [
        (
            _TOPICS[row.topic][0],
            row.result,
            row.case if row.games else "–",
            percentage_points(first.estimate, first.low, first.high),
            percentage_points(row.estimate, row.low, row.high) if row.games else "–",
            f"{row.games:,}",
        )
        for first, row in zip(fresh, search, strict=True)
    ]
    headers = ("Finding", "Result", "Played by", "Page one", "Second opinion", "Games")
    note = "In percentage points."
    if len(run.searches) > 1:
        note += " Playouts are the games that search imagines for a decision; more are stronger."
    return Grid("The second opinion", headers, rows, note, 3)


def _strength(run: Run) -> str:
    if not (duel := run.search_strength):
        return ""
    rate = percent(duel["estimate"], duel["low"], duel["high"])
    return (
        f" Alone against a table of {quoted(run.player)}, {quoted(duel['strategy'])} won {rate} of "
        f"{counted(duel['games'], 'game')}."
    )


def _by_doubts(run: Run) -> list[Block]:
    checks = run.checks[run.checks["check"] == DOUBT]
    if not checks["games"].any():
        return [Text("No finding was repeated under other versions of the components and rules.")]
    rows = [
        (str(case), *(_UNDER_DOUBT[result] for result in group["result"]))
        for case, group in checks.groupby("case", sort=False)
    ]
    headers = ("Version", *(_TOPICS[topic][0] for topic in run.headlines["topic"]))
    note = (
        f"From {counted(int(checks['games'].sum()), 'game')}. A finding also fails where its "
        "metric falls clearly within the limit; for an undecided one, “holds” means only that the "
        "gap is there. Unclear: too few games to say. A dash: not played."
    )
    text = (
        "Some components and rules are uncertain, so each finding was also measured again under "
        "other plausible versions of them."
    )
    return [Text(text), Grid("Robustness of the findings", headers, rows, note)]
