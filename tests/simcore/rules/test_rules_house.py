"""House rules and a designer's keys, on positions whose outcome is worked out from the rules."""

import pickle
import subprocess
import sys

import pytest
from playing import arm_of, play, record
from positions import position

from tajsim import Game
from tajsim.simcore.errors import InputError

LONG_FIGHT = ["red:monk+elephant", "red:vizier+elephant", "white:monk"]
STRONGER = ["green:monk+elephant", "green:monk+general", "green:princess+monk"]
STRONGER += ["green:vizier+elephant", "green:elephant+elephant"]


def ruled(on, do, when="", **scene):
    return position(settings={"house_rules": [{"on": on, "when": when, "do": do}]}, **scene)


@pytest.mark.parametrize(("rival", "kept"), [(STRONGER, ["white:monk"]), ([], [])])
def test_the_loser_of_a_long_fight_takes_back_the_last_card_in_public(rival, kept):
    when, played = "cards_played >= 3 and prizes_won = 0", {1: LONG_FIGHT, 2: rival}
    scene = ruled("withdraw", "take back 1", when, played=played, display=[])
    scene.withdraw()
    assert scene.hand(1) == scene.view(2)["seats"][0]["known_cards"] == kept
    assert sorted(scene["discards"] + kept) == sorted(LONG_FIGHT)


def test_a_withdrawing_player_still_shows_the_cards_played():
    scene = ruled("withdraw", "score 10 * shown(monk) + won(vizier)", played={1: LONG_FIGHT})
    scene.withdraw()
    assert scene.points(1, "house") == 21


@pytest.mark.parametrize(
    ("do", "points"),
    [("score 7 / 2", 3), ("score -7 / 2", -3), ("Score +2 points", 2), ("score 999 * 999", 1000)],
)
def test_a_score_drops_its_fraction_and_stays_in_range(do, points):
    scene = ruled("withdraw", do)
    scene.withdraw()
    assert scene.points(1, "house") == points


def test_rules_apply_in_the_order_written_and_see_what_earlier_ones_did():
    rules = [{"on": "withdraw", "do": do} for do in ("score 3", "score score * 10")]
    scene = position(settings={"house_rules": rules})
    scene.withdraw()
    assert scene.of(1, "score") == 33


def test_a_token_gained_as_the_visit_ends_is_handed_in():
    scene = ruled("visit_ends", "gain a princess token", "seat = 2", tokens={2: ["princess"]})
    scene.end_visit()
    assert scene.of(2, "special_cards") == ["special:points"]


def test_points_as_the_game_ends_decide_it():
    games = play(arm_of(["random"] * 3, _edition("game_ends", "score 1000", "seat = 2")), 20)
    assert (games["win"][:, 1] == 60).all()
    assert (games.applied == 1).all()


def test_the_last_to_be_told_to_start_does():
    scene = ruled("withdraw", "start the next visit", "seat != 2")
    scene.next_visit()
    assert scene["turn_order"] == [3, 1, 2]


def test_chance_holds_as_often_as_it_says():
    games = play(arm_of(["random"] * 4, _edition("withdraw", "score 1", "chance < 25%")), 1000)
    # 48,000 withdrawals: the standard error of the share is 0.002.
    assert games.applied.sum() / 48_000 == pytest.approx(0.25, abs=0.01)


def test_each_card_is_as_likely_to_be_discarded_but_for_the_special_ones():
    hand = ["red:monk+elephant", "violet:monk+elephant", "violet:monk+elephant", "white:monk"]
    lost = []
    for seed in range(120):
        hands = {1: [*hand, "special:points"]}
        scene = ruled("withdraw", "discard 1", hands=hands, seed=seed)
        scene.move("withdraw")
        lost += scene["discards"]
    assert [lost.count(card) for card in hand[::3]] == pytest.approx([30, 30], abs=17)
    assert lost.count(hand[1]) == pytest.approx(60, abs=20)
    assert len(lost) == 120 and set(lost) == set(hand)


def test_a_pickled_game_keeps_its_house_rules_in_another_process():
    game = Game(3, seed=1, edition=_edition("withdraw", "score 5"))
    code = "import pickle, sys; g = pickle.load(sys.stdin.buffer); g.apply('withdraw')"
    command = [sys.executable, "-c", f"{code}; print(g.scores)"]
    done = subprocess.run(command, input=pickle.dumps(game), capture_output=True, check=True)
    assert done.stdout.split() == [b"[5,", b"0,", b"0]"]


def _edition(on, do, when=""):
    return {"extends": "standard", "house_rules": [{"on": on, "when": when, "do": do}]}


def test_a_shorter_game_visits_the_first_provinces_and_then_the_capital():
    whole, short = (Game(3, seed=4, set={"rules.visits": n}).view(1) for n in (0, 9))
    assert short["province_order"] == [*whole["province_order"][:8], "H"]
    assert (short["hand"], short["bonus_tiles"]) == (whole["hand"], whole["bonus_tiles"])
    assert Game(3, seed=4, set={"rules.visits": 1}).view(1)["province_tile"] == ["rice", "spice"]


def test_a_shorter_games_own_setup_plays_it_again_but_is_too_short_for_a_longer_one():
    edition = {"extends": "standard", "players": {"3": {"rules": {"visits": 5}}}}
    setup = record(arm_of(["random"] * 3, edition))["setup"]
    assert record(arm_of(["random"] * 3, edition, setup), seed=2)["setup"] == setup
    with pytest.raises(InputError, match="lists 5 provinces, but 4 players make 12 visits"):
        Game(4, edition=edition, setup=setup)


def test_a_full_hand_takes_no_more_and_leaves_the_display_to_others():
    scene = position(rules={"hand_limit": 3}, hands={1: [*LONG_FIGHT[:2], "special:points"]})
    scene.withdraw()
    assert (scene.of(1, "hand_size"), len(scene["display"])) == (3, 5)


def test_an_expert_does_not_hoard_against_a_hand_limit():
    edition = {"extends": "standard", "rules": {"hand_limit": 8}}
    games = play(arm_of(["expert", "greedy", "greedy", "greedy"], edition), 200)
    assert games["win"][:, 0].mean() / 60 > 0.75  # without a limit it wins about 0.9


def test_turns_go_by_the_scores_at_the_opening_and_equals_clockwise_from_the_rotation():
    scene = position(players=4, rules={"turn_order": "trailing"}, scores={1: 2, 2: 9, 3: 2})
    scene.next_visit()
    assert scene["turn_order"] == [4, 3, 1, 2]


def test_a_blind_draft_gives_as_many_cards_and_shows_none():
    scene = position(rules={"blind_draft": True, "pass_cards": 0})
    scene.end_visit()
    assert [scene.of(seat, "hand_size") for seat in (1, 2, 3)] == [2, 2, 1]
    assert not any(seat["known_cards"] for seat in scene["seats"])


def test_two_players_have_a_display_of_three():
    assert len(Game(2, seed=1).view(1)["display"]) == 3
