"""Script files: what they mean, as people save them, and what is refused."""

import json
import os
import sys
from pathlib import Path

import pytest

import tajsim
from tajsim.simcore.errors import InputError
from tajsim.strategies.finding import find
from tajsim.strategies.loading import resolve, script_text
from tajsim.strategies.specs import registered

HEAD = 'format = 1\nextends = "greedy"\n'
SCRIPT = f"""{HEAD}# café
[parameters]
strike = 5

[[rules]]
when = "visit < strike"
do = "pass"

[[rules]]
do = "draft my longest colour"
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="me.toml", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def simulated(spec, **options):
    return tajsim.simulate(spec, "greedy", "greedy", games=30, seed=1, jobs=1, **options)


@pytest.mark.parametrize(("spec", "strike"), [("me.toml", 5), ("me.toml:strike=8", 8)])
def test_a_run_shows_that_a_script_plays_as_written(spec, strike):
    written(SCRIPT)
    run = simulated(spec)
    passes = run.by_visit.query("strategy == 'me' and measure == 'passes'").set_index("visit")
    assert (passes["mean"].loc[: strike - 1] == 1).all()
    assert passes["mean"][strike] < 0.5
    assert run.rules.fired[0] == 30 * (strike - 1)


def test_a_script_without_rules_plays_as_what_it_extends():
    assert simulated(written(HEAD)).win_rates.mean_score.nunique() == 1


def test_a_rule_that_never_fired_is_warned_of(command):
    written(SCRIPT)
    done = command("simulate", "me.toml:strike=1", "--games", 10, "--jobs", 1)
    assert done.status == 0 and "Rules fired" in done.out and "Play by visit" in done.out
    assert "Rule 1 of me never fired" in done.err and "Rule 2" not in done.err


def test_a_run_is_analysed_and_replayed_after_its_script_is_gone():
    run = simulated(written(SCRIPT), run="stored")
    Path("me.toml").unlink()
    assert tajsim.load("stored").rules.equals(run.rules)
    assert "me" in tajsim.replay("stored", 1)[0]["strategies"]


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (SCRIPT, "me.toml", "utf-8-sig"),
        (SCRIPT, "me.toml", "utf-16"),
        (SCRIPT, "me.toml", "cp1252"),
        (SCRIPT.replace("\n", "\r\n"), "ME.TOML", "utf-8"),
        (SCRIPT.upper(), "me.toml", "utf-8"),
        (SCRIPT.replace("colour", "color"), "me.toml", "utf-8"),
        (SCRIPT.replace(" ", "   ").replace('= "', '= " '), "me.toml", "utf-8"),
        (SCRIPT.replace(" ", "\u00a0"), "me.toml", "utf-8"),
        (SCRIPT.replace("when", "if").replace("do =", "then ="), "me.toml", "utf-8"),
        (SCRIPT, "my stratégies/à moi.toml", "utf-8"),
    ],
    ids=range(10),
)
def test_a_script_plays_the_same_however_it_was_saved(text, name, encoding):
    expected = simulated(written(SCRIPT, "plain.toml") + ":strike=3")
    run = simulated(written(text, name, encoding) + ": Strike = 3")
    assert list(run.win_rates.mean_score) == list(expected.win_rates.mean_score)
    assert list(run.rules.fired) == list(expected.rules.fired)


def test_a_script_extends_another_from_its_own_folder_with_its_rules_first():
    written(SCRIPT, "sub/base.toml")
    text = 'format = 1\nextends = "base.toml:strike=2"\n[players.5.parameters]\nstrike = 9\n'
    found = find(written(text + '[[rules]]\ndo = "draft white"', "sub/me.toml")).definition
    assert [rule.do for rule in found.rules] == ["draft white", "pass", "draft my longest colour"]
    assert [found.values(players)["strike"] for players in (3, 4, 5)] == [2, 2, 9]


def test_a_weight_changes_the_built_in():
    text = 'format = 1\nextends = "expert"\n[weights]\npass_bonus = 1000'
    style = simulated(written(text)).style.set_index(["strategy", "measure"])
    assert style["mean"]["me", "passes"] == 12


@pytest.mark.parametrize("name", registered())
def test_a_strategy_printed_as_a_script_is_the_same_strategy(command, name):
    assert find(written(command("strategies", name).out)).definition == find(name).definition
    written(script_text(resolve([name])[0]))
    assert find("me.toml").definition == find(name).definition


def test_different_strategies_of_one_name_stay_apart():
    written(SCRIPT)
    for copy in ("other/me.toml", "greedy.toml"):
        written(SCRIPT.replace("5", "6"), copy)
    written(SCRIPT, "same/me.toml")

    def names(*specs):
        return [strategy.name for strategy in resolve(specs)]

    assert names("me.toml", "other/me.toml", "./me.toml") == ["me", "me-2", "me"]
    assert names("me.toml", "same/me.toml", "same/../me.toml") == ["me", "me-2", "me"]
    assert names("me.toml:strike=2", "me.toml:strike=3") == ["me:strike=2", "me:strike=3"]
    assert names("greedy.toml", "greedy", "greedy@1") == ["greedy-2", "greedy", "greedy"]


RULE = '[[rules]]\ndo = "pass"\n'
FAULTS = [
    (
        SCRIPT.replace("visit <", "vist <"),
        "rule 1: when: unknown fact 'vist'; did you mean 'visit'",
    ),
    (SCRIPT.replace("draft my", "drat my"), "rule 2: do: unknown action"),
    (SCRIPT.replace("when", "wen"), "rule 1: unknown key 'wen'; did you mean 'when'"),
    (SCRIPT.replace('do = "pass"', ""), "rule 1: do: this is missing"),
    (SCRIPT.replace('"pass"', "pass"), "line 9: not valid TOML"),
    (SCRIPT.replace("5", '"five"'), "strike must be a number"),
    (SCRIPT.replace("5", "nan"), "strike must be a number"),
    (SCRIPT.replace("5", "1e7"), "to 1,000,000"),
    (SCRIPT.replace("strike = 5", "strike = 5\nStrike = 6"), "are the same key"),
    (SCRIPT.replace("strike", "score"), "score already means something"),
    (SCRIPT.replace("format = 1", ""), "format = 1"),
    (SCRIPT.replace("format = 1", "format = 2"), "format 2 is newer"),
    (SCRIPT.replace("greedy", "gredy"), "did you mean 'greedy'"),
    (SCRIPT.replace("greedy", "greedy@9"), "which has greedy@1"),
    (SCRIPT.replace("greedy", "me.toml"), "extends itself"),
    (HEAD + '[rules]\ndo = "pass"', "double brackets"),
    (HEAD + "[players.6.weights]", "2 to 5 players"),
    (HEAD.replace("greedy", "expert") + "[weights]\ngood_taste = 2", "did you mean 'goods_taste'"),
    (HEAD + RULE * 129, "limit of 128"),
    (HEAD + "[parameters]\n" + "".join(f"p{n} = 1\n" for n in range(257)), "limit of 256"),
    (HEAD + "#" * 1_000_000, "limit of 1,000,000 bytes"),
]


@pytest.mark.parametrize(("text", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_a_fault_is_refused_with_the_file_and_the_cause(command, text, cause):
    message = command("simulate", written(text), "--run", "stored").refusal()
    assert "me.toml" in message and cause in message
    assert not Path("stored").exists()


def test_a_script_at_the_limits_plays():
    longest = f'[[rules]]\nwhen = "{"1+" * 123}1 < 0"\ndo = "stay in up to {"1+" * 124}1 cards"\n'
    assert len(simulated(written(HEAD + longest * 128)).rules) == 128


def test_a_chain_of_extends_has_a_limit():
    written(HEAD, "0.toml")
    for link in range(1, 17):
        written(HEAD.replace("greedy", f"{link - 1}.toml"), f"{link}.toml")
    assert find("15.toml").definition.base == "greedy@1"
    with pytest.raises(InputError, match="more than 16 deep"):
        find("16.toml")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("hoarder:strik=8", "did you mean 'strike'"),
        ("hoarder:strike", "name=number"),
        ("hoarder:strike=late", "must be a number"),
        ("hoarder:strike=99", "from 1 to 13"),
        ("hoarder:strike=3,strike=4", "set twice"),
        ("me", "did you mean 'me.toml'"),
        ("me.txt", "must end in .toml or .py"),
        ("missing.toml", "no such file"),
    ],
)
def test_a_mistyped_strategy_is_refused(spec, cause):
    written(SCRIPT)
    with pytest.raises(InputError, match=cause):
        resolve([spec])


def test_strategies_lists_every_strategy_weight_and_fact(command):
    listed = json.loads(command("strategies", "--json").out)
    text = command("strategies", "--all").out
    names = {kind: {row["name"] for row in rows} for kind, rows in listed.items()}
    assert names["strategies"] == set(registered())
    assert {"goods_taste", "strike"} < names["weights"]
    assert {"visit", "leading(symbol)", "would_withdraw"} < names["facts"]
    assert all(name in text for kind in names.values() for name in kind)


def test_strategies_fits_a_screen_and_gives_the_rest_on_request(command):
    text = command("strategies").out
    assert len(text.splitlines()) <= 24 and all(name in text for name in registered())
    for topic, word in [("facts", "visits_left"), ("weights", "goods_taste")]:
        assert f"--{topic}" in text and word not in text
        assert word in command("strategies", f"--{topic}").out
    assert "strike" in command("strategies", "hoarder", "--weights").out
    assert "only --weights" in command("strategies", "hoarder", "--facts").refusal()


def test_no_control_character_of_a_users_reaches_the_terminal(command):
    rule = 'why = "a\\u001b[2Jb\\u009bc"\ndo = "play as usual"'
    Path("m\x1be.toml").write_text(f'format = 1\nextends = "greedy"\n[[rules]]\n{rule}')
    Path("bad.py").write_text("raise ValueError('a\\x1b[2Jb')")
    for arguments in [
        ("simulate", "m\x1be.toml", "--games", 1, "--run", "r"),
        ("replay", "r", "--game", 1),
        ("strategies", "m\x1be.toml"),
        ("simulate", "bad.py"),
    ]:
        done = command(*arguments)
        said = done.out + done.err
        assert "[2Jb" in said and not {"\x1b", "\x9b"} & set(said)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes such names")
@pytest.mark.parametrize("ending", [".toml", ".py"])
def test_a_file_whose_name_is_not_utf_8_plays_and_replays(command, ending):
    file = os.fsdecode(b"caf\xe9") + ending
    assert command("new", file).status == 0
    done = command("simulate", file, "--games", 1, "--run", "r", "--json", "--plain-python")
    assert [row["strategy"] for row in done.json["win_rates"]] == ["café"]
    assert command("replay", "r", "--game", 1).status == 0


@pytest.mark.parametrize("file", ["me.toml", "me.py"])
def test_new_writes_a_starter_that_beats_greedy_and_overwrites_nothing(command, file):
    assert command("new", file).status == 0
    run = tajsim.simulate(file, "greedy", "greedy", games=600, seed=1, jobs=1)
    assert run.win_rates.set_index("strategy").low["me"] > 1 / 3
    assert (run.rules.fired > 0).all()
    Path(file).write_text("mine")
    assert "exists already" in command("new", file).refusal()
    assert Path(file).read_text() == "mine"


def test_new_needs_a_known_ending(command):
    assert ".toml" in command("new", "me").refusal()
