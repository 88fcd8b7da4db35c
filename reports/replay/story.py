"""What happens at each step of a game, in the game's words. The text and the page share it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tajsim.reports.replay.position import (
    TAJ_MAHAL,
    Event,
    Position,
    Record,
    prizes_won,
    read_card,
    read_cards,
)
from tajsim.reports.wording import listed
from tajsim.simcore.edition import Edition
from tajsim.simcore.words import GROUPS, SOURCES


@dataclass(frozen=True)
class Line:
    text: str
    for_rivals: str | None = None
    """What the other seats learn instead, where that is less."""


@dataclass(frozen=True)
class Step:
    kind: str
    """An event's type, `deal` or `end`."""
    seat: int | None
    headline: Line
    details: list[Line] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    """The script's rules that fired, which only its own seat knows."""

    def seen_by(self, viewer: int | None) -> "Step":
        """The step as one seat learns of it. None sees everything."""
        if viewer in (None, self.seat):
            return self
        lines = (self.headline, *self.details)
        headline, *details = (Line(line.for_rivals or line.text) for line in lines)
        return Step(self.kind, self.seat, headline, details)


def steps(record: Record, edition: Edition) -> Iterator[tuple[Step, Position]]:
    """Each step with the position after it: one object, which the next step changes."""
    position = Position(record, edition)
    order = Line(f"Order of visits: {', '.join(position.province_order)}.")
    yield Step("deal", None, Line("The cards are dealt."), [order]), position
    for event in record["events"]:
        headline, *details = _TELLERS[event["type"]](event, position)
        reasons = _reasons(event, record)
        position.follow(event)
        yield Step(event["type"], event.get("seat"), headline, details, reasons), position
    end = _end(record, position)
    for seat, score in zip(position.seats, record["scores"], strict=True):
        seat.score = score
    position.display = []
    yield end, position


def game_title(record: Record, viewer: int | None = None) -> str:
    title = f"Game {record['game']}" if "game" in record else "A game"
    arm = f", arm {record['arm']}" if "arm" in record else ""
    view = f", as seat {viewer} sees it" if viewer else ""
    return f"{title}{arm}, {record['players']} players{view}"


def card_name(card: str) -> str:
    group, _, face = card.partition(":")
    return f"the special card “{face}”" if group == "special" else f"{group} {face}"


def card_names(cards: Iterable[str]) -> str:
    return ", ".join(map(card_name, cards)) or "no cards"


def in_hand_order(cards: Counter[str]) -> list[str]:
    return sorted(cards.elements(), key=lambda card: (GROUPS.index(card.partition(":")[0]), card))


def score_table(record: Record) -> list[list[str]]:
    """The final scores under a heading row, by source where the record has them."""
    by_source = record.get("points", [{}] * record["players"])
    # Starting points are rare, and a column of zeros would only puzzle.
    sources = [s for s in SOURCES if any(s in p and (p[s] or s != "start") for p in by_source)]
    rows = [["seat", *sources, "score"]]
    for seat, (points, score) in enumerate(zip(by_source, record["scores"], strict=True), 1):
        rows.append([str(seat), *(str(points.get(source, 0)) for source in sources), str(score)])
    return rows


def _reasons(event: Event, record: Record) -> list[str]:
    whys = [(why["decision"], why["rule"]) for why in event.get("why", ())]
    is_turn = event["type"] in ("play", "withdraw")
    if is_turn and event["seat"] in record.get("scripted", ()) and "turn" not in dict(whys):
        whys.insert(0, ("turn", "no rule applied, so the built-in that it extends chose"))
    return [f"Why ({decision}): {rule}" for decision, rule in dict.fromkeys(whys)]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def _scoring(event: Event, before: Position) -> Iterator[Line]:
    gained = event["score"] - before.seats[event["seat"] - 1].score
    if gained:
        yield Line(f"Scores {_count(gained, 'point')}, and now has {event['score']}.")


def _drawing(event: Event) -> Iterator[Line]:
    if drawn := read_cards(event, "drawn"):
        secret = f"Draws {_count(len(drawn), 'card')} from the deck."
        yield Line(f"Draws {card_names(drawn)} from the deck.", secret)


def _visit(event: Event, before: Position) -> Iterator[Line]:
    number = event["number"]
    goods = list(before.edition.tiles.province[number - 1]) or ["no goods"]
    province = before.province_order[number - 1]
    yield Line(f"Visit {number}: province {province}, whose tile shows {listed(goods)}.")
    yield Line(f"Display: {card_names(read_cards(event, 'display'))}.")


def _play(event: Event, before: Position) -> Iterator[Line]:
    cards = " with ".join(map(card_name, read_cards(event, "cards")))
    yield Line(f"Seat {event['seat']} plays {cards}.")
    yield from _drawing(event)
    yield from _scoring(event, before)


def _withdraw(event: Event, before: Position) -> Iterator[Line]:
    prizes = prizes_won(event)
    if prizes:
        outcome = f"and wins the {listed(prizes)}"
    elif before.seats[event["seat"] - 1].played:
        outcome = "and wins nothing"
    else:
        outcome = "without playing"
    yield Line(f"Seat {event['seat']} withdraws {outcome}.")
    for prize, city in event["palaces"].items():
        yield Line(_palace(prize, city, before.bonus_tiles.get(city)))
    for prize in prizes:
        if prize == "elephant":
            goods = listed(before.province_tile or ["no goods"])
            yield Line(f"Takes the province tile: {goods}.")
        elif prize not in event["palaces"]:
            yield Line(f"Has no palace to build for the {prize}.")
    yield from _drawing(event)
    yield from _scoring(event, before)
    if event["drafted"]:
        yield Line(f"Drafts {card_names(read_cards(event, 'drafted'))}.")


def _palace(prize: str, city: str, tile: str | None) -> str:
    if prize == "mogul":
        return f"Builds the crown palace on {city}."
    built = f"Builds the {prize}'s palace on {city}"
    if tile is None:
        return f"{built}."
    if tile == TAJ_MAHAL:
        return f"{built} and takes the Taj Mahal."
    return f"{built} and takes its {tile} tile."


def _from_holder(event: Event, before: Position) -> str:
    holder = before.holder(event["card"])
    if holder == event["seat"]:
        return ", which it holds already"
    return f", taken from seat {holder}" if holder else ""


def _special(event: Event, before: Position) -> Iterator[Line]:
    special = before.edition.specials[event["card"].removeprefix("special:")]
    tokens = _count(special.tokens, f"{special.won_with} token")
    card = card_name(event["card"]) + _from_holder(event, before)
    yield Line(f"Seat {event['seat']} hands in {tokens} for {card}.")


def _gift(event: Event, before: Position) -> Iterator[Line]:
    given = f"Seat {event['seat']} is given"
    if "good" in event:
        yield Line(f"{given} a good: {event['good']}.")
    elif "token" in event:
        yield Line(f"{given} a {event['token']} token.")
    elif "points" in event:
        yield Line(f"{given} {_count(event['points'], 'point')}.")
    elif event["card"] is None:
        yield Line(f"{given} nothing: the deck has no card of the kind promised.")
    elif event["card"].startswith("special:"):
        yield Line(f"{given} {card_name(event['card'])}{_from_holder(event, before)}.")
    else:
        card = card_name(read_card(event["card"]))
        yield Line(f"{given} {card} from the deck.", f"{given} a card from the deck.")
    yield from _scoring(event, before)


def _end(record: Record, before: Position) -> Step:
    scores = record["scores"]
    leaders = [n for n, score in enumerate(scores, 1) if score == max(scores)]
    winners = [n for n, share in enumerate(record.get("wins", ()), 1) if share] or leaders
    points = _count(max(scores), "point")
    if len(winners) > 1:
        result = f"Seats {listed([str(seat) for seat in winners])} tie with {points}."
    else:
        tie_break = ", on the tie-break" if len(leaders) > 1 else ""
        result = f"Seat {winners[0]} wins with {points}{tie_break}."
    hands = [f"seat {n} scores {scores[n - 1] - s.score}" for n, s in enumerate(before.seats, 1)]
    return Step("end", None, Line(result), [Line(f"For the cards in hand, {listed(hands)}.")])


_TELLERS = {
    "visit": _visit,
    "play": _play,
    "withdraw": _withdraw,
    "special": _special,
    "gift": _gift,
}
