"""Every command is a public function, and every public name can be read about. .ci runs mypy."""

import inspect
import pickle
import re
import subprocess
import sys

import pytest

import tajsim
import tajsim.strategies
from tajsim.cli import cli

ONLY_AT_A_TERMINAL = {"edition", "new", "strategies"}
CALLABLES = [name for name in tajsim.__all__ if not name.endswith("Error")]


@pytest.mark.parametrize("name", sorted(cli.commands.keys() - ONLY_AT_A_TERMINAL))
def test_a_command_is_a_function_that_takes_its_options(name):
    assert name in tajsim.__all__, "declare it in __init__.py"
    flags = [each.opts[0] for each in cli.commands[name].params if each.opts[0][:2] == "--"]
    keywords = {flag[2:].replace("-", "_") for flag in flags} - {"json", "all"}
    assert keywords <= inspect.signature(getattr(tajsim, name)).parameters.keys()


@pytest.mark.parametrize("name", [*CALLABLES, "Plugin"])
def test_help_has_a_line_for_each_parameter(name):
    found = getattr(tajsim.strategies if name == "Plugin" else tajsim, name)
    parameters = inspect.signature(found).parameters
    explained = re.findall(r"^    (\w+): \S", inspect.getdoc(found).partition("Args:")[2], re.M)
    assert explained == list(parameters), "add the others under Args: in its docstring"
    assert all(each.annotation is not each.empty for each in parameters.values())


@pytest.mark.parametrize("package", [tajsim, tajsim.strategies])
def test_every_declared_name_exists_and_pickles(package):
    assert dir(package) == package.__all__
    for name in package.__all__:
        found = getattr(package, name)
        assert pickle.loads(pickle.dumps(found)) == found


def test_a_mistyped_keyword_gets_the_nearest():
    with pytest.raises(tajsim.InputError, match="did you mean 'games'"):
        tajsim.simulate("greedy", gmes=3)
    with pytest.raises(TypeError, match="did you mean 'seat'"):
        tajsim.replay("r", 1, saet=3)


def test_help_imports_nothing_slow():
    program = "import sys, tajsim.cli, tajsim.strategies; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-P", "-c", program], text=True).split()
    assert not {"numpy", "numba", "pandas", "pydantic", "rich"} & set(imported)
