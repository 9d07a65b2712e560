"""Real git repositories for a runner to clone."""

import os
import subprocess

_OWN_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class GitRepo:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        command = ["git", "-c", "user.name=dev", "-c", "user.email=dev@acme.example", *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=env | _OWN_SETTINGS, text=True).strip()

    def commit(self, message="A change", files=None):
        for name, text in (files or {}).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def propose(self, number):
        """A commit that only a pull request's ref reaches, as a fork's does on GitHub."""
        self.git("checkout", "--quiet", "--detach")
        commit = self.commit("From a fork")
        self.git("update-ref", f"refs/pull/{number}/head", commit)
        self.git("checkout", "--quiet", "main")
        return commit
