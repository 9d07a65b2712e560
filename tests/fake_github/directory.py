"""Labels, webhooks, accounts and teams."""

from tests.fake_github import shapes
from tests.fake_github.messages import Refusal, Reply, paged


def list_labels(state, request, repo):
    names, headers = paged(state, request, state.repo(repo).labels)
    url = f"{state.url}/repos/{repo}/labels/1"
    fixed = {"id": 1, "node_id": "L", "url": url, "color": "ededed", "default": False, "description": None}
    return Reply(200, [fixed | {"name": name} for name in names], headers)


def list_hooks(state, request, repo):
    hooks = state.repo(repo).hooks
    if hooks is None:
        raise Refusal(404, "Not Found")
    fixed = {
        **dict.fromkeys(["url", "test_url", "ping_url"], f"{state.url}/repos/{repo}/hooks/1"),
        **dict.fromkeys(["created_at", "updated_at"], shapes.timestamp(state.now())),
        "last_response": dict.fromkeys(["code", "status", "message"]),
        **{"type": "Repository", "name": "web", "active": True},
    }
    numbered = enumerate(hooks.items(), 1)
    return Reply(
        200, [fixed | {"id": at, "config": {"url": url}, "events": events} for at, (url, events) in numbered]
    )


def get_account(state, request, login):
    if login.lower() not in state.accounts:
        raise Refusal(404, "Not Found")
    profile = dict.fromkeys(["bio", "blog", "company", "email", "hireable", "location", "name"])
    counts = dict.fromkeys(["followers", "following", "public_gists", "public_repos"], 0)
    dates = dict.fromkeys(["created_at", "updated_at"], shapes.timestamp(state.now()))
    return Reply(200, shapes.user(state, login) | profile | counts | dates)


def list_teams(state, request, org):
    if org not in state.teams:
        raise Refusal(403, "Resource not accessible by integration")
    slugs, headers = paged(state, request, state.teams[org])
    fixed = {
        **dict.fromkeys(["url", "html_url", "members_url", "repositories_url"], f"{state.url}/teams/1"),
        **{"id": 1, "node_id": "T", "description": None, "parent": None},
        **{"permission": "pull", "type": "organization"},
    }
    return Reply(200, [fixed | {"name": slug, "slug": slug} for slug in slugs], headers)


ROUTES = [
    ("GET", "/repos/{repo}/labels", list_labels),
    ("GET", "/repos/{repo}/hooks", list_hooks),
    ("GET", "/users/{login}", get_account),
    ("GET", "/orgs/{org}/teams", list_teams),
]
