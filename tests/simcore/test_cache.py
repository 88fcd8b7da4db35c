"""Machine code is used again only if it is whole and its sources are unchanged."""

import shutil
import sys
from importlib import import_module

import pytest

from tajsim.simcore.engine import cache
from tajsim.simcore.engine.jit import Entry

HELPER = """from tajsim.simcore.engine.jit import kernel

@kernel
def number() -> int:
    return {}
"""
USER = """from tajsim.simcore.engine.jit import entry
{}

@entry
def answer() -> int:
    return {}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TAJSIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    cache.cache_root.cache_clear()
    (tmp_path / "kit" / "inner").mkdir(parents=True)
    (tmp_path / "kit" / "inner" / "__init__.py").write_text("from ..helper import number")
    (tmp_path / "kit" / "helper.py").write_text(HELPER.format(1))
    (tmp_path / "kit" / "user.py").write_text(USER.format("from .helper import *", "number()"))
    yield tmp_path
    cache.cache_root.cache_clear()


def imported_afresh():
    """As a new process would find it."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
        del sys.modules[name]
    cache.source_hash.cache_clear()
    cache._read.cache_clear()
    return import_module("kit.user").answer


def was_cached(answer: Entry):
    return bool(answer.compiled.stats.cache_hits)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("from . import helper", "helper.number()"),
        ("from . import (  # (kernels)\n    inner as other,\n)", "other.number()"),
        ("if True:\n    from .inner import number as found", "found()"),
    ],
)
def test_an_edit_to_whatever_is_imported_compiles_again(folder, line, call):
    (folder / "kit" / "user.py").write_text(USER.format(line, call))
    assert imported_afresh()() == 1
    assert was_cached(imported_afresh())
    (folder / "kit" / "helper.py").write_text(HELPER.format(2))
    assert imported_afresh()() == 2


@pytest.mark.parametrize(
    "line",
    [
        "import os, tajsim.simcore.engine.bits as bits",
        "from tajsim.simcore.engine import bits",
        "from tajsim.simcore.engine.bits import \\\n    count",
    ],
)
def test_every_way_to_import_the_engine_is_followed(tmp_path, line):
    (tmp_path / "user.py").write_text(line)
    assert [path.name for path in cache._read(tmp_path / "user.py")[1]] == ["bits.py"]


def test_an_edit_after_the_import_does_not_name_the_older_code(folder):
    answer = imported_afresh()
    (folder / "kit" / "helper.py").write_text(HELPER.format(2))
    assert answer() == 1
    assert imported_afresh()() == 2


def test_a_damaged_or_deleted_cache_is_made_again(folder):
    assert imported_afresh()() == 1
    (file,) = (folder / "cache").glob("*.code")
    whole = file.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:900] + bytes(64) + whole[964:-1]):
        file.write_bytes(damaged)
        answer = imported_afresh()
        assert answer() == 1 and not was_cached(answer)
        assert was_cached(imported_afresh())
    shutil.rmtree(folder / "cache")
    assert imported_afresh()() == 1
    assert was_cached(imported_afresh())
