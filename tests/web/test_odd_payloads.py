"""Inputs that fuzzing found."""

import pytest


@pytest.mark.parametrize("number", [10**30, -(10**30), 2**31, True])
def test_an_issue_number_that_no_column_holds_is_not_ours(bot, number):
    assert bot.deliver("issues", {"action": "closed", "issue": {"number": number}}).status_code == 200
