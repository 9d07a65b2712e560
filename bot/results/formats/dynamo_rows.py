"""What a row of the dynamo harness means, whether it came as CSV or as JSON."""

from collections.abc import Mapping
from typing import Literal

from bot.results.dimensions import dimensions_in
from bot.results.model import Metric, Result
from bot.results.table import Row, is_blank

# The harness's column, and our name, unit and better direction for it.
METRICS: dict[str, tuple[str, str, Literal["lower", "higher"]]] = {
    "abs_latency": ("latency", "ms", "lower"),
    "speedup": ("speedup", "x", "higher"),
    "compilation_latency": ("compilation_latency", "s", "lower"),
    "dynamo_peak_mem": ("peak_memory", "GB", "lower"),
    "compression_ratio": ("compression_ratio", "x", "higher"),
    "graph_breaks": ("graph_breaks", "", "lower"),
}


def case_of(row: Row, scenario: str, status: str, suite: str, named: dict[str, str]) -> Result:
    config = {"scenario": scenario, **named, **dimensions_in(row)}
    device = row.word("dev").lower()
    # PyTorch calls a ROCm device cuda.
    if not is_blank(device) and (device, named.get("device")) != ("cuda", "rocm"):
        config["device"] = device
    # pandas writes 4 as 4.0 once a column has a gap; the harness writes 0 for "no value".
    size = row.get("batch_size").removesuffix(".0").removesuffix(",0")
    context = {"batch_size": size, "tag": row.get("tag")}
    return Result(
        suite=row.get("suite") or suite,
        name=row.get("name"),
        config=config,
        context={key: value for key, value in context.items() if value != "0" and not is_blank(value)},
        status=status,
    )


def measured(numbers: Mapping[str, float]) -> tuple[str, dict[str, Metric]]:
    """The status and metrics of a performance row with these numbers in its columns."""
    if not (numbers.get("speedup") or numbers.get("abs_latency")):
        return "fail_to_run", {}
    # The harness pads short rows with 0. No graph breaks is a real count, if any graph was counted.
    counters = [numbers[column] for column in ("calls_captured", "unique_graphs") if column in numbers]
    counted = any(counters) or not counters
    metrics = {
        name: Metric(numbers[column], unit, better)
        for column, (name, unit, better) in METRICS.items()
        if column in numbers and (numbers[column] or (column == "graph_breaks" and counted))
    }
    if "latency" in metrics and "speedup" in metrics:
        metrics["eager_latency"] = Metric(round(numbers["speedup"] * numbers["abs_latency"], 6), "ms")
    return "pass", metrics
