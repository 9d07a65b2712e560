"""The real command on SAP HANA benchmark series (SAP SE; Bach, Lv, Le; CC-BY-4.0)."""

import importlib
import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif("NIGHTLYBOT_TEST_DATA" not in os.environ, reason="needs NIGHTLYBOT_TEST_DATA")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def score(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    scores = importlib.import_module("series_scores")

    def score(name):
        series = scores.load(Path(os.environ["NIGHTLYBOT_TEST_DATA"], "series", name))
        return scores.total(series, scores.replay(series))

    return score


def test_injected_steps_keep_their_scores(score):
    result = score("injected.jsonl")
    assert result.f1 >= 0.93
    assert 1000 * result.false / result.nights <= 0.3
    assert sum(delay <= 1 for delay in result.delays) > len(result.delays) / 2
    assert sum(delay <= 3 for delay in result.closing_delays) >= 0.9 * result.open_at_recovery
    assert result.early == 0


def test_labelled_regressions_are_all_found(score):
    result = score("labelled.jsonl")
    assert len(result.delays) == result.regressions
    assert result.false <= 1
