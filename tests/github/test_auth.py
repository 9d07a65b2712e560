import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.errors import UserError
from bot.github.client import GitHub
from bot.github.errors import Refused, Unavailable
from bot.settings import Settings, load_settings
from tests.fake_github import FakeGitHub
from tests.fake_github.auth import pem

REPO = "acme/torch"


@pytest.fixture
def app(hub):
    return hub.add_app(REPO)


@pytest.fixture
def connect(hub, app, tmp_path):
    def connect(key=app.private_key, key_file=str(tmp_path / "app.pem")):
        (tmp_path / "app.pem").write_text(key)
        return GitHub(
            Settings(
                github_api_url=hub.url, github_app_id=app.id, github_app_key_file=key_file, write_interval=0
            )
        )

    return connect


def tokens_made(hub):
    return sum(request.path.endswith("/access_tokens") for request in hub.requests)


def test_a_token_asks_once_who_it_is(hub, client):
    hub.fail("GET", "/user")
    with pytest.raises(Unavailable):
        client.login(REPO)
    assert [client.login(REPO), client.login(REPO)] == [hub.login, hub.login]
    assert len(hub.requests) == 2


def test_an_actions_token_cannot_tell_who_it_is():
    with FakeGitHub(login="github-actions[bot]") as hub:
        assert GitHub(load_settings(hub.environ())).login(REPO) is None


def test_with_a_wrong_token_work_waits(hub):
    client = GitHub(Settings(github_api_url=hub.url, github_token="ghp_mistyped"))
    with pytest.raises(Unavailable, match=r"401 Bad credentials.*wrong or has expired") as caught:
        client.create_issue(REPO, "title", "", [])
    assert not caught.value.maybe_done


@pytest.mark.parametrize("token", ["", "ghp_first\nghp_second", "ghp_“quoted”"])
def test_a_token_that_cannot_be_a_header_is_reported_unquoted(hub, token):
    with pytest.raises(UserError, match="NIGHTLYBOT_GITHUB_TOKEN") as caught:
        GitHub(Settings(github_api_url=hub.url, github_token=token))
    assert "ghp_" not in str(caught.value)


def test_an_app_writes_as_itself_and_keeps_its_token(hub, connect):
    client = connect()
    assert client.create_issue(REPO, "title", "", []).author == client.login(REPO) == "nightlybot[bot]"
    client.get_issue(REPO, 1)
    assert (tokens_made(hub), len(hub.requests)) == (1, 4)


def test_each_repository_uses_its_own_installation(hub, app, connect):
    hub.add_repo("labs/audio", private=True)
    app.install("labs/audio")
    client = connect()
    assert [client.create_issue(repo, "title", "", []).number for repo in (REPO, "labs/audio", REPO)] == [
        1,
        1,
        2,
    ]


def test_a_token_near_its_end_is_renewed(hub, app, connect):
    app.token_lifetime = 120
    client = connect()
    client.create_issue(REPO, "title", "", [])
    client.get_issue(REPO, 1)
    assert tokens_made(hub) == 2
    assert all(request.reply.status < 300 for request in hub.requests)


def test_a_token_that_github_has_ended_is_replaced(hub, connect):
    client = connect()
    client.create_issue(REPO, "first", "", [])
    hub.advance(3601)
    client.create_issue(REPO, "second", "", [])
    assert (tokens_made(hub), len(hub.issues(REPO))) == (2, 2)


def test_work_waits_until_the_app_is_installed(hub, app, connect):
    hub.add_repo("labs/audio")
    client = connect()
    with pytest.raises(Unavailable, match="not installed on labs/audio"):
        client.create_issue("labs/audio", "title", "", [])
    app.install("labs/audio")
    assert client.create_issue("labs/audio", "title", "", []).number == 1


def test_an_app_compares_public_repositories_that_it_is_not_installed_on(hub, connect):
    for repo, private in [("labs/audio", False), ("labs/secret", True)]:
        hub.add_repo(repo, private=private)
        hub.add_commits(repo, [("a" * 40, "Base", "maintainer"), ("b" * 40, "Change", "maintainer")])
    client = connect()
    assert client.compare("labs/audio", "a" * 7, "b" * 7).total == 1
    with pytest.raises(Refused, match="404"):
        client.compare("labs/secret", "a" * 7, "b" * 7)
    with pytest.raises(Unavailable, match="not installed"):
        client.get_issue("labs/audio", 1)


@pytest.mark.parametrize("status", [403, 502])
def test_failing_to_get_a_token_is_not_a_failed_write(hub, connect, status):
    hub.fail("POST", "/access_tokens$", status)
    with pytest.raises(Unavailable, match="access_tokens") as caught:
        connect().create_issue(REPO, "title", "", [])
    assert not caught.value.maybe_done


def test_another_apps_key_is_rejected(connect):
    client = connect(pem(rsa.generate_private_key(public_exponent=65537, key_size=2048)))
    with pytest.raises(Unavailable, match="401"):
        client.login(REPO)


@pytest.mark.parametrize("key", ["", "not a key"])
def test_a_file_without_a_key_is_a_user_error(connect, key):
    with pytest.raises(UserError, match=r"app\.pem is not an unencrypted RSA private key"):
        connect(key)


def test_a_missing_key_file_is_a_user_error(connect, tmp_path):
    with pytest.raises(UserError, match=r"cannot read .*absent\.pem"):
        connect(key_file=str(tmp_path / "absent.pem"))


def test_a_key_in_place_of_its_path_is_not_echoed(app, connect):
    with pytest.raises(UserError, match="not the key itself") as caught:
        connect(key_file=app.private_key)
    assert "BEGIN" not in str(caught.value)


def test_no_token_is_borrowed_from_a_suspended_installation(hub, app, connect):
    app.suspended.update(app.installations)
    app.install("labs/audio")
    hub.add_repo("others/public")
    assert connect().contents.is_private("others/public") is False
