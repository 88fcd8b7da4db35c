"""The runner, with designs made for the test."""

import json
import time
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from running import assert_same_rows, chunks_of

from tajsim.simcore.edition import load_edition
from tajsim.simcore.errors import InputError
from tajsim.simcore.runs.arm import PURPOSES, Arm, first_deal
from tajsim.simcore.runs.ledger import Ledger
from tajsim.simcore.runs.manifest import Manifest, read_manifest
from tajsim.simcore.runs.runner import Runner
from tajsim.simcore.runs.store import Store
from tajsim.simcore.runs.sums import TOP_ROWS, as_sums, merge
from tajsim.simcore.runs.trial import Trial
from tajsim.simcore.runs.workers import Threads
from tajsim.strategies.loading import load, resolve

GREEDY, RANDOM = resolve(["greedy", "random"])
EDITION = load_edition()


def arm_of(*seats, **fields):
    return Arm.seated(seats, name="test", edition=EDITION, **fields)


def scores(played):
    return {"scores": np.array([games["score"].sum() for games in played])}


def adaptive(runner):
    """Extends one trial in steps, and then plays two arms whose length depends on the result."""
    outcome, arm = None, arm_of(GREEDY, RANDOM, RANDOM)
    while outcome is None or outcome.deals < 150:
        (outcome,) = runner.play(Trial("a", (arm,), (outcome.deals if outcome else 0) + 50, scores))
    arms = (arm_of(*[RANDOM] * 5, held={"hands": 4}), arm_of(*[GREEDY] * 3, first_deal=1001))
    deals = 4 * (30 + int(outcome.sums["scores"][0]) % 10)
    runner.within("part").play(Trial("a", arms, deals, scores, stores_visits=True))


def carry_out(design, folder, jobs=1):
    store = Store(folder)
    if (folder / "run.json").exists():
        store.claim()
        contents = store.inspect(manifest := read_manifest(folder))
        store.keep_only(contents)
        ledger = Ledger(manifest, contents)
    else:
        ledger = Ledger(Manifest(seed=5, command="test", options={}))
    try:
        design(Runner(ledger, Threads(jobs), store, load))
    finally:
        store.release()
    return {label: each.sums["scores"].tolist() for label, each in ledger.outcomes.items()}


def test_rows_and_sums_depend_on_neither_jobs_nor_chunks(tmp_path, request):
    whole = carry_out(adaptive, tmp_path / "whole")
    request.getfixturevalue("small_chunks")
    assert carry_out(adaptive, tmp_path / "split", jobs=3) == whole
    assert len(chunks_of(tmp_path / "split")) > len(chunks_of(tmp_path / "whole"))
    assert_same_rows(tmp_path / "split", tmp_path / "whole")
    stored = pd.read_parquet(tmp_path / "split/games").groupby("arm")["score"].sum()
    assert stored.tolist() == whole["a"] + whole["part/a"]


def test_an_adaptive_design_resumes_from_a_stop_at_any_chunk(tmp_path, small_chunks, monkeypatch):
    expected = carry_out(adaptive, tmp_path / "unbroken")
    write, folder, stops = Store.write_chunk, tmp_path / "broken", []

    def write_and_stop(store, trial, played):
        write(store, trial, played)
        stops.append((trial, played.start))
        raise KeyboardInterrupt

    monkeypatch.setattr(Store, "write_chunk", write_and_stop)
    for _ in chunks_of(tmp_path / "unbroken"):
        with pytest.raises(KeyboardInterrupt):
            carry_out(adaptive, folder)
    assert carry_out(adaptive, folder) == expected
    assert len(set(stops)) == len(stops) > 6
    assert_same_rows(folder, tmp_path / "unbroken")


def test_a_design_that_would_now_play_other_arms_is_refused(tmp_path):
    carry_out(lambda runner: runner.play(Trial("a", (arm_of(*[RANDOM] * 3),), 5, scores)), tmp_path)
    with pytest.raises(InputError, match="its arms for 'a' are not the ones"):
        carry_out(adaptive, tmp_path)


def test_every_arm_is_stored_with_its_whole_edition_and_read_back_equal(tmp_path):
    carry_out(adaptive, tmp_path)
    stored = json.loads((tmp_path / "run.json").read_text("utf-8"))
    assert [arm["edition"]["rules"]["starting_hand"] for arm in stored["arms"]] == [6, 6, 6]
    assert read_manifest(tmp_path).arms[0] == arm_of(GREEDY, RANDOM, RANDOM)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_mixed_line_up_balances_seats_and_neighbours(players):
    seats = [RANDOM.model_copy(update={"name": str(number)}) for number in range(players)]
    seating = arm_of(*seats).seating(0, 24)
    for deal in seating.reshape(24, players, players):
        assert (np.sort(deal, axis=0) == np.arange(players)[:, None]).all()
    after = Counter(zip(seating.ravel(), np.roll(seating, -1, axis=1).ravel(), strict=True))
    assert len(after) == players * (players - 1)
    assert len(set(after.values())) == 1


def test_no_two_purposes_or_parts_share_a_deal():
    firsts = sorted(first_deal(purpose, part) for purpose in PURPOSES for part in range(3))
    assert firsts[0] == 1
    assert min(np.diff(firsts)) >= 10**12


def test_top_rows_merge_to_the_greatest_in_any_order():
    rows = np.random.default_rng(1).integers(0, 20, (500, 2))
    parts = [as_sums({"top:gaps": part}) for part in np.split(rows, [10, 300])]
    expected = sorted(rows.tolist(), reverse=True)[:TOP_ROWS]
    for first, second, third in (parts, parts[::-1]):
        assert merge(merge(first, second), third)["top:gaps"].tolist() == expected


def test_sums_that_would_not_merge_exactly_are_refused():
    with pytest.raises(ValueError, match="not whole numbers"):
        as_sums({"share": np.array([0.1])})


@pytest.mark.parametrize("deals", [1, 7, 30_000, 333_333, 1_000_003])
def test_chunks_cover_a_range_once_and_share_out_evenly(deals):
    trial = Trial("a", (arm_of(*[RANDOM] * 4),), deals, scores)
    starts, stops = zip(*trial.chunks(0, deals), strict=True)
    assert (0, *stops) == (*starts, deals)
    assert len(starts) < 8 or len(starts) % 8 == 0


def test_workers_do_not_run_far_ahead_of_a_slow_disk():
    begun = []

    class Counted:
        trial = Trial("a", (arm_of(*[RANDOM] * 3),), 1, scores)

        def play(self, stop):
            begun.append(self)

    workers = Threads(2)
    results = workers.play(Counted() for _ in range(500))
    next(results)
    time.sleep(0.2)
    assert len(begun) < 20
    assert 1 + len(list(results)) == len(begun) == 500
