"""What routes and jobs are handed, so that nothing is a global."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Engine

from bot.github.client import GitHub
from bot.github.ledger import Ledger
from bot.jobs.log_lines import write_lines
from bot.jobs.own_state import last_good_rules
from bot.jobs.queue import Queue
from bot.jobs.repo_rules_cache import RepoRulesCache
from bot.publish.views import Views
from bot.rules.ruleset import Rules
from bot.rules.watch import RulesWatcher
from bot.settings import Settings, load_settings
from bot.store.ledger import StoredShelf


@dataclass(frozen=True)
class Services:
    settings: Settings
    engine: Engine
    rules: RulesWatcher
    queue: Queue
    github: GitHub | None  # None in preview mode
    started_at: float
    repo_rules: RepoRulesCache

    @classmethod
    def of(
        cls, settings: Settings, engine: Engine, queue: Queue, rules: Path | None, data: Path
    ) -> "Services":
        ledger = Ledger(StoredShelf(engine), queue.clock, queue.sleep)
        github = None if settings.preview else GitHub(settings, ledger)
        watcher = RulesWatcher(rules, last_good_rules(engine, data))
        return cls(settings, engine, watcher, queue, github, queue.clock(), RepoRulesCache(engine))

    def now(self) -> float:
        return self.queue.clock()

    def repos(self) -> list[str]:
        """Those that the server's rules list."""
        return self.rules.current().repos()

    def rules_for(self, repo: str) -> Rules:
        """The server's rules and the repository's own. They must not be used on another repository."""
        return self.repo_rules.rules_for(self.rules.current(), repo)

    def views(self) -> Views:
        return Views(self.engine, self.settings, self.rules_for)


def log_to_stderr() -> None:
    write_lines(load_settings())
