"""One model's verdict and latencies, in the words of PyTorch's benchmark harness."""

import copy
import statistics
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.examples.torch_nightly.loading import models_in

# Each backend adds one layer of the compiler to the one before it.
_EARLY_STAGES = {"dynamo": "eager", "aot_autograd": "aot_eager"}
_TOLERANCE = 1e-4
_WARM_UP, _TIMED = 5, 50


@dataclass
class Outcome:
    status: str
    log: str = ""
    stage: str = ""
    milliseconds: dict[str, float] = field(default_factory=dict)


def measure(file: Path, name: str, timed: bool) -> Outcome:
    import torch

    torch.set_grad_enabled(False)
    try:
        torch.manual_seed(0)
        model, inputs = models_in(file)[name]()
        if isinstance(model, torch.nn.Module):
            model.eval()
        expected, again = _output(model, inputs), _output(model, inputs)
    except Exception:
        return Outcome("eager_fail_to_run", traceback.format_exc())
    if difference := _difference(again, expected, tolerance=0):
        return Outcome("eager_two_runs_differ", difference)

    def attempt(backend: str) -> tuple[Any, Outcome | None]:
        torch.compiler.reset()
        try:
            compiled = torch.compile(copy.deepcopy(model), backend=backend)
            actual = _output(compiled, inputs)
        except Exception:
            return None, Outcome("fail_to_run", traceback.format_exc())
        wrong = _difference(actual, expected, _TOLERANCE)
        return compiled, Outcome("fail_accuracy", wrong) if wrong else None

    compiled, failure = attempt("inductor")
    if failure:
        failing = (stage for stage, backend in _EARLY_STAGES.items() if attempt(backend)[1])
        failure.stage = next(failing, "inductor")
        return failure
    timings = {"latency": compiled, "eager_latency": model} if timed else {}
    return Outcome("pass", milliseconds={key: _latency(each, inputs) for key, each in timings.items()})


def _output(model: Callable[..., Any], inputs: tuple[Any, ...]) -> Any:
    import torch

    torch.manual_seed(0)
    return copy.deepcopy(model(*copy.deepcopy(inputs)))  # a model may write to its inputs or its output


def _difference(actual: Any, expected: Any, tolerance: float) -> str:
    import torch

    try:
        torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance, equal_nan=True)
    except (AssertionError, TypeError) as error:
        return f"{type(error).__name__}: {error}"
    return ""


def _latency(model: Callable[..., Any], inputs: tuple[Any, ...]) -> float:
    times = []
    for _ in range(_WARM_UP + _TIMED):
        start = time.perf_counter()
        model(*inputs)
        times.append(time.perf_counter() - start)
    return statistics.median(times[_WARM_UP:]) * 1000
