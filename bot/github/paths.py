"""API paths. Names come from uploads and rules, and must not steer a request to another endpoint."""

import re
from urllib.parse import quote

from bot.github.errors import Refused

_REPO = re.compile(r"[\w-][\w.-]*/(?!\.\.?$)[\w.-]+", re.ASCII)


def repo_path(repo: str) -> str:
    if not _REPO.fullmatch(repo):
        raise Refused(f"{repo!r} is not a repository name of the form owner/name", 404)
    return f"/repos/{repo}"


def segment(text: str) -> str:
    return quote(text, safe="", errors="replace")
