"""Users' text on a terminal, which would obey any control character in it."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str, keep: str = "\n\t") -> str:
    """With control characters, but for `keep`, spelt out as both Python and TOML read them."""
    return _CONTROL.sub(lambda c: c[0] if c[0] in keep else f"\\u{ord(c[0]):04x}", text)
