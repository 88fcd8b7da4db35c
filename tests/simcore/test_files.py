"""Files as people save them."""

import codecs
from pathlib import Path
from typing import Literal

import pytest
from hypothesis import given, settings, strategies as st
from pydantic import BaseModel, ConfigDict

from tajsim.simcore import faults, files, outputs
from tajsim.simcore.errors import InputError

TEXT = 'name = "Café"\n[rules]\nhand = 6\n'


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-32")),
        *(TEXT.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be")),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("= ", "=\u00a0").encode(),
        f"```toml\n{TEXT}```\n".encode(),
    ],
    ids=range(12),
)
def test_every_way_of_saving_gives_the_same_tables(tmp_path, data):
    path = tmp_path / "mes règles.toml"
    path.write_bytes(data)
    assert files.read_toml(path, "edition") == {"name": "Café", "rules": {"hand": 6}}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_name_in_a_short_file_keeps_its_letters(tmp_path, encoding):
    for name in ("Åsa", "Niño", "Søren", "Anó", "Ação", "É", "Ann’s", "€5", "Zoë\u00a0B"):
        (tmp_path / "a.csv").write_bytes(f"Date,{name}\n1,50\n".encode(encoding))
        assert files.read_text(tmp_path / "a.csv", "score sheet") == f"Date,{name}\n1,50\n"


def test_control_characters_do_not_make_text_binary(tmp_path):
    (tmp_path / "a.csv").write_bytes("\x1b[1mZoë\x1b[0m,50\x1a".encode())
    assert files.read_text(tmp_path / "a.csv", "score sheet") == "\x1b[1mZoë\x1b[0m,50\x1a"


FAULTS = {
    "nul": (TEXT.encode() * 20 + b"\0", "save it as UTF-8"),
    "syntax": (b"a = 1\nb = = 2\n", "line 2: not valid TOML"),
    "unclosed": (b"a = 1\nb = [1,\n\n", "line 2: not valid TOML"),
    "twice": (b"a = 1\na = 2\n", "line 2"),
    "bare word": (b"start = trailing\n", "text needs quotes"),
    "bare plus": (b"+2 = 4\n", "a key with + in it needs quotes"),
    "curly quotes": ("a = “b”\n".encode(), "straight quotes"),
    "binary": (b"PK\x03\x04\0\0\0\0\x08\0", "save it as UTF-8"),
    "large": (b"#" * 1_000_001, "1,000,000 bytes"),
    "deep": (b"a = " + b"[" * 40 + b"]" * 40, "more than 32 deep"),
    "very deep": (b"a = " + b"[" * 100_000, "more than 32 deep"),
    "long key": (b"a." * 400_000 + b"a = 1", "more than 32 deep"),
    "long number": (b"a = " + b"9" * 5000, "too many digits"),
    "long hex": (b"a = 0x" + b"f" * 5000, "too many digits"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, fault):
    data, cause = FAULTS[fault]
    path = tmp_path / "bad.toml"
    path.write_bytes(data)
    with pytest.raises(InputError) as refusal:
        files.read_toml(path, "study")
    assert str(refusal.value).startswith(f"study file {path}: ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nowhere.toml", "no such file"), ("", "folder"), ("a\0b", "no such file"), ("x" * 5000, "")],
    ids=["missing", "folder", "nul", "long"],
)
def test_a_path_that_is_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"^setup file .*{cause}"):
        files.read_text(tmp_path / name, "setup")


def test_python_values_have_the_limits_of_files():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="32 deep"):
        files.plain(loop)
    with pytest.raises(InputError, match="50,000"):
        files.plain([[0] * 300] * 300)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=20), st.integers(0, len(TEXT)), st.sampled_from(["utf-8", "utf-16"]))
def test_any_bytes_give_tables_or_a_message(tmp_path_factory, noise, at, encoding):
    path = tmp_path_factory.getbasetemp() / "noise.toml"
    data = TEXT.encode(encoding)
    path.write_bytes(data[:at] + noise + data[at:])
    try:
        assert isinstance(files.read_toml(path, "edition"), dict)
    except InputError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize("typed", [" Any_Color ", "ANY_COLOUR", "ａｎｙ_colour\u200b"])
def test_a_word_has_one_spelling(typed):
    assert files.normalise(typed) == "any_colour"


def test_two_keys_that_mean_the_same_are_refused():
    assert files.normalise_keys({" Color": "Red"}, "f") == {"colour": "Red"}
    with pytest.raises(InputError, match="f: 'color' and 'Colour' are the same key"):
        files.normalise_keys({"color": 1, "Colour": 2}, "f")


@pytest.mark.parametrize(
    ("value", "cause"), [(2, "newer"), (0, "not 0"), (True, "not true"), ("1", "not '1'")]
)
def test_only_a_known_format_is_read(value, cause):
    files.check_format(1, "f")
    with pytest.raises(InputError, match=cause):
        files.check_format(value, "f")


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")
    when: str
    do: Literal["play", "withdraw"] = "play"


class Script(BaseModel):
    model_config = ConfigDict(extra="forbid")
    steps: dict[str, list[Step]] | None = None


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"wen": "x"}, "wen: unknown key 'wen'; did you mean 'when'?"),
        ({}, "when: this is missing"),
        ({"when": 3}, "when: must be text in quotes, not 3"),
        ({"when": "x", "do": "pley"}, "do: unknown word 'pley'; did you mean 'play'?"),
    ],
)
def test_a_failed_validation_names_file_key_and_cause(step, message):
    with pytest.raises(InputError) as refusal:
        faults.validated(Script, {"steps": {"turn": [{"when": "x"}, step]}}, "my.toml")
    assert str(refusal.value) == f"my.toml: steps.turn[2].{message}"


def test_an_atomic_write_replaces_the_file_and_leaves_nothing_else(tmp_path):
    outputs.write_atomic(tmp_path / "run.json", b"old")
    outputs.write_atomic(tmp_path / "run.json", b"new")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("run.json", b"new")]


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch, failure):
    def fail(draft, target):
        assert draft.parent == tmp_path and draft.name.startswith(".")
        raise failure

    (tmp_path / "run.json").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(failure):
        outputs.write_atomic(tmp_path / "run.json", b"new")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("run.json", b"old")]
