import pytest

from bot.github import etags
from bot.github.client import GitHub
from bot.github.errors import Refused, Unavailable
from bot.settings import Settings

REPO = "acme/torch"


@pytest.fixture(autouse=True)
def issue(hub):
    return hub.person_opens(REPO, "title")


def statuses(hub):
    return [request.reply.status for request in hub.requests if "/issues" in request.path]


def test_an_unchanged_answer_costs_nothing_and_a_change_is_seen(hub, client, issue):
    hub.limit_requests(100)
    assert client.get_issue(REPO, 1) == client.get_issue(REPO, 1) == client.get_issue(REPO, 1)
    issue.title = "another"
    assert client.get_issue(REPO, 1).title == client.get_issue(REPO, 1).title == "another"
    assert (statuses(hub), client.budgets.take()[0].remaining) == ([200, 304, 304, 200, 304], 98)


def test_a_refusal_is_not_answered_from_memory(hub, client):
    client.get_issue(REPO, 1)
    hub.fail("GET", "/issues/1$", 404)
    with pytest.raises(Refused):
        client.get_issue(REPO, 1)


@pytest.mark.parametrize("count", [0, 99, 100, 101, 200])
def test_a_listing_shows_a_new_item_on_whichever_page_it_falls(hub, client, count):
    for number in range(count):
        hub.person_comments(REPO, 1, str(number))
    assert client.list_comments(REPO, 1) == client.list_comments(REPO, 1)
    assert 304 in statuses(hub) or count == 100
    hub.person_comments(REPO, 1, "marker")
    assert [comment.body for comment in client.list_comments(REPO, 1)] == [*map(str, range(count)), "marker"]


def test_no_answer_serves_another_repository_or_token(hub, tmp_path):
    hub.add_repo("acme/audio")
    hub.person_opens("acme/audio", "title")
    app = hub.add_app(REPO, "acme/audio")
    (key := tmp_path / "app.pem").write_text(app.private_key)
    client = GitHub(Settings(github_api_url=hub.url, github_app_id=app.id, github_app_key_file=str(key)))
    assert client.list_comments(REPO, 1) == client.list_comments("acme/audio", 1) == []
    hub.advance(3601)
    client.list_comments(REPO, 1)
    assert statuses(hub) == [200, 200, 401, 200]


def test_the_answers_used_longest_ago_make_room(hub, client, monkeypatch):
    monkeypatch.setattr(etags, "MOST_BYTES", 100_000)
    for number in range(2, 30):
        hub.person_opens(REPO, "title")
        client.get_issue(REPO, number)
        client.get_issue(REPO, 1)
    client.get_issue(REPO, 2)
    assert statuses(hub)[-2:] == [304, 200]


def test_a_broken_answer_is_not_kept(hub, client):
    hub.fail("GET", "/issues/1$", 200, body=b'{"number": 1', headers={"etag": '"whole"'})
    with pytest.raises(Unavailable, match="unusable"):
        client.get_issue(REPO, 1)
    client.get_issue(REPO, 1)
    assert "if-none-match" not in hub.requests[-1].headers
