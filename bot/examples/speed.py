"""Three weeks of a performance nightly, in whose last week the convolution models slow down."""

import math
from datetime import date, timedelta
from random import Random

from bot.examples.commits import head
from bot.results.model import Metric, Result, Run, Version

_NIGHTS = range(-13, 7)  # counted from the first night of the example week
_SLOW_FROM = 4
# Compiled latency in ms, and the speed-up over eager.
_MODELS = {
    ("torchbench", "resnet50"): (21.4, 1.92),
    ("torchbench", "vgg16"): (58.0, 1.41),
    ("timm_models", "regnety_002"): (9.7, 2.2),
    ("timm_models", "cait_m36_384"): (412.0, 1.33),
    ("huggingface", "T5Small"): (96.5, 1.58),
    ("huggingface", "MobileBertForMaskedLM"): (44.2, 1.74),
}
_SLOWED = {("resnet50", "amp"): 1.21, ("vgg16", "amp"): 1.17}


def speed_runs(first_night: date) -> list[Run]:
    return [_night(first_night, night) for night in _NIGHTS]


def _night(first_night: date, night: int) -> Run:
    commit = head("acme/torch", max(night, 0))
    return Run(
        repo="acme/torch",
        nightly="inductor-cpu-perf",
        date=str(first_night + timedelta(night)),
        commit=commit,
        url=f"https://ci.example/inductor-cpu-perf/{520 + night}",
        config={"device": "cpu", "thread": "multiple", "mode": "inference", "scenario": "performance"},
        context={"machine": "xeon-2"},
        versions=[Version("torch", "main", commit), Version("torchbench", "main", "5c1e07aa")],
        environment={"OS": "Ubuntu 22.04", "Python": "3.11.9", "GCC": "11.4", "CPU": "Xeon, 56 cores"},
        results=[_result(night, *model, dtype) for model in _MODELS for dtype in ("float32", "amp")],
    )


def _result(night: int, suite: str, name: str, dtype: str) -> Result:
    noise = Random(f"{name} {dtype} {night}")  # the same in every demo
    usual, speedup = _MODELS[suite, name]
    usual *= 0.6 if dtype == "amp" else 1
    slowed = _SLOWED.get((name, dtype), 1) if night >= _SLOW_FROM else 1
    latency = usual * slowed * math.exp(noise.uniform(-0.015, 0.015))
    eager = usual * speedup * math.exp(noise.uniform(-0.01, 0.01))
    metrics = {
        "latency": Metric(round(latency, 2), "ms"),
        "eager_latency": Metric(round(eager, 2), "ms"),
        "speedup": Metric(round(eager / latency, 3), better="higher"),
    }
    config = {"dtype": dtype, "shape": "static"}
    return Result(suite=suite, name=name, config=config, status="pass", metrics=metrics)
