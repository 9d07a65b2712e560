"""Which series have a regression as of their last value. docs/step-detection.md explains the method."""

import math
from typing import Literal, NamedTuple

import numpy as np

from bot.steps.screen import screen
from bot.steps.shapes import SHORT_HISTORY, drift, gross, step
from bot.steps.stats import Floats

__all__ = ["DEFAULT_MIN_EFFECT", "SHORT_HISTORY", "WINDOW", "Step", "find_steps"]

WINDOW = 120
DEFAULT_MIN_EFFECT = 0.03


class Step(NamedTuple):
    row: int
    onset: int  # column of the first bad night
    before: int  # column of the last good night
    baseline: float
    level: float
    noise: float  # one sigma
    kind: Literal["step", "drift", "gross"]


def find_steps(values: Floats, min_effect: float) -> list[Step]:
    """The regressions in `values`: series by nights, logs of cost, oldest first, NaN for a gap.

    `min_effect` is a fraction: 0.03 ignores slowdowns under 3%.
    """
    values = np.asarray(values, dtype=np.float64)
    if not values.size:
        return []
    least = math.log1p(min_effect)
    steps = []
    for row, may_step, may_drift in screen(values, least):
        columns = np.flatnonzero(np.isfinite(values[row]))
        series = values[row, columns]
        rise = (step(series, least) or gross(series, least)) if may_step else None
        if rise is None and may_drift:
            rise = drift(series, least)
        if rise:
            onset, before = int(columns[rise.onset]), int(columns[rise.onset - 1])
            steps.append(Step(row, onset, before, rise.baseline, rise.level, rise.noise, rise.kind))
    return steps
