"""Kinds of fault that users of other simulators have reported."""

import copy
import os
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import layout
import numpy as np
import pandas as pd
import pytest
from playing import arm_of, play, record

import tajsim
from tajsim.simcore.engine.chance import STREAMS
from tajsim.simcore.position import Position
from tajsim.simcore.runs.arm import Arm
from tajsim.strategies.loading import resolve

MIXED = ["greedy", "random", "random"]


def fingerprints(games):
    return [scores.tobytes() for scores in games.scores]


class TestSharedRandomState:
    arm = arm_of(MIXED, rotate=True)

    def test_a_game_is_the_same_wherever_its_chunk_starts_and_in_any_thread(self):
        whole = fingerprints(play(self.arm, 600))
        cuts = [(0, 1), (1, 250), (251, 349)]
        with ThreadPoolExecutor(3) as threads:
            parts = threads.map(lambda cut: play(self.arm, cut[1], start=cut[0]), cuts)
        assert [game for part in parts for game in fingerprints(part)] == whole

    def test_other_generators_are_neither_read_nor_advanced(self):
        found = []
        for seed in (1, 2):
            np.random.seed(seed)
            random.seed(seed)
            found.append(fingerprints(play(self.arm, 5)))
            assert np.random.random() == np.random.RandomState(seed).random()
            assert random.random() == random.Random(seed).random()
        assert found[0] == found[1]

    def test_another_process_plays_the_same_games(self):
        call = f"tajsim.simulate(*{MIXED}, games=300, seed=3, jobs=2).to_json()"
        other = subprocess.check_output(
            [sys.executable, "-c", f"import tajsim; print({call})"],
            env=os.environ | {"PYTHONHASHSEED": "12345"},
            text=True,
        )
        assert other.strip() == tajsim.simulate(*MIXED, games=300, seed=3, jobs=1).to_json()

    def test_other_strategies_get_the_same_deal(self):
        one, other = (record(arm_of([name] * 4), game=8) for name in ("greedy", "random"))
        assert (one["setup"], one["hands"]) == (other["setup"], other["hands"])
        assert one["events"][0] == other["events"][0] and one["events"] != other["events"]


class TestFalseReplication:
    def test_no_two_deals_or_neighbouring_seeds_share_a_game_or_a_board(self):
        runs = [play(arm_of(["random"] * 3), 1000, seed) for seed in (0, 1, 2, 2**32, 2**63 - 1)]
        assert len({game for games in runs for game in fingerprints(games)}) == 5000
        # 11! orders give 0.3 equal pairs among 5,000 on average.
        assert len({order.tobytes() for games in runs for order in games.orders}) >= 4996

    def test_streams_are_uncorrelated_with_each_other_the_next_deal_and_the_next_seed(self):
        def measures(games):
            first = (games.orders[:, 0], games.tiles[:, 0], games["start_elephants"][:, 0])
            return np.array([*first, *(games.played[:, :, 0] == 0).T])

        one, next_seed = (measures(play(arm_of(["random"] * 3), 8001, seed)) for seed in (5, 6))
        correlations = np.corrcoef([*one[:, :-1], *one[:, 1:], *next_seed[:, :-1]])
        assert abs(correlations - np.eye(18)).max() < 4.5 / np.sqrt(8000)

    @pytest.mark.parametrize("stream", STREAMS)
    def test_each_stream_decides_its_own_part_alone(self, stream):
        def parts(indices):
            position = Position(arm_of(MIXED).box, 1, indices)
            layout.go_on(position)
            cards, mind = layout.whereabouts(position), layout.mind_of(position, "random")
            return {
                "province_order": position.province_order(),
                "bonus_tiles": position.bonus_tiles(),
                "hands": cards.hands,
                "draws": cards.deck,
                "decisions": [layout.ask(position, mind) for _ in range(20)],
            }

        before, after = parts([1] * 5), parts([1 + (each == stream) for each in STREAMS])
        changed = {part for part in STREAMS if before[part] != after[part]}
        assert changed == ({"hands", "draws", "decisions"} if stream == "hands" else {stream})

    def test_the_rotations_of_a_deal_are_one_observation(self, tmp_path):
        run = tajsim.simulate(*MIXED, games=600, seed=1, jobs=1, run=tmp_path / "run")
        neighbours = run.games.merge(run.deals, how="left").neighbours
        (found,) = run.estimate(neighbours).itertuples()
        assert (found.rows, found.observations) == (1800, 200)
        assert found.high - found.estimate == pytest.approx(
            1.972 * run.deals.neighbours.sem(), 1e-3
        )


class TestWrongDenominator:
    def test_wins_sum_to_the_number_of_games_and_rates_are_by_seat_taken(self, tmp_path):
        run = tajsim.simulate(*MIXED, games=1000, seed=1, jobs=1, run=tmp_path / "run")
        assert run.facts["games"] == 1002
        assert run.games.groupby("game").win.sum().tolist() == pytest.approx([1] * 1002)
        rates = run.win_rates.set_index("strategy")
        assert rates.seats_taken.to_dict() == {"greedy": 1002, "random": 2004}
        assert rates.win_rate["greedy"] + 2 * rates.win_rate["random"] == pytest.approx(1)
        assert run.seats.win_rate.sum() == pytest.approx(1)

    def test_when_every_game_is_tied_everyone_has_an_even_share(self):
        nothing = {"starting_hand": 0, "pass_cards": 0, "cards_drafted": 0, "display_shortfall": 0}
        run = tajsim.simulate(*MIXED, games=30, seed=1, jobs=1, set={"rules": nothing})
        assert [*run.win_rates.win_rate, *run.seats.win_rate] == pytest.approx([1 / 3] * 5)


class TestSeatAndNeighbourBias:
    @pytest.mark.parametrize("names", ["abc", "abcd", "aabb", "aabc", "abcde", "aabbc"])
    def test_each_seating_is_played_equally_often(self, names):
        (base,) = resolve(["random"])
        seats = [base.model_copy(update={"name": name}) for name in names]
        arm = Arm.seated(seats, name="test", edition=arm_of(MIXED).edition)
        seating = play(arm, 24).seating
        taken = Counter("".join(arm.lineup[each].name for each in game) for game in seating)
        assert set(taken) == set(map("".join, permutations(names)))
        assert len(set(taken.values())) == 1

    def test_a_large_handicap_for_one_seat_favours_no_strategy(self):
        handicap = ["rules.starting_points=[1000]"]
        run = tajsim.simulate(*MIXED, games=90, seed=1, jobs=1, set=handicap)
        assert run.seats.win_rate.tolist() == [1, 0, 0]
        assert run.win_rates.win_rate.tolist() == pytest.approx([1 / 3] * 2)


class TestInformationLeak:
    @pytest.mark.parametrize("strategy", ["random@1", "greedy@1"])
    def test_dealing_the_unseen_cards_again_changes_no_decision(self, strategy):
        position = Position(arm_of(MIXED).box, 1, [1] * 5)
        mind, differed = layout.mind_of(position, strategy), 0
        while not layout.over(position):
            if layout.between_visits(position):
                layout.go_on(position)
                continue
            twin = layout.redealt(position, layout.to_move(position), differed)
            differed += layout.whereabouts(twin) != layout.whereabouts(position)
            imagined = layout.ask(twin, copy.copy(mind))
            assert layout.ask(position, mind) == imagined
            position.apply(imagined)
        assert differed > 100


class TestDegenerateInterval:
    @pytest.mark.parametrize(("lineup", "games"), [(["greedy"], 1), (MIXED, 1), (MIXED, 6)])
    def test_a_game_or_two_give_wide_intervals(self, lineup, games):
        run = tajsim.simulate(*lineup, games=games, seed=1, jobs=1)
        for name, table in run.tables.items():
            if "low" not in table:
                continue
            middle = table["win_rate" if "win_rate" in table else "mean"]
            assert np.isfinite([table.low, middle, table.high]).all(), name
            assert ((table.low <= middle) & (middle <= table.high)).all(), name
            exact = (table.get("source") == "start") | (name == "win_rates" and len(lineup) == 1)
            assert ((table.high - table.low > 0.2) | exact).all(), name
        assert (run.win_rates.score_high - run.win_rates.score_low > 5).all()

    def test_no_wins_leave_room_for_some(self):
        handicap = ["rules.starting_points=[1000]"]
        seats = tajsim.simulate("random", games=100, seed=1, jobs=1, set=handicap).seats
        # No wins in 100 happen one time in 20 at a true rate of 3%.
        assert seats.low[0] < 0.97 and (seats.high[1:] > 0.03).all()
        assert (seats.high - seats.low < 0.05).all()


class TestMerging:
    def test_no_table_depends_on_chunks_workers_or_storage(self, request, tmp_path):
        whole = tajsim.simulate(*MIXED, games=900, seed=2, jobs=1)
        request.getfixturevalue("small_chunks")
        split = tajsim.simulate(*MIXED, games=900, seed=2, jobs=2, run=tmp_path / "run")
        assert len(list((tmp_path / "run" / "games").glob("*.parquet"))) >= 9
        for other in (split, tajsim.load(tmp_path / "run")):
            for name, table in whole.tables.items():
                pd.testing.assert_frame_equal(other.tables[name], table, check_exact=True)
