"""Make text from results and commits stay text on GitHub.

GitHub links nothing inside code, so text goes there. Other bots read the raw body, so the few
sequences that mean something to them are also split by a zero-width space. All else is kept byte for byte.

Markdown is not parsed in an HTML block: keep these off a `<summary>` line, and leave a blank line after it.
A fenced block must start its own line, unindented.
"""

import posixpath
import re
from urllib.parse import quote, unquote

from bot.logs.clean import clean
from bot.logs.redact import redact
from bot.render.clip import clip_line, clip_lines
from bot.render.shell import split_in_shell

_BREAK = "\u200b"
_MAX_COMMAND = 4000
_MAX_URL = 2000

# Each match ends where the break goes. Backticks are split rather than outnumbered by a longer
# delimiter, because GitHub's parser stops counting them at 80.
_ACTIVE = re.compile(r"@(?=[\w-])|<!(?=--)|<(?=/?(?:details|summary))|``(?=`)", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:#|\bGH-|/(?:issues|pull|discussions)/)(?=\d)", re.IGNORECASE)
# Punctuation between letters or digits starts no Markdown.
_WORDS = re.compile(r"[A-Za-z0-9]++(?:(?:[._+/=-]|,? )[A-Za-z0-9]++)*+")
_AUTOLINK = re.compile(r"www\.|GH-\d|CVE-\d|GHSA-", re.IGNORECASE)
_URL = re.compile(r"(https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::\d+)?)([/?#].*)?", re.IGNORECASE | re.ASCII)
_ISSUE_PATH = re.compile(r"/+[^/]+/[^/]+/(?:issues|pulls?|discussions)/\d", re.IGNORECASE)


def code(text: str, limit: int = 200) -> str:
    """A one-line code span, or "" for no text. In a table, use `cell`."""
    return _span(clip_line(_one_line(text), limit))


def cell(text: str, limit: int = 200) -> str:
    """A code span for a table cell."""
    return _escape_pipes(code(text, limit))


def plain(text: str, limit: int = 200) -> str:
    """For prose or a table cell: bare when that is harmless, and otherwise a code span."""
    line = clip_line(_one_line(text), limit)
    if _WORDS.fullmatch(line) and not _AUTOLINK.search(line) and not _REFERENCE.search(line):
        return line
    return _escape_pipes(_span(line))


def block(text: str, language: str = "text", max_lines: int = 40, max_chars: int = 4000) -> str:
    """A fenced block, or "" for no text. The limits are for its content, the note of a cut included."""
    content = _split(_ACTIVE, redact(clean(text))).lstrip("\n").rstrip()
    return _fence(clip_lines(content, max_lines, max_chars), language)


def command(text: str) -> str:
    """A fenced block that runs as `text` would: it is split by empty quotes, not zero-width spaces."""
    content = split_in_shell(redact(clean(text)).strip(), _ACTIVE)
    if len(content) > _MAX_COMMAND:
        # Part of a command may do something else, so none of it may run.
        start = clip_line(_one_line(text), _MAX_COMMAND // 2)
        content = f"# Too long to show in full. It starts:\n# {start}"
    return _fence(content, "bash")


def title(text: str, limit: int = 256) -> str:
    """One line of at most `limit` characters. A title is not Markdown, so it gets no code span."""
    return clip_line(_split(_REFERENCE, _one_line(text)), limit)


def link(label_markdown: str, url: str | None) -> str:
    """The label alone unless `url` is http(s), holds no secret and is not an issue or pull request."""
    url = (url or "").strip()
    match = _URL.fullmatch(url) if len(url) <= _MAX_URL else None
    if not match or not label_markdown or redact(clean(url)) != url:
        return label_markdown
    origin, rest = match[1], match[2] or ""
    # On any host: GitHub Enterprise can have any name.
    if _ISSUE_PATH.match(posixpath.normpath(unquote(re.split(r"[?#]", rest)[0]))):
        return label_markdown
    # With `;` encoded, no HTML entity can turn the URL into another after this check.
    rest = quote(rest, safe="/:?#=&%+,")
    # At the start of a line, `[...]:` would define a link reference, even across a code span.
    label = label_markdown.replace("]:", f"]{_BREAK}:")
    return f"[{label}]({origin}{rest})"


def _split(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(rf"\g<0>{_BREAK}", text)


def _one_line(text: str) -> str:
    lines = (line.strip() for line in redact(clean(text)).replace("\t", " ").split("\n"))
    return _split(_ACTIVE, " ".join(filter(None, lines)))


def _span(line: str) -> str:
    if "`" not in line:
        return f"`{line}`" if line else ""
    ticks = "```" if "``" in line else "``"
    return f"{ticks} {line} {ticks}"


def _escape_pipes(span: str) -> str:
    # Parsers disagree on whether `\\|` ends a cell, so it is never written.
    return span.replace("\\|", f"\\{_BREAK}|").replace("|", "\\|")


def _fence(content: str, language: str) -> str:
    language = language if language.isascii() and language.isalnum() else "text"
    return f"```{language}\n{content}\n```" if content else ""
