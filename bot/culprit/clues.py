"""What an issue's failure says about where to look."""

import re
from dataclasses import dataclass

from bot.rules.ruleset import Rules
from bot.triage.evidence import leading_member
from bot.triage.issue import Issue
from bot.triage.owners import owners_of_any

MOST_FILES = 40
MOST_IDENTIFIERS = 30
MOST_CASES = 20

# The whole token is taken before its place is checked, which keeps the scan linear.
_LOCATION = re.compile(r'([\w./\\+-]++)(", line \d|:\d|\(\d+[,)])?')
_SOURCE = re.compile(r".*\w\.[A-Za-z]{1,4}")
_WORD = re.compile(r"\b[A-Za-z_]\w{3,79}\b", re.ASCII)
_CODE_LIKE = re.compile(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]|[a-z]{3}\d[a-z]\b")
_GENERIC = re.compile(
    r"\w*(Error|Exception|Warning)|NoneType|None|True|False|self|float|bool|list|dict|tuple"
)


@dataclass(frozen=True)
class Clues:
    files: tuple[str, ...] = ()  # of the traceback, innermost first
    identifiers: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # globs that the rules tie to the cases


def clues_of(rules: Rules, issue: Issue) -> Clues:
    if not issue.members:
        return Clues()
    failure, members = leading_member(issue).failure, issue.unrecovered or issue.members
    output = issue.evidence.bad_output if issue.evidence else ""
    names = dict.fromkeys(member.key.name.partition("[")[0].rpartition("::")[2] for member in members)
    known = {*names, failure.status}
    words = [word for word in identifiers_in(failure.headline or failure.message) if word not in known]
    tied = any(owner.paths for owner in rules.owners)  # matching every row is not free
    owners = owners_of_any(rules, members) if tied else []
    return Clues(
        files=tuple(files_in(f"{failure.message}\n{output}")),
        identifiers=tuple(words[:MOST_IDENTIFIERS]),
        cases=tuple(name for name in names if len(name) > 3)[:MOST_CASES],
        paths=tuple(dict.fromkeys(glob for owner in owners for glob in owner.paths)),
    )


def files_in(text: str) -> list[str]:
    """Those named with a line number, the last first: Python prints the innermost frame last."""
    named = [path for path, line in _LOCATION.findall(text) if line and _SOURCE.fullmatch(path[-50:])]
    paths = (path.replace("\\", "/").removeprefix("./") for path in reversed(named))
    return list(dict.fromkeys(paths))[:MOST_FILES]


def identifiers_in(error: str) -> list[str]:
    """Words that look like code, or are quoted or called. Plain English would match any commit."""
    found = []
    for match in _WORD.finditer(error):
        before, after = error[match.start() - 1 : match.start()], error[match.end() : match.end() + 1]
        marked = after == "(" or (before == after and after in ("'", '"', "`"))
        if (marked or _CODE_LIKE.search(match[0])) and not _GENERIC.fullmatch(match[0]):
            found.append(match[0])
    return list(dict.fromkeys(found))
