"""The hidden markers by which the bot knows its own issues and comments. Format version 1."""

from collections.abc import Callable

from bot.render.fitting import BODY_LIMIT

_END = "<!-- nightlybot:end -->"


def issue_marker(token: str) -> str:
    return f"<!-- nightlybot:issue v1 {token} -->"


def comment_marker(token: str) -> str:
    return f"<!-- nightlybot:comment v1 {token} -->"


def with_region(body: str, token: str, render: Callable[[int], str]) -> str:
    """`body` with our region rewritten, or added if it is gone. `render` is told how much room there is."""
    begin = issue_marker(token)
    before, found, rest = body.rpartition(begin)
    _, closed, after = rest.partition(_END)
    if not (found and closed):
        before, after = (body + "\n\n" if body.strip() else ""), ""
    room = BODY_LIMIT - len(before.encode()) - len(after.encode())
    rewritten = f"{before}{begin}\n\n{render(room)}\n\n{_END}{after}"
    return rewritten if len(rewritten) <= 65_536 else body  # people's text may leave no room at all
