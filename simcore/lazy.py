"""Public names that are declared once, for type checkers, and imported on first use."""

import ast
from pathlib import Path


def declared_imports(file: str) -> dict[str, str]:
    """The module of each name that a file imports under `if TYPE_CHECKING:`."""
    block = next(
        each for each in ast.parse(Path(file).read_bytes()).body if isinstance(each, ast.If)
    )
    imports = (each for each in block.body if isinstance(each, ast.ImportFrom))
    return {alias.name: str(each.module) for each in imports for alias in each.names}
