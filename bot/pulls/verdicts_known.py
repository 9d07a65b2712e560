"""Failures that an issue already tracks: a nightly's failing case, or a disabled test."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.pulls.verdicts_faults import Fault

_UNITTEST = re.compile(r"(\S+) \(([\w.]+)\)")
_SPELLINGS = {"win": "windows", "mac": "macos", "osx": "macos", "ubuntu": "linux"}
_FIXES = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(?:\S*#|\S+/issues/)(\d{1,9})")


@dataclass(frozen=True)
class Known:
    test: str
    url: str
    why: str
    signature: str | None = None  # None: whatever its error
    platforms: tuple[str, ...] = ()  # none: everywhere
    flaky: bool = False

    def covers(self, job: str, fault: Fault) -> bool:
        if not fault.test:
            return False
        if not _same_test(self.test, fault.test) or self.signature not in (None, fault.signature):
            return False
        words = {_SPELLINGS.get(word, word) for word in re.findall(r"[a-z]+", job.lower())}
        return not self.platforms or any(_SPELLINGS.get(name, name) in words for name in self.platforms)


def claimed_fixes(description: str) -> set[int]:
    """An issue that the pull request says it fixes cannot excuse it."""
    return {int(number) for number in _FIXES.findall(description)}


def _same_test(one: str, other: str) -> bool:
    (file, rest), (other_file, other_rest) = _parts(one), _parts(other)
    # Paths depend on where the tests were started, and PyTorch's form of a name has none.
    short, long = sorted((file, other_file), key=len)
    return rest == other_rest and (not short or f"/{long}".endswith(f"/{short}"))


@lru_cache(maxsize=8192)
def _parts(name: str) -> tuple[str, str]:
    """The module, and the rest as pytest writes it."""
    if match := _UNITTEST.fullmatch(name):
        module, _, owner = match[2].rpartition(".")
        return module.removeprefix("__main__").replace(".", "/"), f"{owner}::{match[1]}"
    file, separator, rest = name.partition(".py::")
    return (file, rest) if separator else ("", name)
