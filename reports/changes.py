"""How two editions differ: in words, and key by key."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from tajsim.reports.rule_words import added_and_dropped, arrow, rule_in_words
from tajsim.reports.special_cards import describe_special
from tajsim.reports.wording import counted, listed
from tajsim.simcore.edition import Edition
from tajsim.simcore.words import PLAYER_COUNTS

_LABELS = ("format", "name", "version", "provenance")
_LONGEST = 90
_WORDED = (
    "rules",
    "players",
    "specials",
    "deck",
    "tiles",
    "board",
    "house_rules",
    "parameters",
    "counters",
)
# Each takes the card's name and "old → new".
_OF_A_SPECIAL = {
    "points": "the {} card scores {}",
    "tokens": "the {} card costs {} tokens",
    "draw": "the {} card draws {}",
    "won_with": "the {} card's tokens: {}",
    "symbols": "the {} card's symbols: {}",
}
_SWITCHES = {
    "any_colour": ("no longer allows any colour", "allows any colour"),
    "returns": ("goes back beside the board after each use", "is kept after use"),
}


def in_words(before: Edition, after: Edition, players: int | None = None) -> list[str]:
    """A short phrase for each change, such as "12 → 9 visits"; none for the same game.

    Without `players`, a change that holds for only some numbers of players says which.
    """
    old, new = before.as_table(), after.as_table()
    others = [key for key in new | old if key not in (*_LABELS, *_WORDED)]
    return [
        *_rules(before, after, PLAYER_COUNTS if players is None else (players,)),
        *_house_rules(before, after),
        *(
            f"{name.rpartition('.')[2].replace('_', ' ')}: {arrow(was, now)}"
            for key in others
            for name, was, now in _differences(key, old.get(key), new.get(key))
        ),
        *_specials(before, after),
        *_deck(before, after),
        *_tiles(before, after),
        *_board(before, after),
    ]


def _rules(before: Edition, after: Edition, counts: Sequence[int]) -> list[str]:
    found: dict[str, list[str]] = {}
    for players in counts:
        old, new = (_in_play(edition, players) for edition in (before, after))
        for key in new | old:
            if old.get(key) != new.get(key):
                for phrase in dict.fromkeys(rule_in_words(key, old.get(key), new.get(key))):
                    found.setdefault(phrase, []).append(str(players))
    return [
        phrase if len(among) == len(counts) else f"with {listed(among)} players, {phrase}"
        for phrase, among in found.items()
    ]


def _in_play(edition: Edition, players: int) -> dict[str, Any]:
    rules = edition.rules_for(players).model_dump(mode="json", exclude_none=True)
    by_seat = {key: rules[key][:players] for key in ("starting_points", "extra_cards")}
    seated = {key: [x for x in rules[key] if x["seat"] <= players] for key in ("gifts", "bans")}
    visits = rules.pop("visits", 0) or len(edition.board.provinces)
    return {"visits": visits, **rules, **by_seat, **seated}


def _house_rules(before: Edition, after: Edition) -> Iterator[str]:
    """A rule whose numbers alone have changed is given by those numbers."""
    revalued = before.model_copy(update={"parameters": before.parameters | after.parameters})
    old, new = (
        [*map(each.wording.setting_up, each.counters), *each.rule_sentences]
        if each.house_rules
        else []
        for each in (revalued, after)
    )
    yield from added_and_dropped(old, new, lambda sentence: sentence.removesuffix("."))
    for name, value in before.parameters.items():
        if after.parameters.get(name, value) != value:
            yield f"{name.replace('_', ' ')}: {arrow(value, after.parameters[name])}"


def _specials(before: Edition, after: Edition) -> Iterator[str]:
    yield from (f"no {name} card" for name in before.specials if name not in after.specials)
    for name, card in after.specials.items():
        if name not in before.specials:
            yield f"a new {name} card (w{describe_special(card)[1:-1]})"
            continue
        for key, new in card:
            old = getattr(before.specials[name], key)
            if old != new and key in _SWITCHES:
                yield f"the {name} card {_SWITCHES[key][new]}"
            elif old != new:
                ends = ("+".join(x) or None if isinstance(x, tuple) else x for x in (old, new))
                yield _OF_A_SPECIAL[key].format(name, arrow(*ends))


def _deck(before: Edition, after: Edition) -> Iterator[str]:
    resized, remixed = [], []
    for group, faces in after.deck.items():
        old, new = sum(before.deck[group].values()), sum(faces.values())
        if old != new:
            resized.append((arrow(old, new), group))
        elif faces != before.deck[group]:
            remixed.append(group)
    for change in dict(resized):
        groups = [group for each, group in resized if each == change]
        yield f"{change} {listed(groups)} cards{' each' * (len(groups) > 1)}"
    if remixed:
        yield f"other symbols on the {listed(remixed)} cards"


def _tiles(before: Edition, after: Edition) -> Iterator[str]:
    old, new = before.tiles, after.tiles
    if len(old.province) != len(new.province):
        return  # Another board, which needs other tiles.
    if altered := sum(a != b for a, b in zip(old.province, new.province, strict=True)):
        yield f"other goods on {counted(altered, 'province tile')}"
    counts = {
        tile: (old.bonus.get(tile, 0), new.bonus.get(tile, 0)) for tile in new.bonus | old.bonus
    }
    if moved := [f"{tile} {arrow(*ends)}" for tile, ends in counts.items() if ends[0] != ends[1]]:
        yield f"bonus tiles: {listed(moved)}"


def _board(before: Edition, after: Edition) -> Iterator[str]:
    old, new = before.board, after.board
    if old.cities != new.cities:
        sizes = counted(len(new.provinces), "province"), f"{len(new.cities)} cities"
        yield f"another board ({listed(sizes)})"
        return
    was, now = (set(map(frozenset, board.roads)) for board in (old, new))
    for roads, verb in ((now - was, "added"), (was - now, "removed")):
        if roads:
            yield f"{counted(len(roads), 'road')} {verb}"
    if set(old.fortresses) != set(new.fortresses):
        yield "other fortresses"
    if old.capital != new.capital:
        yield f"the capital: {arrow(old.capital, new.capital)}"


def changes(before: Edition, after: Edition) -> list[tuple[str, str, str]]:
    """Each key that differs, with its value before and after."""
    old, new = (
        {key: value for key, value in edition.as_table().items() if key not in _LABELS}
        for edition in (before, after)
    )
    return list(_differences("", old, new))


def _differences(key: str, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    if old == new:
        return
    if key == "board.provinces" or not (isinstance(old, dict) or isinstance(new, dict)):
        yield key, _shown(old), _shown(new)
        return
    old, new = old or {}, new or {}
    for name in old | new:
        yield from _differences(f"{key}.{name}".lstrip("."), old.get(name), new.get(name))


def _shown(value: Any) -> str:
    if value is None:
        return "not set"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST else f"{len(value)} entries"
