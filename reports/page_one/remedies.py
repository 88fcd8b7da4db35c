"""What should change."""

from tajsim.analyses.run import Run
from tajsim.analyses.study.judging import PRESENT, UNDECIDED, WITHIN
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.headline import Headline, points
from tajsim.reports.wording import counted, listed

_QUESTION = "What should change?"
_FAULTS = {
    "seats": "the seats (section 5)",
    "plans": "the strongest plan (section 1)",
    "leader": "the early lead (section 3)",
    "cards": "the special cards (section 4)",
}


def remedies(run: Run) -> list[Answer]:
    told = [tell(run) for topic, tell in (("fix", _fix), ("trim", _trim)) if topic in run.subjects]
    return (
        [told[0], *(each._replace(question="What else?") for each in told[1:])]
        if told
        else [_none(run)]
    )


def handicap(run: Run) -> str:
    """The fix for the seats, to follow "give"."""
    facts, players, parts = run.parts["rebalance"], run.players, []
    changed = " ".join(facts["settings"])
    for key, noun in (("starting_points", "starting point"), ("extra_cards", "extra card")):
        amounts = list(facts[key][:players])
        given = [(seat, n) for seat, n in enumerate(amounts, 1) if n]
        if key in changed and given:
            (seat, first), *rest = given
            shares = [f"seat {seat} {counted(first, noun)}"]
            if rest:
                seats, numbers = (
                    listed([str(x) for x in each]) for each in zip(*given, strict=True)
                )
                shares = [f"seats {seats} a start of {numbers} {noun.removeprefix('starting ')}s"]
            parts += shares
        elif key in changed:
            parts.append(f"no seat any {noun}s")
    if "tie_break" in changed:
        order = [str(seat) for seat in facts["tie_break"]]
        parts.append(f"ties to seat {', then '.join(order)}" if order else "ties to nobody")
    return ", and ".join(parts)


def _narrowing(found: Headline, what: str) -> str:
    before, after = (points(found.values[side]) for side in ("before", "after"))
    return f" that took the gap between {what} from {before} to {after} percentage points"


def _remedy(found: Headline, change: str, what: str) -> Answer:
    opening = {
        PRESENT: f"{change[0].upper()}{change[1:]}:",
        UNDECIDED: f"It may help to {change}, but these games do not show it:",
        WITHIN: f"It does not help to {change}:",
    }
    return found.answer(_QUESTION, opening[found.verdict], _narrowing(found, what))


def _fix(run: Run) -> Answer:
    return _remedy(Headline(run, "fix"), f"give {handicap(run)}", "the best and worst seats")


def _trim(run: Run) -> Answer:
    found = Headline(run, "trim")
    strong, weak, key, value = found.subject
    change = f"make the {strong} card go back beside the board after one use"
    if key == "points":
        change = f"make the {strong} card score {counted(int(value), 'point')}"
    return _remedy(found, change, f"it and the {weak} card")


def _none(run: Run) -> Answer:
    verdicts = run.headlines.set_index("topic")["verdict"]
    tests = [topic for topic in _FAULTS if topic in verdicts]
    failed, open_ = ([t for t in tests if verdicts[t] == v] for v in (PRESENT, UNDECIDED))
    passed = f"the game passes {len(tests) - len(failed) - len(open_)} of the {len(tests)} tests"
    if failed:
        where = listed([_FAULTS[topic] for topic in failed])
        evidence = f" {passed} of balance above, and this study has no tested remedy for the rest."
        return Answer(_QUESTION, f"Look first at {where}:", evidence, "")
    if open_:
        evidence = f" {passed} of balance above, and these games leave {len(open_)} unsettled."
        return Answer(_QUESTION, "Change nothing on this evidence:", evidence, "")
    return Answer(_QUESTION, "Nothing needs to change:", f" {passed} of balance above.", "")
