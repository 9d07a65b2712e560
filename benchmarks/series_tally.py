"""Count what a detector found, raised in vain and closed, on series with known regressions.

A series is a JSON line: `id`, `values` (lower is better), `changes` (first bad nights) and perhaps
`recoveries` (first good nights after them) and `sizes`.
"""

import json
import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NEAR = 2  # nights by which a named onset may miss
IN_TIME = 14  # nights after the onset by which the alarm must come
SAME = 5  # onsets this close are one alarm
UNSCORED = 10  # first nights of a series
PROMPT = 3  # nights after a recovery by which it should be closed

Series = dict[str, Any]


@dataclass
class Alarm:
    onset: int
    raised: int
    closed: int | None = None


@dataclass
class Tally:
    nights: int = 0
    regressions: int = 0
    false: int = 0
    delays: list[int] = field(default_factory=list)
    recoveries: int = 0
    open_at_recovery: int = 0
    closing_delays: list[int] = field(default_factory=list)
    early: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def f1(self) -> float:
        return 2 * len(self.delays) / (len(self.delays) + self.false + self.regressions or 1)

    def detection(self) -> str:
        delay = f"{statistics.median(self.delays):g}" if self.delays else "-"
        return (
            f"F1 {self.f1:.3f}, found {len(self.delays)} of {self.regressions}, {self.false} false "
            f"({1000 * self.false / max(self.nights, 1):.2f} per 1,000), median delay {delay}"
        )

    def closing(self) -> str:
        prompt = sum(delay <= PROMPT for delay in self.closing_delays)
        return (
            f"{self.recoveries} recoveries, {self.open_at_recovery} with an open alarm, "
            f"{prompt} closed within {PROMPT} nights; {self.early} closed early"
        )


def load(path: Path) -> list[Series]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def tally(series: Series, alarms: list[Alarm]) -> Tally:
    changes, recoveries = series.get("changes", []), series.get("recoveries", [])
    length = len(series["values"])
    result = Tally(nights=length - UNSCORED, regressions=len(changes), recoveries=len(recoveries))
    scored = [alarm for alarm in alarms if alarm.raised >= UNSCORED]
    waiting, explained = set(changes), []
    for alarm in sorted(scored, key=lambda alarm: (alarm.raised, alarm.onset)):
        change = next((c for c in changes if abs(alarm.onset - c) <= NEAR and alarm.raised >= c), None)
        if change is not None and change in waiting and alarm.raised - change <= IN_TIME:
            waiting.remove(change)
            result.delays.append(alarm.raised - change)
            explained.append(change)
        elif change is None and all(abs(alarm.onset - onset) > SAME for onset in explained):
            result.false += 1
            explained.append(alarm.onset)
    for change in changes:
        end = min((night for night in recoveries if night > change), default=length)
        during = [alarm for alarm in scored if change <= alarm.raised < end]
        result.early += sum(alarm.closed is not None and alarm.closed < end for alarm in during)
        if end < length and during and ((closed := during[-1].closed) is None or closed >= end):
            result.open_at_recovery += 1
            result.closing_delays += [] if closed is None else [closed - end]
    return result


def total(series: list[Series], alarms: list[list[Alarm]]) -> Tally:
    return sum(map(tally, series, alarms), Tally())
