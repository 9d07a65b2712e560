from datetime import timedelta

import pytest

from bot.rules.duration import parse_duration


@pytest.mark.parametrize(
    ("text", "hours"), [("6h", 6), ("90m", 1.5), ("1d 12H", 36), ("2 weeks", 336), ("0.5d", 12)]
)
def test_durations(text, hours):
    assert parse_duration(text) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["", "6", "-1h", "1,5h", "1 month", "6h later", "999999999999w"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match=r"not a duration|ten years"):
        parse_duration(text)
