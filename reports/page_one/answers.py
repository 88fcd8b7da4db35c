"""The five findings. docs/report.md states the figure and the limit of each."""

from tajsim.analyses.lab.curves import DOMINANT, TRAP, VIABLE
from tajsim.analyses.lab.judging import PRESENT, WITHIN
from tajsim.analyses.lab.questions import RUNAWAY
from tajsim.analyses.run import Run
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import NUMBERS, among, introduced, quoted
from tajsim.reports.page_one.headline import Headline, figure_of, gap_of, with_ends
from tajsim.reports.page_one.pictures import clipped, is_fault, ladder_picture, rates_picture
from tajsim.reports.wording import listed

_UNKNOWN = "Too few games to judge"
_LONGEST_NAME = 40


def answers(run: Run) -> list[Answer]:
    told = {"seats": _seats, "plans": _plans, "cards": _cards, "leader": _leader, "skill": _skill}
    return [
        _answer(found := Headline(run, topic), *tell(found))
        if topic in run.subjects
        else Answer(topic, *_missing(run, topic))
        for topic, tell in told.items()
    ]


def _answer(found: Headline, verdict: str, evidence: str) -> Answer:
    others = _elsewhere(found)
    if others and found.verdict == WITHIN and not found.objections:
        verdict += f", except with {others} players"
    elif others:
        side = "Within" if found.verdict == PRESENT else "Over"
        evidence += f". {side} the limit with {others} players"
    return Answer(
        found.topic,
        verdict,
        f"{evidence}.",
        found.standing,
        found.is_firm,
        is_fault(found),
        rates_picture(found),
        ladder_picture(found),
        flip(found),
    )


def flip(found: Headline) -> str:
    against = [row for row in found.rows("ladder").itertuples() if row.reverses]
    if not against:
        return ""
    row = against[-1]
    ahead, behind = (
        f"seat {n}" if row.topic == "seats" else quoted(n) for n in (row.ahead, row.behind)
    )
    what = f"{ahead} beats {behind}"
    if not (row.ahead and row.behind):
        what = f"{ahead} does best" if row.ahead else f"{behind} does badly"
    rungs = found.run.rungs
    who = among(found.run, row.player)
    if rungs.index(row.player) < rungs.index(found.row.player):
        who = f"among the weaker {quoted(row.player)} players"
    return f"This flips: {who}, {what}."


def _elsewhere(found: Headline) -> str:
    """The numbers of players that have the opposite verdict."""
    if found.topic == "skill":
        return ""
    verdict = WITHIN if found.verdict == PRESENT else PRESENT
    counts = [str(r.players) for r in found.rows("by_players").itertuples() if r.verdict == verdict]
    return listed(counts) if counts else ""


def _missing(run: Run, topic: str) -> tuple[str, str]:
    if topic == "plans":
        return "No plans to compare", f"This study has only {quoted(run.field[0])}."
    return "No special cards to compare", "This edition cannot deal out two or more."


def _gap(found: Headline, best: str, worst: str, thing: str) -> str:
    limit = f"; we allow {found.limit}"
    if found.row.low > 0:
        return f"{best} leads {worst} by {gap_of(found.row)}{limit}"
    return f"No {thing} is clearly ahead. The widest gap is {gap_of(found.values['spread'])}{limit}"


def _seats(found: Headline) -> tuple[str, str]:
    verdict = found.worded(
        "The seats are not fair",
        "The seats are fair",
        "The seats are borderline",
        "The seats differ, perhaps too much" if found.row.low > 0 else f"{_UNKNOWN} the seats",
        "The seats may be unfair"
        if found.verdict == PRESENT
        else "The seats look fair, with an exception",
    )
    return verdict, _gap(found, f"Seat {found.subject[0]}", f"seat {found.subject[1]}", "seat")


def _plans(found: Headline) -> tuple[str, str]:
    run, name = found.run, clipped(found.subject[0], _LONGEST_NAME)
    verdict = found.worded(
        "One plan dominates",
        "No plan dominates",
        "One plan nearly dominates",
        "One plan leads, perhaps too far" if found.row.low > 0 else f"{_UNKNOWN} the plans",
        "One plan leads, but may not dominate"
        if found.verdict == PRESENT
        else "One plan may sometimes dominate",
    )
    best = "The best" if found.row.low > 0 else "The best here"
    limit = f"{100 * (1 / run.players + found.row.threshold):.3g}%"
    rate = figure_of(found.row, "plans", run.players)
    if not found.has_curves:
        return verdict, f"{best}, {introduced(run, name)}, wins {rate}; we allow {limit}"
    who = introduced(run, name) if found.row.low > 0 else "a plan"
    told = f"At its best, {who} wins {rate} among players with no plan; we allow {limit}"
    return verdict, ". ".join([told, *_plan_verdicts(found)])


def _plan_verdicts(found: Headline) -> list[str]:
    """`Viable: “merchant” and “builder”`, and so on. A lone dominant plan is the finding itself."""
    table, told = found.own("plan_verdicts"), []
    for verdict, words in ((DOMINANT, "Dominant"), (VIABLE, "Viable"), (TRAP, "Trap")):
        plans = [quoted(name) for name in table["plan"][table["verdict"] == verdict]]
        if len(plans) > (verdict == DOMINANT):
            plural = "s" if verdict == TRAP and plans[1:] else ""
            told.append(f"{words}{plural}: {listed(plans)}")
    return told


def _cards(found: Headline) -> tuple[str, str]:
    best, worst = (quoted(card) for card in (found.subject[0], found.subject[-1]))
    rates = found.rates
    # Only a card that lies clearly further from the rest is singled out.
    lean = rates["estimate"].max() + rates["estimate"].min() - 2 * rates["estimate"].mean()
    one = f"The {best} card is too strong" if lean > 0 else f"The {worst} card is too weak"
    verdict = found.worded(
        one if abs(lean) > (rates["high"] - rates["low"]).max() else "The special cards are uneven",
        "The special cards are even",
        "The special cards are borderline",
        "The special cards differ, perhaps too much"
        if found.row.low > 0
        else f"{_UNKNOWN} the special cards",
        "The special cards may be uneven"
        if found.verdict == PRESENT
        else "The special cards look even, with an exception",
    )
    return verdict, _gap(found, f"Held from the start, {best}", worst, "card")


def _leader(found: Headline) -> tuple[str, str]:
    verdict = found.worded(
        "The leader runs away",
        "The leader does not run away",
        "The leader nearly runs away",
        f"{_UNKNOWN} the early lead",
        "The leader may sometimes run away",
    )
    run, rate = found.run, with_ends(found.values["rate"])
    when = f"visit {run.early_visit} of {run.lead_wins['visit'].max()}"
    return verdict, f"Whoever leads after {when} wins {rate}; we allow {RUNAWAY:.0%}"


def _skill(found: Headline) -> tuple[str, str]:
    verdict = found.worded(
        "Skill beats luck",
        "Luck outweighs skill",
        "Skill pays a little",
        f"{_UNKNOWN} skill",
        "Skill may not always beat luck",
    )
    run, (strong, weak) = found.run, map(quoted, found.run.skill)
    rivals = f"{NUMBERS[run.players - 1]} {weak} player{'s' * (run.players > 2)}"
    return verdict, f"One {strong} wins {with_ends(found.values['rate'])} against {rivals}"
