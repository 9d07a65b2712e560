import json
import os
from collections import Counter
from pathlib import Path

import pytest

from bot.errors import UserError
from bot.results.checks import check_fields
from bot.results.decode import parse_run
from bot.results.model import Death, Metric
from bot.results.reading import RunOptions, read_run
from bot.results.status import Verdict, verdict_of
from tests.results.harness_files import PERFORMANCE, performance, read

HEADER = "dev,name,batch_size,speedup,abs_latency,compilation_latency,compression_ratio,dynamo_peak_mem"
ROWS = f"{HEADER},calls_captured,graph_breaks\ncpu,vit,8,1.5,1200.25,30,0.9,2.5,7,0\n"


def record(metric, *values, benchmark="TorchInductor", name="vit"):
    body = {"benchmark_values": values}
    return {
        "benchmark": {"name": benchmark, "mode": "inference", "extra_info": {"device": "cpu"}},
        "model": {"name": name, "backend": "inductor", "origins": ["torchbench"]},
        "metric": {"name": metric, **({"extra_info": body} if isinstance(values[0], str) else body)},
    }


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace(",", ";").replace(".", ","),
        ROWS.replace("1200.25", '"1,200.25"').replace("1.5", "1.5x"),
    ],
)
def test_performance_metrics(text):
    [result] = read({PERFORMANCE: text})[0].results
    assert (result.status, result.context) == ("pass", {"batch_size": "8"})
    assert result.metrics == {
        "latency": Metric(1200.25, "ms"),
        "eager_latency": Metric(1800.375, "ms"),
        "speedup": Metric(1.5, "x", "higher"),
        "compilation_latency": Metric(30, "s"),
        "peak_memory": Metric(2.5, "GB"),
        "compression_ratio": Metric(0.9, "x", "higher"),
        "graph_breaks": Metric(0),
    }


def test_padding_is_no_value():
    [result] = read({PERFORMANCE: ROWS.replace("30,0.9,2.5,7,0", "0,0,0,0,0")})[0].results
    assert set(result.metrics) == {"latency", "eager_latency", "speedup"}


def test_bad_numbers_are_named():
    _, warnings = read({PERFORMANCE: ROWS + "cpu,bert,8,1.5,fast\n"})
    assert "line 3: passed over: 'bert' has 'fast' as its abs_latency" in warnings[0]
    with pytest.raises(UserError, match="line 2: the comma in 1,234"):
        read({PERFORMANCE: "name;abs_latency\nvit;1,234\n"})


def test_repeated_rows_give_each_metrics_median():
    rows = "name,batch_size,speedup,abs_latency\nvit,8,1,30\nvit,8,9,10\nvit,8,2,11\n"
    run, warnings = read({PERFORMANCE: rows})
    [result] = run.results
    assert (result.metrics["speedup"].value, result.metrics["latency"].value, warnings) == (2, 11, [])
    assert "batch_size 16 and 8" in read({PERFORMANCE: rows + "vit,16,1,1\n"})[1][0]


def test_the_json_copy_is_the_same_case_and_counts_only_without_its_csv():
    name, copy = PERFORMANCE.replace(".csv", ".json"), lines(record("speedup", 3), record("abs_latency", 7))
    table = {PERFORMANCE: performance(vit=1.5)}
    assert read({name: copy, **table}) == read(table)
    [alone] = read({name: copy})[0].results
    assert alone.key({}) == read(table)[0].results[0].key({})
    assert alone.metrics["eager_latency"].value == 21


def test_accuracy_records_and_a_torn_line():
    text = lines(record("accuracy", "fail_accuracy"), record("graph_breaks", 2))
    run, warnings = read(
        {"out.json": text + '{"benchmark": {"na\n' + lines(record("accuracy", "pass", name="b"))}
    )
    assert [(result.suite, result.name, result.status) for result in run.results] == [
        ("torchbench", "vit", "fail_accuracy"),
        ("torchbench", "b", "pass"),
    ]
    assert "line 3" in warnings[0]


def test_other_producers_records():
    records = [
        record("time(ms)", 1, "9", 2, None, benchmark="ops"),
        record("tokens_per_sec", 5, benchmark="ops"),
        7,
    ]
    run, warnings = read({"a.json": json.dumps(records)})
    [result] = run.results
    assert result.metrics == {"time(ms)": Metric(2, "ms"), "tokens_per_sec": Metric(5, "", "higher")}
    assert warnings == ["a.json: record 3: passed over: model.name is missing"]


def test_deaths_keep_their_own_files_config():
    result = {"name": "a", "status": "pass"}
    files = {
        "a.json": json.dumps({"config": {"os": "a"}, "results": [], "deaths": [{"message": None}]}),
        "b.json": json.dumps({"config": {"os": "b"}, "results": [result]}),
    }
    assert read(files)[0].deaths == [Death(config={"os": "a"})]
    assert read(files, config={"os": "c"})[0].deaths == [Death()]


@pytest.mark.parametrize("death", [{"config": {"python": 3.1}}, {"suite": "a\0"}, {"log": 1}])
def test_a_wrong_death_is_named(death):
    with pytest.raises(UserError, match=r"^deaths\[0\]\."):
        check_fields(parse_run(json.dumps({"results": [], "deaths": [death]}).encode()))


# Cases that passed, failed and were skipped, then nameless deaths. Counted with awk and jq.
_FILE = "inductor_torchbench_float32_inference_cpu"
COUNTS = {
    "dynamo-csv/accuracy_inductor.csv": (0, 4, 0, 0),
    "dynamo-csv/expected_ci_perf_inductor_torchbench.csv": (3, 0, 0, 0),
    "dynamo-csv/speedup_inductor.csv": (1, 0, 0, 0),
    "dynamo-harness/bad": (3, 5, 0, 2),
    "dynamo-harness/bad/accuracy.log": (1, 3, 0, 1),
    "dynamo-harness/bad/performance.log": (2, 2, 0, 1),
    f"dynamo-harness/bad/{_FILE}_accuracy.csv": (1, 3, 0, 0),
    f"dynamo-harness/bad/{_FILE}_accuracy.json": (1, 2, 0, 0),
    f"dynamo-harness/bad/{_FILE}_performance.csv": (2, 2, 0, 0),
    f"dynamo-harness/bad/{_FILE}_performance.json": (2, 1, 0, 0),
    "dynamo-harness/good": (10, 0, 0, 0),
    **{
        f"dynamo-harness/good/{name}": (5, 0, 0, 0)
        for scenario in ("accuracy", "performance")
        for name in (f"{scenario}.log", f"{_FILE}_{scenario}.csv", f"{_FILE}_{scenario}.json")
    },
    "dynamo-logs/2023-12-05_perf.log": (41, 52, 0, 9),
    "dynamo-logs/2023-12-05_perf_short.log": (35, 13, 0, 0),
    "dynamo-logs/2024-02-07_accuracy.log": (63, 24, 6, 0),
    "pytorch-benchmark-v3/add_loop_eager.json": (1, 0, 0, 0),
    "pytorch-benchmark-v3/add_loop_eager_dynamic.json": (1, 0, 0, 0),
    "pytorch-benchmark-v3/add_loop_inductor_dynamic_gpu.json": (1, 0, 0, 0),
    "pytorch-benchmark-v3/do_not_overwrite_runners_info.json": (1, 0, 0, 0),
    "pytorch-benchmark-v3/json-each-row.json": (3, 0, 0, 0),
    "pytorch-expected/cpu_inductor_torchbench_inference.csv": (59, 1, 2, 0),
}
NO_RESULTS = [
    "dynamo-harness/collect_env.txt",
    "pytorch-benchmark-v3/mock.json",
    *(
        f"dynamo-harness/{night}/{_FILE}_performance_compilation_metrics.{suffix}"
        for night in ("good", "bad")
        for suffix in ("csv", "json")
    ),
]


@pytest.fixture
def data():
    if not os.environ.get("NIGHTLYBOT_TEST_DATA"):
        pytest.skip("needs NIGHTLYBOT_TEST_DATA")
    return Path(os.environ["NIGHTLYBOT_TEST_DATA"])


@pytest.mark.parametrize("name", COUNTS)
def test_counts_of_real_files(data, name):
    run = read_run([data / name], RunOptions(), lambda _: None)
    found = Counter({result.key(run.config): verdict_of(result.status) for result in run.results}.values())
    assert (found[Verdict.PASSED], found[Verdict.FAILED], found[Verdict.SKIPPED], len(run.deaths)) == COUNTS[
        name
    ]


@pytest.mark.parametrize("name", NO_RESULTS)
def test_real_files_without_results(data, name):
    with pytest.raises(UserError, match="no results in"):
        read_run([data / name], RunOptions(), pytest.fail)


def test_reasons_of_the_real_bad_night(data):
    run = read_run([data / "dynamo-harness/bad"], RunOptions(), pytest.fail)
    assert {(result.name, result.message[:33]) for result in run.results if result.message} == {
        ("toy_eager_error", "ImportError: No module named 'toy"),
        ("toy_lowering", "LoweringException: AttributeError"),
        ("toy_wrong", "RMSE (res-fp64): 1.00000, (ref-fp"),
    }
    assert [death.config["scenario"] for death in run.deaths] == ["accuracy", "performance"]
