"""The made-up history of each component: the commits that every example night gained."""

import hashlib

from bot.culprit.messages import pull_request_of
from bot.render.context import Span
from bot.results.commits import ChangedFile, Commit, CommitDetails, CommitRange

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

# By the number of the pull request.
_CHANGED = {
    4101: ChangedFile("torch/_dynamo/variables/dicts.py", "+    def call_or(self, other):"),
    4107: ChangedFile("docs/source/notes/autograd.rst", "-teh graph\n+the graph"),
    4096: ChangedFile(
        "torch/_inductor/kernel/conv.py", "-    x.realize()\n+    origin = x.data.get_origin_node()"
    ),
    4110: ChangedFile(".lintrunner.toml", "+    'ruff==0.11.2',"),
    4119: ChangedFile("aten/src/ATen/native/cpu/Nms.cpp", "+  at::parallel_for(0, boxes, 1, suppress);"),
    4124: ChangedFile("torch/_inductor/kernel/bmm.py", "+    origin = mat1.data.get_origin_node()"),
    4126: ChangedFile("docs/source/tensors.rst", "+float8_e4m3fn"),
    4133: ChangedFile("torch/_inductor/ir.py", "+        self.origin_node = data.origin_node"),
    4140: ChangedFile("test/conftest.py", "+collect_ignore = ['cpp']"),
    4144: ChangedFile("docs/source/cache.rst", "+The cache folder"),
    310: ChangedFile("src/torchaudio/backend/sox.py", "-def load(path):"),
    871: ChangedFile("src/ATen/native/xpu/RoiAlign.cpp", "+  roi_align_kernel(input, rois, output);"),
    874: ChangedFile("src/ATen/native/xpu/BatchNorm.cpp", "+  weight = weight * scale;"),
    875: ChangedFile("test/xpu/skip_list.py", "+    'test_large_sort',"),
    882: ChangedFile("src/ATen/native/xpu/RoiAlign.cpp", "+  DISPATCH_CASE(kBFloat16)"),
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


def commit_details() -> list[tuple[str, CommitDetails]]:
    """Each with its repository."""
    found = []
    for repo, steps in _GAINED.items():
        for subject, author in (commit for step in steps[1:] for commit in step):
            commit = Commit(_sha(repo, subject), subject, author, None)
            changed = _CHANGED[pull_request_of(subject) or 0]
            found.append((repo, CommitDetails(commit, subject, author, [changed])))
    return found
