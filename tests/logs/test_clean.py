import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.logs.clean import clean


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[1;31mFAILED\x1b[0m test", "FAILED test"),
        ("\x1b]8;;https://example.com\x1b\\label\x1b]8;;\x07", "label"),
        ("a\x1b(Bb\x1b", "ab"),
        ("a\x00b\x07c\x7fd\x85e", "abcde"),
        ("safe\u202etxt\u2066\u200b", "safetxt"),
        ("a\ud800b", "ab"),
        ("load 1%\rload 50%\rload 100%\ndone", "load 100%\ndone"),
        ("load 100%\r   \r\ndone", "load 100%\ndone"),
        ("one\r\ntwo\r\n", "one\ntwo\n"),
        ("one\u2028two", "one\ntwo"),
        ("a\tb\n\n  模型 é ✓", "a\tb\n\n  模型 é ✓"),
    ],
)
def test_keeps_what_a_terminal_would_show(text, expected):
    assert clean(text) == expected


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("\x1b[]m0;\r\n\x07 a\ud800\u202e") | st.characters()))
def test_the_result_is_valid_text_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned.encode().decode()) == cleaned
    assert not set(cleaned) & set("\x1b\r\x00")
