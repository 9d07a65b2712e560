"""Merging, reverting and updating pull requests."""

from tests.fake_github import contents, issues, shapes
from tests.fake_github.messages import Refusal, Reply
from tests.fake_github.pulls import details, find
from tests.fake_github.state import Commit


def land(state, home, number, actor):
    issue, more, (base, head) = home.issues[number], details(home, number), home.pulls[number]
    before, after = home.trees.get(base, {}), home.trees.get(head, {})
    changes = {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}
    more.merge_commit = home.head = contents.commit(home, home.head, changes)
    more.merged_at, more.merged_by = state.now(), actor
    home.commits.append(Commit(home.head, f"{issue.title} (#{number})", issue.author, state.now()))
    issues.edit(state, issue, actor, {"state": "closed"})
    return home.head


def merge(state, request, repo, number):
    home, number = find(state, repo, number)
    more = details(home, number)
    if request.body["sha"] != home.pulls[number][1]:
        raise Refusal(409, "Head branch was modified. Review and try the merge again.")
    if home.issues[number].state == "closed" or more.draft or more.conflicts:
        raise Refusal(405, "Pull Request is not mergeable")
    if home.has_merge_queue:
        raise Refusal(405, "Repository rule violations found\n\nChanges must be made through the merge queue")
    if home.protection:
        raise Refusal(405, home.protection)
    sha = land(state, home, number, request.actor)
    return Reply(200, {"sha": sha, "merged": True, "message": "Pull Request successfully merged"})


_ENQUEUED = {"status": "enqueued", "details": {"message": "Pull request is in the merge queue."}}


def merge_async(state, request, repo, number):
    more = details(*find(state, repo, number))
    if more.queued:
        return Reply(200, _ENQUEUED)
    more.queued = True
    asked = {
        "merge_method": "default",
        "merge_action": "merge_queue",
        "expected_head_sha": request.body["sha"],
    }
    return Reply(202, {"status": "pending", "details": {"message": "Enqueued.", "uuid": "630b9d5e", **asked}})


def get_async_result(state, request, repo, number, uuid):
    home, _ = find(state, repo, number)
    return Reply(
        200, {"status": "failed", "details": {"message": home.protection}} if home.protection else _ENQUEUED
    )


def update_branch(state, request, repo, number):
    home, number = find(state, repo, number)
    base, head = home.pulls[number]
    if request.body["expected_head_sha"] != head:
        raise Refusal(422, "expected head sha didn't match current head ref.")
    if details(home, number).conflicts:
        raise Refusal(422, "merge conflict between base and head")
    if base == home.head:
        raise Refusal(422, "There are no new commits on the base branch.")
    before = home.trees.get(base, {})
    own = {path: data for path, data in home.trees[head].items() if before.get(path) != data}
    home.pulls[number] = home.head, contents.commit(home, home.head, own)
    return Reply(202, {"message": "Updating pull request branch.", "url": state.url + request.path})


def delete_ref(state, request, repo, ref):
    if state.repo(repo).branches.pop(ref.removeprefix("heads/"), None) is None:
        raise Refusal(422, "Reference does not exist")
    return Reply(204, b"")


def revert(state, request):
    """The GraphQL mutation."""
    asked = request.body["variables"]
    [(home, number)] = [
        (home, number)
        for home in state.repos.values()
        for number in home.pulls
        if shapes.identity(f"{home.name}#{number}")["node_id"] == asked["id"]
    ]
    if details(home, number).conflicts:
        error = {"type": "UNPROCESSABLE", "message": "The revert has a merge conflict"}
        return Reply(200, {"data": {"revertPullRequest": None}, "errors": [error]})
    issue = issues.open_issue(state, home.name, asked["title"], asked["body"], request.actor, [])
    issue.pull_request = True
    home.pulls[issue.number] = home.head, contents.commit(home, home.pulls[number][0], {})
    return Reply(200, {"data": {"revertPullRequest": {"revertPullRequest": {"number": issue.number}}}})


ROUTES = [
    ("PUT", "/repos/{repo}/pulls/{number}/merge", merge),
    ("PUT", "/repos/{repo}/pulls/{number}/merge-async", merge_async),
    ("GET", "/repos/{repo}/pulls/{number}/merge-async/{uuid}", get_async_result),
    ("PUT", "/repos/{repo}/pulls/{number}/update-branch", update_branch),
    ("DELETE", "/repos/{repo}/git/refs/{ref}", delete_ref),
]
