"""Failures of a real cluster on loopback, met by the command in a process of its own."""

import re
import signal
import subprocess
import sys

import pytest
from clusters import loopback_cluster
from running import chunks_of, started, wait_until

CRASHING = """
import os
from tajsim.strategies import Plugin

def turn(view):
    os._exit(1)

strategy = Plugin(extends="greedy", turn=turn)
"""
NOTEBOOK = """
import sys, tajsim
from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    return WITHDRAW if view.visit < 3 else view.usual()

lineup = Plugin(extends="greedy", turn=turn), "greedy", "greedy"
here, there = (tajsim.simulate(*lineup, games=30, seed=1, scheduler=s) for s in (None, sys.argv[1]))
assert here.win_rates.equals(there.win_rates)
"""
ENDLESS = ("simulate", "greedy", "--games", "1e9", "--seed", 1, "--run", "r", "--scheduler")
NOTE = re.compile(r"Compiling|Expect|\w+: \d+%")  # a slow machine also prints its progress


@pytest.fixture
def cluster(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def last_words(process, status):
    out, said = process.communicate(timeout=300)
    assert (process.returncode, out) == (status, ""), said
    lines = [line for line in said.splitlines() if line and not NOTE.match(line)]
    assert len(lines) == 1, said
    return lines[0]


@pytest.mark.parametrize(
    ("nanny", "cause"), [("--nanny", "crashed 4 workers"), ("--no-nanny", "no workers")]
)
def test_a_chunk_that_crashes_every_worker(cluster, tmp_path, nanny, cause):
    cluster.add_workers(2, nanny)
    (tmp_path / "crash.py").write_text(CRASHING)
    arguments = ("crash.py", "--plain-python", "--games", 1, "--seed", 1)
    with started("simulate", *arguments, "--scheduler", cluster.address) as process:
        assert cause in last_words(process, 1)


def test_a_strategys_failure_on_a_worker_names_the_game(cluster, tmp_path):
    cluster.add_workers(1, "--no-nanny")
    (tmp_path / "bad.py").write_text(CRASHING.replace("os._exit(1)", "return 1 // 0"))
    arguments = ("bad.py", "--plain-python", "--games", 1, "--seed", 1, "--run", "r")
    with started("simulate", *arguments, "--scheduler", cluster.address) as process:
        assert "strategy 'bad' failed in game 1, move 1" in last_words(process, 1)
    assert not (tmp_path / "r").exists()


def test_a_notebooks_plug_in_plays_on_a_worker_whose_main_module_is_a_librarys(cluster):
    cluster.add_workers(1, "--no-nanny", command=["distributed.cli.dask_worker"])
    done = subprocess.run([sys.executable, "-c", NOTEBOOK, cluster.address], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_a_cluster_whose_only_worker_is_frozen(cluster):
    (worker,) = cluster.add_workers(1, "--no-nanny")
    worker.send_signal(signal.SIGSTOP)
    with started(*ENDLESS, cluster.address) as process:
        assert "is frozen" in last_words(process, 1)


def test_a_cluster_without_workers(cluster):
    with started(*ENDLESS, cluster.address) as process:
        assert "no workers" in last_words(process, 1)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_scheduler_that_dies_or_hangs(cluster, fate):
    cluster.add_workers(1, "--no-nanny")
    cluster.client.close()
    with started(*ENDLESS, cluster.address) as process:
        wait_until(lambda: chunks_of("r"), process)
        cluster.scheduler.send_signal(fate)
        said = last_words(process, 1)
    assert "lost the cluster" in said
    assert "tajsim resume r" in said


def test_ctrl_c_takes_the_work_off_the_cluster(cluster):
    cluster.add_workers(1, "--no-nanny")
    with started(*ENDLESS, cluster.address) as process:
        wait_until(lambda: chunks_of("r"), process)
        process.send_signal(signal.SIGINT)
        assert "tajsim resume r" in last_words(process, 130)
    wait_until(lambda: not any(cluster.client.processing().values()))
