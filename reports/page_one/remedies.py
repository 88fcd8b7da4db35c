"""What should change."""

from collections.abc import Sequence

from tajsim.analyses.lab.catalogue import built_in_catalogue, sentences
from tajsim.analyses.lab.judging import CONTRADICTS, PRESENT, WITHIN
from tajsim.analyses.lab.remedies import FILES, REMEDY_FOR
from tajsim.analyses.run import Run, edition_of
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import NUMBERS, among, quoted
from tajsim.reports.page_one.headline import BORDERLINE, Headline, gap_of, points, state
from tajsim.reports.page_one.pictures import clipped
from tajsim.reports.wording import listed
from tajsim.simcore.edition import load_edition
from tajsim.simcore.files import parse_toml

_FAULTS = {
    "seats": "the seats",
    "plans": "the strongest plan",
    "leader": "the early lead",
    "cards": "the special cards",
}
_MENDS = {remedy: fault for fault, remedy in REMEDY_FOR.items()}
_GAPS = {"fix": "the gap between seats", "trim": "the gap between cards"}
_RATES = {"curb": "the best plan's win rate", "brake": "the early leader's win rate"}


def tried(run: Run) -> list[Answer]:
    """Every remedy that was tested, whatever came of it."""
    return [_told(found) for found in _tested(run)]


def recommended(run: Run) -> list[Answer]:
    """The remedies that helped among masters, and else where the game stands. The gravest first."""
    helped = [found for found in _tested(run) if _is_recommended(found)]
    own = [_told(found) for found in helped if not found.is_aside][:2]
    aside = [
        next((_told(each) for each in helped if _fault(each).topic == found.topic), _unfair(found))
        for found in (Headline(run, topic) for topic in run.subjects if topic.startswith("seats_"))
        if found.row.search != CONTRADICTS
    ]
    if own:
        return [*own, *aside]
    tests = [Headline(run, topic) for topic in _FAULTS if topic in run.subjects]
    if agreed := [t for t in tests if t.verdict == PRESENT and t.row.search != CONTRADICTS]:
        return [Answer("change", f"Look first at {_named(agreed)}", _why_none(run)), *aside]
    if "editions" in run.tables:  # whose ranking says whether to change the game
        return aside
    verdict, evidence = _no_change(tests)
    if aside:
        verdict = f"With {NUMBERS[run.players]} players, {verdict.lower()}"
    return [*aside, Answer("change", verdict, evidence)]


def _tested(run: Run) -> list[Headline]:
    return [Headline(run, topic) for topic in run.subjects if topic.partition("_")[0] in _MENDS]


def _fault(remedy: Headline) -> Headline:
    return Headline(remedy.run, remedy.topic.replace(remedy.kind, _MENDS[remedy.kind]))


def _is_recommended(found: Headline) -> bool:
    is_needed = _fault(found).row.search != CONTRADICTS
    by_masters = found.run.by_masters and found.run.fit
    return by_masters and found.verdict == PRESENT and is_needed and not found.objections


def _change(found: Headline) -> str:
    """As an instruction, without its capital."""
    before, text = edition_of(found.run), found.run.files[FILES[found.kind]]
    after = load_edition(parse_toml(text, FILES[found.kind]))
    said = sentences(before, after, found.players, built_in_catalogue())
    when = f"with {NUMBERS[found.players]} players, " if found.is_aside else ""
    return when + "; and ".join(each[0].lower() + each[1:].removesuffix(".") for each in said)


def _effect(found: Headline) -> str:
    row, verbs = found.row, ("narrows", "widens") if found.kind in _GAPS else ("lowers", "raises")
    what = (_GAPS | _RATES)[found.kind]
    if found.is_aside:  # whose fault page one shows nowhere else
        what += f", now {points(found.values['before'])},"
    if row.estimate < 0:
        row = row._replace(estimate=-row.estimate, low=-row.high, high=-row.low)
    return f"{verbs[found.row.estimate < 0]} {what} by {gap_of(row)}"


def _told(found: Headline) -> Answer:
    change, who = _change(found), among(found.run, found.run.player)
    evidence = f"{who[0].upper()}{who[1:]}, on fresh deals, this {_effect(found)}."
    if _is_recommended(found):
        verdict, evidence = (
            change[0].upper() + change[1:],
            f"{evidence} It is saved as {FILES[found.kind]}.",
        )
        if _fault(found).row.robustness == CONTRADICTS:
            evidence += " Check the components first: the fault depends on them."
        return Answer(found.topic, verdict, evidence, found.standing, found.is_firm)
    reasons = {WITHIN: "It does not help.", UNDECIDED: "These games do not show that it helps."}
    reason = reasons.get(found.verdict) or (
        f"But {listed(found.objections)}." if found.objections else "No master tested it."
    )
    return Answer(found.topic, f"Not recommended: {change}", f"{evidence} {reason}")


def _unfair(found: Headline) -> Answer:
    """Seats with another number of players, for which no remedy is recommended."""
    best, worst = found.subject
    evidence = f"Seat {best} leads seat {worst} by {gap_of(found.row)}. No fix is proven yet."
    verdict = f"With {NUMBERS[found.players]} players, look at the seats"
    return Answer(found.topic, verdict, evidence, found.standing, found.is_firm)


def _no_change(tests: Sequence[Headline]) -> tuple[str, str]:
    """No fault stands: there is none, or another player contradicts it."""
    doubted = [t for t in tests if t.objections and t.verdict != UNDECIDED]
    close, open_ = ([t for t in tests if state(t.row) == each] for each in (BORDERLINE, UNDECIDED))
    if not (doubted or close or open_):
        return "Change nothing", f"The game passes all {len(tests)} tests of balance."
    watched = [t for t in tests if t in close or (t in doubted and t.row.search == CONTRADICTS)]
    fragile = [t for t in doubted if t not in watched]
    evidence = "No fault is proven."
    evidence += f" Watch {_named(watched)} in playtests." * bool(watched)
    if fragile:
        evidence += f" Check our components against a real copy: they affect {_named(fragile)}."
    evidence += f" Too few games for {_named(open_)}." * bool(open_)
    return "Change nothing yet", evidence


def _why_none(run: Run) -> str:
    tested = [found for found in _tested(run) if not found.is_aside]
    helped = [found for found in tested if found.verdict == PRESENT]
    if helped and not run.by_masters:
        who = among(run, run.player)
        return f"It helped {who} to {_change(helped[0])}, but no master tested that."
    if tested:
        return "No remedy that we tried clearly and reliably helped, so we recommend none yet."
    return "This study tested no remedy."


def _named(findings: Sequence[Headline]) -> str:
    return listed([_plan(each) or _FAULTS[each.topic] for each in findings])


def _plan(found: Headline) -> str:
    is_known = found.topic == "plans" and found.row.low > 0
    return f"the {quoted(clipped(found.subject[0], 40))} plan" if is_known else ""
