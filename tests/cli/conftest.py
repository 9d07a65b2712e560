import json
import os
import shutil

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.publish.saved_state import unpack_state
from bot.render.markers import find_state
from tests.fake_github import FakeGitHub
from tests.nights import REPO


class Project:
    def __init__(self, folder, hub):
        self.folder, self.hub, self.data = folder, hub, folder / "data"

    def arguments(self, run):
        (self.folder / "run.json").write_text(json.dumps(run))
        return ["publish", "run.json", "--data", "data", "--timeout", "0"]

    def publish(self, *runs, status=0):
        done = None
        for run in runs:
            done = CliRunner(env=self.hub.environ()).invoke(main, self.arguments(run), catch_exceptions=False)
            assert done.exit_code == status, done.output
        return done

    def lose_database(self):
        shutil.rmtree(self.data)

    @property
    def states(self):
        return [issue.state for issue in self.hub.issues(REPO)]

    def saved(self, number=1):
        return unpack_state(find_state(self.hub.issue(REPO, number).body)[1], REPO)

    def since(self, number=1):
        return {row.key.name: str(row.since) for row in self.saved(number).rows if not row.fixed}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "NIGHTLYBOT_GITHUB", "NIGHTLYBOT_DATABASE")):
            monkeypatch.delenv(name)
    with FakeGitHub(login="github-actions[bot]") as hub:
        hub.add_repo(REPO)
        yield Project(tmp_path, hub)
