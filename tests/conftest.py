import pytest

from tests.fake_github import FakeGitHub
from tests.live import LiveBot
from tests.nights import REPO
from tests.postgres import PROGRAMS, Postgres, new_database_url


@pytest.fixture(scope="session")
def postgres():
    if not PROGRAMS:
        pytest.skip("needs NIGHTLYBOT_TEST_POSTGRES")
    with Postgres() as server:
        yield server


@pytest.fixture
def database_url(request):
    return new_database_url(request)


@pytest.fixture
def bot(tmp_path, database_url):
    with FakeGitHub() as hub:
        hub.add_repo(REPO)
        live = LiveBot(tmp_path, hub, database_url)
        yield live
        live.engine.dispose()
