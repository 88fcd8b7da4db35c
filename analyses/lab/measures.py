"""What the lab measures. Each measure is one entry of MEASURES, and nothing else declares it.

A run stores the keys of its own measures, so a new entry leaves stored runs as they are.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator

from tajsim.analyses.lab import readings, tension
from tajsim.analyses.lab.cards import holders_win
from tajsim.analyses.lab.careless import wins_thrown_away
from tajsim.analyses.lab.readings import Reading
from tajsim.analyses.stats.moments import Joint, moment_sums, ratios
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums

# The tables of players at which things are measured.
LINEUP, PLANS, SKILL, CARDS, CARELESS = "lineup", "plans", "skill", "cards", "careless"
# A rate is how often something happens. A share is any other fraction. Both are shown in percent.
RATE, SHARE, POINTS, COUNT = "rate", "share", "points", "count"
HIGHER, LOWER = 1, -1
_DEALT = "To rate the special cards, all are dealt out at the start, one to a seat."


class Metric(NamedTuple):
    """A key of `effects`, and how it is told. `{}` stands for a seat, a strategy or a card."""

    key: str
    unit: str
    label: str  # of a row or an axis
    subject: str  # of a sentence
    better: int = 0  # HIGHER or LOWER, where most designers would agree
    meaning: str = ""  # a sentence for a reader, where the label is not enough

    @property
    def is_percent(self) -> bool:
        return self.unit in (RATE, SHARE)


class Measure(NamedTuple):
    metric: Metric
    read: Callable[[Games], Any]  # gives a `Reading`, or with `fit` the counts for that
    table: str | None = LINEUP  # None: only where it is asked for
    each: Callable[[Arm], Iterable[object]] | None = None  # what takes the place of `{}`
    spread: Metric | None = None  # the largest less the smallest
    is_fixed: bool = False  # the edition alone decides it, so it has no error
    fit: Callable[[Array, Array], Array] | None = None  # see `tension.jackknifed`

    @property
    def is_rate(self) -> bool:
        return self.metric.unit == RATE

    def metrics(self, arm: Arm) -> list[str]:
        """Their keys, without the spread's."""
        return [self.metric.key.format(name) for name in (self.each(arm) if self.each else [""])]


def _seats(arm: Arm) -> range:
    return range(1, arm.players + 1)


def _strategies(arm: Arm) -> list[str]:
    return [strategy.name for strategy in arm.lineup]


def _gap(of: str, meaning: str = "") -> Metric:
    subject = f"the gap between the best and worst {of}s"
    return Metric(f"{of}_spread", RATE, f"best {of} less worst", subject, LOWER, meaning)


def _points(source: str, label: str) -> Measure:
    key = f"points_{source}"
    read = partial(readings.for_each_seat, key)
    return Measure(Metric(key, POINTS, label, label), read, is_fixed=source == "start")


def _leader(thirds: int, when: str, share: str) -> Measure:
    metric = Metric(
        f"leader_after_{4 * thirds}_wins",
        RATE,
        f"{when} leader wins",
        f"the {when} leader's win rate",
        LOWER,
        f"The {when} leader is whoever leads after {share} of the visits.",
    )
    return Measure(metric, partial(readings.leader_wins, thirds))


def _keyed(*measures: Measure) -> dict[str, Measure]:
    return {measure.metric.key: measure for measure in measures}


# The keys name the stored sums, so they must not change. The order is that of `effects`.
MEASURES = {
    "seats": Measure(
        Metric("seat_{}_win_rate", RATE, "seat {}'s win rate", "seat {}'s win rate"),
        lambda games: (games["win"], WHOLE_WIN),
        each=_seats,
        spread=_gap("seat"),
    ),
    "seat_scores": Measure(
        Metric("seat_{}_score", POINTS, "seat {}'s score", "seat {}'s score"),
        lambda games: (games["score"], 1),
        table=None,
        each=_seats,
    ),
    **_keyed(
        Measure(
            Metric("mean_score", POINTS, "mean score", "the mean score"),
            partial(readings.for_each_seat, "score"),
        ),
        _points("goods", "points for goods"),
        _points("palaces", "points for palaces"),
        _points("connections", "points for connections"),
        _points("bonus", "points for bonus tiles"),
        _points("special", "points for special cards"),
        _points("hand", "points for the last hand"),
        _points("start", "starting points"),
        _points("house", "points from house rules"),
        Measure(
            Metric("winning_margin", POINTS, "winning margin", "the winning margin"),
            readings.winning_margin,
        ),
        Measure(Metric("ties", RATE, "tied games", "the share of tied games"), readings.ties),
        Measure(
            Metric("lead_changes", COUNT, "lead changes", "the changes of lead in a game", HIGHER),
            readings.lead_changes,
        ),
        _leader(1, "early", "a third"),
        _leader(2, "late", "two thirds"),
        Measure(
            Metric(
                "decisiveness",
                SHARE,
                "visits with a clear winner",
                "the share of the game in which the winner is clear",
                LOWER,
                "The winner is clear when the scores give them two chances in three.",
            ),
            tension.margin_counts,
            fit=tension.decisiveness,
        ),
        Measure(
            Metric(
                "drama",
                SHARE,
                "how far the winner trails",
                "how far the winner trails in chance of winning",
                meaning="How far the winner trails is the leader's chance of winning less theirs, "
                "on average over the visits.",
            ),
            tension.margin_counts,
            fit=tension.drama,
        ),
        Measure(
            Metric(
                "fight_length",
                COUNT,
                "length of fights",
                "the length of fights",
                meaning="A fight's length is the most cards that one player plays in a visit.",
            ),
            readings.fight_length,
        ),
        Measure(
            Metric("decisions", COUNT, "decisions a game", "the decisions in a game"),
            lambda games: (games["decisions"].sum(axis=1), 1),
        ),
    ),
    "strategies": Measure(
        Metric("strategy_{}_win_rate", RATE, "{}'s win rate", "{}'s win rate"),
        readings.by_strategy,
        table=None,
        each=_strategies,
    ),
    "plans": Measure(
        Metric("plan_{}_win_rate", RATE, "{} among the plans", "{}'s win rate among the plans"),
        readings.by_strategy,
        PLANS,
        each=_strategies,
        spread=_gap("plan"),
    ),
    "skill": Measure(
        Metric(
            "skill", RATE, "{strong} against {weak}", "{strong}'s win rate against {weak}", HIGHER
        ),
        readings.tested,
        SKILL,
    ),
    "cards": Measure(
        Metric(
            "card_{}_win_rate",
            RATE,
            "wins with the {} card",
            "the win rate with the {} card",
            meaning=_DEALT,
        ),
        holders_win,
        CARDS,
        each=lambda arm: arm.edition.specials,
        spread=_gap("card", _DEALT),
    ),
    "decisions_that_matter": Measure(
        Metric(
            "decisions_that_matter",
            SHARE,
            "decisions that matter",
            "the share of decisions that matter",
            HIGHER,
            "A decision matters if making it at random would throw a win away.",
        ),
        wins_thrown_away,
        CARELESS,
    ),
}


def all_measures(*editions: Edition) -> tuple[str, ...]:
    """Those that a new run of these editions takes."""
    idle = () if any("house" in each.sources for each in editions) else ("points_house",)
    return tuple(key for key, measure in MEASURES.items() if measure.table and key not in idle)


def _known(keys: tuple[str, ...]) -> tuple[str, ...]:
    if lacking := [key for key in keys if key not in MEASURES]:
        raise InputError(f"this release lacks the measure {lacking[0]!r}; upgrade tajsim")
    return keys


MeasureKeys = Annotated[tuple[str, ...], AfterValidator(_known)]


def metric_of(key: str, skill: Sequence[str] = ()) -> Metric:
    """The metric with this key in `effects`, its words filled in. `skill` names that pair."""
    strong, weak = skill or ("the stronger player", "the weaker")
    for measure in MEASURES.values():
        for metric in filter(None, (measure.metric, measure.spread)):
            if match := re.fullmatch(metric.key.replace("{}", "(.*)"), key, re.DOTALL):
                label, subject = (
                    text.format(*match.groups(), strong=strong, weak=weak)
                    for text in (metric.label, metric.subject)
                )
                return metric._replace(key=key, label=label, subject=subject)
    raise KeyError(key)


def columns(games: Games, reading: Reading) -> Array:
    """By deal: each metric's total and then its count."""
    totals, counts = reading
    both = np.stack(np.broadcast_arrays(totals, counts), axis=-1, dtype=float)
    by_game = games.by_observation(both.reshape(len(games), -1))
    return np.asarray(by_game[:, 0] if by_game.shape[1] == 1 else by_game.sum(axis=1))


def added_columns(measure: str, played: Sequence[Games]) -> Array:
    """The `columns` of arms that make one table between them, as `cards.card_arms` do."""
    return np.sum([columns(games, MEASURES[measure].read(games)) for games in played], axis=0)


def against_first(
    measures: Sequence[str], sizes: Sequence[int], played: Sequence[Games]
) -> dict[str, Array]:
    """For each measure and edition, the moments of the first edition's columns beside its own.

    `sizes` gives the number of arms of each edition. The first has some.
    """
    ends = np.cumsum(sizes)
    editions = [played[end - size : end] for size, end in zip(sizes, ends, strict=True)]
    sums = {}
    for name in measures:
        if MEASURES[name].fit:
            for number, (games,) in enumerate(editions):
                if (key := _counts_key(name, number)) not in sums:
                    sums[key] = MEASURES[name].read(games)
            continue
        first = added_columns(name, editions[0])
        read = [first, *(added_columns(name, arms) if arms else 0 * first for arms in editions[1:])]
        sums[name] = np.array([moment_sums(np.hstack([first, each])) for each in read])
    return sums


def _counts_key(measure: str, number: int) -> str:
    """Measures with one reader share its counts, whose shape depends on the edition."""
    first = next(key for key, each in MEASURES.items() if each.read is MEASURES[measure].read)
    return f"{first} {number}"


def beside_first(measure: str, sums: Sums, number: int) -> Joint:
    """The first edition's metrics and then this one's, from the sums of `against_first`."""
    if fit := MEASURES[measure].fit:
        return tension.jackknifed(fit, [sums[_counts_key(measure, each)] for each in (0, number)])
    return estimates(sums[measure][number])


def together(measure: str, played: Sequence[Games]) -> dict[str, Array]:
    """The moments of one measure in all the arms at once."""
    read = MEASURES[measure].read
    return {measure: moment_sums(np.hstack([columns(games, read(games)) for games in played]))}


def estimates(moments: Array) -> Joint:
    """The metrics whose columns made these moments, in order."""
    totals = np.arange(0, len(moments) - 1, 2)
    return ratios(moments, totals, totals + 1)
