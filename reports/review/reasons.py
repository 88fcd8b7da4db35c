"""How a move differs from a better one, in the game's words.

The playouts give the verdict. A reason gives the facts of the table that most plainly bear on it.
"""

from collections.abc import Iterator

from tajsim.reports.replay.scoring import contest
from tajsim.reports.replay.story import card_name, seats_named
from tajsim.reports.review.options import Outlook
from tajsim.reports.wording import counted, listed
from tajsim.simcore.edition import is_special
from tajsim.simcore.moves import Move
from tajsim.simcore.words import COLOURS

_MOST_FACTS = 2
_SUBJECT = "the better play"


def reason(outlook: Outlook, made: Move, best: Move) -> str:
    tell = {
        ("play", "withdraw"): _stayed_too_long,
        ("withdraw", "play"): _left_too_soon,
        ("play", "play"): _other_cards,
        ("build", "build"): _other_city,
        ("draft", "draft"): _other_draft,
        ("choose", "choose"): _other_option,
    }[made.action, best.action]
    facts = list(tell(outlook, made, best))[:_MOST_FACTS]
    if len(facts) > 1 and facts[0].startswith(_SUBJECT):
        facts[1] = facts[1].replace(_SUBJECT, "it also")
    return " ".join(f"{fact[0].upper()}{fact[1:]}." for fact in facts)


def _group(card: str) -> str:
    return card.partition(":")[0]


def _most_playable(outlook: Outlook, cards: list[str], colour: str | None, prize: str) -> int:
    """How many of a symbol these cards could add, in one colour and with an extra for each card."""
    extras = [outlook.symbols([card])[prize] for card in cards if _group(card) not in COLOURS]
    most = 0
    for each in [colour] if colour else COLOURS:
        suit = [card for card in cards if _group(card) == each]
        best_extras = sorted(extras, reverse=True)[: len(suit)]
        most = max(most, outlook.symbols(suit)[prize] + sum(best_extras))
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
    shows = [f"shows {shown}"] * bool(shown)
    holds = [f"is known to hold {held}{' more' * bool(shown)}"] * bool(held)
    return f"seat {rival} {listed(shows + holds)}"


def _can_match(outlook: Outlook, prize: str, count: int) -> bool:
    """Whether one rival's open cards are enough to deny a bid of this many."""
    _, shown, held = _strongest_rival(outlook, prize)
    return shown + held >= count > 0


def _lost_cause(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    """A prize that only the worse move bids for, and that the whole hand could not secure."""
    colour = outlook.own["colour"] or _group(made.cards[0])
    bid_for = outlook.symbols(made.cards).keys() - outlook.symbols(best.cards).keys()
    for prize in reversed(outlook.prizes):
        own = outlook.own["symbols"][prize]
        reach = own + _most_playable(outlook, outlook.view["hand"], colour, prize)
        if prize in bid_for and _can_match(outlook, prize, reach):
            threat = _threat(outlook, prize)
            yield f"even every {colour} card makes only {reach} for the {prize}: {threat}"
            return


def _wasted(outlook: Outlook, move: Move) -> Iterator[str]:
    if gone := [each for each in outlook.symbols(move.cards) if each not in outlook.prizes]:
        yield f"the {listed(gone)} can no longer be won"


def _later(outlook: Outlook) -> str:
    left = len(outlook.view["province_order"]) - outlook.view["visit"]
    return f"the {counted(left, 'visit')} to come" if left else "the final scoring"


def _spent(move: Move) -> str:
    return counted(sum(not is_special(card) for card in move.cards), "card")


def _stayed_too_long(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    won = outlook.leads(best)
    if won:
        bid = outlook.bids_after(made)[outlook.seat]
        risks = [prize for prize in won if _can_match(outlook, prize, bid[prize])][-1:]
        risk = "".join(f", and staying risks the {p}: {_threat(outlook, p)}" for p in risks)
        yield f"withdrawing now wins {outlook.prize_names(won)}{risk}"
    yield from _lost_cause(outlook, made, best)
    yield from _wasted(outlook, made)
    gained = [prize for prize in outlook.leads(made) if prize not in won]
    if not gained:
        yield f"this spends {_spent(made)} and gains no {'further ' * bool(won)}lead"
    elif rivals := [seat for seat in outlook.bids if seat != outlook.seat]:
        yield f"{seats_named(rivals)} can still answer the lead for the {listed(gained)}"
    if outlook.own["played"]:
        yield f"withdrawing keeps {_spent(made)} for {_later(outlook)}"
    else:
        yield f"passing keeps the hand for {_later(outlook)}"


def _left_too_soon(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    won = outlook.leads(made)
    gained = [prize for prize in outlook.leads(best) if prize not in won]
    cards = " with ".join(map(card_name, best.cards))
    if gained and len(outlook.bids) == 1:
        yield f"every rival is out, so {cards} is sure to win {outlook.prize_names(gained)}"
    elif gained:
        bid = outlook.bids_after(best)[outlook.seat]
        safe = [prize for prize in gained if not _can_match(outlook, prize, bid[prize])]
        which = "to answer" if safe == gained else f"for the {listed(safe)}"
        tail = f", and no rival is known to hold enough {which}" if safe else ""
        yield f"{cards} takes the lead for {outlook.prize_names(gained)}{tail}"
    else:
        yield f"{cards} stays in, and {outlook.note(best)}"
    for prize in outlook.prizes:
        own, most, rivals = contest(outlook.bids, outlook.seat, prize)
        if own == most > 0:
            yield f"the {prize} stands {own}–{most} with {seats_named(rivals)}; a tie wins nothing"
    if outlook.own["played"] and not won:
        played = counted(len(outlook.own["played"]), "played card")
        yield f"withdrawing gives up {played} for nothing"


def _other_cards(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    leads, better = outlook.leads(made), outlook.leads(best)
    if gained := [prize for prize in better if prize not in leads]:
        yield f"the better play takes the lead for {outlook.prize_names(gained)}"
    if len(best.cards) == 2 and is_special(extra := best.cards[1]) and extra not in made.cards:
        yield f"{card_name(extra)} is left unused"
    yield from _lost_cause(outlook, made, best)
    yield from _wasted(outlook, made)
    worse, right = (_group(move.cards[0]) for move in (made, best))
    if not outlook.own["colour"] and worse != right:
        ours, theirs = (
            counted(outlook.held(colour), f"{colour} card") for colour in (right, worse)
        )
        if outlook.held(right) > outlook.held(worse):
            yield f"the first card fixes the colour, and {ours} can outlast {theirs}"
        else:
            yield f"the better play saves the {theirs} for {_later(outlook)}"
    if len(best.cards) < len(made.cards) and not is_special(made.cards[1]):
        yield f"{card_name(made.cards[1])} is better kept for later"
    bid, right_bid = outlook.symbols(made.cards), outlook.symbols(best.cards)
    if not gained and (more := right_bid - bid):
        instead = f" in place of the {listed(list(bid - right_bid))}" * bool(bid - right_bid)
        yield f"the better play bids for the {listed(list(more))}{instead}"
    if not gained:
        yield f"{'it' if right_bid - bid else 'the better play'} {outlook.note(best)}"


def _other_city(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    cities = [best.city or "", made.city or ""]
    sites = [outlook.site(city) for city in cities]
    if sites[0] != sites[1]:
        yield "; ".join(
            f"{city} {listed([f'scores {points}', *gains])}"
            for city, (points, gains) in zip(cities, sites, strict=True)
        )
    if sites[0][0] <= sites[1][0]:
        yield "; ".join(f"{city} {_roads_ahead(outlook, city)}" for city in cities)


def _roads_ahead(outlook: Outlook, city: str) -> str:
    board, view = outlook.edition.board, outlook.view
    near = {board.cities[end] for road in board.roads if city in road for end in road}
    ahead = list(enumerate(view["province_order"], 1))[view["visit"] :]
    reached = [f"{province} (visit {visit})" for visit, province in ahead if province in near]
    return f"has a road to {listed(reached) or 'no province still to be visited'}"


def _other_option(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    yield f"here “{outlook.note(best)}” is worth more than “{outlook.note(made)}”"


def _other_draft(outlook: Outlook, made: Move, best: Move) -> Iterator[str]:
    taken, better = made.cards[0], best.cards[0]
    if _group(better) == "white" != _group(taken):
        yield "a white card goes with any colour"
    elif _group(better) != _group(taken):
        yield f"the better card {outlook.note(best)}, and the one taken {outlook.note(made)}"
    suit = [card for card in outlook.view["hand"] if _group(card) == _group(better)]
    held = outlook.symbols([*suit, better])
    if more := outlook.symbols([better]) - outlook.symbols([taken]):
        counts = listed([counted(held[symbol], f"{symbol} symbol") for symbol in more])
        yield f"{card_name(better)} brings the {_group(better)} cards to {counts}"
    elif _group(better) == _group(taken):
        yield f"{card_name(taken)} is in the same colour, with other symbols"
