"""Why a move is better than the one made, in the game's words.

The judge gives the verdict. A reason gives facts of the table, and only those in which the better
move is ahead of the other. Often there is none.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from tajsim.reports.replay.scoring import contest
from tajsim.reports.replay.story import card_name, seats_named
from tajsim.reports.review.options import Outlook
from tajsim.reports.wording import counted, listed
from tajsim.simcore.edition import Special, is_special
from tajsim.simcore.moves import Move
from tajsim.simcore.words import COLOURS

NO_SIMPLE_REASON = "There is no simple reason."
_MOST_FACTS = 2
_SUBJECT = "the better play"


def reason(outlook: Outlook, made: Move, best: Move) -> str:
    tell = {
        ("play", "withdraw"): _stayed_too_long,
        ("withdraw", "play"): _left_too_soon,
        ("play", "play"): _other_cards,
        ("build", "build"): _other_city,
        ("draft", "draft"): _other_draft,
    }.get((made.action, best.action))
    facts = list(islice(tell(outlook, made, best), _MOST_FACTS)) if tell else []
    if len(facts) > 1 and facts[0].startswith(_SUBJECT):
        facts[1] = facts[1].replace(_SUBJECT, "it also")
    return " ".join(f"{fact[0].upper()}{fact[1:]}." for fact in facts) or NO_SIMPLE_REASON


def _group(card: str) -> str:
    return card.partition(":")[0]


def _special(outlook: Outlook, card: str) -> Special | None:
    return outlook.edition.specials[card.removeprefix("special:")] if is_special(card) else None


def _frees_colour(outlook: Outlook, card: str) -> bool:
    return bool((special := _special(outlook, card)) and special.any_colour)


def _colour_after(outlook: Outlook, move: Move) -> str | None:
    fixed = None if _frees_colour(outlook, move.cards[-1]) else _group(move.cards[0])
    return outlook.own["colour"] or fixed


def _most_playable(outlook: Outlook, cards: Sequence[str], colour: str | None, prize: str) -> int:
    """How many of a symbol these cards could add, in one colour and with an extra for each card.

    A special card that frees the colour brings one card of another colour with it.
    """
    count = {card: outlook.symbols([card])[prize] for card in cards}
    ranked = sorted(cards, key=count.__getitem__, reverse=True)
    freeing = [card for card in cards if _frees_colour(outlook, card)]
    extras = [card for card in ranked if _group(card) not in COLOURS and card not in freeing]
    most = 0
    for each in [colour] if colour else COLOURS:
        suit = [card for card in cards if _group(card) == each]
        others = [card for card in ranked if _group(card) in COLOURS and _group(card) != each]
        played = (*suit, *extras[: len(suit)], *freeing, *others[: len(freeing)])
        most = max(most, sum(count[card] for card in played))
    return most


def _strongest_rival(outlook: Outlook, prize: str) -> tuple[int, int, int]:
    """The seat that could show most of a symbol, what it shows, and what it is known to hold."""
    rivals = [
        (
            n,
            seat["symbols"][prize],
            _most_playable(outlook, seat["known_cards"], seat["colour"], prize),
        )
        for n, seat in outlook.seats.items()
        if seat["staying"] and n != outlook.seat
    ]
    return max(rivals, key=lambda rival: rival[1] + rival[2], default=(0, 0, 0))


def _threat(outlook: Outlook, prize: str) -> str:
    rival, shown, held = _strongest_rival(outlook, prize)
    shows = [f"shows {shown}"] if shown else []
    holds = [f"is known to hold {held}{' more' if shown else ''}"] if held else []
    return f"seat {rival} {listed(shows + holds)}"


def _can_match(outlook: Outlook, prize: str, count: int) -> bool:
    """Whether one rival's open cards are enough to deny a bid of this many."""
    _, shown, held = _strongest_rival(outlook, prize)
    return shown + held >= count > 0


def _at_risk(outlook: Outlook, move: Move) -> list[str]:
    bid = outlook.bids_after(move)[outlook.seat]
    return [prize for prize in outlook.leads(move) if _can_match(outlook, prize, bid[prize])]


def _gained(outlook: Outlook, move: Move, other: Move) -> list[str]:
    others = outlook.leads(other)
    return [prize for prize in outlook.leads(move) if prize not in others]


def _in_vain(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    """Symbols of the worse move alone, for a prize that is gone or out of the hand's reach."""
    colour, rest = _colour_after(outlook, made), list(outlook.view["hand"])
    for card in made.cards:
        rest.remove(card)
    bid = outlook.bids_after(made)[outlook.seat]
    bid_for = [
        each for each in outlook.symbols(made.cards) if not outlook.symbols(best.cards)[each]
    ]
    for prize in reversed(outlook.prizes):
        reach = bid[prize] + _most_playable(outlook, rest, colour, prize)
        if prize in bid_for and _can_match(outlook, prize, reach):
            threat = _threat(outlook, prize)
            yield f"after the move made, the hand makes at most {reach} for the {prize}: {threat}"
            break
    gone = [each for each in bid_for if each not in outlook.prizes]
    if gone and all(each in outlook.prizes for each in outlook.symbols(best.cards)):
        yield f"the move made bids for the {listed(gone)}, which can no longer be won"


def _denials(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    for prize in reversed(outlook.prizes):
        worse, better = (contest(outlook.bids_after(m), outlook.seat, prize) for m in (made, best))
        if worse.own < better.own == better.most and len(better.rivals) == 1:
            yield f"{_SUBJECT} draws level with {seats_named(better.rivals)} for the {prize}"
            return


def _special_gain(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    """What the better move's special card does that the other move's, if any, does not."""
    special = _special(outlook, best.cards[-1])
    other = _special(outlook, made.cards[-1]) if made.cards else None
    if not special:
        return
    gains = []
    if special.points > (other.points if other else 0):
        gains.append(f"scores {special.points}")
    if special.draw > (other.draw if other else 0):
        gains.append(f"draws {special.draw}")
    if special.any_colour and not (outlook.own["colour"] or (other and other.any_colour)):
        gains.append("leaves the colour open")
    if special.returns and not other:
        gains.append("comes back to the hand")
    if gains:
        yield f"{_SUBJECT} uses {card_name(best.cards[-1])}, which {listed(gains)}"


def _later(outlook: Outlook) -> str:
    left = len(outlook.view["province_order"]) - outlook.view["visit"]
    return f"the {counted(left, 'visit')} to come" if left else "the final scoring"


def _spent(move: Move) -> int:
    return sum(not is_special(card) for card in move.cards)


def _stayed_too_long(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    won, risks, spent = outlook.leads(best), _at_risk(outlook, made), counted(_spent(made), "card")
    if risked := [prize for prize in won if prize in risks]:
        risk = f"staying risks the {risked[-1]}: {_threat(outlook, risked[-1])}"
        yield f"withdrawing now wins {outlook.prize_names(won)}, and {risk}"
    yield from _in_vain(outlook, made, best)
    if not _gained(outlook, made, best):
        yield f"the move made spends {spent} and gains no {'further ' if won else ''}lead"
    elif outlook.own["played"]:
        yield f"withdrawing keeps {spent} for {_later(outlook)}"
    if not outlook.own["played"]:
        yield f"passing keeps the hand for {_later(outlook)}"


def _left_too_soon(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    gained = _gained(outlook, best, made)
    if gained and len(outlook.bids) == 1:
        yield f"every rival is out, so {_SUBJECT} is sure to win {outlook.prize_names(gained)}"
    elif gained:
        safe = [prize for prize in gained if prize not in _at_risk(outlook, best)]
        which = "to answer" if safe == gained else f"for the {listed(safe)}"
        tail = f", and no rival is known to hold enough {which}" if safe else ""
        yield f"{_SUBJECT} takes the lead for {outlook.prize_names(gained)}{tail}"
    yield from _special_gain(outlook, made, best)
    for prize in gained:
        own, most, rivals = contest(outlook.bids, outlook.seat, prize)
        if own == most > 0:
            yield f"the {prize} stands {own}–{most} with {seats_named(rivals)}; a tie wins nothing"
    yield from _denials(outlook, made, best)
    if outlook.own["played"] and not outlook.leads(made):
        played = counted(len(outlook.own["played"]), "played card")
        yield f"withdrawing gives up {played} for nothing"


def _other_cards(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    if gained := _gained(outlook, best, made):
        yield f"{_SUBJECT} takes the lead for {outlook.prize_names(gained)}"
    yield from _special_gain(outlook, made, best)
    if _spent(best) < _spent(made):
        yield f"{_SUBJECT} spends one card less, and keeps {card_name(made.cards[1])}"
    yield from _in_vain(outlook, made, best)
    for prize in _at_risk(outlook, made):
        if prize in outlook.leads(best) and prize not in _at_risk(outlook, best):
            yield f"{_SUBJECT} puts the {prize} beyond the rivals' known cards"
    yield from _denials(outlook, made, best)
    worse, right = (_colour_after(outlook, move) for move in (made, best))
    if worse and right and len(outlook.bids) > 1 and outlook.held(right) > outlook.held(worse):
        longer, shorter = (counted(outlook.held(each), f"{each} card") for each in (right, worse))
        yield f"the first card fixes the colour, and {longer} can outlast {shorter}"


def _other_city(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    right, worse = best.city or "", made.city or ""
    (points, gains), (fewer, _) = outlook.site(right), outlook.site(worse)
    tiles = {} if outlook.view["building"] == "mogul" else outlook.view["bonus_tiles"]
    if points > fewer:
        yield f"{right} {listed([*gains, f'scores {points}'])}, against {fewer} for {worse}"
    elif right in tiles and worse not in tiles:
        yield f"{right} takes the {tiles[right]} tile, and {worse} has none"
    roads, other = _roads_ahead(outlook, right), _roads_ahead(outlook, worse)
    if len(roads) > len(other) or (len(roads) == len(other) > 0 and min(roads) < min(other)):
        ours, theirs = (
            listed([f"{province} (visit {visit})" for visit, province in each])
            for each in (roads, other)
        )
        only = f"only to {theirs}" if other else "to no province still to be visited"
        yield f"{right} has a road to {ours}; {worse} {only}"


def _roads_ahead(outlook: Outlook, city: str) -> list[tuple[int, str]]:
    """The visits to come, with their provinces, that a road from this city leads to."""
    board, view = outlook.edition.board, outlook.view
    near = {board.cities[end] for road in board.roads if city in road for end in road}
    ahead = list(enumerate(view["province_order"], 1))[view["visit"] :]
    return [(visit, province) for visit, province in ahead if province in near]


def _other_draft(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    taken, better = made.cards[0], best.cards[0]
    worse, right = _group(taken), _group(better)
    tiles = outlook.edition.province_tiles(len(outlook.seats))
    is_last = outlook.view["visit"] == len(outlook.view["province_order"])
    if right == "white" != worse and not is_last:
        yield "a white card goes with any colour"
    elif right == "white" != worse and outlook.rules.end_white_points > 0:
        yield f"a white card scores {outlook.rules.end_white_points} at the end"
    elif "white" not in (right, worse) and outlook.held(right) > outlook.held(worse):
        longer, shorter = (
            counted(outlook.held(each) + 1, f"{each} card") for each in (right, worse)
        )
        yield f"the better card makes {longer}, and the one taken only {shorter}"
    if is_last:
        return
    more = outlook.symbols([better]) - outlook.symbols([taken])
    for special, card in outlook.edition.specials.items():
        courtier, is_held = card.won_with, f"special:{special}" in outlook.own["special_cards"]
        if more[courtier] and not is_held and outlook.own["tokens"][courtier] + 1 == card.tokens:
            prize = card_name(f"special:{special}")
            yield f"the better card shows a {courtier}, and one more such token wins {prize}"
    if more["elephant"]:
        goods = listed(tiles[outlook.view["visit"]])
        yield f"the better card has more elephants, for the next province's {goods}"
