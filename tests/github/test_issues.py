from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest

from bot.github.client import GitHub
from bot.github.errors import Gone, Refused
from bot.github.types import RemoteIssue
from bot.settings import load_settings
from tests.fake_github import FakeGitHub

REPO = "acme/torch"
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def test_create_is_one_request_with_the_version_pinned(hub, client):
    issue = client.create_issue(REPO, "resnet50 fails", "naïve 🔥", ["nightly"])
    url = f"{hub.url}/{REPO}/issues/1"
    assert issue == RemoteIssue(
        REPO, 1, url, "resnet50 fails", "naïve 🔥", "open", "", ("nightly",), False, hub.login, "", None
    )
    [request] = hub.requests
    assert request.headers["x-github-api-version"] == "2022-11-28"


def test_edit_changes_only_what_is_given(hub, client):
    hub.person_opens(REPO, "title", "old", ["triaged"])
    issue = client.edit_issue(REPO, 1, body="")
    assert (issue.title, issue.body, issue.labels) == ("title", "", ("triaged",))
    assert [write.body for write in hub.writes] == [{"body": ""}]


def test_close_and_reopen(hub, client):
    hub.person_opens(REPO, "title")
    closed = client.edit_issue(REPO, 1, state="closed", state_reason="not_planned")
    assert (closed.state, closed.state_reason, closed.closed_by) == ("closed", "not_planned", hub.login)
    assert closed.closed_at == hub.issue(REPO, 1).closed_at
    reopened = client.edit_issue(REPO, 1, state="open")
    assert (reopened.state, reopened.state_reason, reopened.closed_at) == ("open", "reopened", None)


def test_what_people_did_is_seen(hub, client):
    client.create_issue(REPO, "title", "body", ["nightly", "module: vision"])
    hub.person_edits(REPO, 1, title="better title")
    hub.person_removes_label(REPO, 1, "nightly")
    hub.person_closes(REPO, 1, "duplicate")
    hub.lock(REPO, 1)
    issue = client.get_issue(REPO, 1)
    assert (issue.title, issue.body, issue.labels) == ("better title", "body", ("module: vision",))
    assert (issue.state_reason, issue.closed_by, issue.locked) == ("duplicate", "maintainer", True)
    hub.person_reopens(REPO, 1)
    assert client.get_issue(REPO, 1).state == "open"


def test_labels_are_added_to_those_of_people(hub, client):
    hub.person_opens(REPO, "title")
    hub.person_adds_label(REPO, 1, "triaged")
    client.add_labels(REPO, 1, ["nightly", "Triaged"])
    assert hub.issue(REPO, 1).labels == ["triaged", "nightly"]


def test_nothing_to_change_writes_nothing(hub, client):
    hub.person_opens(REPO, "title")
    client.add_labels(REPO, 1, [])
    assert client.edit_issue(REPO, 1).title == "title"
    assert [request.method for request in hub.requests] == ["GET"]


def test_labels_dropped_for_want_of_access_show_in_the_result(hub, client):
    hub.add_repo("acme/audio", can_push=False)
    assert client.create_issue("acme/audio", "title", "", ["nightly"]).labels == ()


def test_listing_has_all_pages_and_states_but_no_pull_requests(hub, client):
    for number in range(1, 206):
        hub.person_opens(REPO, "title", pull_request=number == 7)
    hub.person_closes(REPO, 3)
    assert [issue.number for issue in client.list_issues(REPO, LONG_AGO)] == [*range(1, 7), *range(8, 206)]
    assert len(hub.requests) == 3


def test_since_means_changed_since_in_any_time_zone(hub, client):
    hub.person_opens(REPO, "old")
    hub.person_opens(REPO, "old but discussed")
    hub.advance(3600)
    since = hub.state.now().astimezone(timezone(timedelta(hours=9)))
    hub.person_comments(REPO, 2, "any news?")
    hub.person_opens(REPO, "new")
    assert [issue.title for issue in client.list_issues(REPO, since)] == ["old but discussed", "new"]


def test_comments_come_in_order_from_all_pages(hub, client):
    hub.person_opens(REPO, "title")
    for number in range(120):
        hub.person_comments(REPO, 1, str(number))
    ours = client.create_comment(REPO, 1, "fixed")
    *theirs, last = client.list_comments(REPO, 1)
    assert [(comment.body, comment.author) for comment in theirs] == [
        (str(n), "maintainer") for n in range(120)
    ]
    assert (last, last.body, last.author) == (ours, "fixed", hub.login)


def test_a_transferred_issue_is_followed(hub, client):
    hub.add_repo("acme/audio")
    hub.person_opens("acme/audio", "another")
    hub.person_opens(REPO, "title")
    moved = hub.transfer(REPO, 1, "acme/audio")
    issue = client.get_issue(REPO, 1)
    assert (issue.repo, issue.number) == ("acme/audio", 2)
    assert client.edit_issue(REPO, 1, body="edited").repo == "acme/audio"
    client.create_comment(REPO, 1, "through a 307")
    assert (moved.body, [comment.body for comment in moved.comments]) == ("edited", ["through a 307"])


def test_another_spelling_is_not_a_transfer(client):
    assert client.create_issue("Acme/Torch", "title", "", []).repo == "Acme/Torch"


def test_deleted_and_disabled_are_gone_but_missing_is_not(hub, client):
    hub.person_opens(REPO, "title")
    hub.delete(REPO, 1)
    hub.add_repo("acme/mirror", has_issues=False)
    with pytest.raises(Gone, match="GET /repos/acme/torch/issues/1: 410 This issue was deleted"):
        client.get_issue(REPO, 1)
    with pytest.raises(Gone, match="disabled"):
        client.create_issue("acme/mirror", "title", "", [])
    with pytest.raises(Refused) as caught:
        client.get_issue(REPO, 2)
    assert (type(caught.value), caught.value.status) == (Refused, 404)


@pytest.mark.parametrize("over", ["title", "body", "name"])
def test_text_may_reach_a_limit_but_not_pass_it(hub, client, over):
    def create(title, body, name):
        return client.create_issue(REPO, "x" * title, "x" * body, ["x" * name])

    limits = {"title": 256, "body": 65_536, "name": 50}
    create(**limits)
    with pytest.raises(Refused, match=f"422 Validation Failed; {over} is .*too long"):
        create(**limits | {over: limits[over] + 1})
    assert len(hub.issues(REPO)) == 1


def test_comments_that_github_will_never_take_are_refused(hub, client):
    for title in ("locked", "full", "fine"):
        hub.person_opens(REPO, title)
    hub.lock(REPO, 1)
    for _ in range(2500):
        hub.person_comments(REPO, 2, "still failing")
    for number, body, reason in [
        (1, "x", "403.*locked"),
        (2, "x", "403.*2500"),
        (3, "x" * 65_537, "too long"),
    ]:
        with pytest.raises(Refused, match=reason):
            client.create_comment(REPO, number, body)
    assert hub.writes == []


@pytest.mark.parametrize("repo", ["acme", "acme/torch/issues", "../user", "acme/..", "acme/torch?x", "a/b\n"])
def test_a_bad_repository_name_is_never_sent(hub, client, repo):
    with pytest.raises(Refused, match="not a repository name"):
        client.get_issue(repo, 1)
    assert hub.requests == []


def test_enterprise_keeps_its_prefix_through_pages_and_redirects():
    with FakeGitHub(enterprise=True) as hub:
        hub.add_repo(REPO)
        hub.add_repo("acme/audio")
        client = GitHub(load_settings(hub.environ()))
        for _ in range(102):
            hub.person_opens(REPO, "title")
        hub.transfer(REPO, 1, "acme/audio")
        assert hub.url.endswith("/api/v3")
        assert len(client.list_issues(REPO, LONG_AGO)) == 101
        assert client.get_issue(REPO, 1).repo == "acme/audio"
        assert client.create_comment(REPO, 1, "moved").body == "moved"


def test_threads_get_their_own_answers(client):
    titles = [str(number) for number in range(80)]
    with ThreadPoolExecutor(8) as pool:
        issues = list(pool.map(lambda title: client.create_issue(REPO, title, "", []), titles))
    assert [issue.title for issue in issues] == titles
    assert sorted(issue.number for issue in issues) == list(range(1, 81))
