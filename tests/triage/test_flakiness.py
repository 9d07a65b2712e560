import random

import pytest

from tests.nights import KEY_ERROR, TYPE_ERROR, night, play, result, story


@pytest.mark.parametrize("seed", range(20))
def test_a_case_that_fails_one_night_in_three_costs_one_issue_and_five_notifications(seed):
    chance = random.Random(seed)
    outcome = play(story(KEY_ERROR, resnet="".join(chance.choice("PPF") for _ in range(100))))
    assert len(outcome.issues) == 1
    assert len(outcome.actions) <= 5


def test_a_case_that_flaps_is_labelled_and_shows_its_history_and_rate():
    issue = play(story(resnet="PFPPFP")).issues[1]
    assert (issue["kind"], issue["labels"], issue["action"]) == ("flaky", ["flaky"], "update")
    assert "✓✗✓✓✗✓ failed 2 of 5 nights (40%)" in issue["body"]


def test_the_rarer_the_failure_the_longer_the_streak_that_closes():
    def passes_needed(letters):
        return play(story(resnet=letters + "P" * 40)).actions[-1][0] - len(letters)

    assert 1 < passes_needed("PFFPFFPFFPFF") < passes_needed("PFPPFPPFPPF") <= 30


def test_a_long_failure_that_returns_once_is_not_flaky():
    assert play(story(resnet="PFFFPFP")).actions[-1] == (7, 1, "close")


def test_two_different_errors_in_a_row_are_not_flakiness():
    runs = [*story(KEY_ERROR, resnet="PFP"), night(4, result("resnet", message=TYPE_ERROR))]
    assert play([*runs, night(5, result("resnet", "pass"))]).actions[-1] == (5, 2, "close")


def test_passing_on_a_retry_is_reported_only_when_it_keeps_happening():
    assert play(story(resnet="PKPKP")).lines == []
    assert play(story(resnet="PKPKPK")).issues[1]["kind"] == "flaky"


@pytest.mark.parametrize("seed", range(8))
def test_a_flaky_case_whose_error_varies_settles_in_one_issue(seed):
    chance = random.Random(seed)
    choices = [*[("pass", "")] * 4, ("fail", KEY_ERROR), ("timeout", "")]
    outcome = play([night(at, result("resnet", *chance.choice(choices))) for at in range(1, 101)])
    assert len(outcome.failing) == 1
    assert len([action for action in outcome.actions if action[0] > 30]) <= 2
