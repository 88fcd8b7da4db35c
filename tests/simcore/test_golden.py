"""Seeded games are as they were when recorded. See tests/support/golden.py."""

import golden
import pytest
from playing import arm_of, play

from tajsim import Game
from tajsim.simcore.edition import load_edition
from tajsim.strategies.expert.plays import MOST_PLAYS


@pytest.mark.parametrize("case", golden.DIGESTED, ids=str)
def test_many_games_end_as_recorded(case):
    recorded = {line.split()[0]: line for line in golden.DIGESTS.read_text("utf-8").splitlines()}
    assert golden.digest(case) == recorded[str(case)]


@pytest.mark.parametrize("case", golden.TOLD, ids=str)
def test_one_game_goes_move_by_move_as_recorded(case):
    assert golden.tell(case).splitlines() == case.path.read_text("utf-8").splitlines()


def test_the_expert_plays_as_recorded_with_more_plays_than_it_lists_at_a_time():
    edition = load_edition(None, ["rules.starting_hand=45"])
    openings = (Game(2, seed=5, deal=deal, edition=edition) for deal in range(1, 51))
    assert any(len(game.legal_moves()) > MOST_PLAYS + 1 for game in openings)
    games = play(arm_of(["expert@1"] * 2, edition), 50, seed=5)
    assert games["score"].sum(axis=0).tolist() == [5314, 5450]
