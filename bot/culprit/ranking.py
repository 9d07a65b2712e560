"""Rank a range's commits by the evidence against each, without running anything."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.culprit.clues import Clues
from bot.culprit.messages import cancelled, pull_request_of
from bot.results.commits import Commit, CommitDetails
from bot.rules.globs import matches_path

Kind = Literal["raised", "traceback", "diff", "rules", "message", "case"]

_POINTS: dict[Kind, float] = {"raised": 6, "traceback": 3, "diff": 3, "rules": 3, "message": 2, "case": 2}
_MOST_OF_A_KIND = 2  # or a sweeping commit would win by its size
_DISCOUNT = 0.1
_STANDS_OUT = 1.0
_HINT = 0.2
_DOCS = re.compile(r"^docs?/|\.(md|rst|adoc)$|(^|/)(README|LICENSE|NOTICE|CHANGELOG|CODEOWNERS)(\.txt)?$")


class Reason(NamedTuple):
    kind: Kind
    what: str  # a path, an identifier or a case's name


@dataclass(frozen=True)
class Suspect:
    commit: Commit
    pull_request: int | None
    reasons: list[Reason]  # the strongest first
    points: float
    discount: float

    @property
    def weight(self) -> float:
        """Relative odds: 1 for a commit of which nothing is known."""
        return (1 + self.points) * self.discount


@dataclass(frozen=True)
class Ranking:
    suspects: list[Suspect]  # every commit, the likeliest first
    read: int  # how many had their files looked at

    @property
    def outstanding(self) -> list[Suspect]:
        return [one for one in self.suspects if one.points >= _STANDS_OUT and one.discount == 1]


def rank(clues: Clues, commits: Sequence[Commit], details: Mapping[str, CommitDetails]) -> Ranking:
    """A commit without details is judged by its subject."""
    found = {commit.sha: list(_reasons(clues, commit, details.get(commit.sha))) for commit in commits}
    shared = Counter(reason for reasons in found.values() for reason in reasons)
    undone = cancelled(commits, details)

    def worth(reason: Reason) -> float:
        return float(_POINTS[reason.kind] / shared[reason] ** 0.5)  # what many commits share says little

    suspects = []
    for commit in commits:
        known = details.get(commit.sha)
        reasons = _strongest(sorted(found[commit.sha], key=worth, reverse=True))
        only_docs = known and known.files and all(_DOCS.search(file.path) for file in known.files)
        discount = _DISCOUNT if only_docs or commit.sha in undone else 1
        pull_request = pull_request_of(commit.subject, known.message if known else "")
        suspects.append(Suspect(commit, pull_request, reasons, sum(map(worth, reasons)), discount))
    suspects.sort(key=lambda suspect: -suspect.weight)
    return Ranking(suspects, sum(commit.sha in details for commit in commits))


def reading_order(clues: Clues, commits: Sequence[Commit]) -> list[Commit]:
    """By subjects alone, so that the order is the same however many have been read."""
    # "[inductor] Fix conv" hints at torch/_inductor/kernel/conv.py.
    places = [*(path.rpartition(".")[0] for path in clues.files), *clues.paths, *clues.identifiers]
    hints = set(re.findall(r"[a-z0-9]{4,}", " ".join(places).lower()))

    def promise(suspect: Suspect) -> float:
        subject = suspect.commit.subject.lower()
        return suspect.weight + _HINT * suspect.discount * sum(hint in subject for hint in hints)

    return [one.commit for one in sorted(rank(clues, commits, {}).suspects, key=promise, reverse=True)]


def _strongest(reasons: list[Reason]) -> list[Reason]:
    kept: list[Reason] = []
    for reason in reasons:
        if sum(other.kind == reason.kind for other in kept) < _MOST_OF_A_KIND:
            kept.append(reason)
    return kept


def _reasons(clues: Clues, commit: Commit, details: CommitDetails | None) -> Iterator[Reason]:
    message, files = (details.message, details.files) if details else (commit.subject, [])
    for file in files:
        depth = next((at for at, frame in enumerate(clues.files) if _same_file(frame, file.path)), None)
        if depth is not None:
            yield Reason("traceback" if depth else "raised", file.path)
    tied = (file.path for file in files if any(matches_path(glob, file.path) for glob in clues.paths))
    if path := next(tied, ""):
        yield Reason("rules", path)
    patches = (file.patch for file in files if not _DOCS.search(file.path))
    diff = "\n".join(line for patch in patches for line in patch.split("\n") if line.startswith(("+", "-")))
    for word in clues.identifiers:
        if _has_word(diff, word):
            yield Reason("diff", word)
        elif _has_word(message, word):
            yield Reason("message", word)
    yield from (Reason("case", name) for name in clues.cases if _has_word(message, name))


def _same_file(frame: str, path: str) -> bool:
    """A traceback's path starts where the code is installed. A bare file name is too common to go by."""
    short, long = sorted((frame, path), key=len)
    if short == long:
        return True
    if "/" in short and long.endswith(f"/{short}"):
        return True
    # Installed from a folder such as src/ or python/.
    installed = frame.rpartition("-packages/")[2]
    return "/" in installed and path.endswith(f"/{installed}")


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
