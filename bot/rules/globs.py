"""Globs in which only `*`, `?` and the backslash are special, matched in linear time."""

import re
from collections.abc import Iterable
from functools import lru_cache

import re2

# Well within RE2's memory budget, so a glob that validates also compiles.
MAX_WILDCARD_GLOB = 1000

_SPECIAL = re.compile(r"[*?\\]")
_TOKEN = re.compile(r"\\?.", re.DOTALL)
_WILDCARDS = {"*": ".*", "?": "."}


def escape(text: str) -> str:
    """The glob that matches only `text`."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def literal(glob: str) -> str | None:
    """The one text that `glob` matches, or None if it has a wildcard."""
    if not _SPECIAL.search(glob):
        return glob
    tokens = _TOKEN.findall(glob)
    if any(token in _WILDCARDS for token in tokens):
        return None
    return "".join(token[-1] for token in tokens)


class Globs:
    """Several globs, any of which may match the whole of a text."""

    def __init__(self, globs: Iterable[str]) -> None:
        self.literals: set[str] = set()
        self._patterns = []
        for glob in globs:
            if (text := literal(glob)) is not None:
                self.literals.add(text)
            else:
                parts = (
                    _WILDCARDS.get(token) or rf"\x{{{ord(token[-1]):x}}}" for token in _TOKEN.findall(glob)
                )
                self._patterns.append(re2.compile(f"(?s){''.join(parts)}".encode()))

    @property
    def exact(self) -> bool:
        return not self._patterns

    def matches(self, text: str) -> bool:
        if text in self.literals:
            return True
        if self.exact:
            return False
        # RE2 would raise on the lone surrogates that undecodable output leaves in a string.
        data = text.encode(errors="replace")
        return any(pattern.fullmatch(data) for pattern in self._patterns)


def matches_path(glob: str, path: str) -> bool:
    """The glob may cover the path from any folder on: where a job checks out must not matter."""
    return _path_globs(glob).matches(path.replace("\\", "/"))


@lru_cache(maxsize=1024)
def _path_globs(glob: str) -> Globs:
    # `*` crosses folders already, and people expect `**/` to stand for no folder too.
    glob = glob.replace("/**/", "/*").removeprefix("**/")
    glob += "*" if glob.endswith("/") else ""
    return Globs([glob, f"*/{glob}"])
