"""Damage, a full disk, extension and refusals. Real kills are in test_kills.py."""

import errno
import json
import os
import shutil
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from running import assert_same_rows, bytes_in, chunks_of, editing_manifest

from tajsim.analyses.simulate import Simulation
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs import store

SIMULATE = "simulate greedy random random --detail visits --json --games"
READERS = ("analyse", "resume", "replay --game 1")


@pytest.fixture
def simulate(command, small_chunks):
    return lambda folder, games=297, *more, seed=3, jobs=1: command(
        *SIMULATE.split(), games, "--run", folder, "--seed", seed, "--jobs", jobs, *more
    )


@pytest.fixture
def unbroken(simulate):
    """The results of the run `unbroken`, which has three chunks of 99 games and a copy, `r`."""
    result = simulate("unbroken").json
    shutil.copytree("unbroken", "r")
    return result


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 4
    path.write_bytes(data)


@pytest.mark.parametrize("table", ["games", "deals", "visits"])
@pytest.mark.parametrize("harm", [flip_a_bit, Path.unlink, lambda path: os.truncate(path, 0)])
def test_a_harmed_chunk_is_left_out_and_played_again(command, unbroken, table, harm):
    harm(chunks_of("r", table)[1])
    done = command("analyse", "r", "--json")
    assert (done.json["games"], done.json["partial"]) == (198, True)
    assert "r is partial" in done.err
    assert "tajsim resume r" in done.err
    assert ("r is damaged" in done.err) == (table != "games" or harm is not Path.unlink)
    if table == "games":
        assert "missing or damaged" in command("replay", "r", "--game", 100).refusal()
    assert command("resume", "r", "--json").json == unbroken
    assert_same_rows("r", "unbroken")


def test_a_run_without_any_chunk_is_played_again(command, unbroken):
    shutil.rmtree("r/games")
    assert "tajsim resume r" in command("analyse", "r").refusal()
    assert command("resume", "r", "--json").json == unbroken
    assert_same_rows("r", "unbroken")


def test_resume_clears_its_own_drafts_and_nothing_else(command, unbroken):
    draft = Path("r/games", f".{chunks_of('r')[0].name[:40]}.0123456789ab.tmp")
    mine = [Path("r/.notes.tmp"), Path("r/mine.parquet"), Path("r/games/.mine")]
    for path in (draft, *mine):
        path.write_text("x")
    assert command("resume", "r", "--json").json == unbroken
    assert not draft.exists()
    assert all(path.exists() for path in mine)


@pytest.mark.parametrize("table", ["games", "visits"])
@pytest.mark.parametrize("beside_its_own", [True, False])
def test_a_chunk_of_another_edition_is_left_out_and_played_again(
    command, simulate, unbroken, table, beside_its_own
):
    simulate("other", 297, "--set", "rules.palace_points=50")
    if not beside_its_own:
        chunks_of("r", table)[0].unlink()
    shutil.copy(chunks_of("other", table)[0], f"r/{table}")
    found = command("analyse", "r", "--json").json
    assert (found["games"], found["partial"]) == (198, True)
    assert command("resume", "r", "--json").json == unbroken
    assert_same_rows("r", "unbroken")


def test_a_chunk_of_another_run_is_refused(command, simulate, unbroken):
    simulate("other", 297, seed=4)
    for table in store.TABLES:
        chunks_of("r", table)[0].unlink()
        shutil.copy(chunks_of("other", table)[0], f"r/{table}")
    before = bytes_in("r")
    for reader in ("analyse", "resume"):
        assert "belongs to another run" in command(reader, "r").refusal()
    assert bytes_in("r") == before


@pytest.mark.parametrize(
    "text", [b"", b"{", b"[]", b"null", b"\xff\xfe\x00", b'{"format": 1}', b"[" * 100_000], ids=len
)
def test_an_unreadable_manifest_is_named(command, text):
    Path("r").mkdir()
    Path("r/run.json").write_bytes(text)
    for reader in READERS:
        assert "run.json" in command(*reader.split(), "r").refusal()


def places(value, path=()):
    """Every key and first item of a manifest, without going into its editions."""
    inside = value.items() if isinstance(value, dict) else enumerate(value[:1])
    for key, item in inside:
        yield (*path, key)
        if isinstance(item, dict | list) and key != "edition":
            yield from places(item, (*path, key))


@pytest.mark.parametrize("wrong", [-1, {}])
def test_no_wrong_value_in_a_manifest_gives_a_traceback(command, wrong):
    command("simulate", "greedy", "random", "random", "--games", 3, "--run", "sound")
    refused = 0
    for *parents, key in places(json.loads(Path("sound/run.json").read_bytes())):
        shutil.rmtree("r", ignore_errors=True)
        shutil.copytree("sound", "r")
        with editing_manifest("r") as holder:
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
        for reader in READERS:
            status = command(*reader.split(), "r", "--json").status
            assert status in (0, 2), (parents, key)
            refused += status == 2
    assert refused > 60


def test_a_newer_format_is_refused(command, unbroken):
    with editing_manifest("r") as manifest:
        manifest.update(format=3, arms="something new")
    for reader in READERS:
        assert "format 3 is newer" in command(*reader.split(), "r").refusal()


def another_rules_version(manifest):
    manifest["rules_version"] += 1


def a_version_that_is_gone(manifest):
    text = json.dumps(manifest)
    manifest.update(json.loads(text.replace("greedy@1", "greedy@9")))


def a_strategy_that_plays_differently(manifest):
    text = json.dumps(manifest)
    manifest.update(json.loads(text.replace("greedy@1", "random@1")))


def rules_that_score_differently(manifest):
    for arm in (manifest["options"]["arm"], *manifest["arms"]):
        arm["edition"]["rules"]["palace_points"] += 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (another_rules_version, "the rules have changed"),
        (a_version_that_is_gone, "greedy@9"),
        (a_strategy_that_plays_differently, "the rules or a strategy have changed"),
        (rules_that_score_differently, "the rules or a strategy have changed"),
    ],
)
def test_after_a_change_a_run_opens_but_is_not_played(command, unbroken, change, cause):
    with editing_manifest("r") as manifest:
        change(manifest)
    before = bytes_in("r")
    assert cause in command("replay", "r", "--game", 1).refusal()
    assert cause in command("resume", "r", "--games", 600).refusal()
    assert bytes_in("r") == before
    assert command("analyse", "r", "--json").json == unbroken


def test_an_extended_run_equals_one_that_was_long_from_the_start(command, simulate, unbroken):
    simulate("short", 50)
    assert command("resume", "short", "--games", 297, "--json").json == unbroken
    assert command("analyse", "short", "--json").json == unbroken
    assert_same_rows("short", "unbroken")
    assert "more than 100 games" in command("resume", "short", "--games", 100).refusal()


# The manifest, three files for each of three chunks, and the manifest again.
@pytest.mark.parametrize("writes", [0, 1, 3, 5, 10])
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.filterwarnings("error")
def test_a_full_disk_leaves_a_run_that_resumes(command, simulate, unbroken, writes, jobs):
    write, written = store.write_atomic, count()

    def write_until_full(path, data, **how):
        if next(written) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data, **how)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "write_atomic", write_until_full)
        done = simulate("full", 297, jobs=jobs)
    assert (done.status, done.out) == (1, "")
    assert done.err.startswith("Error: cannot write in full: No space left on device")
    if writes == 0:
        assert not Path("full").exists()
        return
    assert "tajsim resume full" in done.err
    assert {len(chunks_of("full", table)) for table in store.TABLES} == {(writes - 1) // 3}
    assert command("resume", "full", "--json").json == unbroken
    assert_same_rows("full", "unbroken")


def test_of_two_runs_that_began_together_the_slower_is_refused(command, simulate, monkeypatch):
    claim, done = store.Store.claim, []

    def lose_the_race(slower):
        monkeypatch.setattr(store.Store, "claim", claim)
        simulate("r", 30)
        done.append(bytes_in("r"))
        claim(slower)

    monkeypatch.setattr(store.Store, "claim", lose_the_race)
    assert "already holds a run" in simulate("r", 60).refusal()
    assert [bytes_in("r")] == done


def test_a_strategy_that_cannot_be_loaded_leaves_no_folder(simulate, monkeypatch):
    def refuse(strategy, box):
        raise InputError("it does not compile")

    monkeypatch.setattr("tajsim.analyses.request.load", refuse)
    assert "it does not compile" in simulate("runs/r").refusal()
    assert list(Path().iterdir()) == []


def test_pooled_runs_give_the_rates_of_all_their_rows(command, simulate):
    simulate("a", 99)
    simulate("b", 198, seed=4)
    result = command("analyse", "a", "b", "--json").json
    rows = pd.concat(pd.read_parquet(f"{folder}/games") for folder in "ab")
    assert (result["games"], result["seeds"]) == (297, [3, 4])
    assert [row["win_rate"] for row in result["seats"]] == pytest.approx(
        rows.groupby("seat")["win"].mean().tolist()
    )


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("greedy random random --seed 1", "overlaps a"),
        ("greedy greedy random --seed 2", "different seating"),
        ("random --players 3 --seed 2", "different strategies"),
        ("greedy random random random --seed 2", "different numbers of players"),
        ("greedy random random --seed 2 --set rules.palace_points=2", "different editions"),
        ("greedy random random --seed 2 --seating fixed", "different seating"),
    ],
)
def test_runs_that_overlap_or_differ_are_not_pooled(command, other, cause):
    command("simulate", "greedy", "random", "random", "--seed", 1, "--games", 6, "--run", "a")
    command("simulate", *other.split(), "--games", 9, "--run", "b")
    assert cause in command("analyse", "a", "b").refusal()
    assert "overlaps" in command("analyse", "a", "a").refusal()


@pytest.mark.parametrize(
    ("path", "is_written"),
    [("new.toml", True), ("mine.toml", False), ("../outside.toml", False), ("new.py", False)],
)
def test_resume_writes_the_commands_file_only_where_that_is_harmless(
    command, monkeypatch, path, is_written
):
    findings = Simulation.findings
    made = {"made.toml": "new"}
    monkeypatch.setattr(Simulation, "findings", lambda *each: findings(*each)._replace(files=made))
    monkeypatch.setattr(Simulation, "destinations", lambda self: {"made.toml": path})
    Path("mine.toml").write_text("old")
    command("simulate", "random", "--games", 1, "--run", "r")
    assert ("add --out FOLDER" in command("resume", "r").err) != is_written
    assert (Path(path).exists() and Path(path).read_text() == "new") == is_written
