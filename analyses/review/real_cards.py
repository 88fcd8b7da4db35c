"""The cards of a real table that an approximate deck lacks."""

from collections import Counter

from tajsim.analyses.review.typed import TypedPosition
from tajsim.simcore.edition import Edition, load_edition
from tajsim.simcore.errors import InputError


def with_real_cards(
    edition: Edition, typed: TypedPosition, where: str
) -> tuple[Edition, list[str]]:
    """The edition with each such card in place of the nearest that is not typed, and a note."""
    cards = Counter([*(typed.display or ()), *typed.discards])
    for seat in typed.seats.values():
        cards.update([*(seat.known if seat.hand is None else seat.hand), *seat.played])
    deck = {group: Counter(faces) for group, faces in edition.deck.items()}
    swaps = []
    for card in cards.elements():
        group, face = card.split(":", 1)
        if group == "special" or face in edition.deck[group]:
            continue
        faces = deck[group]
        spare = [each for each, count in faces.items() if count > cards[f"{group}:{each}"]]
        if not (spare and _may_be_real(edition, group, face, cards[card])):
            raise InputError(
                f"{where}: the edition's deck has no {card}; if your box has, "
                f"add --set deck.{group}.{face}={cards[card]}"
            )
        nearest = max(spare, key=lambda each: (_likeness(face, each), faces[each]))
        faces.update({nearest: -1, face: 1})
        swaps.append(f"{card} takes the place of a {group}:{nearest}")
    if not swaps:
        return edition, []
    note = f"The deck is only approximate, so {', and '.join(swaps)}."
    return load_edition({"deck": deck}, base=edition), [note]


def _may_be_real(edition: Edition, group: str, face: str, copies: int) -> bool:
    """Only the pairing of symbols is in doubt, and not how many a card has."""
    source, symbols = edition.provenance.get("deck"), face.split("+")
    alike = [n for each, n in edition.deck[group].items() if each.count("+") == face.count("+")]
    is_in_doubt = source is not None and source.status != "confirmed"
    return is_in_doubt and len(set(symbols)) == len(symbols) and copies <= max(alike, default=0)


def _likeness(face: str, other: str) -> tuple[bool, int]:
    same_elephants = face.count("elephant") == other.count("elephant")
    return same_elephants, len(set(face.split("+")) & set(other.split("+")))
