"""Print pip constraints that hold each dependency at the lower bound that pyproject.toml gives."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in (*project["dependencies"], *extras["rl"], *extras["cluster"]):
    bound = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement)
    if not bound:
        raise SystemExit(f"{requirement} needs a lower bound")
    print(f"{bound[1]}=={bound[2]}")
