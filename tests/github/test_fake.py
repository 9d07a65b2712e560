"""Other tests rely on the fake's faults and checks, so these show that they work."""

from datetime import UTC, datetime

import pytest
import requests

from bot.github.errors import Unavailable
from tests.fake_github import FakeGitHub, openapi, shapes
from tests.fake_github.messages import Reply, Request
from tests.peers.node import require_node_modules

REPO = "acme/torch"
ISSUES = f"/repos/{REPO}/issues"


def send(hub, method, path, body=None):
    headers = {"authorization": f"Bearer {hub.token}"}
    return requests.request(method, hub.url + path, json=body, headers=headers, timeout=30)


def test_callbacks_run_once_on_either_side_of_the_effect(hub, client):
    seen = []
    for after_effect in (True, False):
        hub.on("POST", "/issues$", lambda: seen.append(len(hub.issues(REPO))), after_effect=after_effect)
    client.create_issue(REPO, "first", "", [])
    client.create_issue(REPO, "second", "", [])
    assert seen == [0, 1]


def test_a_lasting_fault_ends_with_heal(hub):
    hub.fail("*", "", 503, times=None)
    assert [send(hub, "GET", ISSUES).status_code for _ in range(3)] == [503] * 3
    hub.heal()
    assert send(hub, "GET", ISSUES).status_code == 200


def test_going_down_cuts_open_connections(hub, client):
    client.create_issue(REPO, "title", "", [])
    hub.down()
    with pytest.raises(Unavailable):
        client.get_issue(REPO, 1)
    hub.up()
    assert client.get_issue(REPO, 1).title == "title"


def test_listings_can_lag(hub, client):
    hub.person_opens(REPO, "old")
    hub.lag_listings(times=2)
    client.create_issue(REPO, "new", "", [])
    assert client.get_issue(REPO, 2).title == "new"
    assert [len(client.list_issues(REPO, datetime(2020, 1, 1, tzinfo=UTC))) for _ in range(3)] == [1, 1, 2]


def test_the_write_limit_lifts_after_the_time_it_names(hub):
    hub.limit_writes(2, seconds=3600)
    *_, limited = replies = [send(hub, "POST", ISSUES, {"title": "title"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [201, 201, 403]
    hub.advance(int(limited.headers["retry-after"]))
    assert send(hub, "POST", ISSUES, {"title": "title"}).status_code == 201
    assert len(hub.writes) == 3


def test_an_endpoint_that_the_fake_lacks_fails_the_test():
    with pytest.raises(AssertionError, match="no such endpoint"), FakeGitHub() as hub:
        send(hub, "GET", "/emojis")


@pytest.mark.parametrize(
    ("method", "path", "body", "complaint"),
    [
        ("GET", f"/repos/{REPO}/tickets", None, "no such operation"),
        ("DELETE", ISSUES, None, "no such operation"),
        ("GET", f"{ISSUES}?status=open", None, "unknown query parameter status"),
        ("GET", f"{ISSUES}?state=any", None, "query parameter state"),
        ("POST", ISSUES, {"body": "text"}, "'title' is a required property"),
        ("POST", ISSUES, {"title": "title", "lables": []}, "unknown request field lables"),
        ("PATCH", f"{ISSUES}/1", {"state": "done"}, r"request body at \$.state"),
    ],
)
def test_a_request_outside_githubs_description_fails_the_test(method, path, body, complaint):
    require_node_modules()
    with pytest.raises(AssertionError, match=complaint), FakeGitHub() as hub:
        hub.add_repo(REPO)
        send(hub, method, path, body)


def test_a_reply_outside_githubs_description_fails_the_test(monkeypatch):
    require_node_modules()
    monkeypatch.setattr(shapes, "user", lambda state, login: login and {"login": login})
    with pytest.raises(AssertionError, match=r"reply at \$.user"), FakeGitHub() as hub:
        hub.add_repo(REPO)
        send(hub, "POST", ISSUES, {"title": "title"})


def test_a_status_outside_githubs_description_is_a_violation():
    require_node_modules()
    request = Request("GET", ISSUES, {}, {}, None, reply=Reply(201, []))
    assert openapi.violations([request]) == [f"GET {ISSUES}: unknown reply status 201"]
