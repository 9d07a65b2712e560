"""What single commits changed, kept for good and shared by all issues."""

from collections.abc import Iterable

from msgspec import json
from msgspec.structs import replace
from sqlalchemy import Connection, select

from bot.results.commits import ChangedFile, CommitDetails
from bot.store.database import insert_if_new
from bot.store.packing import text
from bot.store.tables import commit_details

MAX_DIFF = 60_000  # characters for one commit
MAX_MESSAGE = 8000


def known_details(connection: Connection, repo: str, shas: Iterable[str]) -> dict[str, CommitDetails]:
    query = select(commit_details).filter_by(repo=repo.lower()).where(commit_details.c.sha.in_(list(shas)))
    return {row.sha: json.decode(row.record, type=CommitDetails) for row in connection.execute(query)}


def keep_details(connection: Connection, repo: str, sha: str, details: CommitDetails) -> None:
    """Only changed lines are kept, and of a huge diff each file's share."""
    diffs = [
        "\n".join(line for line in file.patch.split("\n") if line.startswith(("+", "-")))
        for file in details.files
    ]
    share = MAX_DIFF // len(diffs) if sum(map(len, diffs)) > MAX_DIFF else MAX_DIFF
    files = [ChangedFile(file.path, diff[:share]) for file, diff in zip(details.files, diffs, strict=True)]
    record = text(replace(details, message=details.message[:MAX_MESSAGE], files=files))
    insert_if_new(connection, commit_details, repo=repo.lower(), sha=sha, record=record)
