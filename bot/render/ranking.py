"""The likeliest commits of a range, each with the evidence against it."""

from bot.culprit.ranking import Kind, Ranking, Suspect
from bot.render.context import Context
from bot.render.escape import cell, plain
from bot.render.versions import commit_link
from bot.render.words import table

MOST_SHOWN = 3
MOST_REASONS = 3

_WHY: dict[Kind, str] = {
    "raised": "changes {}, where the traceback ends",
    "traceback": "changes {}, which is in the traceback",
    "rules": "changes {}, which the rules tie to these cases",
    "diff": "its diff has {} from the error",
    "message": "its message has {} from the error",
    "case": "its message names {}",
}


def likeliest(context: Context, repo: str, ranking: Ranking, total: int) -> str:
    unread = ""
    if ranking.read < total:
        unread = f" The changes of {ranking.read:,} of the {total:,} commits were read, the likeliest first."
        unread = unread if ranking.read else " Only the commits' subjects were read."
    if not (shown := ranking.outstanding[:MOST_SHOWN]):
        return f"Nothing stands out among them.{unread}"
    rows = [_row(context, repo, suspect) for suspect in shown]
    listing = table(["suspect", "PR", "author", "why"], rows)
    return f"Likeliest first, by what they changed; none of them was run.{unread}\n\n{listing}"


def pull_link(context: Context, repo: str, number: int | None) -> str:
    """A plain link would leave a reference on the PR. Only github.com has a host that avoids it."""
    if number is None:
        return ""
    if context.web_url != "https://github.com":
        return f"PR {number}"
    return f"[PR {number}](https://redirect.github.com/{repo}/pull/{number})"


def _row(context: Context, repo: str, suspect: Suspect) -> list[str]:
    commit = suspect.commit
    return [
        f"{commit_link(context, repo, commit.sha)} {cell(commit.subject, 100)}",
        pull_link(context, repo, suspect.pull_request),
        plain(commit.author, 40),
        "; ".join(_WHY[kind].format(cell(what, 80)) for kind, what in suspect.reasons[:MOST_REASONS]),
    ]
