"""Fixtures for the tests here and in .ci."""

import os
import random
import sys
from types import SimpleNamespace

import pytest

# The tests already use every core, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def repeatable_seeds(request, monkeypatch):
    """A test that gives no seed gets the same ones every time, so that chance cannot fail it."""
    source = SimpleNamespace(randbelow=random.Random(request.node.name).randrange)
    monkeypatch.setattr("tajsim.simcore.numbers.secrets", source)


@pytest.fixture(autouse=True)
def nothing_written_yet(tmp_path_factory, monkeypatch):
    """What one test saves must not count as tajsim's own output in another."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `tajsim ARGUMENTS` in this process, in an empty folder."""
    from running import Finished

    from tajsim.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tajsim", *map(str, arguments)])
        capsys.readouterr()
        try:
            main()
        except SystemExit as end:
            return Finished(end.code, *capsys.readouterr())
        return Finished(0, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def small_chunks(monkeypatch):
    """Chunks of at most 100 games, so that a short run has several."""
    for limit in ("_MOST_GAMES", "_MOST_GAMES_WITH_VISITS"):
        monkeypatch.setattr(f"tajsim.simcore.runs.trial.{limit}", 100)
