"""Commands that are printed for a user to paste into a shell."""

import os
import re
import shlex
from pathlib import PurePath

_WINDOWS = os.name == "nt"


def command_line(*arguments: object) -> str:
    """`tajsim` with these arguments, quoted for this system's shell."""
    return " ".join(["tajsim", *map(quoted, arguments)])


def quoted(argument: object) -> str:
    """One argument, for a POSIX shell, or on Windows for cmd.exe."""
    text = str(argument)
    if isinstance(argument, PurePath) and text.startswith(("-", "~")):
        text = f".{os.sep}{text}"  # not an option, nor a home folder
    if re.fullmatch(r"[\w+=:./\\-]+" if _WINDOWS else r"[\w@%+=:,./-]+", text):
        return text
    if not _WINDOWS:
        # Where double quotes will do, the line suits any system.
        return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
    # cmd.exe expands %NAME% even between quotes, so a % goes outside them. Backslashes are special
    # only before a quote, and a doubled quote leaves cmd.exe between quotes.
    pieces = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece) for piece in text.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
