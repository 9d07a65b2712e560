"""A guilty commit: in the issue's body, and in the comment that tells its author."""

from collections.abc import Sequence

from bot.culprit.messages import pull_request_of
from bot.render.context import Context
from bot.render.escape import block, code, link, plain
from bot.render.ranking import pull_link
from bot.render.versions import commit_link
from bot.render.words import listed, mentions
from bot.triage.issue import Culprit


def culprit_verdict(context: Context, culprit: Culprit) -> str:
    text = _headline(context, culprit)
    if culprit.log_token and context.public_url:
        url = f"{context.public_url}/logs/{culprit.log_token}/{culprit.log_name}"
        text += f"\n\nThe whole log: {link(code(culprit.log_name, 250), url)}"
    return text


def culprit_folds(context: Context, culprit: Culprit, most_chars: int) -> list[tuple[str, str]]:
    """Titles and contents."""
    folds = [
        ("Output at the guilty commit", block(culprit.bad_output, max_chars=most_chars)),
        ("Output at the last good commit", block(culprit.good_output, max_chars=most_chars)),
    ]
    if culprit.log_excerpt and not context.public_url:
        excerpt = block(culprit.log_excerpt, max_lines=80, max_chars=2 * most_chars)
        folds.append(("Log of the search", f"{code(culprit.log_name, 250)}\n\n{excerpt}"))
    return folds


def culprit_comment(context: Context, culprit: Culprit, author: str, owners: Sequence[str]) -> str:
    parts = [culprit_verdict(context, culprit)]
    if culprit.corrects:
        parts.append(f"This corrects the earlier {code(culprit.corrects[:10])}.")
    if context.same_culprit:
        alike = listed([context.reference(other) for other in context.same_culprit], 12)
        parts.append(f"The same commit is suspected in {alike}.")
    told = [f"@{author} (author)"] if author else []
    told += [f"{mentions(owners)} (CODEOWNERS of its files)"] if owners else []
    return "\n\n".join([*parts, f"cc {', '.join(told)}"] if told else parts)


def _headline(context: Context, culprit: Culprit) -> str:
    what = commit_link(context, culprit.repo, culprit.sha)
    if details := context.culprit_details:
        commit = details.commit
        pull = pull_link(context, culprit.repo, pull_request_of(commit.subject, details.message))
        what += f" {code(commit.subject)}" + (f" by {plain(commit.author, 40)}" if commit.author else "")
        what += f" ({pull})" if pull else ""
    if culprit.how == "bisected":
        return f"Guilty commit: {what}\n\nFound by bisecting {code(culprit.repo)}."
    source = f"Reported by {plain(culprit.by, 40)}" if culprit.by else "Reported in an uploaded log"
    return f"Suspected guilty commit: {what}\n\n{source}; nightlybot has not run it."
