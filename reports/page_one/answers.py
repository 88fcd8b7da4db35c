"""The five to seven sentences. docs/report.md states the metric and threshold of each."""

from tajsim.analyses.lab.thresholds import RUNAWAY
from tajsim.analyses.run import Run
from tajsim.analyses.study.judging import PRESENT, WITHIN
from tajsim.reports.blocks import Answer
from tajsim.reports.page_one.cast import NUMBERS, even, introduced
from tajsim.reports.page_one.headline import Headline, percent, points
from tajsim.reports.page_one.remedies import remedies
from tajsim.reports.page_one.variant import variant_answer
from tajsim.reports.wording import brief

_UNKNOWN = "These games cannot tell"


def answers(run: Run) -> list[Answer]:
    told = [_seats(run), _plans(run), _luck(run), _leader(run), _cards(run), *remedies(run)]
    return [*told, variant_answer(run)] if "variant" in run.subjects else told


def _seats(run: Run) -> Answer:
    found = Headline(run, "seats")
    best, worst = found.subject
    verdict = found.worded(
        "The seats are not fair:",
        "The seats are fair:",
        "The seats are on the edge of fair:",
        f"{_UNKNOWN} whether the seats are fair:",
    )
    evidence = f" the best, seat {best}, wins {percent(found.values['best'], ranged=True)} of games"
    if found.verdict == WITHIN:
        most = points(found.values["spread"], "high")
        evidence += f", and no two seats are more than {most} percentage points apart"
        evidence += f", where we allow {found.limit}"
    else:
        evidence += f" and the worst, seat {worst}, wins {percent(found.values['worst'])}"
        evidence += f", where we allow a gap of {found.limit} percentage points"
    return found.answer("Are the seats fair?", verdict, evidence)


def _plans(run: Run) -> Answer:
    question = "Does one plan dominate?"
    if "plans" not in run.subjects:
        evidence = f" it has only 1 strategy, {run.field[0]}, and that takes at least 2."
        return Answer(question, "This study cannot say whether a plan dominates:", evidence, "")
    found = Headline(run, "plans")
    verdict = found.worded(
        "One plan dominates:",
        "No plan dominates:",
        "One plan is on the edge of dominating:",
        f"{_UNKNOWN} whether a plan dominates:",
    )
    limit = f"{100 * (1 / run.players + found.row.threshold):.3g}%"
    evidence = (
        f" of {len(run.field)} ways to play, the best is {introduced(run, found.subject[0])} and "
        f"it wins {percent(found.values['rate'], ranged=True)} among the others, where more than "
        f"{limit} counts as dominant"
    )
    return found.answer(question, verdict, evidence)


def _luck(run: Run) -> Answer:
    found = Headline(run, "skill")
    verdict = found.worded(
        "Skill counts for much:",
        "Luck outweighs skill:",
        "Skill counts for a little:",
        f"{_UNKNOWN} skill from luck:",
    )
    strong, weak = run.skill
    rest = next(run.fairness_sources.query("source == 'rest'").itertuples())
    low, share, high = (100 * min(max(1 - x, 0), 1) for x in (rest.high, rest.share, rest.low))
    luck = f"{brief(share, low, high)}%" if low > 0 else f"at most {brief(high, low, high)}%"
    if high >= 100:
        luck = "an unknown part"
    evidence = (
        f" one {strong} wins {percent(found.values['rate'], ranged=True)} of games against "
        f"{NUMBERS.get(run.players - 1, 'two')} short-sighted ({weak}) players, and among equals "
        f"the luck of the seat, board and starting hands settles {luck} of who wins"
    )
    return found.answer("How much is luck?", verdict, evidence)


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
        f"goes on to win {percent(found.values['rate'], ranged=True)} of games, where {even(run)} "
        f"would be chance and more than {RUNAWAY:.0%} a runaway"
    )
    return found.answer("Does the leader run away?", verdict, evidence)


def _cards(run: Run) -> Answer:
    question = "What is too strong or too weak?"
    if "cards" not in run.subjects:
        evidence = " this edition has fewer than 2, and section 4 values its other components."
        return Answer(question, "There are no special cards to compare:", evidence, "")
    found = Headline(run, "cards")
    best, worst = (f"{card} card" for card in (found.subject[0], found.subject[-1]))
    verdict = found.worded(
        f"The {best} is too strong beside the {worst}:",
        "No special card is too strong or too weak:",
        "The special cards are on the edge of even:",
        f"{_UNKNOWN} whether the special cards are even:",
    )
    first, second = ("the first", "the second")
    if found.verdict != PRESENT:
        first, second = f"the best (the {best})", f"the worst (the {worst})"
    evidence = (
        f" a starting player who is handed {first} wins "
        f"{percent(found.values['best'], ranged=True)} of games and one who is handed {second} "
        f"{percent(found.values['worst'])}, where we allow a gap of {found.limit} percentage points"
    )
    return found.answer(question, verdict, evidence)
