"""The made-up history of each component: the commits that every example night gained."""

import hashlib

from bot.render.context import Span
from bot.results.commits import Commit, CommitRange

_GAINED: dict[str, list[list[tuple[str, str]]]] = {
    "acme/torch": [
        [("Start of the example", "release-bot")],
        [
            ("[dynamo] Trace through dict unions (#4101)", "dynamo-team"),
            ("Fix a typo in the autograd notes (#4107)", "docs-team"),
            ("[inductor] Realize views lazily in convolution lowering (#4096)", "lowering-team"),
            ("Update the pinned lint tools (#4110)", "infra-team"),
        ],
        [("Parallelize CPU nms over boxes (#4119)", "kernels-team")],
        [
            ("[inductor] Reuse the lazy view path for batched matmul (#4124)", "lowering-team"),
            ("Add float8 to the dtype table (#4126)", "docs-team"),
        ],
        [("[inductor] Keep the origin of unrealized views (#4133)", "lowering-team")],
        [("Speed up test collection (#4140)", "infra-team")],
        [("Document the cache folder (#4144)", "docs-team")],
    ],
    "acme/audio": [
        [("Start of the example", "release-bot")],
        [("Drop an unused backend (#310)", "audio-team")],
    ],
    "acme/torch-xpu-ops": [
        [("Start of the example", "release-bot")],
        [
            ("Run roi_align on the device instead of falling back (#871)", "xpu-team"),
            ("Fuse the scale into batch norm for half precision (#874)", "xpu-team"),
            ("Skip a slow test on client GPUs (#875)", "infra-team"),
        ],
        [("Add a bfloat16 roi_align kernel (#882)", "xpu-team")],
    ],
}


def _sha(repo: str, subject: str) -> str:
    return hashlib.sha1(f"{repo} {subject}".encode(), usedforsecurity=False).hexdigest()


def head(repo: str, step: int) -> str:
    steps = _GAINED[repo]
    return _sha(repo, steps[min(step, len(steps) - 1)][-1][0])[:10]


def commit_ranges() -> dict[Span, CommitRange]:
    ranges = {}
    for repo, steps in _GAINED.items():
        for first in range(len(steps)):
            for last in range(first + 1, len(steps)):
                gained = [commit for step in steps[first + 1 : last + 1] for commit in step]
                commits = [Commit(_sha(repo, subject), subject, author, None) for subject, author in gained]
                ranges[Span(repo, head(repo, first), head(repo, last))] = CommitRange(
                    "ahead", len(commits), commits
                )
    return ranges
