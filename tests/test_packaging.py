"""setuptools silently drops whatever pyproject.toml does not list."""

import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
SETUPTOOLS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
FILES = {
    path
    for layer in ("analyses", "reports", "simcore", "strategies")
    for path in (CHECKOUT / layer).rglob("[!.]*")
    if path.is_file() and "__pycache__" not in path.parts
}


def package_of(path):
    return ".".join(("tajsim", *path.parent.relative_to(CHECKOUT).parts))


def test_the_listed_packages_are_the_folders_of_the_tree():
    assert sorted(SETUPTOOLS["packages"]) == sorted({"tajsim", *map(package_of, FILES)})


def test_every_data_file_is_shipped():
    patterns = SETUPTOOLS["package-data"]["*"]
    data = [path for path in FILES if path.suffix != ".py"]
    assert data
    assert [path for path in data if not any(map(path.match, patterns))] == []


def test_the_root_holds_no_stray_module():
    assert sorted(path.name for path in CHECKOUT.glob("*.py")) == ["__init__.py", "cli.py"]
