import re
import shlex
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.render.escape import block, cell, code, command, link, plain, title

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`|\\\n\r\t @#<>[]()!*_~&:-'\"$a1\u200b\u202e\x00\ud800",
    *("```", "`" * 300, "~~~", "\n\n", "\x1b[0m", "<!", "--", "<!-- nightlybot -->", "</details>", "]:"),
    *("@team", "\n@bot accept", "fixes #1", "GH-1", "o/r#1", "https://example.com/o/r/issues/1", "www.a.com"),
    *("![a](b)", "<img src=x>", "&#64;", "1. ", "---"),
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def structure(markdown):
    return [token.type for token in PARSER.parse(markdown)]


def inlines(markdown):
    return [child for token in PARSER.parse(markdown) for child in token.children or []]


def assert_inert(markdown):
    assert not re.search(r"@\w|<!--|</details", markdown)
    for token in inlines(markdown):
        assert token.type in ("text", "code_inline")
        if token.type == "text":
            assert not re.search(r"(?i)[#@:]|gh-\d|www\.", token.content)


@seeded
@given(hostile, st.sampled_from([code, cell, plain]), st.integers(1, 200))
def test_text_stays_text_in_prose(text, escape, limit):
    markdown = f"{escape(text, limit)} and {escape(text)} end"
    assert structure(markdown) == structure("words")
    assert_inert(markdown)


@seeded
@given(hostile, st.sampled_from([cell, plain]), st.integers(1, 200))
def test_text_stays_in_its_cell(text, escape, limit):
    table = "| a | b |\n|---|---|\n| {} | last |"
    markdown = table.format(escape(text, limit))
    assert structure(markdown) == structure(table.format("x"))
    assert inlines(markdown)[-1].content == "last"
    assert_inert(markdown)


@seeded
@given(hostile, st.sampled_from([block, command, lambda text: block(text, text, 3, 90)]))
def test_text_stays_in_its_fence(text, escape):
    markdown = f"{escape('start ' + text.replace(chr(13), ''))}\n\nend"
    assert structure(markdown) == ["fence", *structure("end")]
    assert_inert(markdown)


@seeded
@given(hostile, st.integers(1, 256))
def test_a_title_fits_and_refers_to_nothing(text, limit):
    result = title(text, limit)
    assert len(result) <= limit
    assert not re.search(r"\n|@\w|#\d|\bGH-\d|/issues/\d|<!--", result)


@seeded
@given(hostile, hostile)
def test_a_link_is_one_link_at_most(label, path):
    markdown = link(cell(label), "https://example.com/" + path)
    kinds = [token.type for token in inlines(markdown)]
    assert kinds == ["link_open", "code_inline", "link_close"] or markdown == cell(label)
    assert not re.search(r"@\w|<!--", markdown)


@pytest.mark.parametrize("text", ["detectron2_fcos_r_50_fpn", "KeyError: 'buf3'", "test_x[a-1]", "a @ <b>"])
@pytest.mark.parametrize("escape", [code, cell, plain, block, command, title])
def test_ordinary_text_can_be_searched_for(escape, text):
    assert text in escape(text)


@pytest.mark.parametrize("escape", [code, cell, plain, block, command, title])
def test_tokens_are_redacted_even_when_coloured(escape):
    assert escape("gh" + "p_\x1b[1m" + "a1" * 18) == escape("[redacted]")


@pytest.mark.parametrize("escape", [code, cell, plain, block, command, title])
def test_no_text_gives_nothing(escape):
    assert escape(" \n\x1b[0m") == ""


@pytest.mark.parametrize("text", ["float32", "main", "2.6.0a0+318bace", "fail_accuracy", "release/2.6"])
def test_harmless_text_is_left_bare(text):
    assert plain(text) == text


@pytest.mark.parametrize("text", ["gh-1", "o/r/pull/1", "www.example.com", "_a_", ":tada:", "$x$", "1. a"])
def test_text_that_github_would_change_is_code(text):
    assert plain(text) == f"`{text}`"


def test_a_cell_shows_its_pipes_and_backticks():
    assert inlines(f"| {cell('`a` | b')} |\n|---|")[0].content == "`a` | b"


def test_a_clipped_line_says_so():
    assert code("abcdefgh", 5) == "`abcd…`"


def test_a_block_says_what_it_left_out():
    text = "\n".join(map(str, range(100)))
    assert block(text, max_lines=5) == "```text\n0\n… 96 lines left out …\n97\n98\n99\n```"


def shell_output(script):
    return subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "pkg@main \\@a",
        shlex.quote("it's @team <!-- x --> ```"),
        '"it\'s \\"@team\\" <!-- x"',
        "$'@a\\t\\'@b'",
        'a # it\'s @a\necho "@b"',
    ],
)
def test_a_command_does_the_same_after_escaping(arguments):
    script = f"printf '%s\\n' {arguments}"
    markdown = command(script)
    assert_inert(markdown)
    assert shell_output(PARSER.parse(markdown)[0].content) == shell_output(script)


def test_no_part_of_an_overlong_command_runs():
    lines = PARSER.parse(command("echo word\n" * 1000))[0].content.splitlines()
    assert [line[0] for line in lines] == ["#", "#"]


@pytest.mark.parametrize(
    ("url", "target"),
    [
        ("https://example.com/o/r/compare/a...b?x=1&y=2#z", None),
        ("http://localhost:8000/runs/1", None),
        ("https://example.com/a b)|@c", "https://example.com/a%20b%29%7C%40c"),
        ("https://example.com/o/r/issues&sol;1", "https://example.com/o/r/issues&sol%3B1"),
    ],
)
def test_a_url_is_made_safe(url, target):
    assert link("log", url) == f"[log]({target or url})"


def test_a_label_cannot_define_a_link_reference():
    assert inlines(link(code("a]: b"), "https://example.com"))[0].type == "link_open"


@pytest.mark.parametrize(
    "url",
    [
        None,
        "",
        "javascript:alert(1)",
        "//example.com",
        "https://",
        "https://user@example.com/",
        "https://example.com/log?token=" + "a1" * 10,
        "https://example.com/o/r/issues/1",
        "https://example.com/o/r/pull/1/files#top",
        "https://example.com//o/r/x/../%69ssues/1",
    ],
)
def test_other_urls_leave_just_the_label(url):
    assert link("log", url) == "log"
