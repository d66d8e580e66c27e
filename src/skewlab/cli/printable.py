"""Make any text safe to print. This module is light, so that `--help` and errors can use it."""

import re
import sys

# Control characters other than tab and line feed, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text, with backslash escapes for what a terminal would obey or the locale cannot encode."""
    text = _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    encoding = sys.stdout.encoding or "utf-8"
    if not "±".encode(encoding, errors="ignore"):
        text = text.replace("±", "+/-")
    return text.encode(encoding, errors="backslashreplace").decode(encoding)
