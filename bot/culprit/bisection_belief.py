"""What the results so far say about where the first bad commit is.

A distribution here has size + 1 places: 0 is "bad at both ends", and size is "bad nowhere".
"""

import math
from collections.abc import Sequence

import numpy as np

from bot.culprit.bisection_likelihood import Floats, fit_failing, fit_slowing
from bot.culprit.bisection_model import Failing, Observation, Search

# Belief, before any probe, in each of the two answers that blame no commit.
OUTSIDE = 0.05
# The share of the prior that is spread evenly, so that a wrong one costs at most two more halvings.
HEDGE = 0.25
# The chance that a reported range leaves out on each side.
TAIL = 0.0025


class Belief:
    def __init__(self, search: Search, observations: Sequence[Observation]) -> None:
        size = self.size = search.size
        self.failing = isinstance(search.model, Failing)
        if not all(0 <= seen.index < size for seen in observations):
            raise ValueError(f"an observation lies outside commits 0..{size - 1}")
        usable = sorted(
            (seen.index, value) for seen in observations if (value := self._value(seen)) is not None
        )
        indices = np.array([index for index, _ in usable], dtype=np.int64)
        values = np.array([value for _, value in usable], dtype=np.float64)
        self.runs = np.bincount(indices, minlength=size)
        self.fails = np.bincount(indices, values, size) if self.failing else np.zeros(size)
        tries = np.bincount(np.array([seen.index for seen in observations], dtype=np.int64), minlength=size)
        # One broken build does not rule out a commit that has been tested before.
        self.blocked = tries > 2 * self.runs
        self.untried = tries == 0
        self.tested, ranks = np.unique(indices, return_inverse=True)
        if isinstance(search.model, Failing):
            fit = fit_failing(search.model, ranks, values, len(self.tested))
        else:
            fit = fit_slowing(search.model, ranks, values, len(self.tested))
        self._splits = np.searchsorted(self.tested, np.arange(size + 1))
        self._log_likelihood = fit.log_likelihood[self._splits]
        likelihood = np.exp(self._log_likelihood - self._log_likelihood.max())
        # The ranking says where to look, but a verdict rests on results alone.
        self.proven = _normal(likelihood * _prior(size, []))
        self.suspected = _normal(likelihood * _prior(size, search.prior))
        self.strength = float(self.proven @ fit.strength[self._splits])
        self.levels = fit.levels and (fit.levels[0][self._splits], fit.levels[1][self._splits])

    def _value(self, seen: Observation) -> float | None:
        """None for a result that says nothing about this kind of search."""
        if self.failing:
            return {"good": 0.0, "bad": 1.0}.get(seen.outcome)
        measured = seen.outcome == "measured" and seen.value is not None and math.isfinite(seen.value)
        return seen.value if measured else None

    def likely_range(self) -> tuple[int, int]:
        """If a commit is guilty, it is among these. Commits that no result tells apart stay together."""
        inside, splits = self._log_likelihood[1:-1], self._splits[1:-1]
        below = _normal(np.exp(inside - inside.max())).cumsum()
        low, high = splits[np.searchsorted(below, [TAIL, 1 - TAIL])]
        return int(np.searchsorted(splits, low)) + 1, int(np.searchsorted(splits, high, side="right"))

    def likeliest_stretch(self) -> tuple[int, int, float]:
        """The likeliest run of places that no further probe could tell apart, and its chance."""
        stretches = np.append(0, (~self.blocked).cumsum())
        chances = np.bincount(stretches, self.proven)
        places = np.flatnonzero(stretches == chances.argmax())
        return int(places[0]), int(places[-1]), float(chances.max())

    def flat(self) -> float:
        """The chance that all the commits tested are alike."""
        return float(self.proven[(self._splits == 0) | (self._splits == len(self.tested))].sum())

    def testable(self) -> Floats:
        """Each commit's rough chance of giving a result, given that broken builds come in stretches."""
        blocked = np.flatnonzero(self.blocked)
        if not len(blocked):
            return np.ones(self.size)
        commits = np.arange(self.size)
        distance = np.abs(commits[:, None] - blocked).min(axis=1)
        # The reach grows with every miss, so a long stretch is left in few probes.
        chance = 1 - 0.95 * np.exp(-distance / len(blocked))
        known = np.flatnonzero(~self.untried)
        chance[np.interp(commits, known, self.blocked[known], left=0, right=0) == 1] *= 0.2
        return np.where(self.untried, chance, ~self.blocked)


def _prior(size: int, weights: list[float]) -> Floats:
    inside = np.full(size - 1, 1 / (size - 1))
    if any(weights[1:]):
        inside = HEDGE * inside + (1 - HEDGE) * _normal(np.array(weights[1:]) / max(weights[1:]))
    return np.concatenate([[OUTSIDE], (1 - 2 * OUTSIDE) * inside, [OUTSIDE]])


def _normal(weights: Floats) -> Floats:
    return weights / float(weights.sum())
