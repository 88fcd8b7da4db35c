"""Which effects of a change go without saying, so that `whatif` can lead with the others."""

import re
from collections.abc import Sequence

# A pattern for what is changed, and one for the metrics that the change plainly moves.
_PLAIN = (
    (r".*", "mean_score"),
    (r"specials\.(.*)\.\w+", r"card_{}_win_rate|card_spread"),
    (r"specials\.(.*)\.(points|tokens|returns)", "points_special"),
    (r"rules\.(palace|connection)_points", "points_{}s"),
    (r"rules\.taj_mahal_points|tiles\.bonus\..*|board\.fortresses", "points_bonus"),
    (r"tiles\..*", "points_goods"),
    (r"board\.roads", "points_connections"),
    (r"rules\.(end_\w+|hand_limit)", "points_hand"),
    (r"rules\.(starting_points|gifts)", "points_start"),
    (r"house_rules|(parameters|counters)\..*", "points_house|points_start"),
    (r"rules\.(starting_points|extra_cards|gifts|bans|tie_break)", r"seat_.*"),
    (r"rules\.(start_player\w*|turn_order)", r"seat_.*"),
    (r"rules\.tie_break", "ties"),
    (r"rules\.(\w+_points|visits)|board\.provinces\..*", "winning_margin"),
    (r"rules\.visits|board\.provinces\..*", r"points_\w+|lead_changes"),
    (r"rules\.(starting_hand|extra_cards|pass_cards|cards_drafted)", "fight_length|points_hand"),
    (r"rules\.(\w+_hand|\w+_cards|cards_drafted|blind_draft|visits)", "decisions"),
    (r"board\.provinces\..*", "decisions"),
)


def is_expected(metric: str, changes: Sequence[str]) -> bool:
    """`changes` are as `variants.changes` gives them."""
    keys = {change.partition("=")[0].removeprefix("no ") for change in changes}
    matches = ((re.fullmatch(changed, key), moved) for changed, moved in _PLAIN for key in keys)
    return any(
        re.fullmatch(moved.format(*(re.escape(part or "") for part in match.groups())), metric)
        for match, moved in matches
        if match
    )
