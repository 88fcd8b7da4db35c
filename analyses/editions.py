"""How two editions differ in play, and what of an edition a player has to learn."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from tajsim.simcore.edition import Edition, load_edition

Key = tuple[str, ...]
_LABELS = ("format", "name", "version", "provenance", "players")
# These change where a seat starts or who wins a tie, and not how the game is best played.
HANDICAPS = ("starting_points", "extra_cards", "gifts", "tie_break")


def in_play(edition: Edition, players: int) -> dict[Key, Any]:
    """Every value that bears on a game of that many players."""
    return dict(leaves(_table(edition, players)))


def changes(before: Edition, after: Edition, players: int) -> list[str]:
    """What differs in a game of that many players, as settings. None means the same game."""
    old, new = (in_play(edition, players) for edition in (before, after))
    return [
        f"{'.'.join(key)}={as_text(new[key])}" if key in new else f"no {'.'.join(key)}"
        for key in new | old
        if old.get(key) != new.get(key)
    ]


def settings(before: Edition, after: Edition, players: int) -> list[str]:
    """The `changes`, with those of `rules` for that number of players alone."""
    made = changes(before, after, players)
    return [f"players.{players}.{each}" if each.startswith("rules.") else each for each in made]


def shift(before: Edition, after: Edition, players: int) -> int | None:
    """The points that every seat gains at the start, if nothing else differs."""
    old, new = (in_play(edition, players) for edition in (before, after))
    starts = (each.pop(("rules", "starting_points"))[:players] for each in (old, new))
    gains = {later - earlier for earlier, later in zip(*starts, strict=True)}
    return gains.pop() if old == new and len(gains) == 1 else None


@lru_cache(maxsize=1024)
def game_to_learn(edition: Edition, players: int) -> Edition:
    """The edition without its labels and handicaps. Two that need the same play give equal ones."""
    standard, table = load_edition().as_table(), _table(edition, players)
    rules, usual = table["rules"], standard["rules"]
    rules["starting_hand"] += min(rules["extra_cards"][:players])
    rules |= {key: usual[key] for key in HANDICAPS}
    if rules["visits"] == len(edition.board.provinces):
        rules["visits"] = usual["visits"]
    for rule in table["house_rules"]:
        rule.pop("why", None)
    return Edition.model_validate(standard | table)


def leaves(table: Mapping[str, Any], path: Key = ()) -> Iterator[tuple[Key, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, (*path, key))
        else:
            yield (*path, key), value


def as_text(value: Any) -> str:
    """A value as a reader would write it, without quotes or spaces."""
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}={as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(as_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _table(edition: Edition, players: int) -> dict[str, Any]:
    table = {key: value for key, value in edition.as_table().items() if key not in _LABELS}
    return table | {"rules": edition.rules_for(players).model_dump(mode="json", exclude_none=True)}
