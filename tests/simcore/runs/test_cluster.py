"""A real scheduler and two workers. .ci/test_cluster_failures.py has the slower failures."""

import re
import socket
from pathlib import Path

import pytest
from clusters import loopback_cluster
from running import assert_same_rows, chunks_of

from tajsim.simcore.runs.chunk import Chunk
from tajsim.simcore.runs.store import Store

pytest.importorskip("distributed", reason="the extra `cluster` is not installed")

PLUGIN = """
from tajsim.strategies import WITHDRAW, Plugin

def turn(view):
    return WITHDRAW if view.visit < 3 else view.usual()

strategy = Plugin(extends="greedy", turn=turn)
"""
SIMULATE = ("simulate", "greedy", "random", "random", "--seed", 1, "--json", "--games")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.workers = cluster.add_workers(2, "--no-nanny")
        yield cluster


def test_a_plug_in_and_an_edition_travel_with_the_work(command, cluster, small_chunks, monkeypatch):
    Path("late.py").write_text(PLUGIN)
    Path("mine.toml").write_text('extends = "standard"\n[rules]\npalace_points = 2\n')
    simulate = ("simulate", "late.py", "greedy", "random", "--edition", "mine.toml", "--seed", 1)
    simulate += ("--games", 2000, "--detail", "visits", "--json")
    expected = command(*simulate, "--run", "local").json

    def remove_the_files(store, manifest, write=Store.write_manifest):
        Path("late.py").unlink(missing_ok=True)
        write(store, manifest)

    monkeypatch.setattr(Store, "write_manifest", remove_the_files)
    monkeypatch.setattr(Chunk, "play", lambda *_: pytest.fail("a chunk was played here"))
    assert command(*simulate, "--run", "far", "--scheduler", cluster.address).json == expected
    assert_same_rows("far", "local")


def test_a_worker_with_another_version_is_refused(command, cluster, monkeypatch):
    def set_version(version):
        import tajsim

        tajsim.__version__ = version

    from tajsim import __version__

    worker = next(iter(cluster.client.nthreads()))
    simulate = (*SIMULATE, 3, "--run", "r", "--scheduler", cluster.address)
    try:
        cluster.client.run(set_version, "0.0.1", workers=[worker])
        done = command(*simulate)
        assert (done.status, Path("r").exists()) == (1, False)
        assert f"the worker {worker} has tajsim 0.0.1" in done.err

        # As if the workers had joined after the first check.
        cluster.client.run(set_version, "0.0.1")
        monkeypatch.setattr("tajsim.simcore.runs.cluster.Cluster._check_workers", lambda self: None)
        done = command(*simulate)
        assert done.status == 1
        assert "a worker has tajsim 0.0.1" in done.err
    finally:
        cluster.client.run(set_version, __version__)


@pytest.mark.parametrize("member", ["worker", "scheduler"])
def test_a_member_without_the_package_is_named(command, cluster, member):
    def hide(hidden):
        import sys

        sys.modules.pop("tajsim.simcore.runs.remote", None)
        if hidden:
            sys.modules["tajsim.simcore.runs.remote"] = None

    on_member = cluster.client.run if member == "worker" else cluster.client.run_on_scheduler
    try:
        on_member(hide, True)
        done = command(*SIMULATE, 3, "--run", "r", "--scheduler", cluster.address)
    finally:
        on_member(hide, False)
    assert (done.status, Path("r").exists()) == (1, False)
    assert re.search(rf"the {member} (at )?tcp://\S+ lacks tajsim", done.err)


def test_an_unreachable_scheduler_is_refused(command, monkeypatch):
    monkeypatch.setattr("tajsim.simcore.runs.cluster.CONNECTING", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        place = f"127.0.0.1:{server.getsockname()[1]}"
    for address, cause in [
        (f"tcp://{place}", f"cannot reach a Dask scheduler at tcp://{place}"),
        (f"pigeon://{place}", "is not a scheduler's address"),
        (" ", "must be an address"),
    ]:
        assert cause in command(*SIMULATE, 3, "--run", "r", "--scheduler", address).refusal()
    assert not Path("r").exists()


@pytest.mark.slow
def test_losing_one_worker_changes_nothing_and_losing_all_stops_the_run(
    command, cluster, small_chunks, monkeypatch
):
    """This leaves the cluster without workers, so it comes last."""
    expected = command(*SIMULATE, 6000, "--run", "local").json
    write, alive = Store.write_chunk, list(cluster.workers)

    def write_and_kill(store, trial, played):
        write(store, trial, played)
        if len(chunks_of(store.folder)) == 5:
            alive.pop().kill()

    remotely = (*SIMULATE, 6000, "--scheduler", cluster.address, "--run")
    monkeypatch.setattr("tajsim.simcore.runs.cluster.NO_WORKERS", 0.3)
    monkeypatch.setattr(Store, "write_chunk", write_and_kill)
    assert command(*remotely, "one lost").json == expected
    assert len(alive) == 1
    assert_same_rows("one lost", "local")

    done = command(*remotely, "r")
    assert (done.status, alive) == (1, [])
    assert "has had no workers" in done.err
    assert "tajsim resume r" in done.err
    monkeypatch.setattr(Store, "write_chunk", write)
    assert command("resume", "r", "--json").json == expected
    assert_same_rows("r", "local")
