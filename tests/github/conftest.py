import pytest

from bot.github.client import GitHub
from bot.settings import load_settings
from tests.fake_github import FakeGitHub


@pytest.fixture
def hub():
    with FakeGitHub() as hub:
        hub.add_repo("acme/torch")
        yield hub


@pytest.fixture
def client(hub):
    return GitHub(load_settings(hub.environ()))
