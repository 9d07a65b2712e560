"""What commit messages say by convention: the pull request, and what a commit reverts."""

import re
from collections.abc import Mapping, Sequence

from bot.results.commits import Commit, CommitDetails

_PULL_IN_SUBJECT = re.compile(r"^Merge pull request #(\d{1,9}) |\(#(\d{1,9})\)$", re.ASCII)
_PULL_IN_BODY = re.compile(r"^Pull[ -]Request[ -]resolved: \S+/pull/(\d{1,9})\s*$", re.MULTILINE | re.ASCII)
_REVERTED_SHA = re.compile(r"This reverts commit ([0-9a-f]{7,40})")
_REVERTED_SUBJECT = re.compile(r'Revert "(.+)"(?: \(#\d+\))?')


def pull_request_of(subject: str, message: str = "") -> int | None:
    match = _PULL_IN_SUBJECT.search(subject) or _PULL_IN_BODY.search(message)
    return int(next(filter(None, match.groups()))) if match else None


def cancelled(commits: Sequence[Commit], details: Mapping[str, CommitDetails]) -> set[str]:
    """Commits that are reverted within the range, and those reverts. Together they change nothing."""
    gone: set[str] = set()
    # Newest first, so that a revert which was itself reverted leaves its target standing.
    for at in reversed(range(len(commits))):
        revert = commits[at]
        by_sha = _REVERTED_SHA.search(details[revert.sha].message) if revert.sha in details else None
        by_subject = _REVERTED_SUBJECT.fullmatch(revert.subject)
        if revert.sha in gone or not (by_sha or by_subject):
            continue
        for earlier in reversed(commits[:at]):
            same = by_subject and earlier.subject == by_subject[1]
            if earlier.sha not in gone and (earlier.sha.startswith(by_sha[1]) if by_sha else same):
                gone |= {revert.sha, earlier.sha}
                break
    return gone
