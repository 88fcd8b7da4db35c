"""The example editions, and the rest of the rule language, on positions worked out by hand."""

import re
import tomllib
from collections import Counter

import layout
import pytest
from deciding import Seated, decided, holds, seen
from house_rules import EXAMPLES
from playing import arm_of, play, record
from positions import position

import tajsim
from tajsim.reports.replay import replay_page, tell_game
from tajsim.simcore.errors import InputError
from tajsim.strategies import Plugin

RED, GREEN, VIOLET = (f"{colour}:monk+elephant" for colour in ("red", "green", "violet"))
MOGUL, GENERAL, WHITE = "red:mogul+elephant", "red:monk+general", "white:elephant"


def example(name, **scene):
    edition = tomllib.loads((EXAMPLES / f"{name}.toml").read_text("utf-8"))
    settings = {key: value for key, value in edition.items() if key not in ("extends", "name")}
    return position(settings=settings, **scene)


def ruled(*house_rules, **scene):
    return position(settings={"house_rules": house_rules}, **scene)


def of_all(scene, fact):
    return [seat[fact] for seat in scene["seats"]]


def house_points(scene):
    return [points["house"] for points in of_all(scene, "points")]


def test_every_player_with_the_fewest_points_draws():
    scene = example("last-draws", scores={2: 1}, display=[], rules={"pass_cards": 0})
    scene.end_visit()
    assert of_all(scene, "hand_size") == [1, 0, 1]


@pytest.mark.parametrize(("in_turn", "paid"), [(False, [3, 0, 0]), (True, [3, 3, 3])])
def test_every_seat_is_read_before_any_is_paid_unless_the_edition_asks_otherwise(in_turn, paid):
    rule = {"on": "visit_ends", "when": "rank = players", "do": "score 3"}
    scene = ruled(rule, scores={2: 1, 3: 2}, rules={"house_rules_in_turn": in_turn})
    scene.end_visit()
    assert house_points(scene) == paid


def test_a_cap_leaves_room_for_a_fourth_card_but_not_a_fifth():
    played = {1: [RED, WHITE, "red:vizier+elephant"]}
    scene = example("bid-cap", played=played, hands={1: [RED, RED, WHITE]})
    assert scene.legal() == [f"play {RED}", "withdraw"]
    with pytest.raises(InputError, match="cannot play"):
        scene.play(RED, WHITE)
    scene.play(RED)
    layout.give_turn(scene.state, 1)
    assert scene.legal() == ["withdraw"]


def test_a_friendly_tie_goes_to_the_first_who_withdraws():
    scene = example("friendly-ties", played={1: [RED], 2: [GREEN, WHITE]})
    assert (scene.withdraw(), scene.withdraw()) == (["monk"], ["elephant"])


def test_the_elephants_winner_pays_rivals_who_showed_one_before_or_after():
    played = {1: [RED], 2: ["green:elephant+elephant"], 3: ["violet:monk+general"]}
    scene = example("pay-the-outbid", players=4, played=played, hands={3: [VIOLET]})
    scene.withdraw(), scene.withdraw()
    scene.play(VIOLET)
    scene.end_visit()
    assert house_points(scene) == [1, -2, 1, 0]


@pytest.mark.parametrize(
    ("scores", "sizes"),
    [({2: 9}, [1, 0, 1]), ({2: 9, 3: 9}, [1, 0, 1]), ({3: 9}, [1, 1, 0]), ({3: 1}, [0, 1, 1])],
)
def test_the_general_steals_from_the_leader_if_that_is_someone_else(scores, sizes):
    hands = {2: [GREEN, "special:points"], 3: [VIOLET]}
    scene = example("steal", played={1: [GENERAL]}, hands=hands, scores=scores, display=[])
    scene.withdraw()  # which scores 1
    assert of_all(scene, "hand_size") == sizes
    assert of_all(scene, "known_cards") == [[], ["special:points"], []]


def facing_a_choice():
    scene = example("crown-choice", played={1: [MOGUL]}, deck=[WHITE], display=[])
    scene.move("withdraw", "build A1")
    return scene


@pytest.mark.parametrize(("option", "points", "hand"), [(1, 2, []), (2, 0, [WHITE])])
def test_the_moguls_winner_chooses(option, points, hand):
    scene = facing_a_choice()
    assert (scene.legal(), scene["options"]) == (
        ["choose 1", "choose 2"],
        ["score 2 points", "draw 1 card"],
    )
    scene.move(f"choose {option}")
    assert (scene.points(1, "house"), scene.hand(1), scene["to_move"]) == (points, hand, 2)


def test_scripts_and_plug_ins_choose_and_one_that_says_nothing_takes_the_better_option():
    scene = facing_a_choice()
    assert decided(scene, ("choosing = 2", "choose 1"), "choose 3", "choose 2") == (3, "choose 2")
    assert seen(scene, lambda view: (view.options, view.choosing)) == ((1, 2), 1)
    last = Plugin(choose=lambda view: view.options[len(view.options) - 1])
    assert str(Seated(scene.state, last).move(scene.state)) == "choose 2"
    for strategy in ("expert", "greedy", "master@1"):
        rule = {"on": "withdraw", "choose": ["lose 1", "draw 1", "score 30", "the leader scores 3"]}
        scene = ruled(rule, scores={2: 5})
        scene.move("withdraw")
        assert set(scene.choices(strategy, 5)) == {"choose 3"}


def test_master_sees_in_its_playouts_what_the_usual_choice_does_not():
    rules = [{"on": "withdraw", "choose": ["score 2", "add 1 to stake"]}]
    rules += [{"on": "visit_ends", "do": "score 20 * stake"}]
    scene = position(settings={"house_rules": rules, "counters": {"stake": {}}})
    scene.move("withdraw")
    assert [set(scene.choices(each, 9)) for each in ("expert", "master@1")] == [
        {"choose 1"},
        {"choose 2"},
    ]


@pytest.mark.parametrize(("hand", "legal"), [([RED], ["choose 1", "choose 2"]), ([], ["choose 2"])])
def test_an_option_that_cannot_be_paid_for_is_not_offered(hand, legal):
    scene = ruled({"on": "withdraw", "choose": ["discard 1; score 3", "nothing"]}, hands={1: hand})
    scene.move("withdraw")
    assert scene.legal() == legal


def test_lapsed_elephants_add_up_once_a_visit_and_go_to_the_next_winner():
    scene = example("carry-over", hands={3: [RED]})
    scene.next_visit(), scene.next_visit()
    assert scene["counters"] == {"pot": 4} and holds(scene, "counter(pot) = 4")
    scene.play(RED)
    scene.end_visit()
    assert (house_points(scene), scene["counters"]) == ([0, 0, 4], {"pot": 0})


def test_the_network_that_joins_most_provinces_scores_and_not_the_most_palaces():
    palaces = {1: ["A4", "D2"], 2: ["B1", "B2", "B3", "K1", "L3"]}
    scene = example("longest-road", visiting="H", palaces=palaces)
    scene.next_visit()
    assert house_points(scene) == [5, 0, 0]


def in_role(role, **scene):
    scene = example("roles", **scene)
    for seat, each in enumerate([role, *["scout" if role != "scout" else "painter"] * 2]):
        scene.state.set_counters(seat, {"role": each})
    layout.give_turn(scene.state, 1)
    return scene


@pytest.mark.parametrize(("role", "points"), [("merchant", 1), ("builder", 2), ("diplomat", 0)])
def test_roles_that_score(role, points):
    scene = in_role(role, played={1: [RED, MOGUL]})
    scene.withdraw()
    assert scene.points(1, "house") == points


@pytest.mark.parametrize("role", ["diplomat", "scout", "painter"])
def test_roles_that_bend_a_rule(role):
    scene = in_role(role, played={1: [MOGUL], 2: ["green:mogul+elephant"]})
    assert holds(scene, f"dealt({role})")
    assert scene.withdraw() == ["mogul"] * (role == "diplomat")
    scene = in_role(role, display=[])
    scene.withdraw()
    assert scene.of(1, "hand_size") == 1 + (role == "scout")
    scene = in_role(role, played={1: [RED]}, hands={1: [RED, GREEN, GREEN, VIOLET]})
    assert len(scene.legal()) == (4 if role == "painter" else 2)
    if role == "painter":
        scene.play(GREEN)
        layout.give_turn(scene.state, 1)
        assert scene.legal() == [f"play {GREEN}", f"play {RED}", "withdraw"]


def test_roles_are_different_and_even_and_leave_the_hands_as_they_were():
    firsts = Counter()
    for deal in range(1, 201):
        view = tajsim.Game(5, seed=1, deal=deal, edition=EXAMPLES / "roles.toml").view(1)
        assert len({seat["counters"]["role"] for seat in view["seats"]}) == 5
        firsts[view["counters"]["role"]] += 1
    assert list(firsts.values()) == pytest.approx([40] * 5, abs=20)  # 3.5 standard errors
    assert view["hand"] == tajsim.Game(5, seed=1, deal=200).view(1)["hand"]


def test_a_secret_good_scores_at_the_end():
    scene = example(
        "secret-goods", visiting="H", goods=dict.fromkeys((1, 2), ("tea", "tea", "rice"))
    )
    for seat, goal in enumerate(("tea", "rice", "tea")):
        scene.state.set_counters(seat, {"goal": goal})
    assert seen(scene, lambda view: (view.counter_of(1, 1), view.counter_of(2, 1))) == (2, 0)
    scene.next_visit()
    assert house_points(scene) == [4, 2, 0]


def test_a_secret_reaches_no_rivals_view_guess_text_or_page():
    scene = example("secret-goods")
    own = scene["counters"]
    twins = [layout.redealt(scene.state, 1, seed) for seed in range(40)]
    assert of_all(scene, "counters") == [{}] * 3
    assert all(twin.counters(0, secret=True) == own for twin in twins)
    assert len({twin.counters(1, secret=True)["goal"] for twin in twins}) == 4
    game = record(arm_of(["greedy"] * 3, EXAMPLES / "secret-goods.toml"))
    goals = [seat["goal"] for seat in game["counters"]["seats"]]
    assert len(set(goals)) > 1
    for shown in (tell_game, lambda game, seat: replay_page([game], seat)):
        for seat, known in ((1, goals[:1]), (None, goals)):
            assert set(re.findall(r"goal:\s+(\w+)", shown(game, seat))) == set(known)


def test_who_passes_drafts_a_third_card_and_draws_none():
    scene = example("pass-drafts", played={2: [RED]})
    assert len(scene["display"]) == 8
    scene.end_visit()
    assert (
        [len(cards) for cards in of_all(scene, "known_cards")]
        == of_all(scene, "hand_size")
        == [3, 2, 3]
    )


def test_a_ban_on_every_move_leaves_no_seat_without_one():
    rules = [{"forbid": each} for each in ("playing", "building", "drafting", "withdrawing")]
    scene = ruled(*rules, hands={1: [RED]})
    assert scene.legal() == ["withdraw"]
    scene = ruled(*rules[1:], played={1: [RED]}, hands={1: [RED]})
    assert scene.legal() == [f"play {RED}"]
    scene.play(RED)
    layout.give_turn(scene.state, 1)
    scene.move("withdraw")
    assert (scene["to_move"], scene.of(1, "palaces"), scene.of(1, "tokens")["monk"]) == (2, [], 1)


def test_cards_that_are_passed_round_the_table_move_one_seat():
    rule = {"on": "visit_ends", "do": "give 5 cards to the next rival"}
    scene = ruled(rule, hands={1: [RED], 2: [GREEN], 3: [VIOLET]}, other_cards=False)
    scene.end_visit()
    assert [scene.hand(seat) for seat in (1, 2, 3)] == [[VIOLET], [RED], [GREEN]]


def test_a_rule_that_names_who_acts_applies_once():
    scene = ruled({"on": "visit_ends", "do": "the last player scores 3"}, scores={2: 1})
    scene.end_visit()
    assert house_points(scene) == [3, 0, 3]


@pytest.mark.parametrize(("keys", "left"), [({}, 2), ({"buyer_hands_in_all": True}, 0)])
def test_who_buys_a_card_is_its_holder_and_keeps_the_other_tokens(keys, left):
    scene = position(tokens={1: ["general"] * 4}, rules={"holder_hands_in": False, **keys})
    scene.end_visit()
    assert (scene.of(1, "tokens")["general"], scene.of(1, "special_cards")) == (
        left,
        ["special:elephant"],
    )


def test_house_points_have_a_source_and_a_column_of_their_own(tmp_path):
    rule = {"on": "game_starts", "do": "score seat"}
    asked = {"players": 3, "games": 2, "seed": 1, "jobs": 1, "set": {"house_rules": [rule]}}
    run = tajsim.simulate("greedy", **asked, run=tmp_path / "run")
    assert (run.games.points_house.tolist(), run.games.points_start.any()) == ([1, 2, 3] * 2, False)
    assert run.scoring.set_index("source")["mean"]["house"] == 2


def test_a_forbidding_rule_is_counted_when_it_bites():
    rules = [{"forbid": "playing", "when": f"cards_played > {cap}"} for cap in (1, 99)]
    applied = play(arm_of(["expert"] * 3, {"extends": "standard", "house_rules": rules}), 5).applied
    assert applied.any(axis=0).tolist() == [True, False]
