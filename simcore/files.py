"""Read files as people save them."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tajsim.simcore.errors import InputError
from tajsim.simcore.guard import FilePath as FilePath, note_input

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 32
MAX_VALUES = 50_000

# Given more to choose from, chardet takes a short Western file's few accents for other letters.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# As copied from a chat or a manual. The fence's line stays, empty, so that line numbers hold.
_FENCED = re.compile(r"(\s*+)```\w*+ *+(\n.*)```", re.DOTALL)
_TOO_DEEP = f"tables and lists are nested more than {MAX_NESTING} deep"
# tomllib takes quadratic time over a dotted key, so a long one is refused before parsing.
_LONG_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%d}""" % MAX_NESTING  # noqa: UP031
)


def read_bytes(path: FilePath, kind: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """All of a user's `kind` of file, which no output may then replace."""
    where = f"{kind} file {path}"
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise InputError("this is a folder, not a file")
        if not file.is_file():
            raise InputError("not a regular file" if file.exists() else "no such file")
        if file.stat().st_size > limit:
            raise InputError(f"larger than the limit of {limit:,} bytes")
        with file.open("rb") as stream:
            data = stream.read(limit)
    except OSError as error:
        raise InputError(f"{where}: cannot be read: {error.strerror}") from None
    except (ValueError, RuntimeError) as error:
        raise InputError(f"{where}: {error}") from None
    note_input(file, f"the {where}")
    return data


def read_text(path: FilePath, kind: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a user's `kind` of file, in any usual encoding, with plain line ends."""
    import chardet

    data = read_bytes(path, kind, limit)
    found = chardet.detect(data, max_bytes=limit, include_encodings=_ENCODINGS)
    try:
        text = data.decode(found["encoding"] or "utf-8")  # none is named for control characters
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{kind} file {path}: not text; save it as UTF-8")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


def read_toml(path: FilePath, kind: str) -> dict[str, Any]:
    """The tables of a user's TOML file. Keys are as typed: see `normalise_keys`."""
    return parse_toml(read_text(path, kind), f"{kind} file {path}")


def parse_toml(text: str, where: str) -> dict[str, Any]:
    """Parse TOML within the limits. `where` opens any message."""
    try:
        if _LONG_KEY.search(text):
            raise InputError(_TOO_DEEP)
        with suppress(tomllib.TOMLDecodeError):
            return plain(tomllib.loads(text))
        # Text pasted from a web page has no-break spaces, which TOML does not take for spaces.
        return plain(tomllib.loads(re.sub(r"[^\S\r\n]", " ", text)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{where}: {_syntax_fault(str(error), text)}") from None
    except RecursionError:
        raise InputError(f"{where}: {_TOO_DEEP}") from None
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except ValueError:
        raise InputError(f"{where}: a number has too many digits") from None


def _syntax_fault(message: str, text: str) -> str:
    cause, _, place = message.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()[:200]
    hint = ""
    if re.search("[“”‘’]", line):
        hint = '; use straight quotes (")'
    elif re.match(r"[\w ]*\+[\w +]*=", line):
        hint = "; a key with + in it needs quotes"
    elif re.search(r"=\s*(?!true|false)[^\W\d][^\"']*$", line):
        hint = "; text needs quotes, and true and false are in lower case"
    return f"line {number}: not valid TOML ({cause or message}): {shown(line)}{hint}"


def plain(value: Any) -> Any:
    """A copy made of dicts with text keys, lists and scalars, within the limits."""
    return _plain(value, 0, count())


def _plain(value: Any, depth: int, seen: Iterator[int]) -> Any:
    if next(seen) > MAX_VALUES:
        raise InputError(f"there are more values than the limit of {MAX_VALUES:,}")
    if depth > MAX_NESTING:
        raise InputError(_TOO_DEEP)
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise InputError(f"{shown(value)} is not valid text")
        return value
    if isinstance(value, int):
        if value.bit_length() > 64:
            raise InputError("a number has too many digits")
        return value
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1, seen) for item in value]
    if isinstance(value, Mapping):
        return {plain(str(key)): _plain(item, depth + 1, seen) for key, item in value.items()}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    # numpy's arrays and scalars, without importing numpy.
    return _plain(value.tolist(), depth + 1, seen) if hasattr(value, "tolist") else value


def tidy(name: str) -> str:
    """A name without stray spaces, and with its accents in one form."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def folded(name: str) -> str:
    """What two spellings of one proper name have in common."""
    visible = re.sub("[\u200b-\u200f\u2060\ufeff]", "", name)
    return tidy(unicodedata.normalize("NFKC", visible).casefold())


def normalise(word: str) -> str:
    """A key or word as the tool spells it: tidy, in lower case, `colour` for `color`."""
    return folded(word).replace("color", "colour")


def normalise_keys(
    table: Mapping[str, Any], where: str, spell: Callable[[str], str] = normalise
) -> dict[str, Any]:
    """One table with its own keys respelt. Two keys that come out alike are refused."""
    prefix = f"{where}: " if where else ""
    typed: dict[str, str] = {}
    for key in table:
        try:
            spelt = spell(key)
        except InputError as error:
            raise InputError(f"{prefix}{error}") from None
        if typed.setdefault(spelt, key) != key:
            raise InputError(f"{prefix}{typed[spelt]!r} and {key!r} are the same key; keep one")
    return {spelt: table[key] for spelt, key in typed.items()}


def check_format(value: object, where: str, newest: int = 1) -> None:
    """Refuse a `format` that is no format number, or is newer than this release reads."""
    if type(value) is not int or value < 1:
        raise InputError(f"{where}: format must be a number such as {newest}, not {shown(value)}")
    if value > newest:
        raise InputError(
            f"{where}: format {value} is newer than this tajsim reads ({newest}); upgrade tajsim"
        )


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
