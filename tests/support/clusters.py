"""A real Dask scheduler and its workers, as processes that listen on loopback only."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
from running import wait_until

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LoopbackCluster:
    """Each process runs in a folder of its own, so none can reach a test's files by name."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def connect(self):
        from distributed import Client

        file = self.folder / "scheduler.json"
        self.scheduler = self._start("dask", "scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_workers(self, count, *options, command=("dask", "worker")):
        expected = len(self.client.nthreads()) + count
        options = (self.address, "--nthreads", "1", "--local-directory", ".", *options)
        workers = [self._start(*command, *options) for _ in range(count)]
        self.client.wait_for_workers(expected, timeout=240)
        return workers

    def _start(self, *arguments):
        place = self.folder / str(len(self.processes))
        place.mkdir()
        with (place / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *arguments, *_LOOPBACK],
                cwd=place,
                stdout=log,
                stderr=log,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(place)},
            )
        self.processes.append(process)
        return process


@contextmanager
def loopback_cluster(folder):
    cluster = LoopbackCluster(folder)
    try:
        cluster.connect()
        with cluster.client:
            yield cluster
    finally:
        for process in cluster.processes:
            if process.poll() is None:
                children = psutil.Process(process.pid).children(recursive=True)
                for each in (process, *children):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()
