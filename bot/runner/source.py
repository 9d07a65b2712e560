"""The runner's own bare copy of a repository, and worktrees from it."""

import hashlib
import re
from pathlib import Path

from bot.runner.commands import Commands, Finished
from bot.runner.config import Recipe
from bot.runner.environment import for_git
from bot.runner.job import CannotTest, Job

_FULL_SHA = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_FETCH_ATTEMPTS = 3


class Source:
    def __init__(self, work: Path, recipe: Recipe, commands: Commands) -> None:
        self._recipe, self._commands = recipe, commands
        self._folder = work / "sources" / hashlib.sha256(recipe.source.encode()).hexdigest()[:16]

    def check_out(self, job: Job, target: Path) -> None:
        # Nothing else can pose as an option or a revision expression.
        if not _FULL_SHA.fullmatch(job.commit):
            raise CannotTest(f"{job.commit[:80]!r} is not a full commit SHA")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._must("init", "--quiet", "--bare")
        self._obtain(job)
        self._must("worktree", "prune")
        self._must("worktree", "add", "--quiet", "--detach", "--", str(target), job.commit)

    def _obtain(self, job: Job) -> None:
        if self._on_a_branch(job.commit):
            return
        for _ in range(_FETCH_ATTEMPTS):
            if (fetched := self._fetch("+refs/heads/*:refs/heads/*")).status == 0:
                break
        else:
            raise CannotTest(f"git fetch failed: {fetched.cause()}")
        if self._on_a_branch(job.commit):
            return
        # GitHub serves a fork's commits from the parent too, so being able to fetch one proves nothing.
        if not self._recipe.allow_forks:
            raise CannotTest(
                f"{job.commit[:12]} is on none of the repository's own branches, "
                "and the runner's config does not set allow_forks"
            )
        # Always from the configured source: the server does not get to name an address.
        if job.pull:
            self._fetch(f"refs/pull/{job.pull:d}/head")
        if (
            self._git("cat-file", "-e", job.commit).status
            and (fetched := self._fetch(job.commit)).status != 0
        ):
            raise CannotTest(f"{job.commit[:12]} cannot be fetched: {fetched.cause()}")

    def _on_a_branch(self, commit: str) -> bool:
        found = self._git(
            "for-each-ref", "--count=1", "--format=%(refname)", "--contains", commit, "refs/heads"
        )
        return found.status == 0 and any(line.startswith("refs/heads/") for line in found.tail().splitlines())

    def _fetch(self, refspec: str) -> Finished:
        return self._git("fetch", "--quiet", "--prune", "--no-tags", "--", self._recipe.source, refspec)

    def _must(self, *arguments: str) -> None:
        if (finished := self._git(*arguments)).status != 0:
            raise CannotTest(f"git {arguments[0]} failed: {finished.cause()}")

    def _git(self, *arguments: str) -> Finished:
        command = ("git", f"--git-dir={self._folder}", "-c", "core.hooksPath=/dev/null", *arguments)
        return self._commands.run("git", command, self._folder, for_git(), self._recipe.fetch_timeout)
