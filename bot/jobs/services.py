"""What routes and jobs are handed, so that nothing is a global."""

import logging
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Engine

from bot.github.client import GitHub
from bot.jobs.queue import Queue
from bot.publish.views import Views
from bot.rules.ruleset import Rules
from bot.rules.watch import RulesWatcher
from bot.settings import Settings


@dataclass(frozen=True)
class Services:
    settings: Settings
    engine: Engine
    rules: RulesWatcher
    queue: Queue
    github: GitHub | None  # None in preview mode
    started_at: float

    @classmethod
    def of(
        cls, settings: Settings, engine: Engine, queue: Queue, rules: Path | None, data: Path
    ) -> "Services":
        github = None if settings.preview else GitHub(settings)
        return cls(
            settings, engine, RulesWatcher(rules, data / "last-good-rules.json"), queue, github, queue.clock()
        )

    def now(self) -> float:
        return self.queue.clock()

    def repos(self) -> list[str]:
        """Those that the server's rules list."""
        return self.rules.current().repos()

    def rules_for(self, repo: str) -> Rules:
        return self.rules.current()

    def views(self) -> Views:
        return Views(self.engine, self.settings, self.rules_for)


def log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
