"""Tuning gives the same on every machine, and goes on from what another machine began."""

import json

import numpy as np
import pytest
from running import chunks_of
from samples import TUNED_EXPERT, assert_as_pinned, unpacked

from tajsim.analyses.tuning.optimiser import Optimiser
from tajsim.strategies.weights import Weight, always


@pytest.fixture
def change_machine(monkeypatch):
    """To one whose eigenvectors are as right as this one's, but others."""
    eigh = np.linalg.eigh

    def reversed_eigh(matrix):
        values, vectors = eigh(matrix[::-1, ::-1])
        return values, -vectors[::-1]

    return lambda: monkeypatch.setattr(np.linalg, "eigh", reversed_eigh)


def candidates(**version):
    weights = [Weight(f"w{number}", "", always(0), 1) for number in range(40)]
    optimiser, tried = Optimiser(weights, 4, 8, [1], **version), []
    for _ in range(10):
        tried += (generation := optimiser.ask())
        optimiser.tell([sum(each) for each in generation])
    return tried


def test_the_candidates_do_not_depend_on_the_eigenvectors(change_machine):
    here, first_version = candidates(), candidates(version=1)
    change_machine()
    assert candidates() == here
    assert candidates(version=1) != first_version


def test_a_run_of_the_first_version_resumes_on_another_machine(command, change_machine, tmp_path):
    runs = unpacked(tmp_path)
    change_machine()
    chunks_of(runs / TUNED_EXPERT)[0].unlink()
    mended = command("resume", runs / TUNED_EXPERT, "--jobs", 1, "--json").json
    assert_as_pinned(mended, runs, TUNED_EXPERT)

    stopped = runs / f"{TUNED_EXPERT}-interrupted"
    before = set(chunks_of(stopped))
    finished = command("resume", stopped, "--jobs", 1, "--json").json
    assert before < set(chunks_of(stopped))
    assert (finished["partial"], finished["budget"]) == (False, mended["budget"])
    assert finished["generations"][0] == mended["generations"][0]
    assert json.loads((stopped / "run.json").read_bytes())["tuning_version"] == 1
