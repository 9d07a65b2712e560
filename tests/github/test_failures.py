import logging
import threading
import time
from datetime import UTC, datetime

import pytest

from bot.github import connection
from bot.github.client import GitHub
from bot.github.errors import Refused, Unavailable
from bot.settings import load_settings
from tests.fake_github import FakeGitHub

REPO = "acme/torch"


def failed_create(client):
    with pytest.raises(Unavailable, match="POST /repos/acme/torch/issues") as caught:
        client.create_issue(REPO, "title", "body", [])
    return caught.value


@pytest.mark.parametrize("after_effect", [False, True])
@pytest.mark.parametrize("fault", ["fail", "drop"])
def test_a_write_that_may_have_landed_is_not_repeated(hub, client, fault, after_effect):
    getattr(hub, fault)("POST", "/issues$", after_effect=after_effect)
    assert failed_create(client).maybe_done
    assert (len(hub.requests), len(hub.issues(REPO))) == (1, int(after_effect))
    assert client.create_issue(REPO, "again", "", []).title == "again"


@pytest.mark.parametrize("body", [b"", b"<html>", b'{"number": 1', {"message": "Moved"}, []])
@pytest.mark.parametrize("status", [201, 502])
def test_an_unusable_reply_may_hide_a_write(hub, client, status, body):
    hub.fail("POST", "/issues$", status, body=body)
    assert failed_create(client).maybe_done


def test_a_timeout_may_hide_a_write(hub, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", 1)
    given_up = threading.Event()
    hub.on("POST", "/issues$", given_up.wait, after_effect=True)
    error = failed_create(GitHub(load_settings(hub.environ())))
    given_up.set()
    assert error.maybe_done
    assert "timed out" in str(error)


def test_a_refused_connection_did_nothing(hub, client):
    hub.down()
    error = failed_create(client)
    assert (error.maybe_done, error.retry_after) == (False, None)
    hub.up()
    assert client.create_issue(REPO, "title", "", []).number == 1


def test_a_failed_read_did_nothing(hub, client):
    hub.fail("GET", "/issues/1$", 503, headers={"retry-after": "7"})
    with pytest.raises(Unavailable, match="503 Service Unavailable") as caught:
        client.get_issue(REPO, 1)
    assert (caught.value.maybe_done, caught.value.retry_after) == (False, 7)


@pytest.mark.parametrize(
    ("status", "headers", "body", "wait"),
    [
        (403, {"retry-after": "120"}, None, 120),
        (429, {"retry-after": "soon"}, None, 60),
        (429, {}, b"", 60),
        (403, {}, {"message": "You have exceeded a secondary rate limit."}, 60),
        (422, {}, {"message": "Validation Failed", "errors": [{"message": "was submitted too quickly"}]}, 60),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}, None, 1),
    ],
)
def test_rate_limits_say_how_long_to_wait(hub, client, status, headers, body, wait):
    hub.fail("POST", "/issues$", status, headers=headers, body=body)
    error = failed_create(client)
    assert (error.retry_after, error.maybe_done, len(hub.requests)) == (wait, False, 1)


def test_a_spent_quota_waits_for_its_reset(hub, client):
    reset = int(time.time()) + 1800
    hub.fail("POST", "/issues$", 403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset})
    assert reset - time.time() <= failed_create(client).retry_after + 1 <= 1802


def test_nothing_is_sent_while_a_limit_lasts(hub, client):
    hub.limit_writes(1, seconds=3600)
    client.create_issue(REPO, "title", "", [])
    first, second = failed_create(client), failed_create(client)
    assert 0 < second.retry_after <= first.retry_after <= 3600
    assert len(hub.requests) == 2


def test_a_plain_403_is_permanent(hub, client):
    hub.fail("POST", "/issues$", 403, headers={"x-ratelimit-remaining": "4999", "x-ratelimit-reset": "1"})
    with pytest.raises(Refused) as caught:
        client.create_issue(REPO, "title", "", [])
    assert caught.value.status == 403


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_to_another_server_is_not_followed(hub, client, status):
    with FakeGitHub() as other:
        hub.fail("POST", "/issues$", status, headers={"location": f"{other.url}/repos/{REPO}/issues"})
        assert not failed_create(client).maybe_done
        assert other.requests == []


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_loop_ends(hub, client, status):
    hub.fail("POST", "/issues$", status, times=None, headers={"location": f"{hub.url}/repos/{REPO}/issues"})
    assert "redirect" in str(failed_create(client))


def test_a_loop_of_pages_ends(hub, client):
    link = f'<{hub.url}/repos/{REPO}/issues?page=2>; rel="next"'
    hub.fail("GET", "/issues$", 200, times=None, headers={"link": link}, body=[])
    with pytest.raises(Unavailable, match="circle"):
        client.list_issues(REPO, datetime.now(UTC))


def test_the_token_stays_out_of_errors_and_logs(hub, client, caplog):
    caplog.set_level(logging.DEBUG)
    client.create_issue(REPO, "title", "", [])
    assert "POST" in caplog.text
    assert hub.token not in caplog.text
    hub.fail("POST", "/issues$", body={"message": f"no route for Bearer {hub.token}"})
    assert str(failed_create(client)).endswith("502 no route for Bearer ***")


def test_a_retry_after_can_be_a_date(hub, client):
    dates = {"date": "Mon, 24 Mar 2025 10:00:00 GMT", "retry-after": "Mon, 24 Mar 2025 10:05:00 GMT"}
    hub.fail("POST", "/issues$", 429, headers=dates)
    assert failed_create(client).retry_after == 300


def test_of_a_retry_after_and_a_reset_the_later_counts(hub, client):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1800}
    hub.fail("POST", "/issues$", 403, headers=spent | {"retry-after": "5"})
    assert failed_create(client).retry_after > 1000


@pytest.mark.parametrize(("status", "maybe_done"), [(502, True), (429, False), (401, False)])
def test_a_mutation_is_in_doubt_only_when_it_may_have_run(hub, client, status, maybe_done):
    hub.person_opens(REPO, "title")
    hub.fail("POST", "/graphql", status)
    with pytest.raises(Unavailable) as caught:
        client.pin_issue(REPO, 1)
    assert caught.value.maybe_done == maybe_done


def test_a_label_without_a_name_does_not_spoil_its_issue(hub, client):
    client.create_issue(REPO, "title", "", ["nightly"])
    issue = hub.requests[0].reply.body
    hub.fail("GET", "/issues/1$", 200, body=issue | {"labels": [{"id": 7}, *issue["labels"]]})
    assert client.get_issue(REPO, 1).labels == ("nightly",)
