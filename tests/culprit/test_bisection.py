import math
import random
from collections.abc import Callable, Container

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.culprit.bisection import (
    BadAtBothEnds,
    Failing,
    Found,
    NotReproduced,
    Observation,
    Probe,
    Search,
    Slowing,
    Undecided,
    Verdict,
    default_budget,
    likely_range,
    plan,
)

STEADY, FLAKY, SLOW = Failing(1.0), Failing(0.5), Slowing(old=0, step=0.05, noise=0.01)
Run = Callable[[int], Observation]
each_model = pytest.mark.parametrize("model", [STEADY, FLAKY, SLOW], ids=["steady", "flaky", "slow"])


def world(model: Failing | Slowing, culprit: int, broken: Container[int] = (), seed: int = 0) -> Run:
    chance = random.Random(seed)

    def run(index: int) -> Observation:
        if index in broken:
            return Observation(index, "untestable")
        if isinstance(model, Failing):
            return Observation(index, "bad" if index >= culprit and chance.random() < model.rate else "good")
        # The level is far from history's, as on another machine.
        return Observation(index, "measured", chance.gauss(7 + model.step * (index >= culprit), model.noise))

    return run


def finish(
    search: Search, run: Run, parallel: int = 1, start: tuple[Observation, ...] = ()
) -> tuple[Verdict, list[Observation]]:
    """Results come back one at a time, so the planner always has others pending."""
    seen, pending = list(start), []
    while isinstance(step := plan(search, seen, pending, parallel), Probe):
        pending += step.indices
        assert 1 <= len(pending) <= parallel
        assert len(seen) + len(pending) <= (search.budget or default_budget(search.size, search.model))
        seen.append(run(pending.pop(0)))
    return step, seen


def blamed(verdict: Verdict) -> int | None:
    return verdict.index if isinstance(verdict, Found) else None


def test_every_steady_failure_is_found_and_confirmed_in_nine_probes():
    for culprit in range(1, 64):
        verdict, seen = finish(Search(64, STEADY), world(STEADY, culprit))
        assert blamed(verdict) == culprit
        assert len(seen) <= 9
        assert {seen[0].index, seen[1].index} == {0, 63}
        assert Observation(culprit, "bad") in seen
        assert seen.count(Observation(culprit - 1, "good")) >= 2


@each_model
@pytest.mark.parametrize("parallel", [1, 4])
@pytest.mark.parametrize(("size", "culprit"), [(2, 1), (3, 1), (3, 2), (2000, 1), (2000, 777), (2000, 1999)])
def test_any_size(model, parallel, size, culprit):
    assert blamed(finish(Search(size, model), world(model, culprit), parallel)[0]) == culprit


@each_model
@pytest.mark.parametrize("size", [2, 64])
def test_a_bad_end_that_is_fine_does_not_reproduce(model, size):
    verdict, seen = finish(Search(size, model), world(model, size))
    assert verdict == NotReproduced()
    assert {one.index for one in seen} == {0, size - 1}
    assert sum(one.index == size - 1 for one in seen) >= 3


@pytest.mark.parametrize("model", [STEADY, FLAKY])
@pytest.mark.parametrize("size", [2, 64])
def test_a_good_end_that_fails_blames_no_commit(model, size):
    assert finish(Search(size, model), world(model, 0))[0] == BadAtBothEnds()


def test_a_faster_bad_end_does_not_reproduce():
    verdict, _ = finish(Search(64, SLOW), lambda index: Observation(index, "measured", -0.05 * (index > 30)))
    assert verdict == NotReproduced()


@each_model
@pytest.mark.parametrize("broken", [range(25, 40), [0], [63], [0, 1, 2, 61, 62, 63]])
def test_broken_builds_elsewhere_are_stepped_around(model, broken):
    assert blamed(finish(Search(64, model), world(model, 45, broken))[0]) == 45


@each_model
@pytest.mark.parametrize(
    ("broken", "culprit", "first", "last"),
    [(range(20, 24), 22, 20, 24), ([30], 31, 30, 31), ([0, 1], 1, 1, 2), ([62, 63], 63, 62, 63)],
)
def test_a_culprit_among_broken_builds_is_a_range(model, broken, culprit, first, last):
    verdict, _ = finish(Search(64, model), world(model, culprit, broken))
    assert verdict == Undecided(first, last, "untestable")


@each_model
def test_nothing_builds(model):
    assert finish(Search(9, model), world(model, 4, range(9)))[0] == Undecided(1, 8, "untestable")


def test_one_broken_build_does_not_rule_out_a_commit_that_was_tested():
    start = (Observation(4, "good"), Observation(4, "untestable"))
    assert blamed(finish(Search(9, STEADY), world(STEADY, 5), start=start)[0]) == 5


@pytest.mark.parametrize(("suspect", "most"), [(40, 6), (7, 11)])
def test_a_prior_saves_probes_when_right_and_costs_few_when_wrong(suspect, most):
    prior = [float(index == suspect) for index in range(64)]
    verdict, seen = finish(Search(64, STEADY, prior), world(STEADY, 40))
    assert blamed(verdict) == 40
    assert len(seen) <= most


def test_a_prior_of_zeros_is_no_prior():
    run = world(STEADY, 40)
    assert finish(Search(64, STEADY, [0.0] * 64), run) == finish(Search(64, STEADY), run)


def test_a_lucky_pass_is_overturned_though_history_said_steady():
    verdict, _ = finish(Search(64, STEADY), world(STEADY, 30), start=(Observation(30, "good"),))
    assert blamed(verdict) == 30


@pytest.mark.parametrize("index", [0, 20, 50, 63])
@pytest.mark.parametrize("value", [4.0, 10.0, math.nan])
def test_one_wild_measurement_does_not_mislead(index, value):
    start = (Observation(index, "measured", value),)
    assert blamed(finish(Search(64, SLOW), world(SLOW, 33), start=start)[0]) == 33


@pytest.mark.parametrize("truth", [Slowing(0, 0.025, 0.005), Slowing(0, 1.0, 0.01), Slowing(0, 0.05, 0)])
def test_a_slowdown_unlike_historys_is_found(truth):
    assert blamed(finish(Search(64, SLOW), world(truth, 33))[0]) == 33


@pytest.mark.parametrize("model", [FLAKY, Slowing(0, 0.05, 0.03)])
def test_noisy_searches_are_nearly_always_right(model):
    found = [blamed(finish(Search(32, model), world(model, at, seed=at))[0]) == at for at in range(1, 32)]
    assert sum(found) >= 30


def test_an_exhausted_budget_reports_what_is_left():
    search = Search(64, STEADY, budget=4)
    verdict, seen = finish(search, world(STEADY, 40))
    good = max(one.index for one in seen if one.outcome == "good")
    bad = min(one.index for one in seen if one.outcome == "bad")
    assert verdict == Undecided(good + 1, bad, "budget")
    assert likely_range(search, seen) == (good + 1, bad)
    assert plan(search, seen[:3], pending=[seen[3].index], parallel=4) == Probe([])


@each_model
def test_the_range_starts_as_everything(model):
    assert likely_range(Search(2000, model), []) == (1, 1999)


def test_parallel_probes_wait_for_the_ends_and_then_spread_out():
    search, ends = Search(64, STEADY), [Observation(0, "good"), Observation(63, "bad")]
    assert plan(search, [], parallel=4) == Probe([63, 0])
    assert plan(search, [], [63, 0], parallel=4) == Probe([])
    step = plan(search, ends, [31], parallel=3)
    assert sorted(round(index / 16) for index in step.indices) == [1, 3]


def test_everything_survives_json():
    for search in (Search(3, FLAKY, [0, 1, 2], 9), Search(2, SLOW)):
        assert msgspec.json.decode(msgspec.json.encode(search), type=Search) == search
    steps = [NotReproduced(), BadAtBothEnds(), plan(Search(9, SLOW), [])]
    steps += [finish(Search(9, SLOW, budget=budget), world(SLOW, 4))[0] for budget in (0, 3)]
    assert msgspec.json.decode(msgspec.json.encode(steps), type=list[Probe | Verdict]) == steps


@pytest.mark.parametrize(
    "make",
    [
        lambda: Search(1, STEADY),
        lambda: Search(3, STEADY, [1.0]),
        lambda: Search(2, STEADY, [1.0, math.nan]),
        lambda: Search(2, STEADY, budget=-1),
        lambda: Failing(0),
        lambda: Slowing(0, 0, 0.1),
        lambda: plan(Search(2, STEADY), [Observation(2, "bad")]),
        lambda: plan(Search(2, STEADY), [], [-1]),
        lambda: plan(Search(2, STEADY), [], parallel=0),
    ],
)
def test_nonsense_is_refused(make):
    with pytest.raises(ValueError):
        make()


@each_model
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=150, deadline=None, derandomize=True)
@given(data=st.data(), size=st.integers(2, 7), parallel=st.integers(1, 4))
def test_any_results_in_any_order_give_one_sound_plan(model, data, size, parallel):
    outcomes = st.sampled_from(["good", "bad", "untestable", "measured"])
    results = st.builds(Observation, st.integers(0, size - 1), outcomes, st.floats(-20, 20))
    seen, search = data.draw(st.lists(results, max_size=30)), Search(size, model, budget=25)
    step = plan(search, seen, parallel=parallel)
    assert step == plan(search, seen[::-1], parallel=parallel)
    match step:
        case Probe(indices):
            assert 1 <= len(indices) <= parallel
            assert all(0 <= index < size for index in indices)
        case Undecided(first, last):
            assert 1 <= first <= last < size
        case Found(index):
            assert {index - 1, index} <= {one.index for one in seen if one.outcome != "untestable"}
