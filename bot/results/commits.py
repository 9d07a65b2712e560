"""The commits between the last good run and the first bad one."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

RangeStatus = Literal["ahead", "behind", "diverged", "identical"]


class Commit(Struct, frozen=True):
    sha: str
    subject: str
    author: str  # a login, or the name in the commit when it has no account
    date: datetime | None  # when it was committed; git does not insist on one


class CommitRange(Struct, frozen=True):
    status: RangeStatus  # of the head, seen from the base
    total: int  # can exceed len(commits)
    commits: list[Commit]  # oldest first
