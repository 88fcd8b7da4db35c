"""A real scheduler and two workers. .ci/test_cluster_failures.py has the slower failures."""

import re
import shutil
import signal
import socket
from pathlib import Path

import psutil
import pytest
from clusters import loopback_cluster
from running import assert_same_rows, chunks_of, wait_until

from tajsim.simcore.runs.chunk import Chunk
from tajsim.simcore.runs.remote import hash_of_package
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


@pytest.mark.parametrize("member", ["worker", "scheduler"])
def test_a_member_without_the_package_is_named(command, cluster, member):
    """This comes first: a chunk still on its way from another test would kill such a worker."""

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


def test_the_hash_covers_every_network_and_table_but_no_line_ends(tmp_path):
    package = Path(__file__).parents[3]
    for layer in ("simcore", "strategies", "analyses"):
        shutil.copytree(package / layer, tmp_path / layer, ignore=shutil.ignore_patterns("*.pyc"))
    weights = tmp_path / "strategies/expert/tuned.toml"
    weights.write_bytes(weights.read_bytes().replace(b"\n", b"\r\n"))
    hashes = [hash_of_package(tmp_path)]
    assert hashes == [hash_of_package(package)]
    three, four = (tmp_path / f"strategies/search/network-{count}.npz" for count in (3, 4))
    for changed in (four, weights, tmp_path / "strategies/new.network"):
        changed.write_bytes(three.read_bytes())
        hashes.append(hash_of_package(tmp_path))
    assert len(set(hashes)) == 4


def test_a_cluster_started_as_the_manual_says_listens_only_where_it_was_asked(cluster):
    """Dask's HTTP servers ignore --host."""
    page = (Path(__file__).parents[3] / "docs/cluster.md").read_text("utf-8")
    lines = re.findall("^dask .*", page, re.MULTILINE)
    assert lines and all(re.search(r"--host (\S+) --dashboard-address \1:", each) for each in lines)
    for process in cluster.processes:
        sockets = psutil.Process(process.pid).net_connections()
        hosts = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
        assert hosts == ["127.0.0.1"] * 2


@pytest.mark.parametrize("is_late", [False, True])
def test_a_worker_with_another_dask_is_named_and_left_out(command, cluster, monkeypatch, is_late):
    def set_version(version):
        import distributed

        distributed.__version__ = version

    from distributed import __version__

    from tajsim.simcore.runs.cluster import Cluster

    worker, ask, play = min(cluster.client.nthreads()), Cluster._ask, Cluster.play

    def ask_before_it_joins(self, question, **arguments):
        answer = ask(self, question, **arguments)
        if question == "identity":
            del answer["workers"][worker]
        return answer

    def play_after_it_joins(self, chunks):
        monkeypatch.setattr(Cluster, "_ask", ask)
        wait_until(lambda: self._backend.workers)
        assert worker not in self._backend.workers
        return play(self, chunks)

    monkeypatch.setattr(Cluster, "play", play_after_it_joins)
    if is_late:
        monkeypatch.setattr(Cluster, "_ask", ask_before_it_joins)
    try:
        cluster.client.run(set_version, "1.0", workers=[worker])
        done = command(*SIMULATE, 3, "--scheduler", cluster.address)
    finally:
        cluster.client.run(set_version, __version__)
    assert done.json == command(*SIMULATE, 3).json
    assert f"without 1 of the workers: the worker {worker} has Dask 1.0" in done.err


def test_a_scheduler_that_turns_another_dask_away_is_named(command, cluster, monkeypatch):
    def turned_away(*arguments, **options):
        raise TypeError("Scheduler.identity() got an unexpected keyword argument")

    from distributed import __version__

    monkeypatch.setattr("tajsim.simcore.runs.cluster.dask_version", "9999.1")
    monkeypatch.setattr("tajsim.simcore.runs.cluster.Client", turned_away)
    done = command(*SIMULATE, 3, "--scheduler", cluster.address)
    assert done.status == 1
    assert f"its scheduler has Dask {__version__}, but this machine has 9999.1" in done.err


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "during"])
def test_a_frozen_worker_is_named_and_the_others_play(
    command, cluster, small_chunks, monkeypatch, when
):
    expected = command(*SIMULATE, 6000).json
    write, frozen = Store.write_chunk, cluster.workers[0]

    def write_and_freeze(store, trial, played):
        write(store, trial, played)
        frozen.send_signal(signal.SIGSTOP)

    monkeypatch.setattr("tajsim.simcore.runs.cluster.FROZEN", 3)
    monkeypatch.setattr(Store, "write_chunk", write_and_freeze)
    try:
        if when == "before":
            frozen.send_signal(signal.SIGSTOP)
        done = command(*SIMULATE, 6000, "--run", "r", "--scheduler", cluster.address)
    finally:
        frozen.send_signal(signal.SIGCONT)
    assert done.json == expected
    assert re.search(r"the worker tcp://\S+ does not answer; going on", done.err)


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
