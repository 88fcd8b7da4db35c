"""What happens at each step of a game, in the game's words. The text and the page share it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tajsim.analyses.recorded import (
    TAJ_MAHAL,
    TURNS,
    Event,
    Record,
    RecordedTable,
    is_special,
    prizes_won,
    read_card,
    read_cards,
)
from tajsim.reports.replay.scoring import (
    banned_prizes,
    contest,
    withdrawal_chain,
    withdrawal_points,
)
from tajsim.reports.wording import listed
from tajsim.simcore.edition import Edition
from tajsim.simcore.words import GROUPS, SOURCES, SYMBOLS


@dataclass(frozen=True)
class Line:
    text: str
    for_rivals: str | None = None
    """What the other seats learn instead, where that is less."""


@dataclass(frozen=True)
class StoryStep:
    kind: str
    """An event's type, `deal` or `end`."""
    seat: int | None
    headline: Line
    details: list[Line] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    """The script's rules that fired, which only its own seat knows."""
    chain: list[tuple[str, str]] = field(default_factory=list)
    """The roads by which a withdrawal scores its connections."""

    def seen_by(self, viewer: int | None) -> "StoryStep":
        """The step as one seat learns of it. None sees everything."""
        if viewer in (None, self.seat):
            return self
        lines = (self.headline, *self.details)
        headline, *details = (Line(line.for_rivals or line.text) for line in lines)
        return replace(self, headline=headline, details=details, reasons=[])


def steps(record: Record, edition: Edition) -> Iterator[tuple[StoryStep, RecordedTable]]:
    """Each step with the table after it: one object, which the next step changes.

    Step K tells event K. A game that is over has one more, for its final scores.
    """
    table = RecordedTable(record, edition)
    order = Line(f"Order of visits: {', '.join(table.provinces)}.")
    yield StoryStep("deal", None, Line("The cards are dealt."), [order]), table
    for event in record["events"]:
        kind, seat = event["type"], event.get("seat")
        headline, *details = _TELLERS[kind](event, table)
        chain = withdrawal_chain(event, table).roads if kind == "withdraw" else []
        table.follow(event)
        yield StoryStep(kind, seat, headline, details, _reasons(event, record), chain), table
    if "scores" in record:
        end = _end(record, table)
        for each, score in zip(table.seats, record["scores"], strict=True):
            each.score = score
        table.display = []
        yield end, table


def game_title(record: Record, viewer: int | None = None) -> str:
    title = f"Game {record['game']}" if "game" in record else "A game"
    which = f" ({record['arm_name']})" if "arm_name" in record else ""
    view = f", as seat {viewer} sees it" if viewer else ""
    return f"{title}{which}, {record['players']} players{view}"


def seats_named(seats: list[int]) -> str:
    return f"seat{'s' * (len(seats) > 1)} {listed([str(seat) for seat in seats])}"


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
    is_turn = event["type"] in TURNS
    if is_turn and event["seat"] in record.get("scripted", ()) and "turn" not in dict(whys):
        whys.insert(0, ("turn", "nothing in its script covers this, so it made its usual move"))
    return [f"Why ({decision}): {rule}" for decision, rule in dict.fromkeys(whys)]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def _scoring(event: Event, before: RecordedTable) -> Iterator[Line]:
    gained = before.score_after(event) - before.seats[event["seat"] - 1].score
    if gained:
        verb, sources = "Scores" if gained > 0 else "Loses", _sources(event, before)
        points = _count(abs(gained), "point") + (f" ({sources})" if sources else "")
        yield Line(f"{verb} {points}, and now has {before.score_after(event)}.")


def _sources(event: Event, before: RecordedTable) -> str:
    if event["type"] != "withdraw" or event.get("unfinished") == "build":
        return ""
    points = withdrawal_points(event, before)
    return ", ".join(f"{source} {number}" for source, number in points.items() if number)


def _drawing(event: Event) -> Iterator[Line]:
    if drawn := read_cards(event, "drawn"):
        secret = f"Draws {_count(len(drawn), 'card')} from the deck."
        yield Line(f"Draws {card_names(drawn)} from the deck.", secret)


def _visit(event: Event, before: RecordedTable) -> Iterator[Line]:
    number = event["number"]
    goods = before.province_tiles[number - 1] or ["no goods"]
    province = before.provinces[number - 1]
    yield Line(f"Visit {number}: province {province}, whose tile shows {listed(goods)}.")
    if before.rules.turn_order != "clockwise":
        yield Line(f"Order of turns: {seats_named(_order_by_score(number, before))}.")
    if event["display"]:
        yield Line(f"Display: {card_names(read_cards(event, 'display'))}.")


def _order_by_score(visit: int, before: RecordedTable) -> list[int]:
    players, rules = len(before.seats), before.rules
    first = (visit - 1) * rules.start_player_step
    clockwise = [(first + step) % players + 1 for step in range(players)]
    sign = 1 if rules.turn_order == "trailing" else -1
    return sorted(
        clockwise, key=lambda n: (n != before.next_starter, sign * before.seats[n - 1].score)
    )


def _play(event: Event, before: RecordedTable) -> Iterator[Line]:
    cards = " with ".join(map(card_name, read_cards(event, "cards")))
    yield Line(f"Seat {event['seat']} plays {cards}.")
    yield from _drawing(event)
    yield from _scoring(event, before)


def _withdraw(event: Event, before: RecordedTable) -> Iterator[Line]:
    prizes = prizes_won(event)
    if prizes:
        outcome = f"and wins the {listed(prizes)}"
    elif before.seats[event["seat"] - 1].played:
        outcome = "and wins nothing"
    else:
        outcome = "without playing"
    yield Line(f"Seat {event['seat']} withdraws {outcome}.")
    yield from _prizes_missed(event, before)
    for prize, city in event["palaces"].items():
        yield Line(_palace(prize, city, before.bonus_tiles.get(city)))
    if event.get("unfinished") != "build":
        yield from _after_building(event, before)
    yield from _drawing(event)
    yield from _scoring(event, before)
    if drafted := read_cards(event, "drafted"):
        secret = None if before.rules.remember_drafts else f"Drafts {_count(len(drafted), 'card')}."
        yield Line(f"Drafts {card_names(drafted)}.", secret)
    yield from _at_the_limit(event, before)
    lapsed = [each for each in SYMBOLS if each not in (*before.prize_winners, *prizes)]
    if lapsed and len(before.bids()) == 1:
        lapse = "it lapses" if len(lapsed) == 1 else "they lapse"
        tile = ", with the province tile" * ("elephant" in lapsed)
        yield Line(f"Nobody has won the {listed(lapsed)}: {lapse}{tile}.")


def _at_the_limit(event: Event, before: RecordedTable) -> Iterator[Line]:
    hand = before.seats[event["seat"] - 1].hand
    size = sum(not is_special(card) for card in hand.elements())
    if 0 < before.rules.hand_limit <= size + len(event.get("drawn", ())) + len(event["drafted"]):
        yield Line(f"Its hand is at the limit of {_count(before.rules.hand_limit, 'card')}.")


def _prizes_missed(event: Event, before: RecordedTable) -> Iterator[Line]:
    """Why each symbol that was played wins nothing."""
    seat, bids = event["seat"], before.bids()
    for symbol in SYMBOLS:
        own, most, rivals = contest(bids, seat, symbol)
        if not own or symbol in prizes_won(event):
            continue
        prize = symbol.capitalize()
        if symbol in before.prize_winners:
            yield Line(f"{prize}: already won by seat {before.prize_winners[symbol]}.")
        elif symbol in banned_prizes(before.rules, seat):
            yield Line(f"{prize}: this edition does not let seat {seat} win it.")
        elif own == most:
            yield Line(f"{prize} {own}–{most} with {seats_named(rivals)}; a tie wins nothing.")
        elif own < most:
            yield Line(f"{prize} {own}–{most}, behind {seats_named(rivals)}.")


def _after_building(event: Event, before: RecordedTable) -> Iterator[Line]:
    if reached := withdrawal_chain(event, before).provinces:
        yield Line(f"Its roads reach province{'s' * (len(reached) > 1)} {listed(reached)}.")
    for prize in prizes_won(event):
        if prize == "elephant":
            yield Line(f"Takes the province tile: {listed(before.province_tile or ['no goods'])}.")
        elif prize not in event["palaces"]:
            yield Line(f"Has no palace to build for the {prize}.")


def _palace(prize: str, city: str, tile: str | None) -> str:
    if prize == "mogul":
        return f"Builds the crown palace on {city}."
    built = f"Builds the {prize}'s palace on {city}"
    if tile is None:
        return f"{built}."
    if tile == TAJ_MAHAL:
        return f"{built} and takes the Taj Mahal."
    return f"{built} and takes its {tile} tile."


def _from_holder(event: Event, before: RecordedTable) -> str:
    holder = before.holder(event["card"])
    if holder == event["seat"]:
        return ", which it holds already"
    return f", taken from seat {holder}" if holder else ""


def _special(event: Event, before: RecordedTable) -> Iterator[Line]:
    special = before.edition.specials[event["card"].removeprefix("special:")]
    tokens = _count(special.tokens, f"{special.won_with} token")
    card = card_name(event["card"]) + _from_holder(event, before)
    yield Line(f"Seat {event['seat']} hands in {tokens} for {card}.")


def _gift(event: Event, before: RecordedTable) -> Iterator[Line]:
    given = f"Seat {event['seat']} is given"
    if "good" in event:
        yield Line(f"{given} a good: {event['good']}.")
    elif "token" in event:
        yield Line(f"{given} a {event['token']} token.")
    elif "points" in event:
        yield Line(f"{given} {_count(event['points'], 'point')}.")
    elif event["card"] is None:
        full = "its hand is full, or " * bool(before.rules.hand_limit)
        yield Line(f"{given} nothing: {full}the deck has no card of the kind promised.")
    elif is_special(event["card"]):
        yield Line(f"{given} {card_name(event['card'])}{_from_holder(event, before)}.")
    else:
        card = card_name(read_card(event["card"]))
        secret = None if before.rules.remember_drafts else f"{given} a card from the deck."
        yield Line(f"{given} {card} from the deck.", secret)
    yield from _scoring(event, before)


def _house_rule(event: Event, before: RecordedTable) -> Iterator[Line]:
    rule = before.edition.house_rules[event["rule"] - 1]
    opening = f"House rule {event['rule']}: seat {event['seat']}"
    secret = None
    if "drawn" in event:
        secret = f"{opening} draws {_count(len(event['drawn']), 'card')}."
    yield Line(f"{opening} {_house_effect(event)}.", secret)
    yield from _scoring(event, before)
    yield Line(f"The rule: {rule.text_with(before.edition.parameters)}.")


def _house_effect(event: Event) -> str:
    for key, verb in (("drawn", "draws"), ("taken_back", "takes back"), ("discarded", "discards")):
        if key in event:
            return f"{verb} {card_names(read_cards(event, key))}"
    if "good" in event:
        return f"gains a good: {event['good']}" if event["good"] else "has no room for a good"
    if "token" in event:
        return f"gains a {event['token']} token" if event["token"] else "has no room for a token"
    if "points" in event:
        verb = "loses" if event["points"] < 0 else "scores"
        return f"{verb} {_count(abs(event['points']), 'point')}"
    return "will start the next visit"


def _end(record: Record, before: RecordedTable) -> StoryStep:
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
    return StoryStep("end", None, Line(result), [Line(f"For the cards in hand, {listed(hands)}.")])


_TELLERS = {
    "visit": _visit,
    "play": _play,
    "withdraw": _withdraw,
    "special": _special,
    "gift": _gift,
    "house_rule": _house_rule,
}
