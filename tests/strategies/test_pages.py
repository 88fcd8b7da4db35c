"""The tutorial's commands run, and so do the examples of the pages on scripts and plug-ins."""

import re
import shlex
from pathlib import Path

from tajsim import strategies
from tajsim.simcore.conditions.parsing import parse_condition
from tajsim.strategies.finding import find
from tajsim.strategies.plugins.accessors import ACCESSORS, OTHERS
from tajsim.strategies.scripts.actions import parse_action

ROOT = Path(__file__).parents[2]
TUTORIAL, SCRIPTS, PLUGINS = (
    (ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in ("tutorial", "scripts", "plugins")
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def run_commands(page, command):
    """Each as it is written, but with a tenth of the games. Returns all that they print."""
    printed = ""
    for line in "".join(blocks(page, "sh")).splitlines():
        line = re.sub(r"(--games \d+)0", r"\1 --jobs 1", line.partition(" > ")[0])
        program, *arguments = shlex.split(line, comments=True)
        done = command(*arguments)
        assert (program, done.status) == ("tajsim", 0), (line, done.err)
        printed += done.out
    return printed


def test_the_tutorial(command):
    files = re.findall(r"Save this as `(.*?)`", TUTORIAL)
    for file, text in zip(files, blocks(TUTORIAL, "toml"), strict=True):
        Path(file).write_text(text)
    example = find(ROOT / "examples/scripts/ambush.toml")
    assert find("ambush.toml").definition == example.definition

    printed = run_commands(TUTORIAL, command)
    for heading in (
        "Rules fired",
        "Play by visit",
        "Tuning improved picky",
        "picky is better than ambush",
    ):
        assert heading in printed and heading in TUTORIAL
    assert find("better.toml").definition.values(4)["strike"] < 7


def test_the_page_on_scripts(command):
    Path("example.toml").write_text(blocks(SCRIPTS, "toml")[0])
    assert len(find("example.toml:rich=8,goods_taste=1.5").definition.rules) == 2
    assert "Wrote the starter strategy me.toml" in run_commands(SCRIPTS, command)

    facts = SCRIPTS.partition("| About |")[2].partition("\n\n")[0]
    examples = re.findall(
        r"\| `([^`]+ [^`]+)`", SCRIPTS.partition("binding |")[2].partition("\n\n")[0]
    )
    assert len(examples) == 8
    assert all(parse_condition(text, ()) for text in [*re.findall("`(.*?)`", facts), *examples])
    actions = re.findall(r"`((?:fight|stay|play|build|draft) [^`]+)`", SCRIPTS)
    for action in actions:
        text = action.replace("PRIZE", "a palace").replace("TILE", "a tile").replace(" N ", " 3 ")
        assert parse_action(text, ())
    assert len(actions) > 15


def test_the_page_on_plug_ins(command):
    names = {"__name__": "__main__"}
    for example in blocks(PLUGINS, "python"):
        exec(example, names)
    assert "patient" in set(names["run"].win_rates.strategy)
    Path("patient.py").write_text(blocks(PLUGINS, "python")[0])
    assert "patient" in run_commands(PLUGINS, command)

    known = {*ACCESSORS, *(name.partition("(")[0] for name in OTHERS)}
    assert set(re.findall(r"`view\.(\w+)", PLUGINS)) <= known
    assert set(re.findall(r"`([A-Z_]+|Plugin|Policy)`", PLUGINS)) == set(strategies.__all__)
