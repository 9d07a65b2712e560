"""A metric's history as a matrix of cases by nights, holding only values that can be compared."""

import math
from array import array
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.results.status import Verdict
from bot.triage.board import Board
from bot.triage.issue import Mark
from bot.triage.night import Measure, Outcome

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Setting = tuple[tuple[str, str], ...]  # the context that has to be equal, such as machine and batch size


class Scale(NamedTuple):
    """Turns a metric into the log of a cost, so that higher is worse and a ratio is a difference."""

    sign: int
    offset: int  # 1 for a count, where zero is a value and not a crash

    @classmethod
    def of(cls, measure: Measure) -> "Scale":
        is_count = measure.name == "graph_breaks" or measure.unit == "count"
        return cls(1 if measure.better == "lower" else -1, int(is_count))

    def costs(self, values: Floats) -> Floats:
        costs = values + self.offset  # a copy, and the only one: these are large
        costs[(costs <= 0) | (costs == np.inf)] = np.nan
        np.log(costs, out=costs)
        costs *= self.sign
        return costs

    def cost(self, value: float) -> float:
        return self.sign * math.log(max(value + self.offset, math.ulp(0)))

    def value(self, cost: float) -> float:
        value = math.exp(min(self.sign * cost, 700))
        return round(value - self.offset, 4) if self.offset else value


def setting_of(board: Board, outcome: Outcome) -> Setting:
    return tuple(item for item in outcome.context if item[0] in board.nightly.performance.same)


def pick(vector: "array[int] | array[float]", positions: Indices, missing: float) -> Floats:
    """A night's vector ends with the last case that it has."""
    values = np.frombuffer(vector, dtype=vector.typecode) if vector else np.empty(0)
    inside = positions < len(values)
    if inside.all():
        return values[positions].astype(np.float64)
    picked = np.full(len(positions), missing, dtype=np.float64)
    picked[inside] = values[positions[inside]]
    return picked


class Series:
    def __init__(self, board: Board, measure: Measure, positions: Indices, days: Sequence[date]) -> None:
        self.measure, self.positions, self.days = measure, positions, days
        self.scale = Scale.of(measure)
        self._board = board
        self._settings: dict[Setting, int] = {}
        raw = np.full((len(days), len(positions)), np.nan)
        settings = np.full(raw.shape, -1, dtype=np.int32)
        for column, day in enumerate(days):
            if values := board.history.metrics(day).get(measure):
                night = board.history.night(day)
                palette = np.array([-1, *map(self._code, night.outcomes)], dtype=np.int32)
                settings[column] = palette[pick(night.codes, positions, 0).astype(np.intp)]
                raw[column] = pick(values, positions, np.nan)
        raw[settings < 0] = np.nan
        self.costs: Floats = np.ascontiguousarray(self.scale.costs(raw).T)
        self._setting_codes = settings.T

    def setting(self, row: int, column: int) -> Setting:
        return list(self._settings)[int(self._setting_codes[row, column])]

    def on_the_machine_of(self, row: int) -> NDArray[np.bool_]:
        """Which cases ran tonight in the setting of this one, whatever their batch size."""
        machines = [[item for item in setting if "batch" not in item[0]] for setting in self._settings]
        wanted = machines[self._setting_codes[row, -1]]
        return np.isin(self._setting_codes[:, -1], [at for at, one in enumerate(machines) if one == wanted])

    def last_columns(self) -> Indices:
        """For each case, the newest night that has a value; -1 if none has."""
        measured = ~np.isnan(self.costs)
        return np.where(measured.any(axis=1), len(self.days) - 1 - measured[:, ::-1].argmax(axis=1), -1)

    def keep_like_the_last(self) -> None:
        last = self._setting_codes[np.arange(len(self.positions)), self.last_columns()]
        self.costs[self._setting_codes != last[:, None]] = np.nan

    def keep_like(self, row: int, setting: Setting) -> None:
        self.costs[row, self._setting_codes[row] != self._settings.get(setting, -2)] = np.nan

    def mark(self, row: int, column: int) -> Mark:
        outcome = self._board.history.night(self.days[column]).outcome(int(self.positions[row]))
        assert outcome, "a value comes with an outcome"
        return Mark(self.days[column], outcome.run)

    def _code(self, outcome: Outcome) -> int:
        # What a failed or skipped case measured is no measurement: a crash must never look like a speed-up.
        if self._board.history.verdict(outcome.status) in (Verdict.FAILED, Verdict.SKIPPED):
            return -1
        return self._settings.setdefault(setting_of(self._board, outcome), len(self._settings))


def typical(costs: Floats) -> Floats:
    """Each row's median, or NaN for a row without values."""
    ordered = np.sort(costs, axis=1)  # NaN goes last
    count = (~np.isnan(costs)).sum(axis=1)
    if not costs.shape[1]:
        return np.full(len(costs), np.nan)
    rows = np.arange(len(costs))
    middle: Floats = (
        ordered[rows, np.maximum(count - 1, 0) // 2]
        + ordered[rows, np.minimum(count // 2, costs.shape[1] - 1)]
    ) / 2
    return middle
