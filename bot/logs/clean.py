"""Reduce terminal output to the text that a person would have seen."""

import re

# No sequence can hold the ESC that starts the next, so the scan is linear.
_ESCAPES = re.compile(
    r"\x1b\[[0-?]*+[ -/]*+[@-~]"  # colours and cursor moves
    r"|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)"  # window titles and hyperlinks
    r"|\x1b[ -/]*+[0-~]"
)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"  # controls, but not tab, newline or carriage return
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # bidi
    r"\xad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f"  # zero width: could hide a token from redaction
    r"\ud800-\udfff\ufffe\uffff]"
)


def clean(text: str) -> str:
    """Drop colours and invisible characters, and keep the last state of each progress bar."""
    if text.isascii() and text.isprintable():
        return text
    text = _INVISIBLE.sub("", _ESCAPES.sub("", text))
    text = text.replace("\u2028", "\n").replace("\u2029", "\n")
    if "\r" in text:
        text = "\n".join(_last_drawn(line) for line in text.split("\n"))
    return text


def _last_drawn(line: str) -> str:
    return next((part for part in reversed(line.split("\r")) if part.strip()), "")
