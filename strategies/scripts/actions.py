"""The parser of what a rule does."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from tajsim.simcore.conditions.parsing import (
    MAX_LENGTH,
    Step,
    Steps,
    known_word,
    parse_number,
    words_for,
)
from tajsim.simcore.conditions.steps import NUMBER
from tajsim.simcore.engine import state
from tajsim.simcore.engine.state import BUILD, CHOOSE, DRAFT, MAX_DECK, TURN
from tajsim.simcore.errors import InputError, unknown
from tajsim.simcore.facts.kinds import SPECIAL
from tajsim.simcore.files import normalise, shown
from tajsim.simcore.words import COLOURS, GOODS, MAX_OPTIONS, SYMBOLS
from tajsim.strategies.scripts import program as op

# How each is written, and what it does.
ACTIONS = {
    "withdraw": "Withdraw, and take whatever I lead for.",
    "pass": "Withdraw, but only if I have played nothing in this visit.",
    "fight for PRIZE up to N cards": (
        "The cheapest play that takes the lead for the prize, or else comes closest. It does not "
        "decide if I lead already, or if N cards in this visit cannot get me ahead. PRIZE is a "
        "symbol, `a courtier`, `a palace`, `a special card` or `any prize`, or several with `or`."
    ),
    "stay in up to N cards": "The cheapest play, useful or not.",
    "play the NAME card up to N cards": "The cheapest play with this special card.",
    "build for connections": "The city that joins most provinces, if it adds any.",
    "build for later": "The city with most roads to provinces not yet visited.",
    "build for TILE": (
        "The city whose bonus tile scores most. TILE is `a tile`, `goods`, one good, `points` or "
        "`a card`, or several with `or`."
    ),
    "draft CARD": (
        "CARD is a colour, `white`, `my longest colour`, a symbol or `a courtier`, or both kinds, "
        "as in `white elephant`, or several of one kind with `or`."
    ),
    "choose N": "That option of a house rule's choice, counted from 1, if it is on offer.",
    "play as usual": "Skip the later rules. Also `build`, `draft` and `choose as usual`.",
    "play at random": "Any legal move, even withdrawing. Also for `build`, `draft` and `choose`.",
}

_FILLERS = ("a", "an", "the", "my", "any")
_SYMBOLS = {name: 1 << number for number, name in enumerate(SYMBOLS)}
_SYMBOLS["courtier"] = state.COURTIER_PRIZES
_PRIZES = _SYMBOLS | {"palace": state.PALACE_PRIZES, "prize": state.ALL_PRIZES}
_PRIZES |= {"special card": op.WINS_SPECIAL, "token": state.COURTIER_PRIZES}
_PRIZES |= dict.fromkeys(("goods", "province tile"), _SYMBOLS["elephant"])
_GROUPS = {name: 1 << number for number, name in enumerate((*COLOURS, "white"))}
_GROUPS["longest"] = op.LONGEST_COLOUR
_TILES = {name: 1 << (state.GOOD_TILE + number) for number, name in enumerate(GOODS)}
_TILES |= {"goods": sum(_TILES.values()), "good": sum(_TILES.values())}
_TILES |= {"card": 1 << state.CARD_TILE, "points": 1 << state.POINTS_TILE}
_TILES |= dict.fromkeys(("tile", "bonus"), _TILES["goods"] | _TILES["card"] | _TILES["points"])


class Action(NamedTuple):
    phase: int
    action: int
    targets: int = 0
    symbols: int = 0
    special: str = ""
    most_cards: Steps = (Step(NUMBER, MAX_DECK),)


_FIXED = {
    "withdraw": Action(TURN, op.WITHDRAW_NOW),
    "pass": Action(TURN, op.PASS),
    "stay in": Action(TURN, op.STAY_IN),
    "build for connections": Action(BUILD, op.FOR_CONNECTIONS),
    "build for later": Action(BUILD, op.FOR_LATER),
    "play as usual": Action(TURN, op.AS_USUAL),
    "build as usual": Action(BUILD, op.AS_USUAL),
    "draft as usual": Action(DRAFT, op.AS_USUAL),
    "play at random": Action(TURN, op.AT_RANDOM),
    "build at random": Action(BUILD, op.AT_RANDOM),
    "draft at random": Action(DRAFT, op.AT_RANDOM),
    "choose as usual": Action(CHOOSE, op.AS_USUAL),
    "choose at random": Action(CHOOSE, op.AT_RANDOM),
}


@lru_cache(maxsize=1024)
def parse_action(text: str, parameters: tuple[str, ...]) -> Action:
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    what, *limit = re.split(r",? (?:with )?up to ", normalise(text).rstrip("."), maxsplit=1)
    action = _action(" ".join(word for word in what.split() if word not in _FILLERS), text)
    if not limit:
        return action
    if action.action not in (op.FIGHT, op.STAY_IN, op.PLAY_SPECIAL):
        raise InputError(f"`up to` cannot go with {shown(what)}")
    return action._replace(most_cards=parse_number(re.sub(" cards?$", "", limit[0]), parameters))


def _action(what: str, text: str) -> Action:
    if what in _FIXED:
        return _FIXED[what]
    if rest := _after("fight for ", what):
        return Action(TURN, op.FIGHT, _any_of(rest, _PRIZES, "prize"))
    if rest := _after("build for ", what):
        if get_close_matches(rest, ["connections", "later"]):
            raise InputError(unknown("action", what[:80], _FIXED))
        return Action(BUILD, op.FOR_TILE, _any_of(re.sub(r"\b tiles?\b", "", rest), _TILES, "tile"))
    if rest := _after("choose ", what):
        if not re.fullmatch(f"(option )?[1-{MAX_OPTIONS}]", rest):
            raise InputError(f"`choose` takes an option's number, from 1 to {MAX_OPTIONS}")
        return Action(CHOOSE, op.CHOOSE_OPTION, 1 << int(rest[-1]))
    if rest := _after("draft ", what):
        return _draft(rest)
    if rest := _after("play ", what):
        name = re.sub(r"^special | special\b| card$", "", rest)
        if (special := known_word(name, words_for(SPECIAL))) is None:
            raise InputError(unknown("special card", name[:80], words_for(SPECIAL)))
        return Action(TURN, op.PLAY_SPECIAL, special=special)
    forms = [form.removesuffix(" up to N cards") for form in ACTIONS]
    raise InputError(unknown("action", text[:80], forms))


def _after(start: str, text: str) -> str:
    return text.removeprefix(start) if text.startswith(start) else ""


def _options(text: str) -> list[str]:
    return re.split(r" ?, ?(?:or )?| or ", text)


def _any_of(text: str, sets: Mapping[str, int], kind: str) -> int:
    members = 0
    for typed in _options(text):
        if (word := known_word(typed, tuple(sets))) is None:
            raise InputError(unknown(kind, typed[:80], sets))
        members |= sets[word]
    return members


def _draft(text: str) -> Action:
    cards = []
    for option in _options(text):
        words = re.sub(r"\b (colour|cards?)\b", "", option).split() or [option]
        _any_of(",".join(words), _GROUPS | _SYMBOLS, "colour or symbol")
        groups = [word for word in words if known_word(word, tuple(_GROUPS))]
        symbols = [word for word in words if word not in groups]
        if len(groups) > 1 or len(symbols) > 1:
            raise InputError(f"name at most one colour and one symbol, not {shown(option)}")
        group = _any_of(groups[0], _GROUPS, "colour") if groups else 0
        cards.append((group, _any_of(symbols[0], _SYMBOLS, "symbol") if symbols else 0))
    group_sets, symbol_sets = (set(part) for part in zip(*cards, strict=True))
    if min(len(group_sets), len(symbol_sets)) > 1 or any(
        0 in sets and len(sets) > 1 for sets in (group_sets, symbol_sets)
    ):
        raise InputError(f"`or` joins colours or symbols, not both; give {shown(text)} two rules")
    return Action(DRAFT, op.DRAFT_CARD, _union(group_sets) or -1, _union(symbol_sets))


def _union(sets: set[int]) -> int:
    return sets.pop() | _union(sets) if sets else 0
