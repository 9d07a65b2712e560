"""Whether a nightly's rules trust the Actions run that an OIDC token describes."""

from collections.abc import Mapping

from bot.rules.model import Nightly


def mismatch(nightly: Nightly, claims: Mapping[str, object]) -> str | None:
    """The first claim that the rules do not allow. `sub` is not read, since its format varies."""
    if (rule := nightly.oidc) is None:
        return "repository"
    repository, ref = str(claims.get("repository")), str(claims.get("ref"))
    workflows = [f"{repository}/.github/workflows/{name}@{ref}" for name in rule.workflow]
    is_pull_request = ref.startswith("refs/pull/") or bool(claims.get("head_ref"))
    checks = {
        "repository": repository.lower() == rule.repository.lower(),
        "repository_id": rule.repository_id is None or str(rule.repository_id) == claims.get("repository_id"),
        "event_name": claims.get("event_name") in rule.events,
        "ref": ref in (rule.ref or [f"refs/heads/{nightly.default_branch}"]) and not is_pull_request,
        "workflow_ref": not workflows or claims.get("workflow_ref") in workflows,
    }
    return next((claim for claim, holds in checks.items() if not holds), None)
