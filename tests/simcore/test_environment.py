"""The PettingZoo environment."""

import copy
import pickle
import re
import sys

import layout
import numpy as np
import pytest
from odd_editions import EXTREMES
from pettingzoo.test import api_test, seed_test

from tajsim.analyses.stepping.environment import environment
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.game import Game

# PettingZoo gives this advice to every environment with masks but its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def turns(env, seed):
    """Play masked random actions, and yield each agent with what `last` tells it."""
    env.reset(seed=seed)
    chance = np.random.default_rng(seed)
    for agent in env.agent_iter():
        observation, reward, over, _, info = env.last()
        yield agent, observation, reward, info
        env.step(None if over else chance.choice(np.flatnonzero(observation["action_mask"])))


@pytest.mark.parametrize(
    ("players", "name", "reward"),
    [
        (3, None, "win"),
        (4, None, "points"),
        (5, "largest", "win"),
        (3, "most of everything", "points"),
        (4, "one card", "win"),
        (2, "house rules without end", "points"),
        (5, "one province", "win"),
    ],
)
def test_it_passes_pettingzoos_api_test(players, name, reward):
    env = environment(players, edition=EXTREMES.get(name), reward=reward, render_mode="ansi")
    env.reset(seed=1)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=40)


def test_it_passes_pettingzoos_seed_test():
    seed_test(environment, num_cycles=100)


def test_there_is_an_action_for_each_move_that_the_components_allow():
    env = environment()
    # 44 coloured faces, alone or with one of 6 white and 4 special; 49 cities; 50 faces to draft.
    assert env.action_space("seat_1").n == len(set(env.moves)) == 1 + 44 * 11 + 49 + 50


def test_the_mask_is_the_legal_moves_and_is_empty_for_the_other_seats():
    env = environment(3)
    for agent, observation, *_ in turns(env, 1):
        masked = {env.moves[action] for action in np.flatnonzero(observation["action_mask"])}
        assert masked == set(env.game.legal_moves())
        other = "seat_2" if agent == "seat_1" else "seat_1"
        assert not env.observe(other)["action_mask"].any()


def test_an_observation_does_not_depend_on_hidden_cards():
    env = environment()
    for step, _ in enumerate(turns(env, 2)):
        if step % 5 == 0:
            seat, real = step % 4 + 1, env.game._position
            before = env.observe(f"seat_{seat}")
            env.game._position = layout.redealt(real, seat, step)
            np.testing.assert_equal(env.observe(f"seat_{seat}"), before)
            env.game._position = real


def test_fields_name_the_parts_of_an_observation_with_the_observer_first():
    env = environment(3, set={"rules.starting_points": [1, -2, 3]})
    env.reset(seed=1)
    row = env.observe("seat_2")["observation"]
    scores = [row[env.fields[f"{who}.score"]].item() for who in ("own", "rival_1", "rival_2")]
    assert scores == [-2, 3, 1] and row[env.fields["rival_2.to_move"]] == 1
    hand = np.repeat(env.cards, row[env.fields["hand"]].astype(int))
    assert sorted(hand) == sorted(env.game.view(2)["hand"])
    assert sum(len(row[field]) for field in env.fields.values()) == len(row)


@pytest.mark.parametrize(("reward", "total"), [("win", "wins"), ("points", "scores")])
def test_rewards_add_up_to_the_result_in_every_game(reward, total):
    env = environment(3, reward=reward, set={"rules.starting_points": [0, 4]})
    for seed in (1, 2):
        earned, scores = dict.fromkeys(env.possible_agents, 0), {}
        for agent, _, gain, info in turns(env, seed):
            earned[agent] += gain
            scores[agent] = info.get("score")
        assert list(earned.values()) == getattr(env.game, total)
        assert list(scores.values()) == env.game.scores


def test_a_seed_starts_its_first_deal_and_each_reset_takes_the_next():
    env = environment()
    for arguments, deal in [({"seed": 7}, 1), ({}, 2), ({"options": {"deal": 9}}, 9), ({}, 10)]:
        env.reset(**arguments)
        assert env.game.view(1) == Game(seed=7, deal=deal).view(1)


@pytest.mark.parametrize("action", [-1, 584, 583, 1.5, None, "withdraw", True, [0]])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = environment()
    env.reset(seed=1)
    before = env.last()
    with pytest.raises(InputError):
        env.step(action)
    np.testing.assert_equal(env.last(), before)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_it_can_be_sent_to_a_worker(duplicate):
    env = environment()
    env.reset(seed=1)
    twin = duplicate(env)
    twin.step(np.array(0))
    assert (twin.game.decision, env.game.decision) == ("draft", "turn")


def test_it_renders_only_what_is_public():
    env = environment(3, render_mode="ansi", set=["rules.display_shortfall=6"])
    env.reset(seed=1)
    env.step(0)
    assert env.render().splitlines()[2:] == [
        "Display: empty",
        "Seat 1: score 0, hand of 7, withdrawn",
        "Seat 2: score 0, hand of 6, played nothing",
        "Seat 3: score 0, hand of 6, played nothing",
    ]


def test_the_human_mode_prints_each_position(capsys):
    env = environment(3, render_mode="human")
    env.reset(seed=1)
    env.step(0)
    assert env.render() is None
    assert re.findall(r"seat 1's (\w+)", capsys.readouterr().out) == ["turn", "draft", "draft"]


@pytest.mark.parametrize("stopped", [["seat_1", "seat_2", "seat_3"], ["seat_1"]])
def test_a_wrapper_can_truncate_a_game(stopped):
    env = environment(3)
    env.reset(seed=1)
    env.truncations.update(dict.fromkeys(stopped, True))
    left = []
    for agent in env.agent_iter(9):
        assert env.last()[2:4] == (False, True)
        env.step(None)
        left.append(agent)
    assert sorted(left) == env.possible_agents and env.agents == []


def test_mistakes_are_named():
    with pytest.raises(InputError, match="did you mean 'points'"):
        environment(reward="point")
    with pytest.raises(InputError, match="render mode"):
        environment(render_mode="rgb_array")
    with pytest.raises(InputError, match="reset"):
        environment().step(0)
    with pytest.raises(InputError, match="unknown agent"):
        environment(3).observe("seat_4")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(TajsimError, match=r"\[rl\]"):
        environment()


def test_an_agent_can_choose_and_sees_its_own_secret_and_no_rivals():
    rule = {"on": "game_starts", "choose": ["score goods(goal)", "draw 1"]}
    goal = {"deal": ["tea", "rice"], "secret": True}
    env = environment(2, set={"house_rules": [rule], "counters.goal": goal})
    env.reset(seed=1)
    seen = [env.observe(agent) for agent in env.agents]
    legal = seen[0]["action_mask"].nonzero()[0]
    assert [str(env.moves[action]) for action in legal] == ["choose 1", "choose 2"]
    goals = [each["observation"][env.fields["counters.goal"]].tolist() for each in seen]
    assert sorted(goals) == [[0, 1], [1, 0]]
    assert [name for name in env.fields if "goal" in name] == ["counters.goal"]
    env.step(legal[1])
    assert len(env.game.view(1)["hand"]) == 7
