"""A study's guide to its words, and its last section: method, checks, limits and provenance."""

from tajsim import __version__
from tajsim.analyses.lab.thresholds import RUNAWAY
from tajsim.analyses.run import Run
from tajsim.analyses.study import study_of
from tajsim.analyses.study.checks import DOUBT, FRESH, SEARCH, TOGETHER
from tajsim.analyses.study.judging import CONFIRMS, CONTRADICTS, INCONCLUSIVE, NOT_RUN
from tajsim.analyses.study.remedies import FILES
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.page_one.cast import cast
from tajsim.reports.page_one.headline import state
from tajsim.reports.pdf.document import Block, Command, Heading, Terms
from tajsim.reports.pdf.findings import STATES
from tajsim.reports.pdf.method import INTERVALS, LIMITS, provenance
from tajsim.reports.special_cards import describe_special
from tajsim.reports.wording import counted, percentage_points
from tajsim.simcore.shell import command_line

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
    "trim": ("Card fix", "narrowing of the cards' gap"),
}
_HELPED = {"present": "helps", "within": "no help", "undecided": "open"}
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
_PICKING = (
    "Whatever comes first among several is likely to have been lucky, and page one's intervals "
    "allow for that. A figure is over its limit, or within it, only if its whole interval is. A "
    "remedy is chosen on some deals and tested on others."
)
_CHECKING = (
    "Each check plays deals of its own, and their number is fixed before it plays. It contradicts "
    "a finding if its whole interval lies on the other side of the limit. It confirms it if the "
    "interval lies on the same side, give or take one percentage point. For a gap that is over "
    "the limit, the same two seats or cards must be that far apart."
)
_PICKING_BEFORE_MASTER = (
    "The games in the sections above pick out the best seat, the best plan and a fix. Page one "
    "measures each again on fresh deals, so its figures differ a little from the sections'. A "
    "figure is over its limit, or within it, only if its whole interval is."
)
_CHECKING_BEFORE_MASTER = (
    "This study was played before there was a master to check it. Its second opinion confirms a "
    "finding if its own interval is clear of 0 on the same side (or lies within the limit, for a "
    "finding that something is even), and contradicts it if the interval lies on the other side."
)


def guide(run: Run) -> list[Block]:
    specials = study_of(run).edition.specials
    cards = [(f"{name} card", describe_special(card)) for name, card in specials.items()]
    lists = {"Who played": cast(run), "The special cards": cards, "Words used": _WORDS}
    return [
        block
        for title, meanings in lists.items()
        for block in (Text(title, strong=True), Terms(meanings))
        if meanings
    ]


def appendix(run: Run) -> list[Block]:
    command = command_line("report", *run.arguments, "--seed", run.seed)
    return [
        Heading("Method"),
        INTERVALS,
        Text(_PICKING if "ladder" in run.tables else _PICKING_BEFORE_MASTER),
        _findings(run),
        Heading("How firm the findings are"),
        Text(_CHECKING if "ladder" in run.tables else _CHECKING_BEFORE_MASTER),
        _by_search(run),
        *_by_doubts(run),
        Heading("Limits"),
        *LIMITS,
        Text(
            "Unless page one says so, the players were not adapted to variants, gifts or fixes, so "
            "a change may be worth more or less to people who learn to use it. What page one "
            "allows, such as the gap between seats, is this report's own choice."
        ),
        Heading("The components' provenance"),
        *provenance([study_of(run).edition]),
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
            row.player,
            percentage_points(row.estimate, row.low, row.high),
            f"{100 * row.threshold:g}",
            _HELPED[row.verdict] if row.topic in FILES else STATES[state(row)],
            f"{row.games:,}",
        )
        for row in run.headlines.itertuples()
    ]
    headers = ("Finding", "Figure", "Played by", "Value", "Limit", "Verdict", "Games")
    return Grid("The findings", headers, rows, "In percentage points.", 3)


def _by_search(run: Run) -> Grid:
    own = {row.topic: row for row in run.checks[run.checks["check"] == FRESH].itertuples()}
    rows = [
        (
            _TOPICS[row.topic][0],
            "all other versions" if row.check == TOGETHER else row.case,
            row.result,
            percentage_points(own[row.topic].estimate, own[row.topic].low, own[row.topic].high),
            percentage_points(row.estimate, row.low, row.high) if row.games else "–",
            f"{row.games:,}",
        )
        for row in run.checks[run.checks["check"].isin((SEARCH, TOGETHER))].itertuples()
        if row.games or row.topic not in FILES
    ]
    headers = ("Finding", "Checked by", "Result", "Finding's figure", "Check's figure", "Games")
    return Grid("The checks", headers, rows, "In percentage points.", 3)


def _by_doubts(run: Run) -> list[Block]:
    checks = run.checks[run.checks["check"] == DOUBT]
    if not checks["games"].any():
        return [Text("No finding was repeated under other versions of the components and rules.")]
    checks = checks[checks.groupby("topic")["games"].transform("any")]
    rows = [
        (str(case), *(_UNDER_DOUBT[result] for result in group["result"]))
        for case, group in checks.groupby("case", sort=False)
    ]
    headers = ("Version", *(_TOPICS[topic][0] for topic in checks["topic"].unique()))
    note = (
        f"From {counted(int(checks['games'].sum()), 'game')}. For a finding at its limit, “holds” "
        "means only that the gap is there. Unclear: too few games to say. A dash: not played."
    )
    text = (
        "Some components and rules are uncertain, so each finding was also measured under other "
        "plausible versions of them."
    )
    if TOGETHER in set(run.checks["check"]):
        text += (
            " They agree with it if their games together confirm it, and no version contradicts "
            "it on its own. A small exception in one version can go unseen where that is unclear."
        )
    return [Text(text), Grid("Each version on its own", headers, rows, note)]
