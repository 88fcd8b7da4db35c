"""Running the command, in this process or another, and looking at what it stored."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd

# A test runner in the background ignores Ctrl-C, and its children would inherit that.
_LAUNCH = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from tajsim.cli import main
main()
"""


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refusal(self):
        """The message for bad input, after checking the form that all of those have."""
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.count("Error: ") == 1
        assert "Traceback" not in self.err
        return self.err


@contextmanager
def started(*arguments, **settings):
    """`tajsim ARGUMENTS` as a process of its own, which does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", _LAUNCH, *map(str, arguments)]
    with subprocess.Popen(command, **pipes | settings) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process=None):
    deadline = time.monotonic() + 240
    while not condition():
        assert process is None or process.poll() is None or condition(), process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)


def chunks_of(folder, table="games"):
    return sorted(Path(folder, table).glob("*.parquet"))


def bytes_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def assert_same_rows(folder, other):
    tables = sorted(path.name for path in Path(other).iterdir() if path.is_dir())
    assert {"games", "deals"} <= set(tables)
    for table in tables:
        rows, expected = (pd.read_parquet(Path(each, table)) for each in (folder, other))
        if "points_house" in expected and "points_house" not in rows:  # begun by an older release
            assert not expected.pop("points_house").any()
        assert list(rows) == list(expected)
        assert len(rows) == len(expected)
        for name, column in expected.items():
            if column.dtype == object and not isinstance(column[0], str):
                assert rows[name].explode().equals(column.explode()), (table, name)
            else:
                assert rows[name].equals(column), (table, name)


@contextmanager
def editing_manifest(folder):
    path = Path(folder, "run.json")
    manifest = json.loads(path.read_bytes())
    yield manifest
    path.write_text(json.dumps(manifest))


def kill_during(arguments, folder, seconds):
    """Kill a command this long after it has stored a chunk. False if it ended by itself."""
    before = len(chunks_of(folder))
    with started(*arguments, stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: len(chunks_of(folder)) > before or process.poll() == 0, process)
        time.sleep(seconds)
        return process.poll() is None
