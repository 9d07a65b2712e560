"""Files from public projects. The counts come from plain scans with ElementTree, json and csv."""

import json
import os
from collections import Counter
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.results.reading import RunOptions, read_run

pytestmark = pytest.mark.skipif("NIGHTLYBOT_TEST_DATA" not in os.environ, reason="needs NIGHTLYBOT_TEST_DATA")
DATA = Path(os.environ.get("NIGHTLYBOT_TEST_DATA", ""))

# pass, fail, error, skip
COUNTS = {
    "suite-logs.xml": (0, 0, 1, 0),
    "jest-junit.xml": (2, 0, 0, 0),
    "junit.multiresult.xml": (1, 2, 0, 1),
    "latex-utensils.xml": (101, 0, 0, 0),  # 109 elements, of which 8 repeat a name
    "junit.fail.xml": (3, 1, 0, 1),
    "junit.gloo.elastic.spark.tf.xml": (20, 0, 0, 2),
    "junit.gloo.elastic.spark.torch.xml": (22, 0, 0, 0),
    "junit.gloo.elastic.xml": (10, 0, 0, 4),
    "junit.gloo.standalone.xml": (80, 0, 0, 17),
    "junit.gloo.static.xml": (12, 0, 0, 12),
    "junit.mpi.integration.xml": (3, 0, 0, 0),
    "junit.mpi.standalone.xml": (96, 0, 0, 1),
    "junit.mpi.static.xml": (24, 0, 0, 0),
    "junit.spark.integration.1.xml": (33, 0, 0, 2),
    "junit.spark.integration.2.xml": (33, 0, 0, 2),
    "TEST-uk.co.gresearch.spark.diff.DiffOptionsSuite.xml": (5, 0, 0, 0),
    "testsuite-in-testsuite.xml": (5, 0, 0, 0),
    "disabled.xml": (6, 19, 1, 5),
    "iceberg-cpp.xml": (2, 0, 0, 0),
    "smtpclient.xml": (92, 0, 0, 0),
    "xunit-plugin-1.xml": (3, 0, 0, 0),
    "xunit-plugin-2.xml": (1, 2, 0, 1),
    "xunit-plugin-3.xml": (4, 0, 0, 0),
    "xunit-plugin-4.xml": (17, 4, 0, 3),  # one skip is only result="skipped"
    "googlecpp_output.json": (2, 0, 0, 0),
    "test1_run1.json": (14, 0, 0, 0),  # and a fitted curve
    "test1_run2.json": (14, 0, 0, 0),
    "test3_run0.json": (4, 0, 0, 0),
    "test3_run1.json": (4, 0, 0, 0),
}


def files(*folders):
    found = {path.name: path for folder in folders for path in (DATA / folder).rglob("*.*")}
    assert found
    return found


def results(path):
    return read_run([path], RunOptions(), pytest.fail).results


def test_junit_and_google_benchmark():
    paths = files("junit", "google-benchmark")
    with pytest.raises(UserError, match="holds no measurements"):
        read_run([paths.pop("test4_run.json")], RunOptions(), print)
    counts = {name: Counter(result.status for result in results(path)) for name, path in paths.items()}
    assert {name: (c["pass"], c["fail"], c["error"], c["skip"]) for name, c in counts.items()} == COUNTS


def test_pytest_benchmark():
    for path in files("pytest-benchmark").values():
        medians = {b["fullname"]: b["stats"]["median"] for b in json.loads(path.read_text())["benchmarks"]}
        assert {result.name: result.metrics["time"].value for result in results(path)} == medians
