"""The strength of the special cards: all are dealt out before the first visit, one to a seat."""

from contextlib import suppress
from functools import lru_cache
from itertools import permutations

import numpy as np

from tajsim.analyses.lab.variants import with_rules
from tajsim.simcore.edition import Edition
from tajsim.simcore.engine.jit import Array
from tajsim.simcore.engine.state import WHOLE_WIN
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import Arm
from tajsim.simcore.runs.games import Games
from tajsim.simcore.words import COURTIERS


@lru_cache(maxsize=32)
def dealt_out(edition: Edition, players: int) -> list[Edition]:
    """Editions over which every card takes every seat, and meets every other, equally often.

    With more cards than seats each is left out in turn, and with fewer some seats go without. There
    are none if there is no card, or no room for the gifts.
    """
    cards = list(edition.specials)
    kept = [
        gift.model_dump(mode="json", exclude_none=True)
        for gift in edition.rules_for(players).gifts
        if not (gift.special and gift.visit == 1)
    ]
    with suppress(InputError):
        return [
            with_rules(edition, players, gifts=kept + _gifts(cards, dealing))
            for dealing in (_dealings(max(len(cards), players), players) if cards else ())
        ]
    return []


def _dealings(size: int, players: int) -> list[tuple[int, ...]]:
    """Which of `size` cards or blanks each seat gets, in each dealing."""
    if players == 2:  # Taken round in turn, two of four cards would never meet.
        return list(permutations(range(size), players))
    # Seats take the places 0, 1, -1, 2, -2, so that a card does not keep the same neighbours.
    places = [(seat + 1) // 2 * (1 if seat % 2 else -1) for seat in range(players)]
    return [tuple((place + turn) % size for place in places) for turn in range(size)]


def _gifts(cards: list[str], dealing: tuple[int, ...]) -> list[dict[str, object]]:
    taken = enumerate(dealing, 1)
    return [{"seat": seat, "special": cards[card]} for seat, card in taken if card < len(cards)]


def card_arms(arm: Arm) -> tuple[Arm, ...]:
    """That table under each of `dealt_out`. Their games are read together, deal by deal."""
    return tuple(
        arm.model_copy(update={"name": f"{arm.name} {number}", "edition": edition})
        for number, edition in enumerate(dealt_out(arm.edition, arm.players), 1)
    )


def holders_win(games: Games) -> tuple[Array, Array]:
    """The win of each card's first holder, and whether it had one.

    The cards are in the order of `edition.specials`, and there are always four places for them.
    """
    edition, players = games.arm.edition, games.arm.players
    cards, holds = list(edition.specials), np.zeros((players, len(COURTIERS)), np.int32)
    for gift in edition.rules_for(players).gifts:
        if gift.special and gift.visit == 1:
            holds[gift.seat - 1, cards.index(gift.special)] = 1
    return games["win"] @ holds, holds.sum(axis=0) * WHOLE_WIN
