"""What a producer's status word means."""

import re
from collections.abc import Mapping
from enum import StrEnum


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    FLAKY = "flaky"


# When one case has several results in a night, the highest rank stands.
RANK = {Verdict.SKIPPED: 0, Verdict.PASSED: 1, Verdict.FLAKY: 2, Verdict.FAILED: 3}

_WORDS = {
    **dict.fromkeys(
        ("pass", "passed", "ok", "success", "succeeded", "√", "✓", "✔", "✔️", "✅"), Verdict.PASSED
    ),
    **dict.fromkeys(("skip", "skipped", "pass_due_to_skip", "xfail", "xfailed"), Verdict.SKIPPED),
    **dict.fromkeys(("notrun", "not run", "not_run", "disabled", "ignored"), Verdict.SKIPPED),
    "flaky": Verdict.FLAKY,
}
_FAILURE = re.compile(
    r"[x×✗✘❌]|(\w+_)?(fail(ed|ure)?|error|crash(ed)?|time ?out|timed out|oom|broken)([_-][\w-]+)?"
    r"|eager_two_runs_differ"
)


def looks_like_status(cell: str) -> bool:
    """Whether this is a common status word, which tells a table of results from any other."""
    word = cell.strip().lower()
    return verdict_of(word) is not Verdict.FAILED or (len(word) < 64 and bool(_FAILURE.fullmatch(word)))


def verdict_of(status: str, extra_words: Mapping[str, Verdict] | None = None) -> Verdict:
    """An unknown word is a failure. `extra_words` are in lower case and win over ours."""
    word = status.strip().lower()
    if extra_words and word in extra_words:
        return extra_words[word]
    if word in _WORDS:
        return _WORDS[word]
    # Patched harnesses qualify a pass with a dash, as in `pass-sqnr-error`.
    return Verdict.PASSED if word.startswith("pass-") else Verdict.FAILED
