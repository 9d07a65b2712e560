"""Split a sequence in a shell command without changing what the command does."""

import re

# For each kind of quoting: what closes it and opens it again. Outside quotes, an empty string.
_NOTHING = {"": "''", "#": "''", "'": "''", '"': '""', "$'": "'$'"}
_CLOSER = {"#": "\n", "'": "'", '"': '"', "$'": "'"}


def split_in_shell(command: str, pattern: re.Pattern[str]) -> str:
    """Put empty quotes after each match.

    Quoting is followed one level deep, which covers all that `shlex.quote` writes. In a here-document,
    `${...}` or a quoted `$(...)` the match is still split, but the quotes may change the meaning.
    """
    points = {match.end() for match in pattern.finditer(command)}
    if not points:
        return command
    pieces = []
    quoting, previous, escaped = "", " ", False
    for index, char in enumerate(command):
        pieces.append(_NOTHING[quoting] + char if index in points else char)
        if escaped:
            escaped, previous = False, "\\"
            continue
        if char == "\\" and quoting not in ("'", "#"):
            escaped = True
        elif quoting:
            quoting = "" if char == _CLOSER[quoting] else quoting
        elif char == "'" and previous == "$":
            quoting = "$'"
        elif char in "'\"" or (char == "#" and previous.isspace()):
            quoting = char
        previous = char
    return "".join(pieces)
