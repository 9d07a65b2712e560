"""Each repository's own rules file, kept here so that all processes agree on it."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.tables import repo_rules


@dataclass(frozen=True)
class StoredRules:
    text: str = ""  # the last good file; empty if there is none
    public: tuple[str, ...] = ()  # those of its components that anyone can read
    error: str = ""  # what is wrong with the file as it is now


def rules_revision(connection: Connection, repo: str) -> int:
    """Grows with each change; 0 until the repository has been asked for its file."""
    return connection.scalar(select(repo_rules.c.revision).filter_by(repo=repo)) or 0


def get_rules(connection: Connection, repo: str) -> StoredRules:
    row = connection.execute(select(repo_rules).filter_by(repo=repo)).first()
    return StoredRules(row.text, tuple(row.public.split()), row.error) if row else StoredRules()


def save_rules(connection: Connection, repo: str, rules: StoredRules) -> None:
    values: dict[str, object] = {
        "revision": rules_revision(connection, repo) + 1,
        "text": rules.text,
        "public": " ".join(rules.public),
        "error": rules.error,
    }
    upsert(connection, repo_rules, [{"repo": repo} | values], *values)


def rules_errors(connection: Connection) -> dict[str, str]:
    broken = select(repo_rules.c.repo, repo_rules.c.error).where(repo_rules.c.error != "")
    return {row.repo: row.error for row in connection.execute(broken.order_by(repo_rules.c.repo))}
