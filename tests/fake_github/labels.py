"""A repository's own labels."""

from types import SimpleNamespace

from tests.fake_github import issues
from tests.fake_github.messages import Reply, paged


def list_labels(state, request, repo):
    home = state.repo(repo)
    owner = SimpleNamespace(repo=home.name, labels=home.labels)
    return Reply(200, *paged(state, request, issues._labels_json(state, owner)))


ROUTES = [("GET", "/repos/{repo}/labels", list_labels)]
