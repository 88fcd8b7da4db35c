"""numba's pages of complaint, as three lines with the user's own file and line."""

import dis
import linecache
import re
from collections.abc import Collection
from types import CodeType, FunctionType

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r"(?:\bat|[Dd]efined at|Raised from) (.+?) \((\d+)(?::\d+)?\)")
# The first that is found in numba's message says what is wrong.
_CAUSES = (
    (r"«(.*?)»", r"\1"),
    (r"NameError: (name '\w+' is not defined)", r"\1"),
    (r"Cannot resolve setattr: \((view[\w.]*)\)", r"\1 cannot be changed; use view.memory"),
    (r"IMPORT_NAME", "put imports at the top of the file"),
    (r"yield in a closure", "put [square brackets] round this, as in sum([... for ...])"),
    (r"Cannot capture the non-constant", "write a for loop instead of this inner function"),
    # The second is how numba fails at `constant += ...`.
    (
        r"setitem\(readonly|no attribute 'args'",
        "parameters and constants cannot be changed; use view.memory",
    ),
    (r"STORE_GLOBAL|STORE_DEREF", "a global cannot be changed; use view.memory"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"Invalid use of (?:int64|float64|bool|sequence).* with param", "this takes no brackets"),
    (
        r">>> \w+\(.*BoundFunction|load_from_data_pointer",
        "an accessor here needs brackets after its name",
    ),
    (r"Can't unify return type.*", "the function returns different kinds of things"),
    (r"Cannot unify (.+?) and (.+?) for '(\w+)", r"\3 cannot be both \1 and \2"),
    (r"(Unknown attribute '\w+') of type (\w[\w ]*)", r"\1 of \2"),
    (r">>> (.*)", r"compiled code cannot do \1"),
    (r"(?m)^(?!Failed in|During)\s*(\S.*)", r"\1"),
)


def short_message(error: Exception, codes: Collection[CodeType], function: FunctionType) -> str:
    files = {code.co_filename for code in codes}
    text = _COLOUR_CODES.sub("", str(error))
    causes = (found.expand(say) for pattern, say in _CAUSES if (found := re.search(pattern, text)))
    cause = next(causes, type(error).__name__).partition(". Raised from")[0][:300]
    # The innermost place comes first.
    places = [(file, int(line)) for file, line in _PLACE.findall(text) if file in files]
    for file, line in re.findall(r'File "(.+?)", line (\d+)', text):
        tail = re.sub(r"^(\.\.[/\\])+", "", file)
        places += [(each, int(line)) for each in files if each.endswith(tail)]
    # numba gives no place for an undefined name.
    for name in re.findall(r"name '(\w+)' is not defined", text):
        places[:0] = [
            (code.co_filename, step.positions.lineno or 0)
            for code in codes
            for step in dis.get_instructions(code)
            if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions
        ]
    file, line = [*places, (function.__code__.co_filename, function.__code__.co_firstlineno)][0]
    lines = [f"{file}, line {line}: {cause}", f"    {linecache.getline(file, line).strip()}"]
    if not re.search("«|NameError|needs brackets|takes no brackets", text + cause):
        lines.append("This cannot be compiled. --plain-python runs any Python, more slowly.")
    return "\n".join(line for line in lines if line.strip())
