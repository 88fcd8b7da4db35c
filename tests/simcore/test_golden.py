"""Seeded games are as they were when recorded. See tests/support/golden.py."""

import golden
import pytest


@pytest.mark.parametrize("case", golden.DIGESTED, ids=str)
def test_many_games_end_as_recorded(case):
    recorded = {line.split()[0]: line for line in golden.DIGESTS.read_text("utf-8").splitlines()}
    assert golden.digest(case) == recorded[str(case)]


@pytest.mark.parametrize("case", golden.TOLD, ids=str)
def test_one_game_goes_move_by_move_as_recorded(case):
    assert golden.tell(case).splitlines() == case.path.read_text("utf-8").splitlines()
