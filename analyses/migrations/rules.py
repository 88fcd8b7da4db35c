"""Games of rules version 1, whose editions get the keys that ask for that version's readings."""

import re
from typing import Any

from tajsim.simcore.engine.state import RULES_VERSION

Json = dict[str, Any]


def with_old_readings(stored: Json) -> Json:
    """A run or a record that today's engine plays as it was played. It is changed in place."""
    if stored.get("rules_version") == 1:
        stored["rules_version"] = RULES_VERSION
        _upgrade_editions(stored)
    return stored


def _upgrade_editions(value: object) -> None:
    """They lie at any depth of a run's options."""
    if isinstance(value, dict) and isinstance(edition := value.get("edition"), dict):
        _upgrade(edition)
    for key, part in value.items() if isinstance(value, dict) else ():
        if key not in ("edition", "events"):
            for each in part if isinstance(part, list) else [part]:
                _upgrade_editions(each)


def _tables(values: object) -> list[Json]:
    listed = list(values.values()) if isinstance(values, dict) else values
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _upgrade(edition: Json) -> None:
    house_rules = _tables(edition.get("house_rules"))
    rules = _tables([each.get("rules") for each in (edition, *_tables(edition.get("players")))])
    needs = {
        "buyer_hands_in_all": any(each.get("holder_hands_in") is False for each in rules),
        "house_rules_in_turn": any(r.get("on") not in ("play", "withdraw") for r in house_rules),
        "house_points_as_start": any(re.match("(?i)score", str(r.get("do"))) for r in house_rules),
    }
    for key in filter(needs.get, needs):
        if isinstance(edition.setdefault("rules", {}), dict):
            edition["rules"][key] = True
