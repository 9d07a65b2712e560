import hashlib

import msgspec
import pytest

from bot.github import wire
from bot.github.errors import Refused
from bot.results.commits import Commit, CommitRange

REPO = "acme/torch"


def history(hub, length):
    shas = [hashlib.sha1(b"%d" % number).hexdigest() for number in range(length)]
    hub.add_commits(REPO, [(sha, "Change a kernel", "contributor") for sha in shas])
    return shas


def test_short_shas_subjects_and_authors(hub, client):
    hub.add_commits(
        REPO,
        [
            ("a" * 40, "Base", "maintainer"),
            ("b" * 40, "Fuse loops\r\n\r\nDetails.", "contributor"),
            ("c" * 40, "Bump the pin", "Release Script"),
        ],
    )
    found = client.compare(REPO, "a" * 7, "c" * 7)
    assert (found.status, found.total) == ("ahead", 2)
    assert [(commit.sha, commit.subject, commit.author) for commit in found.commits] == [
        ("b" * 40, "Fuse loops", "contributor"),
        ("c" * 40, "Bump the pin", "Release Script"),
    ]
    assert found.commits[0].date == hub.state.repo(REPO).commits[1].date
    assert msgspec.json.decode(msgspec.json.encode(found), type=CommitRange) == found


@pytest.mark.parametrize(("total", "fetched", "requests"), [(100, 100, 1), (301, 301, 4), (2150, 2000, 20)])
def test_long_ranges_are_paged_up_to_a_cap(hub, client, total, fetched, requests):
    shas = history(hub, total + 1)
    found = client.compare(REPO, shas[0], shas[-1])
    assert [commit.sha for commit in found.commits] == shas[1 : fetched + 1]
    assert (found.total, len(hub.requests)) == (total, requests)


def test_ranges_without_commits(hub, client):
    old, new = history(hub, 2)
    assert client.compare(REPO, new, old) == CommitRange("behind", 0, [])
    assert client.compare(REPO, new, new) == CommitRange("identical", 0, [])


@pytest.mark.parametrize("head", ["f" * 7, "x/../../issues?state=all#", "2.8.0+cpu 🔥"])
def test_an_unknown_commit_is_refused_by_the_compare_endpoint(hub, client, head):
    [base] = history(hub, 1)
    with pytest.raises(Refused, match="404"):
        client.compare(REPO, base, head)
    [request] = hub.requests
    assert request.path.startswith(f"/repos/{REPO}/compare/{base}...")


def test_a_commit_may_have_no_author_and_no_message():
    reply = {"sha": "abc", "author": {}, "commit": {"message": "", "author": None, "committer": None}}
    assert msgspec.convert(reply, wire.Commit).ours() == Commit("abc", "", "", None)
