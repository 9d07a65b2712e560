"""The client against a server that we did not write."""

from datetime import UTC, datetime

from bot.github.client import GitHub
from bot.settings import Settings
from tests.peers.emulate import emulated_github

REPO = "acme/torch"


def test_open_edit_comment_and_close():
    with emulated_github() as peer:
        client = GitHub(Settings(github_api_url=peer.url, github_token=peer.token, write_interval=0))
        number = client.create_issue(REPO, "resnet50 fails", "one case", ["nightly"]).number
        client.edit_issue(REPO, number, body="two cases")
        client.add_labels(REPO, number, ["module: vision"])
        comment = client.create_comment(REPO, number, "passes again")
        client.edit_issue(REPO, number, state="closed", state_reason="completed")

        issue = client.get_issue(REPO, number)
        assert (issue.repo, issue.title, issue.body) == (REPO, "resnet50 fails", "two cases")
        assert (issue.state, issue.state_reason) == ("closed", "completed")
        assert set(issue.labels) == {"nightly", "module: vision"}
        assert issue.author == issue.closed_by == comment.author == client.login(REPO) == peer.login
        assert client.list_comments(REPO, number) == [comment]
        assert client.list_issues(REPO, datetime(2020, 1, 1, tzinfo=UTC)) == [issue]
