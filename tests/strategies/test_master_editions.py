"""What `master` reads of an edition: its scale of points, and what its house rules pay."""

from pathlib import Path

import numpy as np
import pytest
from deciding import Seated
from playing import arm_of, play
from positions import position

from tajsim.simcore.edition import load_edition
from tajsim.strategies.master.edition import read_edition
from tajsim.strategies.master.payoffs import NOTHING
from tajsim.strategies.master.scale import ONE
from tajsim.strategies.master.storing import from_bytes, shipped, to_bytes

GOODS_POINTS = "+".join(f"goods({g})*(goods({g})+1)/2" for g in ("rice", "tea", "spice", "jewel"))
TENFOLD = Path(__file__).parents[1] / "data" / "tenfold.toml"


def with_rules(*rules):
    return {"extends": "standard", "house_rules": list(rules)}


@pytest.mark.parametrize(
    "tenfold", [TENFOLD, with_rules({"on": "game_ends", "do": "score 9 * score"})]
)
def test_with_every_point_worth_ten_it_plays_the_very_same_games(tenfold):
    usual, larger = (play(arm_of(["master@2:effort=0"] * 4, each), 3) for each in (None, tenfold))
    assert np.array_equal(larger["score"], 10 * usual["score"])


def test_a_rule_that_pays_for_goods_is_read_as_their_price_and_a_lottery_is_not():
    doubled = with_rules({"on": "game_ends", "do": f"score {GOODS_POINTS}"})
    lottery = with_rules({"on": "game_ends", "when": "chance < 0.5", "do": "score 100"})
    scales = [read_edition(load_edition(each), 4).scale for each in (doubled, lottery)]
    assert [(each.unit, each.goods / ONE, each.roads / ONE) for each in scales] == [
        (1, 2, 1),
        (1, 1, 1),
    ]


def test_the_standard_game_has_no_traits_and_a_new_rule_has():
    assert not read_edition(load_edition(), 4).traits.any()
    for setting in ("rules.pass_cards=2", "rules.hand_limit=8", "specials.mogul.tokens=3"):
        assert np.count_nonzero(read_edition(load_edition(None, [setting]), 4).traits) == 1


def test_a_rule_about_ties_is_read_alike_however_it_is_worded():
    wordings = ("winning a tie for any prize", "winning ties", "Winning a tie for Any prize")
    first, *others = (read_edition(load_edition(with_rules({"allow": w})), 4) for w in wordings)
    assert all(np.array_equal(each.traits, first.traits) for each in others)
    assert [each.scale.ties for each in (first, *others)] == [0b111111] * 3


def test_a_dry_run_finds_what_each_prize_and_passing_would_bring():
    rules = (
        {"on": "withdraw", "when": "won(general)", "do": "score 3"},
        {"on": "visit_ends", "when": "won(monk)", "do": "pay 3 to each rival"},
        {"on": "withdraw", "when": "won(mogul)", "do": "draw 2"},
        {"on": "withdraw", "when": "cards_played = 0", "do": "lose 1"},
    )
    game = position(
        players=4, settings={"house_rules": list(rules)}, hands={1: ["red:monk+elephant"]}
    )
    seated = Seated(game.state, "master@2:effort=0")
    seated.move(game.state)
    detail = seated.brain.owns[0].desk.sheet.detail
    points, cards = (
        (np.frombuffer(detail[name].tobytes(), np.int8)[:7] - NOTHING) / 2
        for name in ("house_points", "house_cards")
    )
    # Paying three rivals 3 points each puts the payer 12 behind them.
    assert points.tolist() == [0, 3, -12, 0, 0, 0, -1]
    assert cards.tolist() == [0, 0, 0, 0, 2, 0, 0]


def test_a_network_of_format_1_opens_whole_and_reads_no_rules():
    old = shipped("master@1", 4)
    assert not old["reads_rules"] and not old["judge.first.shifts"].any()
    again = from_bytes(to_bytes(old, 4), 4)
    assert all(np.array_equal(again[name], old[name]) for name in old)
