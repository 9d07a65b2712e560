import pytest

from tests.fake_github import FakeGitHub
from tests.nights import REPO
from tests.server.harness import Server


@pytest.fixture
def hub():
    with FakeGitHub() as hub:
        hub.add_repo(REPO)
        yield hub


@pytest.fixture
def server(tmp_path, hub, database_url):
    """Not started yet."""
    with Server(tmp_path, hub.environ() | {"NIGHTLYBOT_DATABASE_URL": database_url}) as server:
        server.list_repo(REPO)
        yield server
