import pytest

from tests.fake_github import FakeGitHub
from tests.live import LiveBot
from tests.nights import REPO
from tests.postgres import EVERYWHERE, PROGRAMS, Postgres


@pytest.fixture(scope="session")
def postgres():
    if not PROGRAMS:
        pytest.skip("needs NIGHTLYBOT_TEST_POSTGRES")
    with Postgres() as server:
        yield server


@pytest.fixture
def database_url(request):
    """Empty for SQLite."""
    return request.getfixturevalue("postgres").new_database() if EVERYWHERE else ""


@pytest.fixture
def bot(tmp_path, database_url):
    with FakeGitHub() as hub:
        hub.add_repo(REPO)
        live = LiveBot(tmp_path, hub, database_url)
        yield live
        live.engine.dispose()
