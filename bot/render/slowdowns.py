"""The columns and sentences of a performance issue."""

import math
from collections.abc import Callable, Sequence

from bot.render.escape import plain
from bot.triage.issue import Issue, Member, Slowdown

_BARS = "▁▂▃▄▅▆▇█"
_EAGER_SHARE = 0.75  # of the compiled slowdown


def slowdown_columns(members: Sequence[Member]) -> dict[str, Callable[[Member], str]]:
    slowdowns = [member.slowdown for member in members if member.slowdown]
    columns: dict[str, Callable[[Slowdown], str]] = {
        "metric": lambda one: plain(one.measure.name, 40),
        "old": lambda one: _amount(one.old, one),
        "new": lambda one: _amount(one.now, one),
        "new/old": lambda one: f"**{_ratio(one.old, one.now)}**",
    }
    if any(one.noise for one in slowdowns):
        columns["noise"] = lambda one: f"±{math.expm1(one.noise):.1%}"
    if any(one.eager for one in slowdowns):
        columns["eager"] = _eager
    columns["history"] = lambda one: _sparkline(one.recent)

    def of_member(column: Callable[[Slowdown], str]) -> Callable[[Member], str]:
        return lambda member: column(member.slowdown) if member.slowdown else ""

    return {name: of_member(column) for name, column in columns.items()} if slowdowns else {}


def caveats(issue: Issue) -> str:
    slowdowns = [member.slowdown for member in issue.members if member.slowdown]
    with_eager = sum(map(_eager_slowed_too, slowdowns))
    text = ""
    if issue.moved_together:
        text += " Most series on the machine moved together, so suspect the machine or what all cases share."
    if with_eager:
        where = "" if with_eager == len(slowdowns) else f" in {with_eager} of {len(slowdowns)} rows"
        text += f" Eager slowed as much as compiled{where}, which points away from the compiler."
    if any(one.gradual for one in slowdowns):
        text += " The change was gradual, so its first bad night is approximate."
    if any(one.short_history for one in slowdowns):
        text += " The history is short, so the noise is not yet known."
    return text


def _eager_slowed_too(one: Slowdown) -> bool:
    if one.eager is None or not 0 < one.old < one.reported:
        return False
    return math.log(one.eager[1] / one.eager[0]) >= _EAGER_SHARE * math.log(one.reported / one.old)


def _amount(value: float, one: Slowdown) -> str:
    number = f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:.4g}"
    return f"{number} {plain(one.measure.unit, 12)}".strip()


def _ratio(old: float, new: float) -> str:
    return f"{new / old:.2f}×" if old else "from 0"


def _eager(one: Slowdown) -> str:
    return (
        f"{_amount(one.eager[0], one)} → {_amount(one.eager[1], one)} ({_ratio(*one.eager)})"
        if one.eager
        else ""
    )


def _sparkline(values: list[float]) -> str:
    low, span = min(values, default=0), max(values, default=0) - min(values, default=0)
    return "".join(_BARS[round((value - low) / span * 7) if span else 0] for value in values)
