"""The ways to reach GitHub, and the bot's own tokens."""

from dataclasses import asdict
from datetime import UTC, datetime
from types import SimpleNamespace

from bot.github.client import GitHub
from bot.settings import load_settings
from tests.fake_github import FakeGitHub
from tests.nights import REPO
from tests.peers.emulate import emulated_github
from tests.server.harness import TOKENS, Server
from tests.server.stories import nights, open_update_and_close, outline


def test_open_update_and_close_as_an_app_on_enterprise(tmp_path):
    with FakeGitHub(enterprise=True) as hub:
        hub.add_repo(REPO, private=True)
        app = hub.add_app(REPO)
        (tmp_path / "app.pem").write_text(app.private_key)
        as_app = {
            "NIGHTLYBOT_GITHUB_TOKEN": "",
            "NIGHTLYBOT_GITHUB_APP_ID": app.id,
            "NIGHTLYBOT_GITHUB_APP_KEY_FILE": "app.pem",
        }
        with Server(tmp_path, hub.environ() | as_app) as server:
            server.list_repo(REPO)
            assert open_update_and_close(server.start(), REPO, lambda: hub.issues(REPO)).author == app.login


def test_open_update_and_close_on_a_github_that_others_wrote(tmp_path):
    with emulated_github() as peer:
        environ = {
            "NIGHTLYBOT_GITHUB_API_URL": peer.url,
            "NIGHTLYBOT_GITHUB_TOKEN": peer.token,
            "NIGHTLYBOT_WRITE_INTERVAL": "0",
        }
        client = GitHub(load_settings(environ))

        def read_issues():
            return [
                SimpleNamespace(**asdict(issue), comments=client.list_comments(REPO, issue.number))
                for issue in client.list_issues(REPO, datetime(2020, 1, 1, tzinfo=UTC))
            ]

        with Server(tmp_path, environ) as server:
            server.list_repo(REPO)
            assert open_update_and_close(server.start(), REPO, read_issues).author == peer.login


def test_generated_tokens_last_and_no_secret_is_printed(hub, server):
    server.environ |= dict.fromkeys(TOKENS, "") | {"NIGHTLYBOT_WEBHOOK_SECRET": "hook-secret"}
    hub.fail("POST", "/issues$", status=401)  # so that there is an error to log
    server.start().send(*nights(REPO, resnet50="F"))
    assert outline(hub, REPO) == [("open", 0)]
    upload, admin = server.token("upload"), server.token("admin")
    assert server.request("GET", "/api/status", upload).status_code == 401
    assert server.process.stop() == 0

    output = server.process.output
    assert "401" in output
    assert [secret for secret in (upload, admin, hub.token, "hook-secret") if secret in output] == []
    for path in (server.data / "upload-token", server.data / "admin-token"):
        assert str(path.resolve()) in output
        assert path.stat().st_mode & 0o077 == 0

    assert server.start("--no-worker").request("GET", "/api/status", admin).status_code == 200
