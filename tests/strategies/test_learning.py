"""Suggestions, the environment for one agent, and its policies in batches. All play alike."""

import copy
import pickle
from pathlib import Path

import layout
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from playing import arm_of, play

import tajsim
from tajsim import Game, InputError, StrategyError, environment
from tajsim.strategies import Policy

WEIGHTS = np.random.default_rng(1).normal(size=(1100, 584))


def scores(observation):
    return observation["observation"] @ WEIGHTS


def best(observation):
    return np.where(observation["action_mask"], scores(observation), -np.inf).argmax()


def episode(env, choose, **start):
    observation, _ = env.reset(**start)
    earned, over = 0, False
    while not over:
        observation, reward, over, truncated, info = env.step(choose(observation))
        earned += reward
        assert not truncated
    return earned, info


def test_taking_every_suggestion_plays_the_game_of_a_batch():
    seats = ["random", "expert", "hoarder"]
    game = Game(3, seed=5)
    for expected in play(arm_of(seats), 2, seed=5)["score"]:
        while not game.over:
            strategy = seats[game.seat - 1]
            game.copy().apply(game.suggest("greedy"))
            assert game.suggest(strategy) == game.suggest(strategy)
            game.apply(game.suggest(strategy))
        assert game.scores == expected.tolist()
        game = game.new_deal()


def test_a_suggestion_does_not_depend_on_hidden_cards():
    game = Game(seed=2)
    for step in range(40):
        other = game.copy()
        other._position = layout.redealt(game._position, game.seat, step)
        assert other.suggest() == game.suggest()
        game.apply(game.suggest())


def test_a_suggestion_names_what_is_wrong():
    game = Game(seed=1)
    with pytest.raises(InputError, match="did you mean 'greedy'"):
        game.suggest("gredy")
    with pytest.raises(InputError, match="a strategy is a name"):
        game.suggest(["greedy"])
    with pytest.raises(StrategyError, match=r"'policy' failed in deal 1 .*ZeroDivisionError"):
        game.suggest(Policy(lambda observation: 1 / 0))


@pytest.mark.filterwarnings("ignore:.*WARN")
def test_it_passes_gymnasiums_checks():
    check_env(environment(opponents="greedy", render_mode="ansi"))


@pytest.mark.parametrize("seat", [1, 3])
def test_a_policy_plays_in_a_batch_as_it_did_in_the_environment(seat):
    rivals = ["random", "expert", "greedy"]
    env = environment(opponents=rivals, seat=seat, reward="points")
    earned = [episode(env, best, seed=7, options={"deal": deal})[0] for deal in (1, 2)]
    for function in (best, scores):
        seats = np.roll(np.array([Policy(function), *rivals], object), seat - 1)
        assert play(arm_of(seats), 2, seed=7)["score"][:, seat - 1].tolist() == earned


def test_the_seat_goes_round_and_the_win_is_paid_at_the_end():
    env = environment(3, opponents="random")
    for deal, start in enumerate([{"seed": 1}, {}, {}, {}]):
        earned, info = episode(env, lambda _: env.moves.index(env.game.suggest()), **start)
        assert info["seat"] == deal % 3 + 1
        assert earned == info["win"] == env.game.wins[deal % 3] == 1
    with pytest.raises(InputError, match="reset"):
        env.step(0)


def test_a_masked_action_forfeits_with_one_warning(capsys):
    env = environment(opponents="random")
    for _ in range(2):
        assert episode(env, lambda _: (~env.action_masks()).argmax())[1]["forfeited"]
    assert capsys.readouterr().err.count("forfeits") == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_same_opponents(duplicate):
    env = environment(opponents="random", seat=4)
    env.reset(seed=1)
    twin = duplicate(env)
    for _ in range(9):
        action = env.action_masks().argmax()
        np.testing.assert_equal(twin.step(action), env.step(action))


def test_bad_opponents_and_seats_are_refused():
    for options, cause in [
        ({"players": 4, "opponents": ["random"] * 2}, "or 3 for 4 players"),
        ({"opponents": []}, "not 0"),
        ({"opponents": "random", "seat": 5}, "seat"),
        ({"seat": 1}, "seat needs opponents"),
    ]:
        with pytest.raises(InputError, match=cause):
            environment(**options)


def test_a_policy_draws_from_its_own_stream_in_proportion():
    game = Game(seed=1)
    env = environment()
    odds = np.full(584, -np.inf)
    odds[[0, env.moves.index(game.legal_moves()[-1])]] = 2 * np.log([3, 1])
    policy = Policy(lambda observation: odds, temperature=2)
    passes = 0
    for _ in range(200):
        game.suggest(policy)
        game._minds.move_on()
        passes += game.suggest(policy).action == "withdraw"
    assert 120 < passes < 180  # 150, give or take five standard errors


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(583, "not in the action_mask"), (584, "0 to 583"), ((0, None), "584 scores"), (0.0, "not 0")],
)
def test_a_policys_bad_answer_stops_the_run(answer, cause):
    with pytest.raises(StrategyError, match=cause):
        play(arm_of([Policy(lambda observation: answer), "random", "random"]), 1)


def test_a_policy_in_a_file_goes_into_commands_and_stored_runs(command):
    text = "from tajsim.strategies import Policy\nme = Policy(lambda seen: seen['action_mask'])"
    Path("first.py").write_text(text)
    assert (
        command("simulate", "first.py", "random", "random", "--games", 3, "--run", "r").status == 0
    )
    assert command("replay", "r", "--game", 2).status == 0
    # Its first legal action is to withdraw.
    games = tajsim.load("r").games
    assert not games.points_palaces[games.strategy == "first"].any()
    run = tajsim.compare("first.py", "expert", against="random", games=8, seed=1)
    assert run.win_rates.set_index("strategy").win_rate.to_dict() == {"first": 0, "expert": 1}
