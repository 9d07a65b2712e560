import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.clip import clip_lines


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=60), st.integers(1, 50), st.integers(30, 2000))
def test_the_limits_hold_and_every_line_is_shown_or_counted(widths, max_lines, max_chars):
    clipped = clip_lines("\n".join("x" * width for width in widths), max_lines, max_chars)
    shown = clipped.count("\n") + 1
    note = re.search(r"(\d+) lines? left out", clipped)
    assert shown <= max_lines
    assert len(clipped) <= max_chars
    assert shown + (int(note[1]) - 1 if note else 0) == len(widths)


def test_one_huge_line_does_not_crowd_out_the_others():
    assert clip_lines(f"first\n{'x' * 9000}\nlast", 40, 400) == f"first\n{'x' * 99}…\nlast"
