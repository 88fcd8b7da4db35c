"""The package as users install it: in a clean environment, away from the checkout, read-only."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfReader

import tajsim
import tajsim.strategies
from tajsim.simcore.engine.cache import cache_root

CHECKOUT = Path(__file__).resolve().parents[1]
PACKAGES = ("analyses/", "reports/", "simcore/", "strategies/")
# Root ignores permissions for as long as it has this capability.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def output_of(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1500, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    def __init__(self, place, requirement):
        self.files, self.home = place / "environment", place / "a user's home é"
        self.home.mkdir()
        output_of(sys.executable, "-m", "venv", self.files)
        output_of(self.files / "bin/pip", "install", requirement, cwd=place)
        output_of("chmod", "-R", "a-w", self.files)
        self.prefix = UNPRIVILEGED if os.geteuid() == 0 else []
        self.settings = {"cwd": self.home, "env": {"HOME": str(self.home), "PATH": os.defpath}}
        self.installed = self.snapshot()

    def snapshot(self):
        return {path: path.lstat().st_mtime_ns for path in self.files.rglob("*")}

    def command(self, *arguments):
        return [*self.prefix, self.files / "bin/tajsim", *arguments]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What is committed, without the checkout's leftovers from earlier builds."""
    folder = tmp_path_factory.mktemp("clone")
    output_of("git", "clone", "--quiet", CHECKOUT, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    """Built from the source distribution, which checks that as well."""
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--outdir", folder, clone, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installation(wheel, tmp_path_factory):
    place = tmp_path_factory.mktemp("installed")
    yield Installation(place, wheel)
    output_of("chmod", "-R", "u+w", place)


def test_the_wheel_holds_every_module_and_data_file_and_nothing_else(clone, wheel):
    tracked = output_of("git", "ls-files", cwd=clone).splitlines()
    expected = {"__init__.py", "cli.py", "py.typed"}
    expected |= {name for name in tracked if name.startswith(PACKAGES)}
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {f"tajsim/{name}" for name in expected}


def test_installing_from_git_gives_the_very_files_of_the_wheel(clone, wheel, tmp_path):
    """So what holds of the wheel below holds of this too."""
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile")
    output_of(*pip, "--target", tmp_path, f"git+{clone.as_uri()}", cwd=tmp_path)
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if not name.endswith("/RECORD"):
                assert (tmp_path / name).read_bytes() == archive.read(name), name


def test_the_installed_files_cannot_be_written(installation):
    (package,) = installation.files.glob("lib/*/site-packages/tajsim")
    probe = subprocess.run([*installation.prefix, "touch", package / "probe"], capture_output=True)
    assert b"denied" in probe.stderr


def test_mypy_sees_every_public_name_of_the_installed_package(installation, tmp_path):
    right = ["import tajsim", "import tajsim.strategies", "from tajsim.strategies import Plugin"]
    right += [
        f"reveal_type({package.__name__}.{name})"
        for package in (tajsim, tajsim.strategies)
        for name in package.__all__
    ]
    right += [
        'run: tajsim.Run = tajsim.simulate("greedy", games=3, seed=1, out="t", format="csv")',
        'tajsim.tune("expert", out="me.toml", tables="t")',
        'tajsim.load("r", out="t").games.head()',
        "Plugin(turn=lambda view: tajsim.strategies.WITHDRAW)",
    ]
    wrong = [
        'tajsim.simulat("x")',
        'tajsim.simulate("x", gmes=3)',
        'tajsim.simulate("x", seed="1")',
        'tajsim.report(format="csv")',
        "tajsim.Game().aply(1)",
        "tajsim.strategies.WITHDRA",
        "Plugin(trun=None)",
    ]
    (tmp_path / "mine.py").write_text("\n".join([*right, *wrong]))
    mypy = (sys.executable, "-m", "mypy", "--strict", "mine.py", "--python-executable")
    done = subprocess.run(
        [*mypy, installation.files / "bin/python"], capture_output=True, text=True, cwd=tmp_path
    )
    faulty = {int(line) for line in re.findall(r"^mine.py:(\d+): error", done.stdout, re.M)}
    assert faulty == {len(right) + 1 + number for number in range(len(wrong))}, done.stdout
    assert not re.search(r'Revealed type is "(Any|(builtins\.)?object)"', done.stdout)


def test_two_first_runs_compile_at_once(installation):
    command = installation.command("simulate", "greedy", "--games", "500", "--seed", "1", "--json")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    started = [subprocess.Popen(command, **pipes, **installation.settings) for _ in range(2)]
    (first, said), (second, also_said) = (each.communicate(timeout=600) for each in started)
    assert [each.returncode for each in started] == [0, 0], said + also_said
    assert "Compiling" in said + also_said
    assert json.loads(first)["games"] == 500
    assert first == second


def test_a_user_without_a_writable_home(installation, tmp_path):
    locked = {"HOME": str(installation.files), "TMPDIR": str(tmp_path), "PATH": os.defpath}
    command = installation.command("simulate", "random", "--games", "5", "--json")
    assert json.loads(output_of(*command, cwd=tmp_path, env=locked))["games"] == 5


def test_a_file_that_the_user_made_read_only_is_refused_before_play(installation):
    (installation.home / "me.toml").touch(0o444)
    command = installation.command("tune", "hoarder", "--out", "me.toml", "--overwrite")
    done = subprocess.run(command, capture_output=True, text=True, **installation.settings)
    assert (done.returncode, "is read-only" in done.stderr) == (2, True)


def test_the_quick_report(installation):
    """With what the other tests have compiled, since the two above start from nothing."""
    environment = installation.settings["env"] | {"TAJSIM_CACHE": str(cache_root())}
    command = installation.command("report", "--quick", "--seed", "1")
    output_of(*command, cwd=installation.home, env=environment)
    pages = PdfReader(installation.home / "report.pdf").pages
    assert len(pages) > 1
    assert "Taj Mahal" in pages[0].extract_text()
    assert installation.snapshot() == installation.installed
