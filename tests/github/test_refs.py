import pytest

from bot.github.errors import Refused, Unavailable
from bot.github.types import PullHead
from bot.results.commits import ChangedFile

REPO = "acme/torch"
A, B, C = "a" * 40, "b" * 40, "c" * 40


@pytest.fixture(autouse=True)
def history(hub):
    merge = (C, "Merge\n\nWhy.", "Release Script", {"a.py": "+x", "logo.png": None}, [A, B])
    hub.add_commits(REPO, [(A, "Base", "ann"), (B, "Side", "bob"), merge])
    hub.add_branch(REPO, "release/2.8", B)
    hub.add_tag(REPO, "v1", A)


def test_refs_resolve_to_full_shas(client):
    refs = {"main": C, "release/2.8": B, "v1": A, "bbbbbbb": B, "gone": None, "..": None, "": None}
    assert {ref: client.resolve(REPO, ref) for ref in refs} == refs
    assert [ref for ref in refs if client.is_branch(REPO, ref)] == ["main", "release/2.8"]
    assert client.resolve("acme/hidden", "main") is None


def test_an_outage_is_not_a_missing_ref(hub, client):
    hub.fail("GET", "/commits/")
    with pytest.raises(Unavailable):
        client.resolve(REPO, "main")


def test_parents_and_files(client):
    assert [commit.parents for commit in client.compare(REPO, A, C).commits] == [[A], [A, B]]
    merge = client.commit(REPO, C)
    assert (merge.message, merge.login, client.commit(REPO, B).login) == ("Merge\n\nWhy.", "", "bob")
    assert merge.files == [ChangedFile("a.py", "+x"), ChangedFile("logo.png")]


def test_pull_heads(hub, client):
    numbers = [hub.add_pull(REPO, B), hub.add_pull(REPO, C, fork="guest/torch"), 99]
    assert [client.pull_head(REPO, n) for n in numbers] == [PullHead(B, False), PullHead(C, True), None]


def test_editing_a_comment(hub, client):
    issue = hub.person_opens(REPO, "Broken")
    client.edit_comment(REPO, client.create_comment(REPO, issue.number, "Queued").id, "Passed")
    assert [comment.body for comment in issue.comments] == ["Passed"]


def test_dispatch_takes_a_branch_and_no_sha(hub, client):
    client.actions.dispatch(REPO, "rerun.yml", "main", {"sha": B})
    with pytest.raises(Refused, match="No ref"):
        client.actions.dispatch(REPO, "rerun.yml", B, {})
    assert [(d.repo, d.workflow, d.ref, d.inputs) for d in hub.dispatches] == [
        (REPO, "rerun.yml", "main", {"sha": B})
    ]
