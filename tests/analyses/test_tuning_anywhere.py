"""Tuning gives the same on every machine, and goes on from what another machine began."""

import numpy as np
import pytest
from cmaes import CMA

from tajsim.analyses.tuning.optimiser import Optimiser
from tajsim.analyses.tuning.sampling import PortableCMA
from tajsim.strategies.weights import Weight, always


@pytest.fixture
def change_machine(monkeypatch):
    """To one whose eigenvectors are as right as this one's, but others."""
    eigh = np.linalg.eigh

    def reversed_eigh(matrix):
        values, vectors = eigh(matrix[::-1, ::-1])
        return values, -vectors[::-1]

    return lambda: monkeypatch.setattr(np.linalg, "eigh", reversed_eigh)


def candidates():
    weights = [Weight(f"w{number}", "", always(0), 1) for number in range(40)]
    optimiser, tried = Optimiser(weights, 4, 8, [1]), []
    for _ in range(10):
        tried += (generation := optimiser.ask())
        optimiser.tell([sum(each) for each in generation])
    return tried


def test_the_candidates_do_not_depend_on_the_eigenvectors(change_machine):
    here = candidates()
    change_machine()
    assert candidates() == here


def test_those_of_the_plain_method_do(change_machine, monkeypatch):
    monkeypatch.setattr(PortableCMA, "_sample_solution", CMA._sample_solution)
    here = candidates()
    change_machine()
    assert candidates() != here
