"""What happens at each step of a game, in the game's words. The text and the page share it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tajsim.reports.replay.scoring import Chain, banned_prizes, chain_from, contest
from tajsim.reports.wording import listed
from tajsim.simcore.edition import Edition, Rules, is_special
from tajsim.simcore.recorder import TURNS, Event, Record, Recorder, Snapshot
from tajsim.simcore.words import GROUPS, SYMBOLS

TAJ_MAHAL = "Taj Mahal"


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
    cards: list[str] = field(default_factory=list)
    """Those played, or the special card that tokens buy."""

    def seen_by(self, viewer: int | None) -> "StoryStep":
        """The step as one seat learns of it. None sees everything."""
        if viewer in (None, self.seat):
            return self
        lines = (self.headline, *self.details)
        headline, *details = (Line(line.for_rivals or line.text) for line in lines)
        return replace(self, headline=headline, details=details, reasons=[])


def steps(record: Record, game: Recorder) -> Iterator[tuple[StoryStep, Snapshot]]:
    """Each step with the table after it. `game` is the record as the engine played it.

    Step K tells event K. A game that is over has one more, for its final scores.
    """
    dealt = game.snapshots[0]
    order = Line(f"Order of visits: {', '.join(dealt.public['province_order'])}.")
    yield StoryStep("deal", None, Line("The cards are dealt."), [order]), dealt
    for event, (before, after) in zip(game.events, pairwise(game.snapshots), strict=True):
        kind, seat = event["type"], event.get("seat")
        headline, *details = _TELLERS[kind](event, before, after)
        roads = _chain(event, after).roads if kind == "withdraw" else []
        cards = [event["card"]] if kind == "special" else event.get("cards", [])
        yield StoryStep(kind, seat, headline, details, _reasons(event, record), roads, cards), after
    if "scores" in record:
        yield (
            _end(game),
            replace(game.snapshots[-1], position=game.position, scores=record["scores"]),
        )


def bonus_tiles(table: Snapshot) -> dict[str, str]:
    tiles, capital = table.public["bonus_tiles"], table.position.box.edition.board.capital
    return {city: TAJ_MAHAL if city == capital else tile for city, tile in tiles.items()}


def counters_named(counters: Mapping[str, int | str]) -> list[str]:
    return [f"{name}: {value}".replace("_", " ") for name, value in counters.items()]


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


def in_hand_order(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=lambda card: (GROUPS.index(card.partition(":")[0]), card))


def score_table(game: Recorder) -> list[list[str]]:
    """The final scores by source, under a heading row."""
    results = game.record()
    by_source = results["points"]
    # Starting points are rare, and a column of zeros would only puzzle.
    sources = [s for s in game.box.sources if s != "start" or any(each[s] for each in by_source)]
    rows = [["seat", *sources, "score"]]
    for seat, (points, score) in enumerate(zip(by_source, results["scores"], strict=True), 1):
        rows.append([str(seat), *(str(points[source]) for source in sources), str(score)])
    return rows


def _reasons(event: Event, record: Record) -> list[str]:
    whys = [(why["decision"], why["rule"]) for why in event.get("why", ())]
    is_turn = event["type"] in TURNS
    if is_turn and event["seat"] in record.get("scripted", ()) and "turn" not in dict(whys):
        whys.insert(0, ("turn", "nothing in its script covers this, so it made its usual move"))
    return [f"Why ({decision}): {rule}" for decision, rule in dict.fromkeys(whys)]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"


def _rules(table: Snapshot) -> Rules:
    return table.position.box.edition.rules_for(table.position.box.players)


def _scoring(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    if gained := sum(after.gained.values()):
        verb, points = "Scores" if gained > 0 else "Loses", _count(abs(gained), "point")
        if event["type"] == "withdraw":
            sources = (f"{_SOURCES.get(name, name)} {n}" for name, n in after.gained.items() if n)
            points += f" ({', '.join(sources)})"
        yield Line(f"{verb} {points}, and now has {after.scores[event['seat'] - 1]}.")


def _drawing(event: Event) -> Iterator[Line]:
    if drawn := event.get("drawn"):
        secret = f"Draws {_count(len(drawn), 'card')} from the deck."
        yield Line(f"Draws {card_names(drawn)} from the deck.", secret)


def _visit(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    view = after.public
    goods = listed(view["province_tile"] or ["no goods"])
    yield Line(f"Visit {event['number']}: province {view['province']}, whose tile shows {goods}.")
    if _rules(after).turn_order != "clockwise":
        yield Line(f"Order of turns: {seats_named(view['turn_order'])}.")
    if event["display"]:
        yield Line(f"Display: {card_names(event['display'])}.")


def _play(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    yield Line(f"Seat {event['seat']} plays {' with '.join(map(card_name, event['cards']))}.")
    yield from _drawing(event)
    yield from _scoring(event, before, after)


def _withdraw(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    prizes, seat, rules = event["prizes"], event["seat"], _rules(after)
    if prizes:
        outcome = f"and wins the {listed(prizes)}"
    else:
        outcome = (
            "and wins nothing" if before.public["seats"][seat - 1]["played"] else "without playing"
        )
    yield Line(f"Seat {seat} withdraws {outcome}.")
    yield from _contests(event, before)
    for prize, city in event["palaces"].items():
        yield Line(_palace(prize, city, bonus_tiles(before).get(city)))
    if event.get("unfinished") != "build":
        yield from _after_building(event, after)
    yield from _drawing(event)
    yield from _scoring(event, before, after)
    if event["drafted"]:
        yield _drafting("Drafts", event, after)
    if 0 < rules.hand_limit <= after.public["seats"][seat - 1]["hand_size"]:
        yield Line(f"Its hand is at the limit of {_count(rules.hand_limit, 'card')}.")
    if (lapsed := after.public["open_prizes"]) and not after.position.table.staying:
        lapse = "it lapses" if len(lapsed) == 1 else "they lapse"
        tile = ", with the province tile" if "elephant" in lapsed else ""
        yield Line(f"Nobody has won the {listed(lapsed)}: {lapse}{tile}.")


def _drafting(opening: str, event: Event, table: Snapshot) -> Line:
    unnamed = f"{opening} {_count(len(event['drafted']), 'card')}."
    secret = None if _rules(table).remember_drafts else unnamed
    return Line(f"{opening} {card_names(event['drafted'])}.", secret)


def _draft(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    yield _drafting(f"Seat {event['seat']} drafts", event, after)


def _contests(event: Event, before: Snapshot) -> Iterator[Line]:
    """Why a symbol that was played wins nothing, and each prize that only a house rule gives."""
    seat, seats = event["seat"], enumerate(before.public["seats"], 1)
    bids = {number: each["symbols"] for number, each in seats if each["staying"]}
    for symbol in SYMBOLS:
        (own, most, rivals), prize = contest(bids, seat, symbol), symbol.capitalize()
        if symbol in event["prizes"]:
            if own <= most:
                yield Line(f"{prize} {own}–{most}: a house rule gives it to seat {seat}.")
        elif not own:
            continue
        elif symbol in before.prize_winners:
            yield Line(f"{prize}: already won by seat {before.prize_winners[symbol]}.")
        elif own > most or symbol in banned_prizes(_rules(before), seat):
            yield Line(f"{prize}: this edition does not let seat {seat} win it.")
        elif own == most:
            yield Line(f"{prize} {own}–{most} with {seats_named(rivals)}; a tie wins nothing.")
        else:
            yield Line(f"{prize} {own}–{most}, behind {seats_named(rivals)}.")


def _chain(event: Event, after: Snapshot) -> Chain:
    palaces = after.public["seats"][event["seat"] - 1]["palaces"]
    return chain_from(after.position.box.edition.board, after.public["province"], palaces)


def _after_building(event: Event, after: Snapshot) -> Iterator[Line]:
    if reached := _chain(event, after).provinces:
        yield Line(f"Its roads reach province{'s' * (len(reached) > 1)} {listed(reached)}.")
    for prize in event["prizes"]:
        if prize == "elephant":
            goods = listed(after.public["province_tile"] or ["no goods"])
            yield Line(f"Takes the province tile: {goods}.")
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


def _from_holder(event: Event, before: Snapshot) -> str:
    for seat, facts in enumerate(before.public["seats"], 1):
        if event["card"] in facts["special_cards"]:
            return (
                ", which it holds already" if seat == event["seat"] else f", taken from seat {seat}"
            )
    return ""


def _special(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    special = before.position.box.edition.specials[event["card"].removeprefix("special:")]
    tokens = _count(special.tokens, f"{special.won_with} token")
    card = card_name(event["card"]) + _from_holder(event, before)
    yield Line(f"Seat {event['seat']} hands in {tokens} for {card}.")


def _gift(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    given = f"Seat {event['seat']} is given"
    if "good" in event:
        yield Line(f"{given} a good: {event['good']}.")
    elif "token" in event:
        yield Line(f"{given} a {event['token']} token.")
    elif "points" in event:
        yield Line(f"{given} {_count(event['points'], 'point')}.")
    elif event["card"] is None:
        full = "its hand is full, or " if _rules(before).hand_limit else ""
        yield Line(f"{given} nothing: {full}the deck has no card of the kind promised.")
    elif is_special(event["card"]):
        yield Line(f"{given} {card_name(event['card'])}{_from_holder(event, before)}.")
    else:
        secret = None if _rules(before).remember_drafts else f"{given} a card from the deck."
        yield Line(f"{given} {card_name(event['card'])} from the deck.", secret)
    yield from _scoring(event, before, after)


def _choice(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    edition = after.position.box.edition
    option = edition.parsed_rules[event["rule"] - 1].options[event["option"] - 1]
    chosen = f"seat {event['seat']} chooses “{edition.wording.deeds(option)}”"
    yield Line(f"House rule {event['rule']}: {chosen}.")


def _house_rule(event: Event, before: Snapshot, after: Snapshot) -> Iterator[Line]:
    edition, opening = after.position.box.edition, f"House rule {event['rule']}: "
    told, unnamed = (house_effect(event, edition, names_cards=each) for each in (True, False))
    if "points" in event:
        told += f", and now has {after.scores[event['seat'] - 1]}"
    is_hidden = any(key in event for key in ("drawn", "given", "taken"))
    yield Line(f"{opening}{told}.", f"{opening}{unnamed}." if is_hidden else None)
    if event.get("good"):
        yield from _scoring(event, before, after)
    yield Line(edition.rule_sentences[event["rule"] - 1])


def house_effect(event: Event, edition: Edition, *, names_cards: bool) -> str:
    """What a house rule did, such as "seat 2 loses 2 points"."""
    seat, rival = f"seat {event['seat']}", f"seat {event.get('rival')}"
    for key, words in _MOVES_OF_CARDS.items():
        if key in event:
            cards = card_names(event[key]) if names_cards else _count(len(event[key]), "card")
            return f"{seat} {words.format(cards, rival)}"
    if "points" in event:
        verbs = (f"takes {{}} from {rival}", f"pays {{}} to {rival}")
        gain, loss = verbs if "rival" in event else ("scores {}", "loses {}")
        deed = (loss if event["points"] < 0 else gain).format(_count(abs(event["points"]), "point"))
        return f"{seat} {deed}"
    if "counter" in event:
        owner = "the" if edition.counters[event["counter"]].of == "table" else f"{seat}'s"
        return f"{owner} {event['counter']} is now {event['value']}".replace("_", " ")
    if "drafts" in event:
        return f"{seat} is due {_count(event['drafts'], 'extra card')} from the display"
    for key, (done, undone) in _PIECES.items():
        if key in event:
            return f"{seat} {done.format(event[key]) if event[key] else undone}"
    return f"{seat} will start the next visit"


def _end(game: Recorder) -> StoryStep:
    results = game.record()
    scores = results["scores"]
    winners = [seat for seat, share in enumerate(results["wins"], 1) if share]
    points = _count(max(scores), "point")
    if len(winners) > 1:
        result = f"Seats {listed([str(seat) for seat in winners])} tie with {points}."
    else:
        tie_break = ", on the tie-break" if scores.count(max(scores)) > 1 else ""
        result = f"Seat {winners[0]} wins with {points}{tie_break}."
    hands = [f"seat {n} scores {each['hand']}" for n, each in enumerate(results["points"], 1)]
    return StoryStep("end", None, Line(result), [Line(f"For the cards in hand, {listed(hands)}.")])


_SOURCES = {"palaces": "palace", "bonus": "bonus tiles"}
_MOVES_OF_CARDS = {
    "drawn": "draws {}",
    "taken_back": "takes back {}",
    "discarded": "discards {}",
    "given": "gives {} to {}",
    "taken": "takes {} from {}",
}
_PIECES = {
    "good": ("gains a good: {}", "has no room for a good"),
    "token": ("gains a {} token", "has no room for a token"),
    "token_lost": ("loses a {} token", "has no such token to lose"),
}
_TELLERS = {
    "visit": _visit,
    "play": _play,
    "withdraw": _withdraw,
    "special": _special,
    "gift": _gift,
    "house_rule": _house_rule,
    "choice": _choice,
    "draft": _draft,
}
