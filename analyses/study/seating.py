"""Who sits at each of page one's tables, and the rates that come of their games."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from tajsim.analyses.lab.cards import dealt_out
from tajsim.analyses.lab.careless import careless_arms
from tajsim.analyses.lab.lineups import Lineup, skill_arm
from tajsim.analyses.lab.measures import CARDS, CARELESS, PLANS, SKILL, added_columns, estimates
from tajsim.analyses.stats.moments import Joint, moment_sums
from tajsim.analyses.study.questions import QUESTIONS, Question
from tajsim.analyses.tournament.schedule import schedule
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.runs.sums import Sums
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.strategy import Strategy


class Rung(BaseModel):
    """One strength of player at each table. A table without players is not played."""

    model_config = ConfigDict(frozen=True)

    player: Strategy  # takes every seat, with and without the special cards dealt out
    plans: Lineup = ()
    skill: Lineup = ()  # one player, and the rival in the other seats

    def arms(self, table: str, edition: Edition, players: int, **fields: Any) -> list[Arm]:
        if table == PLANS:
            return (
                [Arm(edition=edition, **mixed(self.plans, players), **fields)] if self.plans else []
            )
        if table == SKILL:
            return [skill_arm(self.skill, players, edition=edition, **fields)] if self.skill else []
        if table == CARELESS:
            return list(
                careless_arms(Arm.seated((self.player,) * players, edition=edition, **fields))
            )
        editions = [edition]
        if table == CARDS:
            editions = dealt_out(edition, players) if len(edition.specials) > 1 else []
        return [Arm.seated((self.player,) * players, edition=each, **fields) for each in editions]

    def trial(
        self, table: str, editions: Sequence[Edition], players: int, label: str, start: int
    ) -> Trial | None:
        """One deal at a table, under each edition. Their rates come out one after the other."""
        fields = {"name": label, "first_deal": start}
        arms = [arm for each in editions for arm in self.arms(table, each, players, **fields)]
        if len(arms) > 1:
            arms = [
                arm.model_copy(update={"name": f"{label} {n}"}) for n, arm in enumerate(arms, 1)
            ]
        reduce = partial(reduce_rates, table, len(editions))
        return Trial(label, tuple(arms), 1, reduce) if arms else None


def reduce_rates(table: str, editions: int, played: Sequence[Games]) -> dict[str, Array]:
    size = len(played) // editions
    groups = [played[start : start + size] for start in range(0, len(played), size)]
    return {
        f"rates_{topic}": moment_sums(np.hstack([_columns(question, each) for each in groups]))
        for topic, question in QUESTIONS.items()
        if question.table == table
    }


def rates_of(question: Question, *sums: Sums) -> Joint:
    """Several trials' sums count as one sample."""
    return estimates(np.sum([each[f"rates_{question.topic}"] for each in sums], axis=0))


def _columns(question: Question, played: Sequence[Games]) -> Array:
    both = added_columns(question.measure, played)
    if question.table != CARDS:
        return both
    # By name, since another version of the game may list the cards in another order.
    order = np.argsort(list(played[0].arm.edition.specials))
    return both.reshape(len(both), -1, 2)[:, order].reshape(len(both), -1)


def mixed(everyone: Lineup, players: int) -> dict[str, Any]:
    """The fields of an arm whose tables seat as many different strategies as can be."""
    return {"lineup": everyone, "tables": _most_mixed(len(everyone), players), "rotate": True}


@cache
def _most_mixed(strategies: int, players: int) -> tuple[tuple[int, ...], ...]:
    distinct = min(strategies, players)
    tables = (table for table in schedule(strategies, players) if len(set(table)) == distinct)
    return tuple(dict.fromkeys(tables))
