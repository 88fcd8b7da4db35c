"""The referee under altered rules and as a judge of `greedy`, on games derived from the rules."""

import pytest
from referee import Foul, check_greedy, check_record

TWO_PROVINCES = {
    "extends": "standard@1",
    "replace": ["board.provinces", "tiles.bonus"],
    "tiles": {"province": [["tea"], ["tea", "rice"]], "bonus": {"+2": 1}},
    "board": {
        "fortresses": ["N1", "Agra"],
        "roads": [["N2", "S1"]],
        "provinces": {
            "N": {city: [0, 0] for city in ("N1", "N2", "N3", "N4")},
            "S": {city: [0, 0] for city in ("S1", "S2", "S3", "Agra")},
        },
    },
}
# One card each, no display and nothing for passing keep these records short.
BARE = {"starting_hand": 1, "cards_drafted": 0, "display_shortfall": 0, "pass_cards": 0}
RED, GREEN, YELLOW = "red:general+mogul", "green:elephant+elephant", "yellow:elephant+elephant"


def game(events, scores, rules=None, hands=([RED], [GREEN], [YELLOW]), **edition):
    return {
        "format": 1,
        "players": 3,
        "edition": {**TWO_PROVINCES, **edition, "rules": {**BARE, **(rules or {})}},
        "setup": {"province_order": ["N", "S"], "bonus_tiles": {"N1": "+2"}},
        "hands": hands,
        "events": events,
        "scores": scores,
    }


def visit(number, *display):
    return {"type": "visit", "number": number, "display": display}


def play(seat, *cards, score=0, **rest):
    return {"type": "play", "seat": seat, "cards": cards, "score": score, **rest}


def out(seat, score=0, tile=False, drawn=(), drafted=(), **palaces):
    taken = {"palaces": palaces, "province_tile": tile, "drawn": drawn, "drafted": drafted}
    return {"type": "withdraw", "seat": seat, "score": score, **taken}


def gift(seat, score=0, **what):
    return {"type": "gift", "seat": seat, "score": score, **what}


def idle(number, scores=(0, 0, 0), first=None):
    seats = [((first or number) + step - 1) % 3 + 1 for step in range(3)]
    return [visit(number), *(out(seat, scores[seat - 1]) for seat in seats)]


def red_wins(score, **palaces):
    """Seat 1 plays its general and mogul unopposed in the first visit; nobody plays again."""
    first = [visit(1), play(1, RED), out(2), out(3), out(1, score, **palaces)]
    return [*first, *idle(2, (score, 0, 0))]


def refused(record, cause):
    with pytest.raises(Foul, match=cause):
        check_record(record)


def test_crown_palaces_count_towards_the_limit_in_the_order_of_building():
    general, crown = red_wins(3, general="N1"), red_wins(1, mogul="N1")
    check_record(game(general, [3, 1, 1], {"palace_limit": 1}))
    check_record(game(crown, [1, 1, 1], {"palace_limit": 1, "crown_first": True}))
    refused(game(general, [3, 1, 1]), "mogul's palace was won but not built")
    refused(game(crown, [1, 1, 1], {"palace_limit": 1}), "general's palace")


def test_a_banned_prize_is_not_won_but_its_symbols_block_others():
    hands = [RED], ["green:general+mogul"], [YELLOW]
    start = [visit(1), play(1, RED), play(2, *hands[1]), out(3), out(1)]
    rules = {"bans": [{"seat": 2, "ban": "crown"}]}
    events = [*start, out(2, 1, general="N2"), *idle(2, (0, 1, 0))]
    check_record(game(events, [0, 1, 1], rules, hands))
    events[4] = out(1, 1, mogul="N2")
    refused(game(events, [1, 1, 1], rules, hands), "event 5: palaces built")


def test_a_ban_on_passing_yields_when_there_is_no_legal_play():
    rules = {"bans": [{"seat": 1, "ban": "pass"}]}
    check_record(game(red_wins(1, general="N2", mogul="N2"), [1, 1, 1], rules))
    refused(game([*idle(1), *idle(2)], [1, 1, 1], rules), "event 2: .*banned from passing")


def test_a_ban_on_white_cards():
    rules = {"extra_cards": [1], "bans": [{"seat": 1, "ban": "white"}]}
    hands = [RED, "white:monk"], [GREEN], [YELLOW]
    refused(game([visit(1), play(1, *hands[0])], [], rules, hands), "banned from playing white")


@pytest.mark.parametrize(
    ("rule", "points", "first"),
    [("trailing", [0, 1, 0], 3), ("trailing", [0, 0, 0], 2), ("leading", [1, 0, 0], 1)],
)
def test_the_start_goes_by_score_with_ties_clockwise_from_the_rotation(rule, points, first):
    rules = {"start_player": rule, "starting_points": points}
    scores = [start + 1 for start in points]
    check_record(game([*idle(1, points), *idle(2, points, first)], scores, rules))
    refused(game([*idle(1, points), *idle(2, points, first % 3 + 1)], scores, rules), "to move")


@pytest.mark.parametrize(
    ("tie_break", "wins"), [([], [0.5, 0.5, 0]), ([3], [0.5, 0.5, 0]), ([3, 2, 1], [0, 1, 0])]
)
def test_tied_winners(tie_break, wins):
    rules = {"tie_break": tie_break, "starting_points": [1, 1, 0]}
    record = game([*idle(1, (1, 1, 0)), *idle(2, (1, 1, 0))], [2, 2, 1], rules)
    check_record({**record, "wins": wins})
    refused({**record, "wins": [1, 0, 0]}, "wins")


def test_tied_colours_score_only_under_their_rule():
    hands, events = ([RED, GREEN], [GREEN], [YELLOW]), [*idle(1), *idle(2)]
    check_record(game(events, [2, 1, 1], {"extra_cards": [1], "end_tied_colours": True}, hands))
    refused(game(events, [2, 1, 1], {"extra_cards": [1]}, hands), "final scores")


def test_gifts_score_and_can_change_who_starts():
    gifts = [{"seat": 1, "good": "tea"}] * 2 + [{"seat": 3, "visit": 2, "points": 5}]
    events = [gift(1, 1, good="tea"), gift(1, 3, good="tea"), *idle(1, (3, 0, 0))]
    events += [gift(3, 5, points=5), *idle(2, (3, 0, 5), first=3)]
    check_record(game(events, [4, 1, 6], {"gifts": gifts, "start_player": "leading"}))
    refused(game(events, [4, 1, 6], {"gifts": gifts[:2]}), "a visit event is due")


def test_a_gift_card_is_of_its_kind_and_missing_only_if_the_deck_has_none():
    def given(kind, card, score):
        events = [gift(1, card=card), *idle(1), *idle(2)]
        return game(events, [score, 1, 1], {"gifts": [{"seat": 1, "card": kind}]})

    check_record(given("monk", "white:monk", 2))
    check_record(given("red:mogul+general", None, 1))
    refused(given("green", "white:monk", 2), "not of the kind")
    refused(given("white", None, 1), "though the deck holds one")
    refused(given("any", RED, 2), "not in the deck")


def test_a_holder_keeps_its_tokens_even_if_an_earlier_seat_takes_the_card():
    tokens = [{"seat": seat, "token": "monk"} for seat in (1, 1, 2, 2)]
    gifts = [{"seat": 2, "special": "colour"}, *tokens]
    given = [gift(2, card="special:colour"), *(gift(**token) for token in tokens)]
    one, two = ({"type": "special", "seat": seat, "card": "special:colour"} for seat in (1, 2))
    at_once, later = [*given, *idle(1), one, two, *idle(2)], [*given, *idle(1), one, *idle(2), two]
    check_record(game(at_once, [1, 2, 1], {"gifts": gifts}))
    check_record(game(later, [1, 2, 1], {"gifts": gifts, "holder_hands_in": False}))
    refused(game(later, [1, 2, 1], {"gifts": gifts}), "a special event is due")


def test_an_invented_special_card_does_everything_at_once():
    card = {"points": 3, "draw": 1, "symbols": ["elephant"], "returns": False}
    events = [gift(1, card="special:colour"), visit(1)]
    events += [
        play(1, RED, "special:colour", score=3, drawn=["green:monk+general"]),
        out(2),
        out(3),
    ]
    events += [play(1, "green:monk+general", score=3)]  # red did not fix the colour
    events += [out(1, 5, True, general="N2", monk="N3", mogul="N2"), *idle(2, (5, 0, 0))]
    rules = {"gifts": [{"seat": 1, "special": "colour"}]}
    check_record(game(events, [5, 1, 1], rules, specials={"colour": card}))
    fixes_colour = {"colour": {**card, "any_colour": False}}
    refused(game(events, [5, 1, 1], rules, specials=fixes_colour), "must follow its colour")


def test_the_discards_are_shuffled_only_when_the_deck_is_empty_and_then_draws_run_short():
    spare = "white:monk"
    faces = (card.split(":") for card in (RED, GREEN, YELLOW, spare))
    deck = {"deck": {group: {face: 1} for group, face in faces}}
    deck["replace"] = [*TWO_PROVINCES["replace"], "deck"]
    first = [visit(1), play(1, RED), play(2, GREEN), play(3, YELLOW)]
    first += [out(1, 1, general="N2", mogul="N2"), out(2), out(3, 1, True), visit(2)]

    def drawing(*cards):
        second = [out(2, drawn=cards), out(3, 1, drawn=[YELLOW, RED]), out(1, 1)]
        return game(first + second, [1, 2, 2], {"pass_cards": 2}, **deck)

    check_record(drawing(GREEN, spare))
    refused(drawing(GREEN, RED), "shuffled with white:monk in the deck")


def test_greedy_plays_for_two_prizes_and_builds_on_the_bonus_tile():
    check_greedy(game(red_wins(3, general="N1", mogul="N4"), [3, 1, 1]), [1])
    with pytest.raises(Foul, match="event 5: greedy builds on N1"):
        check_greedy(game(red_wins(1, general="N2", mogul="N1"), [1, 1, 1]), [1])
    with pytest.raises(Foul, match=r"event 2: greedy plays red:general\+mogul for 4.5"):
        check_greedy(game([*idle(1), *idle(2)], [1, 1, 1]), [1])


def test_greedy_passes_rather_than_play_for_one_point():
    with pytest.raises(Foul, match=r"event 3: greedy withdraws for 1; this play is -0\.5"):
        check_greedy(game([visit(1), out(1), play(2, GREEN)], []), [2])


def test_greedy_drafts_white_and_then_its_longest_colour():
    white, green, red = display = "white:monk", "green:monk+general", "red:monk+general"

    def drafting(*cards):
        events = [visit(1, *display), play(1, RED), out(2, drafted=cards)]
        return game(events, [], {"cards_drafted": 2, "display_shortfall": 3})

    for cards, cause in [
        ((green, white), "event 3: greedy drafts white"),
        ((white, red), "event 3: greedy drafts green"),
        ((white, green), "event 4: the record ends"),
    ]:
        with pytest.raises(Foul, match=cause):
            check_greedy(drafting(*cards), [2])
