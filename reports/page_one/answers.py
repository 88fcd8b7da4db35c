"""The five to seven sentences. docs/report.md states the metric and threshold of each."""

from tajsim.analyses.lab.thresholds import RUNAWAY
from tajsim.analyses.run import Run
from tajsim.analyses.study.judging import PRESENT, WITHIN
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import NUMBERS, even, introduced, quoted
from tajsim.reports.page_one.headline import Headline, gap_of, percent, points, share_of_games
from tajsim.reports.page_one.remedies import recommended
from tajsim.reports.page_one.variant import variant_answer
from tajsim.reports.wording import number, places

_UNKNOWN = "These games cannot tell"
_MOST = 7


def answers(run: Run) -> list[Answer]:
    told = [_seats(run), _plans(run), _luck(run), _leader(run), _cards(run)]
    variant = [variant_answer(run)] if "variant" in run.subjects else []
    return [*variant, *told, *recommended(run)][:_MOST]


def _seats(run: Run) -> Answer:
    found = Headline(run, "seats")
    best, worst = found.subject
    verdict = found.worded(
        "The seats are not fair:",
        "The seats are fair:",
        "The seats are on the edge of fair:",
        f"{_UNKNOWN} whether the seats are fair:",
    )
    # Other games picked them out, and these may not bear that out.
    first, last = "the best", "the worst"
    if found.row.low <= 0:
        first, last = "the one that looked best", "the one that looked worst"
    evidence = f" {first}, seat {best}, wins {share_of_games(found.values['best'])}"
    if found.verdict == WITHIN:
        most = points(found.values["spread"], "high")
        evidence += f", and no two seats are more than {most} percentage points apart"
    elif found.values["spread"].estimate > found.row.estimate + 0.0005:
        evidence += f", and the widest gap between two seats is {gap_of(found.values['spread'])}"
    else:
        evidence += f" and {last}, seat {worst}, wins {percent(found.values['worst'])}"
        evidence += f", a gap of {gap_of(found.row)}"
    return found.answer("Are the seats fair?", verdict, f"{evidence}, where we allow {found.limit}")


def _plans(run: Run) -> Answer:
    question = "Does one plan dominate?"
    if "plans" not in run.subjects:
        evidence = f" it takes 2 to compare, and this study has only {quoted(run.field[0])}."
        return Answer(question, "We cannot say whether a plan dominates:", evidence, "")
    found = Headline(run, "plans")
    verdict = found.worded(
        "One plan dominates:",
        "No plan dominates:",
        "One plan is on the edge of dominating:",
        f"{_UNKNOWN} whether a plan dominates:",
    )
    limit = f"{100 * (1 / run.players + found.row.threshold):.3g}%"
    best = "the best" if found.row.low > 0 else "the one that looked best"
    evidence = (
        f" of the {len(run.field)} that we tried, {best} is {introduced(run, found.subject[0])}, "
        f"which wins {share_of_games(found.values['rate'])} against the "
        f"{'others' if run.field[2:] else 'other'}, where we allow up to {limit}"
    )
    return found.answer(question, verdict, evidence)


def _luck(run: Run) -> Answer:
    found = Headline(run, "skill")
    verdict = found.worded(
        "Skill pays well:",
        "Luck outweighs skill:",
        "Skill pays only a little:",
        f"{_UNKNOWN} skill from luck:",
    )
    strong, weak = map(quoted, run.skill)
    evidence = (
        f" one {strong} wins {share_of_games(found.values['rate'])} against "
        f"{NUMBERS[run.players - 1]} short-sighted {weak} players, and among equals "
        "the luck of the seat, the board and the starting hands, leaving later draws aside, "
        f"explains {_share_of_luck(run)} of who wins"
    )
    return found.answer("How much is luck?", verdict, evidence)


def _share_of_luck(run: Run) -> str:
    rest = next(run.fairness_sources.query("source == 'rest'").itertuples())
    shares = [100 * min(max(1 - x, 0), 1) for x in (rest.high, rest.share, rest.low)]
    if shares[2] >= 100:
        return "an unknown part"
    low, share, high = (number(each, min(places(shares[0], shares[2]), 2)) for each in shares)
    return f"{share}% ({low} to {high})" if shares[0] > 0 else f"at most {high}%"


def _leader(run: Run) -> Answer:
    found = Headline(run, "leader")
    verdict = found.worded(
        "The leader runs away:",
        "The leader does not run away:",
        "The leader is on the edge of running away:",
        f"{_UNKNOWN} whether the leader runs away:",
    )
    evidence = (
        f" whoever is ahead after {run.early_visit} of the {run.lead_wins['visit'].max()} visits "
        f"(rounds) goes on to win {share_of_games(found.values['rate'])}, where "
        f"{even(run)} would be pure chance and we allow up to {RUNAWAY:.0%}"
    )
    return found.answer("Does the leader run away?", verdict, evidence)


def _cards(run: Run) -> Answer:
    question = "What is too strong or too weak?"
    if "cards" not in run.subjects:
        evidence = " this edition has fewer than 2, and section 4 values its other components."
        return Answer(question, "There are no special cards to compare:", evidence, "")
    found = Headline(run, "cards")
    best, worst = (f"{quoted(card)} card" for card in (found.subject[0], found.subject[-1]))
    verdict = found.worded(
        f"Of the special cards, the {best} is too strong or the {worst} too weak:",
        "No special card is too strong or too weak:",
        "The special cards are on the edge of being uneven:",
        f"{_UNKNOWN} whether the special cards are even:",
    )
    first, second = "the first", "the second"
    if found.verdict != PRESENT:
        ends = (" (the best)", " (the worst)") if found.row.low > 0 else ("", "")
        first, second = f"the {best}{ends[0]}", f"the {worst}{ends[1]}"
    evidence = (
        f" seat 1 wins {share_of_games(found.values['best'])} if it starts with {first} and "
        f"{percent(found.values['worst'])} with {second}, a gap of {gap_of(found.row)}, "
        f"where we allow {found.limit}"
    )
    return found.answer(question, verdict, evidence)
