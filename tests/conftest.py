import pytest

from tests.fake_github import FakeGitHub
from tests.live import LiveBot
from tests.nights import REPO


@pytest.fixture
def bot(tmp_path):
    with FakeGitHub() as hub:
        hub.add_repo(REPO)
        live = LiveBot(tmp_path, hub)
        yield live
        live.engine.dispose()
