"""Each key of `rules`, as a designer would say it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tajsim.reports.wording import counted, listed

# Each takes "old → new".
_NUMBERS = {
    "visits": "{} visits",
    "starting_hand": "{} cards in the starting hand",
    "cards_drafted": "{} cards drafted",
    "display_shortfall": "the display is {} cards short",
    "pass_cards": "passing draws {} cards",
    "palace_points": "building in a province scores {}",
    "connection_points": "a connection scores {}",
    "taj_mahal_points": "the Taj Mahal tile scores {}",
    "end_white_points": "a white card left in hand scores {}",
    "end_special_points": "a special card left in hand scores {}",
    "end_colour_points": "a card of the longest colour left in hand scores {}",
    "start_player_step": "the start moves on {} seats",
}
_LIMITS = {"hand_limit": ("hand limit", "card"), "palace_limit": ("limit", "palace")}
_CHOICES: dict[str, Mapping[Any, str]] = {
    "start_player": {
        "rotate": "the start rotates",
        "trailing": "the lowest score starts",
        "leading": "the highest score starts",
    },
    "turn_order": {
        "clockwise": "turns go clockwise",
        "trailing": "turns go from the lowest score up",
        "leading": "turns go from the highest score down",
    },
    "blind_draft": {True: "cards are drawn blind, with no display", False: "cards are drafted"},
    "crown_first": {True: "the crown palace is built first", False: "the crown is built last"},
    "holder_hands_in": {
        True: "a special card's holder hands in tokens",
        False: "a special card's holder keeps the tokens",
    },
    "buyer_hands_in_all": {
        True: "a special card's buyer hands in every set of its tokens",
        False: "a special card's buyer hands in one set of its tokens",
    },
    "house_rules_in_turn": {
        True: "house rules are read for one seat after another",
        False: "house rules are read for all seats at once",
    },
    "house_points_as_start": {
        True: "house rules' points count as starting points",
        False: "house rules' points are counted apart",
    },
    "end_tied_colours": {
        True: "every colour tied for longest scores",
        False: "only one longest colour scores",
    },
    "remember_drafts": {
        True: "players remember rivals' drafts",
        False: "players forget rivals' drafts",
    },
}
_BANS = {
    "elephant": "win province tiles",
    "white": "play white cards",
    "special": "play special cards",
    "pass": "pass",
}


def rule_in_words(key: str, old: Any, new: Any) -> list[str]:
    if key in _NUMBERS:
        return [_NUMBERS[key].format(arrow(old, new))]
    if key in _LIMITS:
        name, noun = _LIMITS[key]
        if not new:
            return [f"no {name} of {counted(old, noun)}"]
        return [
            f"a {name} of {arrow(old, new)} {noun}s" if old else f"a {name} of {counted(new, noun)}"
        ]
    if new in tuple(_CHOICES.get(key, ())):
        return [_CHOICES[key][new]]
    if key in _LISTS:
        return [_LISTS[key](new)]
    if key in _ENTRIES:
        return added_and_dropped(old, new, _ENTRIES[key])
    return [f"{key.replace('_', ' ')}: {arrow(old, new)}"]


def arrow(old: Any, new: Any) -> str:
    ends = ("none" if each is None else str(each) for each in (old, new))
    return " → ".join(f"−{end[1:]}" if end.startswith("-") else end for end in ends)


def added_and_dropped(old: Any, new: Any, word: Callable[[Any], str]) -> list[str]:
    was, now = (Counter(map(word, entries or ())) for entries in (old, new))
    added = [text + f" ({count} times)" * (count > 1) for text, count in (now - was).items()]
    return added + [f"no longer: {text}" for text in was - now]


def _by_seat(amounts: Sequence[int], noun: str, verb: str, otherwise: str) -> str:
    given = {seat: amount for seat, amount in enumerate(amounts, 1) if amount}
    if not given:
        return otherwise
    numbers = listed([str(seat) for seat in given])
    seats = f"seats {numbers} {verb.format('')}" if len(given) > 1 else ""
    seats = seats or f"seat {numbers} {verb.format('s')}"
    if len(set(given.values())) == 1:
        return f"{seats} {counted(max(given.values()), noun)}".replace("-", "−")
    return f"{seats} {listed([str(each) for each in given.values()])} {noun}s".replace("-", "−")


def _tie_break(seats: Sequence[int]) -> str:
    return f"ties go to seat {', then '.join(map(str, seats))}" if seats else "ties stand"


def _gift(gift: Mapping[str, Any]) -> str:
    things = {
        "special": "the {} card",
        "card": "a card ({})",
        "good": "one {}",
        "token": "a {} token",
    }
    found = [text.format(gift[kind]) for kind, text in things.items() if gift.get(kind)]
    thing = found[0] if found else counted(gift["points"], "point")
    visit = gift.get("visit", 1)
    if visit == 1:
        return f"seat {gift['seat']} starts with {thing}"
    return f"seat {gift['seat']} gets {thing} at visit {visit}"


def _ban(ban: Mapping[str, Any]) -> str:
    return f"seat {ban['seat']} may not {_BANS.get(ban['ban'], 'win the ' + ban['ban'])}"


_LISTS: dict[str, Callable[[Any], str]] = {
    "starting_points": lambda new: _by_seat(new, "point", "start{} on", "all start on 0 points"),
    "extra_cards": lambda new: _by_seat(new, "extra card", "get{}", "no extra cards"),
    "tie_break": _tie_break,
}
_ENTRIES: dict[str, Callable[[Any], str]] = {"gifts": _gift, "bans": _ban}
