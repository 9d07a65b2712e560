"""The one GraphQL query that the bot makes."""

from tests.fake_github.messages import Refusal, Reply

PATH = "/graphql"


def query(state, request):
    if not state.has_graphql:
        raise Refusal(404, "Not Found")
    if "duplicateOf" not in request.body["query"]:
        raise LookupError("the fake knows no such query")
    asked = request.body["variables"]
    issue = state.repo(f"{asked['owner']}/{asked['name']}").issues.get(asked["number"])
    if not issue:
        return Reply(200, {"data": {"repository": {"issue": None}}, "errors": [{"type": "NOT_FOUND"}]})
    first = issue.duplicate_of
    original = first and {"number": first.number, "repository": {"nameWithOwner": first.repo}}
    return Reply(200, {"data": {"repository": {"issue": {"duplicateOf": original}}}})


ROUTES = [("POST", PATH, query)]
