"""Every experiment, a whole study included, killed at random moments and played on a cluster."""

import random
from pathlib import Path

import pytest
from clusters import loopback_cluster
from commands import EXPERIMENTS, experiment
from running import assert_same_rows, chunks_of, kill_during


@pytest.mark.parametrize("name", ["tune", "rebalance", "report"])
def test_an_adaptive_experiment_killed_again_and_again_ends_like_an_unbroken_one(command, name):
    expected = command(*experiment(name, "--run", "unbroken")).json
    chance, arguments, kills = random.Random(name), experiment(name, "--run", "r"), 0
    while kills < 4 and len(chunks_of("r")) < len(chunks_of("unbroken")):
        kills += kill_during(arguments, "r", chance.uniform(0, 0.05))
        arguments = ("resume", "r")
    assert kills
    assert command("resume", "r", "--json").json == expected
    assert_same_rows("r", "unbroken")
    assert not list(Path("r").rglob("*.tmp"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2, "--no-nanny")
        yield cluster


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_cluster_plays_what_this_machine_does(command, cluster, name):
    expected = command(*experiment(name, "--run", "local")).json
    remotely = experiment(name, "--run", "far", "--scheduler", cluster.address)
    assert command(*remotely).json == expected
    assert_same_rows("far", "local")
