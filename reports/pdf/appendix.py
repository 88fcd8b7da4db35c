"""A study's guide to its words, and its last section: method, checks, limits and provenance."""

from typing import Any

from tajsim import __version__
from tajsim.analyses.lab.checks import DEEPER, DOUBT, SEARCH, TOGETHER, TWIN
from tajsim.analyses.lab.judging import CONTRADICTS, INCONCLUSIVE
from tajsim.analyses.lab.remedies import FILES
from tajsim.analyses.run import Run, edition_of
from tajsim.reports.blocks import Grid, Text
from tajsim.reports.page_one.cast import cast, roles
from tajsim.reports.page_one.headline import Headline, figure_of, state, version
from tajsim.reports.pdf.document import Block, Command, Heading, Terms
from tajsim.reports.pdf.findings import STATES
from tajsim.reports.pdf.method import INTERVALS, LIMITS, provenance
from tajsim.reports.special_cards import describe_special
from tajsim.reports.wording import counted, listed
from tajsim.simcore.shell import command_line

_TOPICS = {
    "seats": "Gap between seats",
    "plans": "Best plan wins",
    "skill": "Stronger player wins",
    "leader": "Early leader wins",
    "cards": "Gap between special cards",
    "variant": "Variant: gain in the seats' gap",
    "fix": "Gain from the seat fix",
    "curb": "Gain from the plan fix",
    "trim": "Gain from the card fix",
    "brake": "Gain from the leader fix",
}
_SURVEY = {
    "tournament": "the plans' matchups",
    "fairness": "what the setup decides",
    "worth": "what components are worth",
}
_HELPED = {"present": "helps", "within": "no help", "undecided": "unproven"}
_CHECKERS = {DEEPER: "the deeper master", TWIN: "the twin"}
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
    "Each check plays deals of its own, and stops early only on a result beyond doubt. It "
    "contradicts a finding if its whole interval lies on the other side of the limit. It confirms "
    "it if the interval lies on the same side, give or take one percentage point. For a gap over "
    "the limit, the same two seats or cards must be that far apart. Of a finding that is not "
    "settled, a check asks only whether there is any gap."
)


def guide(run: Run) -> list[Block]:
    specials = edition_of(run).specials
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
    picking, checking = run.facts.get("method", (_PICKING, _CHECKING))
    omitted = listed([_SURVEY[name] for name in run.omitted]) if run.omitted else ""
    return [
        Heading("Method"),
        INTERVALS,
        Text(picking),
        *(
            [Text(f"This study's budget left out {omitted}. A larger one has them.")]
            if omitted
            else []
        ),
        Heading("How firm the findings are"),
        Text(checking),
        _checks(run),
        *_by_doubts(run),
        Heading("Limits"),
        *LIMITS,
        Text(
            "Nobody adapts to a gift, a handicap or another version of the components, so those "
            "may be worth more or less to people who learn to use them. What page one "
            "allows, such as the gap between seats, is this report's own choice."
        ),
        Heading("The components' provenance"),
        *provenance([edition_of(run)]),
        Heading("Reproducing this report"),
        Text(
            "The data folder beside this PDF holds each figure's data, the edition that was played "
            "(edition.toml), and the fixes and setups that the study found. With tajsim "
            f"{__version__} and any files that it names, this command plays the same "
            f"{counted(run.facts['games'], 'game')} on any machine:"
        ),
        Command(command),
    ]


def _checks(run: Run) -> Grid:
    """Each finding's own figure, and then each check's."""
    names = {name: _CHECKERS.get(role, name) for role, name in roles(run).items()}
    rows = []
    for found in (Headline(run, topic) for topic in run.headlines["topic"]):
        if found.kind == "variant" and found.rows("checks").empty:
            continue  # the comparison has it
        own = _HELPED[found.verdict] if found.kind in FILES else STATES[state(found.row)]
        rows.append((_title(found), found.row.player, own, *_figures(found, found.row)))
        for row in found.rows("checks").itertuples():
            if row.check in (SEARCH, TOGETHER) and row.games:
                who = names.get(row.case, row.case) if row.check == SEARCH else "other components"
                result = "not settled" if row.result == INCONCLUSIVE else row.result
                rows.append(("", who, result, *_figures(found, row)))
    headers = ("Finding", "Played by, or with", "Result", "Figure", "Games")
    return Grid(
        "The findings and their checks",
        headers,
        rows,
        "Gaps and gains are in percentage points.",
        3,
    )


def _title(found: Headline) -> str:
    return _TOPICS[found.kind] + f", {found.players} players" * found.is_aside


def _figures(found: Headline, row: Any) -> tuple[str, str]:
    return figure_of(row, found.kind, found.players), f"{row.games:,}"


def _by_doubts(run: Run) -> list[Block]:
    checks = run.checks[(run.checks["check"] == DOUBT) & (run.checks["games"] > 0)]
    if checks.empty:
        return [Text("No finding was repeated under other versions of the components and rules.")]
    text = (
        "Some components and rules are uncertain, so the findings were measured again under "
        f"{counted(checks['case'].nunique(), 'other plausible version')} of them, which this "
        "report's JSON lists. An exception in a single version is seen only if it is large. "
    )
    failures = [
        f"“{_title(found)}” is {figure_of(row, found.kind, found.players)} with {version(row.case)}"
        for row in checks[checks["result"] == CONTRADICTS].itertuples()
        for found in [Headline(run, row.topic)]
    ]
    told = f"These contradict a finding: {listed(failures)}." if failures else "None was seen."
    return [Text(text + told)]
