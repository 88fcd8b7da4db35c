"""For `.ci/run windows`, which has installed the package for Windows Python under Wine."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from pypdf import PdfReader
from running import Finished, assert_same_rows, chunks_of, wait_until

MIXED = ("master@1", "expert", "merchant", "search:playouts=20", "--games", 8)


@contextmanager
def started(*arguments, program="tajsim", **settings):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = ["wine", program, *map(str, arguments)]
    with subprocess.Popen(
        command, encoding="utf-8", process_group=0, **pipes | settings
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def windows(*arguments, **settings):
    with started(*arguments, **settings) as process:
        out, err = process.communicate()
    return Finished(process.returncode, out, err)


def press_ctrl_c(process):
    """Wine turns the signal into the console's event."""
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=120)[1]


def test_the_built_in_players_play_the_games_that_they_play_on_linux(command):
    simulate = ("simulate", *MIXED, "--seed", 1, "--json", "--run")
    assert windows(*simulate, "a run é").json["games"] == 8
    command(*simulate, "linux")
    assert_same_rows("a run é", "linux")


def test_a_plug_in_compiles_and_its_run_replays(command):
    assert windows("new", "me.py").status == 0
    simulate = ("simulate", "me.py", "greedy", "greedy", "--games", 30, "--seed", 1, "--json")
    done = windows(*simulate, "--run", "r")
    assert done.json["games"] == 30 and "plain Python" not in done.err
    command(*simulate, "--run", "linux")
    assert_same_rows("r", "linux")
    assert windows("replay", "r", "--game", 1, "--html", "game.html").status == 0


def test_ctrl_c_and_resume_end_like_an_unbroken_run(command):
    simulate = ("simulate", "expert", "--games", 100_000, "--seed", 1, "--jobs", 1, "--run")
    with started(*simulate, "my run") as process:
        wait_until(lambda: chunks_of("my run"), process)
        assert 'tajsim resume "my run"' in press_ctrl_c(process)
    assert process.returncode == 130
    assert windows("resume", "my run", "--json").json["games"] == 100_000
    command(*simulate, "linux")
    assert_same_rows("my run", "linux")


def test_play_takes_a_move_and_goes_on_after_ctrl_c(command):
    def ask(url, **asked):
        body = json.dumps(asked).encode() if asked else None
        with urlopen(Request(url, body, {"Content-Type": "application/json"})) as answer:
            return answer.read().decode()

    for moves in (1, 2):
        with started("play", "greedy", "--seed", 1, "--port", 0, "--json") as process:
            url = json.loads(process.stdout.readline() or process.communicate()[1])["url"]
            at = re.search(r'"at": ?"(\w+)"', ask(url))[1]
            best = json.loads(ask(f"{url}hint", at=at))["ratings"][0]["move"]
            assert json.loads(ask(f"{url}move", at=at, move=best))["game"]["live"]["canUndo"]
            with pytest.raises(HTTPError, match="403"):
                ask(url.rsplit("/", 2)[0])
            assert ("Going on" in press_ctrl_c(process)) == (moves == 2)
        assert best in json.loads(Path("game-1.json").read_bytes())["play"]["moves"]
    assert [path.name for path in Path().iterdir()] == ["game-1.json"]


def test_a_table_that_is_open_elsewhere_is_refused_before_play(command):
    simulate = ("simulate", "random", "--games", 5, "--out", "t")
    assert windows(*simulate).status == windows(*simulate).status == 0
    # Like Excel, it lets others only read.
    hold = "import _winapi as w; w.CreateFile('t/seats.csv', w.GENERIC_READ, 1, 0, 3, 0, 0)"
    hold += "; print(flush=True); input()"
    with started("-c", hold, program="python", stdin=subprocess.PIPE) as excel:
        excel.stdout.readline()
        assert "open in another program" in windows(*simulate).refusal()
    assert not list(Path("t").glob("*-2.*")) + list(Path("t").glob(".*"))


def test_a_closed_pipe_ends_the_command_quietly(command):
    pipeline = (
        "import subprocess as s; p = s.Popen('tajsim edition', stdout=s.PIPE); p.stdout.close(); "
        "print(p.wait())"
    )
    assert windows("-c", pipeline, program="python")[1:] == ("1\n", "")


def test_the_quick_report(command):
    done = windows("report", "--quick")
    assert done.status == 0, done.err
    assert "Taj Mahal" in PdfReader("report.pdf").pages[0].extract_text()
