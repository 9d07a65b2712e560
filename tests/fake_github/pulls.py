"""Pull requests, as far as their two ends."""

from tests.fake_github import contents, shapes
from tests.fake_github.messages import Refusal, Reply
from tests.fake_github.state import Repo

_URLS = "comments commits diff html issue patch review_comment review_comments statuses"
_LINKS = "comments commits statuses html issue review_comments review_comment self"
_NULLS = "assignee body closed_at merge_commit_sha merged_at milestone auto_merge mergeable merged_by"
_COUNTS = "additions changed_files comments commits deletions review_comments"


def _end(state, home, ref, sha):
    repo = contents.repo_json(state, home)
    return {"label": ref, "ref": ref, "sha": sha, "repo": repo, "user": repo["owner"]}


def get_pull(state, request, repo, number):
    home, number = state.repo(repo), int(number)
    if number not in home.pulls:
        raise Refusal(404, "Not Found")
    issue, (base, head), fork = home.issues[number], home.pulls[number], home.forks.get(number)
    url = state.url + request.path
    body = {
        **shapes.identity(f"{home.name}#{number}"),
        **{f"{name}_url": url for name in _URLS.split()},
        **dict.fromkeys(_NULLS.split()),
        **dict.fromkeys(_COUNTS.split(), 0),
        **dict.fromkeys(["locked", "merged", "maintainer_can_modify"], False),
        **dict.fromkeys(["created_at", "updated_at"], shapes.timestamp(issue.created_at)),
        "_links": {name: {"href": url} for name in _LINKS.split()},
        "url": url,
        "number": number,
        "title": issue.title,
        "state": issue.state,
        "labels": [],
        "user": shapes.user(state, issue.author),
        "author_association": "NONE",
        "mergeable_state": "unknown",
        "base": _end(state, home, "main", base),
        "head": _end(state, Repo(fork) if fork else home, "change", head),
    }
    return Reply(200, body)


ROUTES = [("GET", "/repos/{repo}/pulls/{number}", get_pull)]
