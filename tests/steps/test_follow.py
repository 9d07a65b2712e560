import numpy as np
import pytest

from bot.steps.follow import follow

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def news(flat, noise=0.01, reported=0.3):
    """(night, change, since) for all that people would be told, from a baseline of zero."""
    values = np.array(flat) + np.random.default_rng(0).normal(0, noise, len(flat))
    told = []
    for night in range(len(values)):
        course = follow(values[: night + 1], 0, reported, noise, 0.03)
        if course.change != "same":
            told.append((night, course.change, course.since))
            reported = course.level
        if course.change == "recovered":
            break
    return told


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize(
    ("flat", "expected"),
    [
        pytest.param([0.3] * 60, [], id="stays"),
        pytest.param([0.3] * 8 + [0] * 8, [(10, "recovered", 8)], id="recovers"),
        pytest.param([0.3] * 8 + [-0.2] * 8, [(10, "recovered", 8)], id="better than before"),
        pytest.param([0.3] + [0] * 8, [(3, "recovered", 1)], id="was a spike"),
        pytest.param([0.3] * 8 + [0, 0] + [0.3] * 8, [], id="two fast nights"),
        pytest.param([0.3] * 8 + [0.9, 0.9] + [0.3] * 8, [], id="two slow nights"),
        pytest.param([0.3] * 8 + [0.1] * 30, [(10, "partial", 8)], id="partly"),
        pytest.param([0.3] * 8 + [0.4] * 30, [(12, "worse", 8)], id="worse"),
        pytest.param([0.3] * 8 + [0.9] * 30, [(10, "worse", 8)], id="much worse"),
        pytest.param([0.3] * 8 + [0.33] * 30, [], id="hardly worse"),
        pytest.param(
            [0.3] * 8 + [0.1] * 12 + [0] * 8, [(10, "partial", 8), (22, "recovered", 20)], id="two fixes"
        ),
        pytest.param([0.3, np.nan, 0.3, np.nan, 0, np.nan, 0, 0], [(7, "recovered", 4)], id="gaps"),
        pytest.param([np.nan] * 3, [], id="only gaps"),
    ],
)
def test_what_people_are_told(flat, expected, noise):
    assert news(flat, noise) == expected


def test_a_bimodal_regression_does_not_flip():
    assert news([0.3, 0.15, 0.3, 0.3, 0.15, 0.3] + ([0.15] * 8 + [0.3] * 8) * 4) == []


def test_a_small_regression_on_a_noisy_series_stays_open():
    assert news([0.06] * 60, noise=0.03, reported=0.08) == []


def test_the_start_of_a_drift_is_no_recovery():
    values = np.linspace(0, 0.08, 60)
    assert follow(values, 0, 0.07, 0.01, 0.03).change == "same"
