"""The server's rules with one repository's own laid over them."""

from collections.abc import Collection
from typing import Any, TypeVar

from bot.rules.globs import escape
from bot.rules.model import Nightly, Section, Statuses
from bot.rules.repo_file import RepoFile
from bot.rules.ruleset import Rules

S = TypeVar("S", bound=Section)


def granted_components(server: Rules, repo: str) -> set[str]:
    """Those whose commits the server's rules already show in this repository, in lower case."""
    own = (nightly for nightly in server.nightlies.values() if nightly.repo.lower() == repo.lower())
    return {repo.lower(), *(other.lower() for nightly in own for other in nightly.components.values())}


def overlay(server: Rules, file: RepoFile, public: Collection[str]) -> Rules:
    """For use on that repository only. Lists add up, and the repository's settings win.

    The bot's credentials may read private repositories that this one's readers cannot, and issues quote
    their components' commits. So a component counts only if it is `public` or granted by the server.
    """
    repo, base = file.repo.lower(), server.document
    readable = granted_components(server, repo) | set(public)
    nightlies = {name: _limited(nightly, readable) for name, nightly in file.document.nightlies.items()}
    # A namesake in another repository is another nightly, and passes nothing on.
    namesakes = {
        name for name in nightlies if name in base.nightlies and base.nightlies[name].repo.lower() != repo
    }
    scopes = [[escape(name)] for name in namesakes]
    expected = [(known, place) for known, place in server.expected if known.match["nightly"] not in scopes]
    spelling = next((name for name in base.pull_requests if name.lower() == repo), file.repo)
    under = {
        "nightlies": {name: nightly for name, nightly in base.nightlies.items() if name not in namesakes},
        "statuses": _without_words(base.statuses, file.document.statuses.meanings()),
    }
    over = {
        "nightlies": nightlies,
        "pull_requests": dict(zip([spelling], file.document.pull_requests.values(), strict=False)),
    }
    document = _refined(base.model_copy(update=under), file.document.model_copy(update=over))
    return Rules(document, expected=expected)


def _limited(nightly: Nightly, readable: set[str]) -> Nightly:
    components = {name: repo for name, repo in nightly.components.items() if repo.lower() in readable}
    return nightly.model_copy(update={"components": components})


def _without_words(statuses: Statuses, words: Collection[str]) -> Statuses:
    kept = {meaning: [word for word in listed if word.lower() not in words] for meaning, listed in statuses}
    return statuses.model_copy(update=kept)


def _refined(under: S, over: S) -> S:
    """Only what was written counts, so that a default never replaces the server's setting."""
    written = {key: _joined(getattr(under, key), getattr(over, key)) for key in over.model_fields_set}
    return under.model_copy(update=written)


def _joined(under: Any, over: Any) -> Any:
    if isinstance(under, Section) and isinstance(over, Section):
        return _refined(under, over)
    if isinstance(under, dict):
        return under | {key: _joined(under.get(key), value) for key, value in over.items()}
    return under + over if isinstance(under, list) else over
