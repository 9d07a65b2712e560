import pytest

from bot.github.client import GitHub
from bot.github.errors import Unavailable
from bot.settings import load_settings
from tests.fake_github import FakeGitHub

REPO = "acme/torch"


@pytest.fixture
def three_issues(hub):
    for title in "abc":
        hub.person_opens(REPO, title)


@pytest.mark.parametrize("role", ["none", "read", "triage", "write", "maintain", "admin"])
def test_permission_is_the_exact_role(hub, client, role):
    hub.set_permission(REPO, "ada", role)
    assert client.permission(REPO, "Ada") == role


def test_custom_role_counts_as_its_base_and_no_account_as_none(hub, client):
    hub.set_permission(REPO, "ada", "release-captain", base="write")
    hub.set_permission(REPO, "ghost", None)
    roles = [client.permission(REPO, login) for login in ("ada", "ghost", "", "maintainer", "stranger")]
    assert roles == ["write", "none", "none", "write", "read"]


def test_reacting_twice_leaves_one_reaction(hub, client, three_issues):
    comment = hub.person_comments(REPO, 1, "hello")
    for content in ("eyes", "eyes", "+1"):
        client.react(REPO, comment.id, content)
    assert hub.reactions(comment.id) == ["eyes", "+1"]


def test_closing_commit_is_that_of_the_latest_close(hub, client, three_issues):
    assert client.closing_commit(REPO, 1) == ""
    hub.person_closes(REPO, 1, commit="a" * 40)
    assert client.closing_commit(REPO, 1) == "a" * 40
    hub.person_reopens(REPO, 1)
    hub.person_closes(REPO, 1)
    assert client.closing_commit(REPO, 1) == ""


@pytest.mark.parametrize("enterprise", [False, True])
def test_duplicate_marked_on_the_site(enterprise):
    with FakeGitHub(enterprise=enterprise) as hub:
        hub.add_repo(REPO)
        hub.person_opens(REPO, "a")
        hub.person_opens(REPO, "b")
        hub.person_closes(REPO, 2, "duplicate", duplicate_of=1)
        assert GitHub(load_settings(hub.environ())).duplicate_of(REPO, 2) == 1


def test_duplicate_of_another_repositorys_issue_is_none(hub, client, three_issues):
    hub.add_repo("acme/audio")
    hub.person_closes(REPO, 3, "duplicate", duplicate_of=hub.person_opens("acme/audio", "there"))
    assert client.duplicate_of(REPO, 3) is None


@pytest.mark.parametrize("has_graphql", [False, True])
def test_duplicate_named_by_whoever_closed_it(hub, client, three_issues, has_graphql):
    hub.state.has_graphql = has_graphql
    hub.person_closes(REPO, 3, "duplicate")
    assert client.duplicate_of(REPO, 3) is None
    hub.person_comments(REPO, 3, "Duplicate of #1")
    hub.person_comments(REPO, 3, f"Sorry.\r\nduplicate of {hub.state.web_url}/{REPO}/issues/2")
    hub.person_comments(REPO, 3, "Duplicate of #1", author="stranger")
    hub.person_comments(REPO, 3, "> Duplicate of #1\n\nNot a duplicate of #1\nDuplicate of acme/audio#1")
    assert client.duplicate_of(REPO, 3) == 2


def test_graphql_outage_is_not_taken_for_no_duplicate(hub, client, three_issues):
    hub.person_closes(REPO, 3, "duplicate", duplicate_of=1)
    hub.fail("POST", "/graphql", times=None)
    with pytest.raises(Unavailable):
        client.duplicate_of(REPO, 3)
    hub.person_comments(REPO, 3, "Duplicate of #1")
    assert client.duplicate_of(REPO, 3) == 1
