"""`robustness`: which findings survive the components and rules that are uncertain.

Each is stated from some deals, and checked in every edition on others.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Self, Unpack

import numpy as np
import pandas as pd

from tajsim.analyses.experiment import Experiment, rate_precision
from tajsim.analyses.lab.budget import budget
from tajsim.analyses.lab.doubts import doubts
from tajsim.analyses.lab.effects import lead, paired, rate_spread
from tajsim.analyses.lab.measures import CARDS, LINEUP, MEASURES, MeasureKeys, all_measures
from tajsim.analyses.lab.questions import (
    DOMINANCE,
    FAIR_SPREAD,
    LEVEL_WITH,
    QUESTIONS,
    RUNAWAY,
    SKILL_SHIFT,
    Claim,
    Statistic,
    highest,
)
from tajsim.analyses.lab.seating import MASTER, Lineup, names, plans_for, skill_for
from tajsim.analyses.lab.sweep import Panel, Sweep, tables_of
from tajsim.analyses.lab.variants import Variant
from tajsim.analyses.request import Options, Request
from tajsim.analyses.results import Findings
from tajsim.analyses.run import Run
from tajsim.analyses.stats.intervals import Estimate
from tajsim.analyses.stats.moments import Joint, select
from tajsim.analyses.stats.verdicts import UNDECIDED
from tajsim.simcore.edition import Edition
from tajsim.simcore.runs.arm import first_deal
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.trial import Outcomes

_STATING, _HOLDS, _FAILS = "stating", "holds", "fails"
_SHARES = {LINEUP: 40, "plans": 20, "skill": 8, CARDS: 32}


class Results(NamedTuple):
    """What was played under one edition. The baseline is number 0."""

    outcomes: Outcomes
    number: int

    def rates(self, topic: str) -> Joint:
        question = QUESTIONS[topic]
        return question.rates([self.outcomes[question.table]], [self.number])


Table = Callable[[Results], Joint]  # picks the rates that a claim is about


class Headline(NamedTuple):
    finding: str
    words: str
    metric: str
    table: Table
    claim: Claim
    subject: str | None = None  # the seat, plan or card that it names


def _at(topic: str) -> Table:
    return lambda results: results.rates(topic)


def _skill(results: Results) -> Joint:
    """Under the baseline, and under this edition unless it is the baseline."""
    editions = (0, results.number) if results.number else (0,)
    return QUESTIONS["skill"].rates([results.outcomes["skill"]], editions)


def _shift(rates: Joint, level: float) -> Estimate:
    """The size of the change, whichever way it goes."""
    if len(rates.values) == 1:
        return Estimate(*np.zeros(3))
    change, low, high = paired(rates, np.array([-1.0, 1.0]), True, level)
    return Estimate(abs(change), np.max([low, -high, 0]), np.max([high, -low]))


def _rate_of(index: int) -> Statistic:
    return lambda rates, level: highest(select(rates, [index]), level)


def _leading(index: int, sign: int = 1) -> Claim:
    def distance(rates: Joint, level: float) -> Estimate:
        return lead(rates._replace(values=sign * rates.values), index, level)

    return Claim(distance, -LEVEL_WITH, is_above=True)


def _headlines(
    seen: Results, plans: Sequence[str], skill: Sequence[str], specials: Sequence[str]
) -> Iterator[Headline]:
    """What the baseline shows on the deals that `seen` holds."""
    table = _at("seats")
    seats = table(seen)
    claim = Claim.seen_in(seats, rate_spread, FAIR_SPREAD)
    words = "The seats are not fair" if claim.is_above else "The seats are fair"
    yield Headline("seats", words, "best seat less worst", table, claim)
    best = int(seats.values.argmax())
    words, metric = f"Seat {best + 1} is best", "its lead over the next seat"
    yield Headline("best_seat", words, metric, table, _leading(best), str(best + 1))

    if plans:
        table, limit = _at("plans"), 1 / len(seats.values) + DOMINANCE
        claim, top = Claim.seen_in(table(seen), highest, limit), int(table(seen).values.argmax())
        if claim.is_above:
            words, claim = (
                f"The plan {plans[top]} dominates",
                Claim(_rate_of(top), limit, is_above=True),
            )
            yield Headline("plans", words, "its win rate", table, claim, plans[top])
        else:
            yield Headline("plans", "No plan dominates", "the best one's win rate", table, claim)
    if skill:
        words = f"Skill pays about the same ({' against '.join(skill)})"
        claim = Claim(_shift, SKILL_SHIFT, is_above=False)
        yield Headline("skill", words, "the size of the change in win rate", _skill, claim)

    table = _at("leader")
    claim = Claim.seen_in(table(seen), highest, RUNAWAY)
    words = "The leader runs away" if claim.is_above else "The leader does not run away"
    yield Headline("leader", words, "the early leader's win rate", table, claim)

    for end, sign in (("strongest", 1), ("weakest", -1)) if len(specials) > 1 else ():
        card = int((sign * seen.rates("cards").values).argmax())
        words, metric = f"The {specials[card]} card is {end}", "its distance from the next card"
        claim = _leading(card, sign)
        yield Headline(f"{end}_special", words, metric, _at("cards"), claim, specials[card])


def _checks_table(
    stated: Sequence[Headline], results: Results, editions: Sequence[str]
) -> pd.DataFrame:
    rows = []
    for headline in stated:
        claim = headline.claim
        for number, edition in enumerate(editions):
            rates = headline.table(results._replace(number=number))
            rows.append(
                {
                    **{"finding": headline.finding, "variant": edition},
                    **claim.statistic(rates, 0.95).as_floats(),
                    "threshold": claim.threshold,
                    "verdict": claim.test(rates, len(editions)).worded(_HOLDS, _FAILS),
                }
            )
    return pd.DataFrame(rows)


def _findings_table(stated: Sequence[Headline], checks: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for headline in stated:
        own = checks[checks["finding"] == headline.finding]
        under = {v: list(own.loc[own["verdict"] == v, "variant"]) for v in (_FAILS, UNDECIDED)}
        rows.append(
            {
                "finding": headline.finding,
                "claim": headline.words,
                "subject": headline.subject,
                "metric": headline.metric,
                "holds_if": "above" if headline.claim.is_above else "below",
                "threshold": headline.claim.threshold,
                "verdict": next((verdict for verdict in under if under[verdict]), _HOLDS),
                "holds_in": int((own["verdict"] == _HOLDS).sum()),
                "editions": len(own),
                "fails_under": "; ".join(under[_FAILS]),
                "undecided_under": "; ".join(under[UNDECIDED]),
            }
        )
    return pd.DataFrame(rows)


class Robustness(Experiment):
    """`games` is the total. Findings that need `plans` or `skill` are left out without them."""

    command: ClassVar[str] = "robustness"

    lineup: Lineup
    edition: Edition
    games: int
    variants: tuple[Variant, ...]
    plans: Lineup = ()
    skill: Lineup = ()
    measures: MeasureKeys

    @classmethod
    def of(cls, lineup: Lineup, edition: Edition, games: int) -> Self:
        return cls(
            lineup=lineup,
            edition=edition,
            games=games,
            variants=tuple(doubts(edition, len(lineup))),
            plans=plans_for(lineup),
            skill=skill_for(lineup),
            measures=tuple(filter(_is_cheap, all_measures(edition))),
        )

    def design(self, runner: Runner) -> None:
        self._sweep("select").play(runner.within(_STATING))
        self._sweep("report").play(runner)

    def findings(self, outcomes: Outcomes) -> Findings:
        sweep, seen = self._sweep("report"), self._results(outcomes.within(_STATING))
        plans, skill = names(self.plans), names(self.skill)
        stated = list(_headlines(seen, plans, skill, self._cards(outcomes)))
        editions = [each.name for each in sweep.editions]
        checks = _checks_table(stated, self._results(outcomes), editions)
        facts = {"players": len(self.lineup), "lineup": names(self.lineup)}
        facts |= {"plans": plans, "skill": skill, **sweep.preparation(outcomes)}
        tables = {
            "effects": sweep.effects(outcomes),
            "findings": _findings_table(stated, checks),
            "checks": checks,
            "variants": sweep.listing(),
        }
        return sweep.findings(facts, tables, outcomes)

    def work(self) -> float:
        return self._sweep("select").work + self._sweep("report").work

    def precision(self) -> str:
        found = rate_precision(self._games_for(LINEUP), 1 / len(self.lineup))
        return f"seats' win rates within {found} in each edition"

    def can_pool(self) -> bool:
        return True

    def extended(self, games: int) -> Self:
        return self.model_copy(update={"games": games})

    def _results(self, outcomes: Outcomes) -> Results:
        return Results(outcomes, 0)

    def _cards(self, outcomes: Outcomes) -> list[str]:
        """The special cards that were dealt out, in the order of their rates."""
        return sorted(self.edition.specials) if CARDS in outcomes else []

    def _games_for(self, table: str) -> float:
        """In each edition. The baseline plays twice: to state the findings, and to check them."""
        total = sum(_SHARES[each.label] for each in self._tables("report"))
        return self.games * _SHARES[table] / total / (len(self.variants) + 2)

    def _tables(self, purpose: str) -> list[Panel]:
        fields = {"edition": self.edition, "first_deal": first_deal(purpose)}
        return tables_of(self.lineup, self.plans, self.skill, self.measures, **fields)

    def _sweep(self, purpose: str) -> Sweep:
        """The doubts are about one and the same game, so the same masters play them all."""
        panels = [table.playing(self._games_for(table.label)) for table in self._tables(purpose)]
        return Sweep(panels, self.variants if purpose == "report" else (), learns_variants=False)


def _is_cheap(measure: str) -> bool:
    return MEASURES[measure].table in _SHARES and not MEASURES[measure].fit


def robustness(
    *strategies: object,
    games: int | None = None,
    players: int | None = None,
    **options: Unpack[Options],
) -> Run:
    """Check the headline findings under other plausible decks, tiles, roads and rulings.

    The tables are `findings`, `checks`, and `effects` and `variants` as from `whatif`.
    """
    request = Request(options)
    lineup = request.seats(strategies, players, MASTER)
    experiment = Robustness.of(lineup, request.edition, 1)
    return request.conduct(experiment.extended(budget(games, experiment, lineup)))
