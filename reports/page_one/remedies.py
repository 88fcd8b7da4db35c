"""What should change."""

from collections.abc import Sequence

from tajsim.analyses.run import Run
from tajsim.analyses.study.judging import CONTRADICTS, PRESENT, UNDECIDED, WITHIN
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import checker, quoted
from tajsim.reports.page_one.headline import Headline, change_of, percent, points
from tajsim.reports.wording import counted, listed

_QUESTION = "What should change?"
_FAULTS = {
    "seats": "the seats (section 2)",
    "plans": "the strongest plan (section 1)",
    "leader": "the early lead (section 3)",
    "cards": "the special cards (section 4)",
}
_MENDS = {"fix": "seats", "curb": "plans", "trim": "cards"}


def tried(run: Run) -> dict[str, Answer]:
    """Every remedy that was tested, by topic."""
    tellers = {"fix": _fix, "curb": _curb, "trim": _trim}
    return {topic: tell(run) for topic, tell in tellers.items() if topic in run.subjects}


def recommended(run: Run) -> list[Answer]:
    """The remedies that helped and then those that may, or else where the game stands."""
    verdicts, remedies = run.headlines.set_index("topic")["verdict"], tried(run)
    helped, unclear = (
        [answer for topic, answer in remedies.items() if verdicts[topic] == verdict]
        for verdict in (PRESENT, UNDECIDED)
    )
    told = [*helped, *unclear] or [_none(run)]
    return [each._replace(question="What else?" if n else _QUESTION) for n, each in enumerate(told)]


def handicap(settings: Sequence[str], rules: dict[str, Sequence[int]]) -> str:
    """The fix for the seats, as an instruction. `rules` has the values of the keys that it sets."""
    changed, parts = " ".join(settings), []
    if "starting_points" in changed:
        given = _given(rules["starting_points"], "a head start of ", "point")
        parts.append(f"give {given}" if given else "start every seat on 0 points")
    if "extra_cards" in changed:
        given = _given(rules["extra_cards"], "", "extra card")
        parts.append(f"deal {given}" if given else "deal no extra cards")
    if "tie_break" in changed:
        order = ", then ".join(f"seat {seat}" for seat in rules["tie_break"])
        parts.append(f"break ties in favour of {order}" if order else "let ties stand")
    return ", and ".join(parts)


def _given(amounts: Sequence[int], opening: str, noun: str) -> str:
    given = {seat: amount for seat, amount in enumerate(amounts, 1) if amount}
    seats = f"seat{'s' * (len(given) > 1)} {listed([str(seat) for seat in given])}"
    if len(set(given.values())) == 1:
        amount = counted(max(given.values()), noun).replace("1 extra", "one extra")
        return f"{seats} {opening}{amount}{' each' * (len(given) > 1)}"
    numbers = listed([str(amount) for amount in given.values()])
    return f"{seats} {opening}{numbers} {noun}s respectively" if given else ""


def _remedy(found: Headline, label: str, change: str, effect: str) -> Answer:
    opening = {
        PRESENT: f"{change[0].upper()}{change[1:]}:",
        UNDECIDED: f"It may help to {change}, but these games do not prove it:",
        WITHIN: f"It does not help to {change}:",
    }
    evidence = f" that takes {effect}, {change_of(found.row)}"
    answer = found.answer(label, opening[found.verdict], evidence)
    if (
        found.verdict != PRESENT
        or Headline(found.run, _MENDS[found.topic]).row.search != CONTRADICTS
    ):
        return answer
    # A remedy for a fault that other players do not have could harm their game.
    player, other = quoted(found.run.player), quoted(checker(found.run))
    standing = f"{answer.standing} With {other}, the fault that this mends is not there."
    return answer._replace(verdict=f"For players like {player} only, {change}:", standing=standing)


def _gap(found: Headline, between: str) -> str:
    before, after = (points(found.values[side]) for side in ("before", "after"))
    return f"the gap between {between} from {before} to {after} percentage points"


def _fix(run: Run) -> Answer:
    found = Headline(run, "fix")
    change = handicap(found.subject, run.parts["rebalance"])
    return _remedy(found, "For the seats", change, _gap(found, "the best and worst seats"))


def _curb(run: Run) -> Answer:
    found = Headline(run, "curb")
    plan, variant = map(quoted, found.subject)
    before, after = (percent(found.values[side]) for side in ("before", "after"))
    effect = f"its win rate against the other plans from {before} to {after}"
    return _remedy(found, "For the plans", f"rein in {plan} with the variant {variant}", effect)


def _trim(run: Run) -> Answer:
    found = Headline(run, "trim")
    strong, weak, key, value = found.subject
    change = f"send the {quoted(strong)} card back beside the board after each use"
    if key == "points":
        change = f"cut the {quoted(strong)} card to {counted(int(value), 'point')}"
    return _remedy(found, "For the cards", change, _gap(found, f"it and the {quoted(weak)} card"))


def _none(run: Run) -> Answer:
    verdicts = run.headlines.set_index("topic")["verdict"]
    tests = [topic for topic in _FAULTS if topic in verdicts]
    failed, open_ = ([t for t in tests if verdicts[t] == v] for v in (PRESENT, UNDECIDED))
    of_all = f"of the {len(tests)} tests of balance above"
    if failed:
        where = listed([_FAULTS[topic] for topic in failed])
        evidence = f" the game fails {len(failed)} {of_all}, and this study found no remedy."
        return Answer(_QUESTION, f"Look first at {where}:", evidence, "")
    if open_:
        evidence = f" the game fails none {of_all}, though these games leave {len(open_)} open."
        return Answer(_QUESTION, "Change nothing on this evidence:", evidence, "")
    evidence = f" the game passes all {len(tests)} tests of balance above."
    return Answer(_QUESTION, "Nothing needs to change:", evidence, "")
