"""Every experiment, a whole study included, killed at random moments and played on a cluster."""

import json
import random
from pathlib import Path

import pytest
from clusters import loopback_cluster
from commands import EXPERIMENTS, experiment
from running import assert_same_rows, chunks_of, kill_during, started


def result_of(*arguments):
    with started(*arguments) as process:
        out, said = process.communicate(timeout=600)
    assert process.returncode == 0, said
    return json.loads(out)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["tune", "rebalance", "report"])
def test_an_adaptive_experiment_killed_again_and_again_ends_like_an_unbroken_one(name):
    expected = result_of(*experiment(name, "--run", "unbroken"))
    chance, arguments, kills = random.Random(name), experiment(name, "--run", "r"), 0
    while kills < 5 and len(chunks_of("r")) < len(chunks_of("unbroken")):
        kills += kill_during(arguments, "r", chance.uniform(0, 0.05))
        arguments = ("resume", "r")
    assert kills
    assert result_of("resume", "r", "--json") == expected
    assert_same_rows("r", "unbroken")
    assert not list(Path("r").rglob("*.tmp"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2, "--no-nanny")
        yield cluster


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_cluster_plays_what_this_machine_does(cluster, name):
    expected = result_of(*experiment(name, "--run", "local"))
    assert result_of(*experiment(name, "--run", "far", "--scheduler", cluster.address)) == expected
    assert_same_rows("far", "local")
