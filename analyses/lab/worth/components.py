"""The things that a seat is given or forbidden, as variants of the edition in force."""

from contextlib import suppress
from typing import Any

from tajsim.analyses.lab.variants import Variant, with_ban, with_gift
from tajsim.simcore.edition import Edition, is_of_kind
from tajsim.simcore.errors import InputError
from tajsim.simcore.words import GOODS

_CARDS = {
    "any": "any card",
    "white": "a white card",
    "elephant": "a card with an elephant",
    "mogul": "a card with the mogul",
}
_BANS = {
    "crown": "no crown",
    "elephant": "no province tiles",
    "white": "no white cards",
    "special": "no special cards",
    "pass": "no passing",
}


class Intervention(Variant):
    kind: str  # special, card, good, token, points or ban
    what: str  # its value in the edition


def interventions(
    edition: Edition, players: int, seat: int = 1, visit: int = 1
) -> list[Intervention]:
    """Only what this edition has is given or forbidden."""
    cards = [(group, face) for group, faces in edition.deck.items() for face in faces]
    kinds = [kind for kind in _CARDS if any(is_of_kind(*card, kind) for card in cards)]
    goods = {good for tile in edition.province_tiles(players) for good in tile}
    goods |= set(edition.tiles.bonus)
    courtiers = [card.won_with for card in edition.specials.values()]
    gifts: list[tuple[str, Any, str]] = [
        *(("special", name, f"the {name} card") for name in edition.specials),
        *(("card", kind, _CARDS[kind]) for kind in kinds),
        *(("good", good, f"one {good}") for good in GOODS if good in goods),
        *(("token", courtier, f"a {courtier} token") for courtier in courtiers),
        ("points", 1, "one point"),
    ]
    present = {
        "crown": "mogul" in kinds,
        "elephant": "elephant" in kinds,
        "white": "white" in kinds,
        "special": bool(edition.specials),
        "pass": True,
    }
    found = []
    for kind, what, name in gifts:
        with suppress(InputError):  # The edition's own gifts leave no room.
            altered = with_gift(edition, players, seat=seat, visit=visit, **{kind: what})
            found.append((name, altered, kind, what))
    found += [
        (name, with_ban(edition, players, seat, ban), "ban", ban)
        for ban, name in _BANS.items()
        if present[ban]
    ]
    return [
        Intervention(name=name, edition=altered, kind=kind, what=str(what))
        for name, altered, kind, what in found
    ]
