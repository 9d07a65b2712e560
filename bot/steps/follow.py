"""What has become of a reported regression."""

import math
from typing import Literal, NamedTuple

import numpy as np

from bot.steps.stats import NOISE_FLOOR, Floats, median, noise_of, tail_sums

BACK_EVIDENCE = 7.0  # the log likelihood ratio that confirms a recovery
NIGHT_EVIDENCE = 3.5  # the most that one night counts, so that one fast night closes nothing
MOVE_NIGHTS = 5  # nights in a row that confirm another level
MOVE_SIGMAS = 3.0
MOVE_SHARE = 0.2  # of the reported regression: 100% slower becoming 105% is no news


class Course(NamedTuple):
    change: Literal["same", "recovered", "partial", "worse"]
    level: float  # the present one
    since: int  # index at which the change began; 0 for "same"


def follow(values: Floats, baseline: float, reported: float, noise: float, min_effect: float) -> Course:
    """Judge the nights from the onset on (NaN for a gap) against the level that people were last told."""
    values = np.asarray(values, dtype=np.float64)
    columns = np.flatnonzero(np.isfinite(values))
    series = values[columns]
    if len(series) < 2:
        return Course("same", reported, 0)
    least, noise = math.log1p(min_effect), max(noise, NOISE_FLOOR)
    size = reported - baseline

    since = _back_since(series, baseline, size, noise, least)
    if since is not None:
        return Course("recovered", median(series[since:]), int(columns[since]))

    latest = series[-MOVE_NIGHTS:]
    present = median(latest)
    clear = max(least, MOVE_SHARE * size, MOVE_SIGMAS * max(noise, noise_of(latest)))
    if len(latest) == MOVE_NIGHTS and abs(present - reported) >= clear:
        # Positive on nights that are nearer to the present level than to the reported one.
        sides = np.sign((series - (present + reported) / 2) * (present - reported))
        if sides[-MOVE_NIGHTS:].min() > 0 and present - baseline >= least:
            since = len(series) - 1 - int(sides[::-1].cumsum().argmax())
            return Course("worse" if present > reported else "partial", present, int(columns[since]))
    return Course("same", present, 0)


def _back_since(series: Floats, baseline: float, size: float, noise: float, least: float) -> int | None:
    # Normal log likelihood ratio of "at the baseline" against "at the reported level".
    nights = (size * (baseline + size / 2 - series) / noise**2).clip(-NIGHT_EVIDENCE, NIGHT_EVIDENCE)
    totals = tail_sums(nights)
    since = int(totals.argmax())
    if totals[since] < BACK_EVIDENCE or totals[since:].min() <= 0:
        return None
    # Nearer to the baseline is not yet back. The latest nights count too, for a fix in two stages.
    for tail in (series[since:], series[since:][-MOVE_NIGHTS:]):
        if median(tail) - baseline < max(least, noise):
            back = series[since:] - median(tail) < max(least, MOVE_SIGMAS * noise)
            return since + int(back.argmax())
    return None
